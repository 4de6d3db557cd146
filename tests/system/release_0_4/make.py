"""Makes this folder's data.tar.gz, backup.zip and expected.json from the synthetic `files`.

It must run on release 0.4.0, whose data the upgrade test opens:

    git worktree add ../release c2e1aad
    PYTHONPATH=../release .venv/bin/python tests/system/release_0_4/make.py
"""

import io
import json
import os
import tarfile
import tempfile
import time
from pathlib import Path

import django

HERE = Path(__file__).parent
REVIEW_FILES = ("with-ids.csv", "without-ids.csv", "some-rejected.csv")
MARKET = ("--org=acme", "--market=Town")


def run(*arguments):
    from django.core.management import call_command

    call_command(*map(str, arguments), stdout=(out := io.StringIO()))
    return out.getvalue().strip()


def add_offer_model(scratch):
    from hotelplatform.sample.market import sample_listings

    (market := scratch / "town.jsonl").write_text("\n".join(map(json.dumps, sample_listings(220))))
    run("import_listings", market, *MARKET)
    run("train_offers", *MARKET)
    run("claim_listing", "1", "--hotel=Harbour Inn", *MARKET)


def turn_on_two_factor_login(browser, password):
    from allauth.mfa.models import Authenticator
    from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value

    browser.post("/login/", {"login": "ana", "password": password})
    browser.post("/reauthenticate/", {"password": password})
    secret = browser.get("/two-factor/totp/activate/").context["form"].secret
    code = format_hotp_value(hotp_value(secret, int(time.time()) // 30))
    browser.post("/two-factor/totp/activate/", {"code": code})
    recovery = Authenticator.objects.get(type="recovery_codes")
    return {
        "totp_secret": secret,
        "recovery_seed": recovery.data["seed"],
        "recovery_code": recovery.wrap().get_unused_codes()[0],
    }


def correct_and_delete(browser, partner):
    def review(word):
        [found] = partner.get("/api/v1/reviews/", {"q": word}).json()["results"]
        return f"/reviews/{found['id']}/"

    handling = {"label": "positive", "state": "in_progress", "note": "Rang the guest. 已回电"}
    for path, form in (
        (review("closed") + "handle/", handling),
        (review("cockroach") + "handle/", {"is_false_alarm": "on"}),
        (review("porter") + "delete/", {}),
        (review("diary") + "delete/", {}),
    ):
        assert browser.post(path, form).status_code == 302


def fill(scratch):
    from django.test import Client

    run("migrate")
    run("create_org", "acme")
    password = run("add_member", "ana", "--org=acme", "--role=owner")
    key = run("create_api_key", "--org=acme")
    browser, partner = Client(), Client(headers={"Authorization": f"Bearer {key}"})

    def post(path, body):
        headers = {"Idempotency-Key": path}
        return partner.post(f"/api/v1/{path}", body, "application/json", headers=headers).json()

    for name in REVIEW_FILES:
        run("import_reviews", HERE / "files" / name, "--org=acme")
    post("reviews/", {"hotel": 1, "external_id": "p1", "text": "Sent by a partner. Great pool."})
    add_offer_model(scratch)
    run("score")
    login = turn_on_two_factor_login(browser, password)
    correct_and_delete(browser, partner)
    # It comes last, so that no delivery is owed to this address.
    webhook = post("webhooks/", {"url": "https://hooks.invalid/", "types": ["reviews.deleted"]})
    predictions = run("predict_offers", HERE / "files/offers.csv", *MARKET)
    return login | {
        "password": password,
        "api_key": key,
        "webhook_secret": webhook["secret"],
        "reviews": partner.get("/api/v1/reviews/").json()["results"],
        "rejected_rows": partner.get("/api/v1/imports/3/rejected/").getvalue().decode(),
        "predictions": [json.loads(line) for line in predictions.splitlines()],
    }


def anonymous(entry):
    return entry.replace(uid=0, gid=0, uname="", gname="", deep=False)


def main(scratch):
    from django.db import connection
    from django.test.utils import setup_test_environment

    os.environ["HOTELPLATFORM_DATA"] = str(scratch / "data")
    os.environ["DJANGO_SETTINGS_MODULE"] = "hotelplatform.settings"
    django.setup()
    setup_test_environment()
    expected = json.dumps(fill(scratch), ensure_ascii=False, indent=1)
    (HERE / "expected.json").write_text(expected + "\n", "utf-8")
    (HERE / "backup.zip").unlink(missing_ok=True)
    run("backup", HERE / "backup.zip")
    connection.close()
    with tarfile.open(HERE / "data.tar.gz", "w:gz") as archive:
        archive.add(scratch / "data", "data", filter=anonymous)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
