"""Exports that overlap, shift, or gain a column, beside deletions, merges and partners."""

import datetime as dt

from hotelplatform.hotels.models import Hotel
from hotelplatform.intake.models import Import
from reviews.models import Review
from reviews.storing.erasing import erase_review


def day(n):
    return str(dt.date(2024, 1, 1) + dt.timedelta(days=n))


def stay(n, hotel="Inn", **more):
    return {
        "hotel": hotel,
        "date": day(n),
        "rating": f"{n % 3 + 3}/5",
        "text": f"We liked stay number {n}.",
    } | more


def numbered(rows):
    return [{"id": str(i), **r} for i, r in enumerate(rows, 1)]


def texts():
    return sorted(Review.objects.values_list("text", flat=True))


def count():
    return Review.objects.count()


def counts(r):
    return [r[k] for k in ("created", "updated", "unchanged", "rejected")]


def erase(n):
    erase_review(Review.objects.get(text=stay(n)["text"]))


def has(n):
    return stay(n)["text"] in texts()


def without(rows, *names):
    return [{k: v for k, v in r.items() if k not in names} for r in rows]


def post(api, **sent):
    return api.post(
        "/api/v1/reviews/", {"hotel": Hotel.objects.get().pk, **sent}, "application/json"
    )


def march(first):
    return numbered(
        stay(n, date="March 2024", rating="4/5" if n % 9 == 0 else "5/5")
        for n in range(first, first + 40)
    )


def test_month_only_two_files(import_reviews):
    import_reviews(march(0))
    import_reviews(march(40))
    assert count() == 80


def test_month_only_one_command(org, lines, file):
    lines("import_reviews", file(march(0)), file(march(40)), "--org=acme", "--json")[0]
    assert count() == 80


def test_group_cumulative(import_reviews):
    b = [stay(n, "Lodge") for n in range(500, 530)]
    import_reviews(numbered([stay(n) for n in range(100)] + b))
    erase(529)
    import_reviews(numbered([stay(n) for n in range(110)] + b))
    assert (count(), has(529)) == (139, False)


def test_late_review_oldest_first(import_reviews):
    rows = [stay(n) for n in range(101)]
    import_reviews(numbered(rows[:90] + rows[91:]))
    import_reviews(numbered(rows))
    assert texts() == sorted(r["text"] for r in rows)


def test_removed_row_oldest_first_mixed(import_reviews):
    rows = [stay(n, text="") if n % 2 else stay(n) for n in range(100)]
    import_reviews(numbered(rows))
    import_reviews(numbered(rows[:80] + rows[81:]))
    got = list(Review.objects.values_list("date", "text"))
    wrong = [g for g in got if (str(g[0]), g[1]) not in {(r["date"], r["text"]) for r in rows}]
    assert (count(), len(set(texts())), len(wrong), sum(map(bool, texts()))) == (100, 51, 0, 50)


def test_daily_bare_ratings(import_reviews):
    for n in range(5):
        import_reviews(numbered([stay(n, text="", rating="5/5")] * 2))
    assert count() == 10


def test_undated_erasure(import_reviews):
    rows = [stay(n) for n in range(5)]
    import_reviews(without(rows, "date"))
    erase(2)
    import_reviews(rows)
    import_reviews(rows)
    assert not has(2)


def test_partner_id_hits_row_number(org, partner, import_reviews):
    import_reviews(numbered(stay(n) for n in range(5)))
    erase(1)
    api = partner(org)
    a = post(api, external_id="1", text="Another guest", date="2025-06-01")
    b = post(api, external_id="2", text="A third guest", date="2025-06-02")
    assert (a.status_code, b.status_code, has(0)) == (201, 201, True)


def test_partner_after_file(org, partner, import_reviews):
    import_reviews([stay(n) for n in range(5)])
    api = partner(org)
    for n in range(5):
        post(api, external_id=f"abc{n}x", text=stay(n)["text"], date=day(n))
    assert count() == 5


def test_partner_revives_row_numbered(org, partner, import_reviews):
    import_reviews(numbered(stay(n) for n in range(5)))
    erase(1)
    assert (
        post(partner(org), external_id="abc1x", text=stay(1)["text"], date=day(1)).status_code
        == 410
    )


def test_real_ids_after_row_numbers(import_reviews):
    rows = [stay(n) for n in range(10)]
    import_reviews(numbered(rows))
    erase(1)
    import_reviews([{"id": f"9a{n}f", **r} for n, r in enumerate(rows)])
    assert (count(), has(1)) == (9, False)


