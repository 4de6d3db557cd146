"""Functions for a model process to call. It finds them by this module's name."""

import os

from hotelplatform.registry.delegating import uses_models
from mlcore.errors import UserError
from mlcore.messages import Message


@uses_models
def greet(name):
    if not name:
        raise UserError("No {thing}.", thing="{name}").about("name")
    return os.getpid(), Message("Hello, {name}.", name=name.title())


@uses_models
def die():
    os._exit(1)
