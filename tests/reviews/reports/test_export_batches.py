from reviews.reports import exports
from tests.figures import add


def test_batches_hold_each_review_once_and_in_order(org, monkeypatch):
    monkeypatch.setattr(exports, "IDS_AT_ONCE", 3)
    monkeypatch.setattr(exports, "BATCH", 2)
    reviews = [add(org, f"Inn {number % 2}", text=str(number))[0] for number in range(8)]
    assert "".join(row["text"] for row in exports.review_export(org).rows) == "01234567"
    of_one = exports.review_export(org, [reviews[1].hotel_id])
    assert "".join(row["text"] for row in of_one.rows) == "1357"
