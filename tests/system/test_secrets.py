"""Moves an installation with encrypted secrets to another machine, with its key or without."""

import json
import shutil

import pytest

from tests.system.conftest import Installation
from tests.system.test_upgrade import EXPECTED, KEY, PASSWORD, unpack_data_folder
from tests.system.visitor import Visitor, totp_code, verified_delivery

FORGOTTEN = {"authenticator": 2, "webhook": 1, "answer": 1}


@pytest.fixture(scope="module")
def old_machine(tmp_path_factory):
    """Return its folder, which holds `backup.zip` and `data`."""
    machine = Installation(tmp_path_factory.mktemp("old"))
    unpack_data_folder(machine)
    machine.run("migrate")
    assert "encryption_key" in machine.attempt("backup", "backup.zip").stderr
    return machine.folder


@pytest.mark.parametrize("target", ["installation", "cluster"])
def test_a_backup_moves_with_its_key_and_is_refused_without(old_machine, target, request):
    site, backup = request.getfixturevalue(target), old_machine / "backup.zip"
    site.env["HOTELPLATFORM_WEBHOOK_NETWORKS"] = "127.0.0.1"
    for wrong in ((), ("--key-file", old_machine / "data/secret_key")):
        [line] = site.attempt("restore", backup, *wrong).stderr.splitlines()
        assert "--key-file" in line and "--forget-secrets" in line
    own_key = (site.folder / "data/encryption_key").read_text()

    site.run("restore", backup, "--key-file", old_machine / "data/encryption_key")
    old_key = (old_machine / "data/encryption_key").read_text()
    assert (site.folder / "data/encryption_key").read_text().split() == [old_key, own_key]
    site.serve("serve", "--web-only")
    assert Visitor(site).log_in("ana", PASSWORD, totp_code(EXPECTED["totp_secret"]))
    assert verified_delivery(site, KEY, EXPECTED["webhook_secret"])["type"] == "reviews.deleted"


def test_a_backup_whose_key_is_lost_gives_all_but_its_secrets(old_machine, installation):
    counts = installation.run("restore", old_machine / "backup.zip", "--forget-secrets")
    assert json.loads(counts)["forgotten"] == FORGOTTEN
    installation.serve("serve", "--web-only")
    assert Visitor(installation).log_in("ana", PASSWORD)
    assert installation.api(KEY, "webhooks/")["results"] == []
    assert len(installation.api(KEY, "reviews/")["results"]) == len(EXPECTED["reviews"])


def test_a_server_without_its_key_says_what_to_do(old_machine, installation):
    data = shutil.copytree(old_machine / "data", installation.folder / "data")
    kept = (data / "encryption_key").rename(installation.folder / "kept")
    [line] = installation.attempt("serve", "--port=0").stderr.splitlines()
    assert str(data / "encryption_key") in line and "forget_secrets" in line

    installation.env["HOTELPLATFORM_KEY_FILE"] = str(kept)
    assert json.loads(installation.run("forget_secrets")) == {}
    del installation.env["HOTELPLATFORM_KEY_FILE"]
    assert json.loads(installation.run("forget_secrets")) == FORGOTTEN
