"""Lets the web processes share one copy of each model, which a process of its own holds.

A call and its result are pickled over a Unix socket, in a folder that only this user can enter.
"""

import logging
import os
import pickle
import socket
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from django.db import connection

from hotelplatform.registry.queries import MODEL_IN_USE
from mlcore.errors import UserError

logger = logging.getLogger(__name__)

SOCKET_VARIABLE = "HOTELPLATFORM_MODEL_SOCKET"  # `serve` sets it for its web processes alone.
WAIT_SECONDS = 600  # The first call may download a base model.

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class ModelProcessLost(UserError):
    pass


def uses_models(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Have a web process hand this function's calls to the model process. It must store nothing."""

    @wraps(function)
    def call(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        if not (path := os.environ.get(SOCKET_VARIABLE)):
            with MODEL_IN_USE:
                return function(*args, **kwargs)
        with socket.socket(socket.AF_UNIX) as peer, peer.makefile("rb") as replies:
            peer.settimeout(WAIT_SECONDS)
            try:
                peer.connect(path)
                peer.sendall(pickle.dumps((call, args, kwargs)))
                reply: Result | Exception = pickle.load(replies)
            except (OSError, EOFError) as error:
                logger.error("The model process did not answer, and may lack memory: %r", error)
                raise ModelProcessLost("The models are not answering. Try again.") from error
        if isinstance(reply, Exception):
            raise reply
        return reply

    return call


def answer(peer: socket.socket) -> None:
    """Make the call that a web process sends, and send back its result or its error."""
    with peer, peer.makefile("rb") as calls:
        try:
            function, args, kwargs = pickle.load(calls)
            reply = function(*args, **kwargs)
        except Exception as error:
            if not isinstance(error, UserError):
                logger.exception("A call to the models failed")  # Pickling drops the traceback.
            reply = error
        finally:
            connection.close()
        peer.sendall(pickle.dumps(reply))
