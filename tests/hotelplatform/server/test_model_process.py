import os
import tempfile
from pathlib import Path

import pytest

from hotelplatform.registry.delegating import SOCKET_VARIABLE, ModelProcessLost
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
            with pytest.raises(ModelProcessLost):
                die()


@pytest.mark.parametrize("length", [supervisor.MAX_SOCKET_FOLDER, 150])
def test_the_socket_is_made_however_long_the_temporary_folders_path_is(monkeypatch, length):
    with tempfile.TemporaryDirectory(dir="/tmp") as parent:
        Path(folder := f"{parent}/".ljust(length, "x")).mkdir()
        monkeypatch.setattr(tempfile, "tempdir", folder)
        with supervisor._private_listener() as listener:
            assert (path := Path(listener.getsockname())).is_socket()
        assert not path.parent.exists()


def test_the_api_asks_for_another_try_if_the_model_process_is_lost(
    org, partner, monkeypatch, tmp_path
):
    monkeypatch.setenv(SOCKET_VARIABLE, str(tmp_path / "gone"))
    reply = partner(org).post("/api/v1/analyze/", {"texts": ["Clean"]}, "application/json")
    assert (reply.status_code, reply["Retry-After"]) == (503, "5")
    assert reply.json()["code"] == "unavailable"
