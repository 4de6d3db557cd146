import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from django.db import connection, transaction

from hotelplatform import wiping
from hotelplatform.accounts.erasing import delete_organisation
from hotelplatform.accounts.services import create_organisation

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "sqlite", reason="reads SQLite's files"),
]
WORDS = "Zanzibar marmalade"


def is_on_disk(words):
    database = Path(connection.settings_dict["NAME"])
    files = (database, database.with_name(f"{database.name}-wal"))
    return any(words.encode() in file.read_bytes() for file in files if file.exists())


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
