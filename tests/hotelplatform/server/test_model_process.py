import os
from pathlib import Path

import pytest

from hotelplatform.registry.delegating import SOCKET_VARIABLE
from hotelplatform.server import supervisor
from mlcore.errors import UserError
from tests.delegated import die, greet

ROOT = Path(__file__).parents[3]


def test_a_call_is_made_here_if_there_is_no_model_process():
    assert greet("ann") == (os.getpid(), "Hello, Ann.")


def test_the_model_process_returns_results_and_errors_and_its_death_hangs_no_one(monkeypatch):
    with supervisor._private_listener() as listener:
        socket = listener.fileno()
        child = supervisor.Child(
            *("hotelplatform.server.model_process", str(socket)),
            shared=[socket],
            environment={"PYTHONPATH": str(ROOT)},
        )
        with child.process as process:
            monkeypatch.setenv(SOCKET_VARIABLE, listener.getsockname())
            assert Path(listener.getsockname()).parent.stat().st_mode & 0o077 == 0
            with pytest.raises(UserError) as refusal:
                greet("")
            assert (str(refusal.value), refusal.value.field) == ("No {name}.", "name")
            with pytest.raises(AttributeError):
                greet(7)
            pid, greeting = greet(name="ann")
            assert (pid, greeting.values) == (process.pid, {"name": "Ann"})
            with pytest.raises(EOFError):
                die()
