"""Operators' slips cost no data, and other users of the machine read none."""

import os

import pytest

from tests.drills.servers import until
from tests.system.conftest import Installation

NIGHT_HAS_BEGUN = """
from django.apps import apps
print(apps.get_model("runs.Night").objects.exists())
"""
RESET_LINK = """
from allauth.account.adapter import get_adapter
print(get_adapter().get_reset_password_from_key_url("1-token"))
"""


@pytest.fixture
def elsewhere(tmp_path):
    (tmp_path / "elsewhere").mkdir()
    return Installation(tmp_path / "elsewhere")


def set_up(site):
    site.run("migrate")
    site.run("create_org", "acme")
    site.run("backup", "good.zip")
    return site.folder / "good.zip"


def test_a_backup_replaces_only_a_backup_of_the_same_installation(installation, elsewhere):
    good = set_up(installation)
    content = good.read_bytes()
    for step in (["migrate"], ["create_org", "acme"]):
        elsewhere.run(*step)
        refusal = elsewhere.attempt("backup", good)
        assert (refusal.returncode, "HOTELPLATFORM_DATA" in refusal.stderr) == (1, True)
        assert good.read_bytes() == content
    installation.run("create_org", "second")
    installation.run("backup", good)
    assert good.read_bytes() != content


@pytest.mark.parametrize("target", ["installation", "cluster"])
def test_a_restore_waits_for_the_server_and_the_workers_to_stop(target, elsewhere, request):
    site = request.getfixturevalue(target)
    good = set_up(site)
    key = site.run("create_api_key", "--org=acme").strip()
    elsewhere.env["DATABASE_URL"] = site.env["DATABASE_URL"]

    def is_refused(restorer):
        return "Stop them all" in restorer.attempt("restore", good, "--overwrite").stderr

    site.serve("serve", "--web-only")
    assert is_refused(site)
    assert target == "installation" or is_refused(elsewhere)
    assert site.api(key, "hotels/")["results"] == []
    site.stop()

    site.env["REDIS_URL"] = ""
    site.start("worker")
    until(lambda: site.run("shell", "--no-imports", "-c", NIGHT_HAS_BEGUN) == "True\n", 120)
    assert is_refused(site)
    site.processes[0].kill()
    site.stop()
    site.run("restore", good, "--overwrite")


def test_nothing_in_an_existing_data_folder_is_open_to_other_users(installation):
    (data := installation.folder / "data").mkdir()
    data.chmod(0o755)
    (installation.folder / "a.csv").write_text("hotel,text\nInn,Fine\n,No hotel\n")
    usual = os.umask(0o022)
    try:
        set_up(installation)
        installation.run("import_reviews", "a.csv", "--org=acme")
        installation.run("backup", "good.zip")
        installation.run("restore", "good.zip", "--overwrite")
        installation.run("import_reviews", "a.csv", "--org=acme")
        installation.start("worker")
        until(lambda: (data / "db.sqlite3-wal").exists(), 60)
    finally:
        os.umask(usual)
    assert len(list(data.glob("rejected/*"))) == 2
    is_open = {path.name for path in data.rglob("*") if path.stat().st_mode & 0o077}
    assert is_open <= {"checkpoint-due", "rebuild-due"}  # These are empty.


def test_the_web_server_opens_no_control_socket(installation):
    installation.env["XDG_RUNTIME_DIR"] = str(installation.folder)
    installation.serve("serve", "--web-only")
    installation.run("create_org", "acme")  # By its end, gunicorn has wholly started.
    assert not (installation.folder / "gunicorn.ctl").exists()


def test_links_in_mail_name_the_servers_port(installation):
    installation.serve("serve", "--web-only")
    link = installation.run("shell", "--no-imports", "-c", RESET_LINK)
    assert link.startswith(installation.address)
    installation.env["HOTELPLATFORM_URL"] = "https://hotels.example.com/"
    link = installation.run("shell", "--no-imports", "-c", RESET_LINK)
    assert link.startswith("https://hotels.example.com/password/")
