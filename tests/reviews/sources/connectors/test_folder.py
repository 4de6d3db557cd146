import os
import time
from contextlib import suppress

import pytest

from hotelplatform.intake.imports import importing
from hotelplatform.intake.models import Import
from mlcore.errors import UserError
from reviews.inbox.services import handle
from reviews.models import Review
from reviews.sources.connectors.managing import request_sync
from reviews.sources.connectors.models import Source
from reviews.sources.connectors.sync.running import sync_source
from tests.outboxes import empty_outbox

EXPORT = "id,date,text\na1f,2025-03-01,A lovely stay.\nb2e,2025-03-02,The room was cold.\n"


@pytest.fixture
def folder(tmp_path):
    (path := tmp_path / "exports").mkdir()
    return path


@pytest.fixture
def watched(org, run, folder):
    pk = run("add_source", "folder", "--org=acme", "--hotel=Inn", f"--url={folder}")
    return Source.objects.get(pk=pk)


def test_a_file_is_read_once_and_again_when_it_changes(watched, folder, tmp_path):
    (tmp_path / "outside.csv").write_text("text\nFrom elsewhere.\n")
    (folder / "link.csv").symlink_to(tmp_path / "outside.csv")
    for name in ("march.csv", "april.csv.crdownload", "~$march.xlsx", "photo.jpg"):
        (folder / name).write_text(EXPORT)
    assert +sync_source(watched) == {"created": 2}
    assert sync_source(watched).total() == 0
    (folder / "march.csv").write_text(EXPORT.replace("cold", "too cold") + "c3d,2025-03-03,Fine.\n")
    assert +sync_source(watched) == {"unchanged": 1, "updated": 1, "created": 1}
    assert {review.hotel.name for review in Review.objects.all()} == {"Inn"}


def test_a_file_that_is_being_written_waits(watched, folder, monkeypatch):
    (path := folder / "march.csv").write_text(EXPORT[:-9])
    with monkeypatch.context() as patch:
        patch.setattr("time.sleep", lambda seconds: path.write_text(EXPORT))
        assert sync_source(watched).total() == 0
    request_sync(watched)
    empty_outbox("sync")
    assert not Review.objects.exists()
    os.utime(path, (time.time() - 61,) * 2)
    request_sync(watched)
    empty_outbox("sync")
    assert Review.objects.latest("date").text == "The room was cold."


WHOLE = (
    "date,text\n2025-03-01,Très agréable.\n"
    '2025-03-02,"A cold room,\nnoisy café."\n2025-03-03,Kind staff.'
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("cut_after", ["Très", "room,", "room,\n", "caf", '"\n', "Kind", "staff"])
def test_a_file_that_stalled_half_written_leaves_no_cut_review(
    watched, folder, encoding, cut_after
):
    start = WHOLE[: WHOLE.index(cut_after) + len(cut_after)]
    size = len(start.encode(encoding)) + (cut_after == "caf")  # That one is cut within a letter.
    (path := folder / "march.csv").write_bytes(WHOLE.encode(encoding)[:size])
    with suppress(UserError):
        sync_source(watched)
    path.write_bytes(WHOLE.encode(encoding))
    sync_source(watched)
    texts = [review.text for review in Review.objects.order_by("date")]
    assert texts == ["Très agréable.", "A cold room,\nnoisy café.", "Kind staff."]


@pytest.mark.parametrize("addition", ["\n2025-03-04,Fine.", " Very."])
def test_a_file_that_grows_keeps_its_reviews_and_the_work_on_them(watched, folder, addition):
    (path := folder / "march.csv").write_text(WHOLE)
    sync_source(watched)
    first = Review.objects.earliest("date")
    if "\n" not in addition:
        handle(first, note="Thanked.")
    path.write_text(WHOLE + addition)
    sync_source(watched)
    assert Review.objects.earliest("date") == first


def test_an_unclear_scale_is_settled_by_one_import_by_hand(watched, folder, import_reviews):
    (folder / "march.csv").write_text("rating,text\n4,Good.\n3,Fair.\n9,Lovely.\n")
    with pytest.raises(UserError, match=r"the “Scale” field.* by hand"):
        sync_source(watched)
    import_reviews((folder / "march.csv").read_text(), "--hotel=Inn", "--scale=10")
    (folder / "april.csv").write_text("rating,text\n2,Poor.\n")
    sync_source(watched)
    assert [review.scale for review in Review.objects.all()] == [10] * 4


def test_a_bad_file_shows_its_error_and_blocks_no_other(org, watched, folder, login):
    (folder / "a.csv").write_bytes(b"")
    (folder / "b.csv").write_text(EXPORT)
    with pytest.raises(UserError, match=r"Cannot read a\.csv"):
        sync_source(watched)
    assert Review.objects.count() == 2
    assert "Cannot read a.csv. It is empty." in login(org).get(f"/sources/{watched.pk}/").text
    (folder / "a.csv").unlink()
    sync_source(watched)
    assert watched.error == ""


def test_the_cells_that_an_error_quotes_are_not_logged(watched, folder, caplog):
    (folder / "a.csv").write_text("Ana Silva,7\n1,2\n")
    with caplog.at_level("INFO"), pytest.raises(UserError, match="Ana Silva"):
        sync_source(watched)
    assert f"Source {watched.pk} failed." in caplog.text
    assert "Ana Silva" not in caplog.text


def test_an_interrupted_import_is_resumed(watched, folder, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    (folder / "march.csv").write_text(EXPORT)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(importing, "_complete", interrupt)
        sync_source(watched)
    assert sync_source(watched)["created"] == Review.objects.count() == 2
    assert Import.objects.get().state == "done"


def test_a_folder_that_is_gone_is_an_error(watched, folder):
    folder.rmdir()
    with pytest.raises(UserError, match="Cannot read the folder"):
        sync_source(watched)
