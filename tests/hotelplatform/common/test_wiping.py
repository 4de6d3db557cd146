import random
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from django.db import connection, transaction

from hotelplatform.accounts.erasing import delete_organisation
from hotelplatform.accounts.models import Organisation
from hotelplatform.accounts.services import create_organisation
from hotelplatform.common import wiping

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "sqlite", reason="reads SQLite's files"),
]
WORDS = "Zanzibar marmalade"


def on_disk():
    database = Path(connection.settings_dict["NAME"])
    files = (database, database.with_name(f"{database.name}-wal"))
    return b"".join(file.read_bytes() for file in files if file.exists())


def is_on_disk(words):
    return words.encode() in on_disk()


def test_a_deleted_organisation_leaves_no_words_in_the_files():
    organisation = create_organisation("acme", WORDS)
    assert is_on_disk(WORDS)
    delete_organisation(organisation)
    assert not is_on_disk(WORDS)


def test_a_wipe_that_a_reader_holds_up_is_finished_later(monkeypatch):
    monkeypatch.setattr(wiping, "PATIENCE_MS", 10)
    organisation = create_organisation("acme", WORDS)
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM accounts_organisation").fetchall()
        with transaction.atomic():
            organisation.delete()
            wiping.wipe_deleted_data()
        wiping.finish_wiping()
        assert is_on_disk(WORDS)
        reader.rollback()
        wiping.finish_wiping()
        assert not is_on_disk(WORDS)
    with connection.cursor() as cursor:
        assert cursor.execute("PRAGMA busy_timeout").fetchone() == (60_000,)


def test_a_rebuild_removes_the_copies_that_rearranged_pages_kept():
    rng = random.Random(0)
    with transaction.atomic():
        rows = Organisation.objects.bulk_create(
            Organisation(slug=str(n), name=f"<guest {n}>" + "x" * rng.randint(10, 600))
            for n in range(5000)
        )
        deleted = rng.sample(rows, 3000)
        with connection.cursor() as cursor:
            keys = [[row.pk] for row in deleted]
            cursor.executemany("DELETE FROM accounts_organisation WHERE id = %s", keys)
        wiping.wipe_deleted_data()
    wiping.rebuild_after_deletions()
    found = set(re.findall(rb"<guest (\d+)>", on_disk()))
    assert found == {row.slug.encode() for row in set(rows) - set(deleted)}