def test_merge_row_numbers(import_reviews, run):
    import_reviews(numbered(stay(n) for n in range(9, -1, -1)))
    erase(0)
    import_reviews(numbered(stay(n, "Grand Inn") for n in range(14, -1, -1)))
    run("merge_hotels", "Grand Inn", "--into=Inn", "--org=acme")
    assert (count(), has(0)) == (14, False)


def test_merge_row_numbers_other_way(import_reviews, run):
    import_reviews(numbered(stay(n) for n in range(9, -1, -1)))
    erase(0)
    import_reviews(numbered(stay(n, "Grand Inn") for n in range(14, -1, -1)))
    run("merge_hotels", "Inn", "--into=Grand Inn", "--org=acme")
    assert (count(), has(0)) == (14, False)


def test_corrected_date_order(import_reviews):
    rows = [
        {
            "id": str(48210 + 7 * n),
            **stay(n, date=f"{n + 2}/1/2024"),
            **({"text": ""} if n % 2 else {}),
        }
        for n in range(10)
    ]
    import_reviews(rows, "--date-order=month-first")
    erase(0)
    import_reviews(rows, "--date-order=day-first")
    assert (count(), has(0)) == (9, False)


def test_source_column_added(import_reviews):
    rows = [{"id": f"9a{n}f", **stay(n)} for n in range(5)]
    import_reviews(rows)
    erase(1)
    import_reviews([r | {"source": "Google"} for r in rows])
    assert (count(), has(1)) == (4, False)


def test_date_column_added_to_stay_date(import_reviews):
    rows = [stay(n, stay_date="2023-12-20") for n in range(5)]
    import_reviews(without(rows, "date"))
    import_reviews(rows)
    assert count() == 5


def test_own_export(import_reviews, run, tmp_path):
    import_reviews(numbered(stay(n) for n in range(5)))
    import_reviews(numbered(stay(n) for n in range(5, 12)))
    import_reviews([stay(n, date="March 2024") for n in range(20, 23)])
    run("export_reviews", "--org=acme", "--output", tmp_path / "e.csv")
    assert counts(import_reviews((tmp_path / "e.csv").read_bytes())) == [0, 0, 15, 0]


def test_old_file_reverts_nothing_deleted(import_reviews):
    first = [{"id": f"9a{n}f", **stay(n)} for n in range(5)]
    import_reviews(first)
    import_reviews([first[1] | {"text": "Edited"}])
    erase_review(Review.objects.get(text="Edited"))
    import_reviews(first)
    assert count() == 4


def test_undo_after_merge(import_reviews, run):
    import_reviews([stay(n) for n in range(5)])
    second = import_reviews([stay(n, "Lodge") for n in range(8)])
    run("merge_hotels", "Inn", "--into=Lodge", "--org=acme")
    run("undo_import", second["import"], "--org=acme")
    assert count() == 5


def test_rename_merge_undo_keeps_hotel_names(import_reviews, run):
    import_reviews([stay(n) for n in range(5)])
    erase(1)
    second = import_reviews([stay(n, "Lodge") for n in range(8)])
    run("merge_hotels", "Lodge", "--into=Inn", "--org=acme")
    run("undo_import", second["import"], "--org=acme")
    assert count() == 4


def test_merge_keeps_title(import_reviews, run):
    import_reviews([stay(n, title=f"Title {n}") for n in range(3)])
    import_reviews([stay(n, "Lodge") for n in range(3)])
    run("merge_hotels", "Inn", "--into=Lodge", "--org=acme")
    assert sorted(Review.objects.values_list("title", flat=True)) == [
        f"Title {n}" for n in range(3)
    ]


def test_deleted_words_in_rejected_rows(import_reviews):
    rows = [stay(n) for n in range(30)]
    import_reviews([rows[0] | {"hotel": ""}, *rows[1:]])
    import_reviews(rows)
    erase(0)
    f = Import.objects.earliest("pk").rejected_rows
    assert not f or b"number 0." not in f.read()


def test_undated_month_files_mostly_five(import_reviews):
    for first in (0, 40):
        import_reviews(without(march(first), "date"))
    assert count() == 80


def test_same_month_bare_and_written(import_reviews):
    for first in (0, 40):
        import_reviews(without(march(first), "rating"))
    assert count() == 80
