"""Whatever happens to reviews, the stored figures equal those counted review by review."""

import datetime as dt
import random
import statistics
import threading
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest
from django.db import connection, transaction
from django.db.models import Q
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from hotelplatform.dashboard.group_report.report import group_report, report_period
from hotelplatform.dashboard.portfolio import portfolio_of
from hotelplatform.hotels.models import Hotel, Rivalry
from hotelplatform.intake.models import Import
from hotelplatform.runs.models import Run
from mlcore.errors import UserError
from mlcore.statistics.intervals import Share
from reviews.figures import hotel_summaries
from reviews.figures.hotel_summaries import stored_reviews
from reviews.figures.problem_counts import NAMED_PROBLEMS
from reviews.figures.scored_reviews import read_scored_reviews
from reviews.figures.summaries import summarise
from reviews.figures.totals import reading, renewing
from reviews.figures.totals.renewing import renew_figures
from reviews.models import HotelSummary, Review, RunningTotal, Score, TotalsBlock
from reviews.replies.rates import response_rates
from reviews.results.active_models import activate, active_models_of, roll_back
from reviews.results.filters import DAY, Period, ReviewFilter, month_start
from reviews.storing.erasing import delete_hotel
from reviews.storing.merging import merge_hotels
from tests.figures import add, days_ago
from tests.reviews.indexes.test_lists import Changes

PROBLEMS = ["wifi", "tv", "bed"]
AGES = [0, 1, 17, 40, 41, 75, 200, 366, 380, 420, 900]


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    for module in (reading, renewing):
        monkeypatch.setattr(module, "BLOCK_SIZE", 2)


def add_varied(org, rng, hotel):
    pick = rng.choice
    return add(
        org,
        hotel,
        pick([1, 2, 9]),
        pick([None, *map(days_ago, AGES)]),
        positive=pick([True, True, False]),
        says=pick([[], ["+room"], ["-food/breakfast"]]),
        problems=rng.sample(PROBLEMS, pick([0, 0, 1, 2])),
        language=pick(["en", "zh"]),
        source=pick(["", "Booking", "booking", "Ctrip"]),
        room_type=pick(["", "-", "Twin"]),
        **pick([{}, {"rating": 2}, {"rating": 8.3, "scale": 10}, {"rating": 5, "scale": 6}]),
        **pick([{}, {"reply": "Thanks"}]),
        **pick([{}, {}, {}, {"expires_at": timezone.now() + 9 * DAY}]),
    )


def read(org, condition):
    return list(read_scored_reviews(org, active_models_of(org), condition))


def mean(values):
    values = [value for value in values if value is not None]
    return pytest.approx(statistics.fmean(values), abs=1e-8) if values else None


def counted(reviews):
    """Return what a summary and a portfolio's row both show."""
    scored = [review for review in reviews if review.positive is not None]
    return (
        Share(sum(review.positive for review in scored), len(scored)),
        Share(sum(review.complains for review in scored), len(scored)),
        sum(review.positive and review.complains for review in scored),
        sum(review.stars is not None for review in reviews),
        mean(review.stars for review in reviews),
    )


def shown(row):
    return row.positive, row.complaining, row.lukewarm, row.rated, row.rating and row.rating.value


def problems_in(reviews):
    tags = Counter(tag for row in reviews if not row.is_outdated for tag in row.tags.split("|"))
    return {name: tags[f"p{name}"] for name in NAMED_PROBLEMS if tags[f"p{name}"]}


def check_portfolio(org, rng, ids):
    start, end = sorted(days_ago(rng.choice(AGES) + rng.choice([0, 1])) for _ in range(2))
    period = rng.choice([Period(start, end), Period(start), Period(end=end), "year", "all"])
    rows = portfolio_of(org, period, ids).rows
    assert sorted(row.hotel.pk for row in rows) == ids
    for row in rows:
        reviews = read(org, row.review_filter.condition)
        assert shown(row.headline) == counted(reviews)
        problems = problems_in(reviews)
        assert row.headline.top_complaint == max(problems, key=problems.get, default="")
        assert row.headline.top_complaints.hits == max(problems.values(), default=0)


def check_report(org, rng, ids):
    month = month_start(days_ago(0), -rng.choice([0, 0, 1, 6]))
    report = group_report(org, ids, report_period(f"{month:%Y-%m}", rng.choice([1, 3, 12])))
    now, before = defaultdict(list), defaultdict(list)
    for side, period in ((now, report.period), (before, report.earlier)):
        for review in read(org, period.condition & Q(hotel__in=ids)):
            side[review.hotel].append(review)
    rates = response_rates(ids, report.period).by_hotel
    rivals = list(Hotel.objects.filter(pk__in=ids, is_competitor=True).values_list("pk", flat=True))

    def check(comparison, reviews, others):
        field = {"rating": "stars", "positive": "positive"}[comparison.outcome]
        means = [mean(getattr(review, field) for review in side) for side in (reviews, others)]
        assert [comparison.value, comparison.other] == means

    assert sorted(row.pk for row in report.hotels) == [pk for pk in ids if pk not in rivals]
    for row in report.hotels:
        reviews, problems = now[row.pk], problems_in(now[row.pk])
        assert (row.reviews, row.answered) == (len(reviews), rates[row.pk].share)
        assert (row.rated, row.rating and row.rating.value) == counted(reviews)[3:]
        assert row.top_problem == max(sorted(problems), key=problems.get, default=None)
        check(row.last_year, reviews, before[row.pk])
        chosen = Rivalry.objects.filter(hotel=row.pk).values_list("competitor", flat=True)
        theirs = set(chosen or rivals) & set(rivals)
        assert bool(row.competitors) == bool(theirs)
        if theirs:
            check(row.competitors, reviews, [review for pk in theirs for review in now[pk]])
    own = [review for row in report.hotels for review in now[row.pk]]
    check(report.last_year, own, [review for row in report.hotels for review in before[row.pk]])
    assert {problem.name: problem.guests.hits for problem in report.problems} == problems_in(own)


def check_hotel(org, rng, ids):
    hotel = Hotel.objects.get(pk=rng.choice(ids))
    splits = rng.choice([{}, {"source": "BOOKING"}, {"room_type": "-"}, {"language": "zh"}])
    review_filter = ReviewFilter(hotel, rng.choice([Period(), Period(days_ago(75))]), splits)
    stored, reviews = (
        stored_reviews(hotel).within(review_filter),
        read(org, review_filter.condition),
    )
    assert sorted(stored["review"]) == sorted(review.review for review in reviews)
    assert shown(summarise(stored)) == counted(reviews)
    assert stored.count("done") == sum(review.is_done for review in reviews)
    assert stored.count("urgent") == sum(review.is_urgent for review in reviews)
    tags = Counter(tag for review in reviews for tag in set(review.tags.split("|")))
    assert stored.tag_counts() == tags


@pytest.mark.parametrize("seed", range(2))
def test_the_figures_follow_every_change(org, drain, run, import_reviews, monkeypatch, seed):
    monkeypatch.setattr("hotelplatform.registry.services.read_model_file", lambda version: b"")
    rng = random.Random(seed)
    changes = Changes(org, rng, drain)
    for name in ["Inn", "Lodge", "Manor", "Rival", "Other rival"] * 9:
        add_varied(org, rng, name)
    Hotel.objects.filter(name__icontains="rival").update(is_competitor=True)
    inn, rival = Hotel.objects.get(name="Inn"), Hotel.objects.get(name="Rival")
    Rivalry.objects.create(organisation=org, hotel=inn, competitor=rival)

    def check():
        everyone = list(Hotel.objects.order_by("pk").values_list("pk", flat=True))
        for ids in (everyone, sorted(rng.sample(everyone, 3))):
            check_portfolio(org, rng, ids)
            check_report(org, rng, ids)
        check_hotel(org, rng, everyone)

    def merge():
        merge_hotels(Hotel.objects.get(name="Manor"), Hotel.objects.get(name="Lodge"))

    renew_figures(org)
    for change in (
        *(getattr(changes, name) for name in ("add", "receive", "handle", "correct", "finish")),
        *(changes.reply, changes.edit_topic, changes.erase, merge),
        lambda: import_reviews(f"hotel,date,rating,text\nInn,{days_ago(17)},2/5,Awful\n"),
        lambda: run("undo_import", Import.objects.get().pk, "--org=acme"),
        lambda: activate(org, changes._version, ["en"]),
        lambda: roll_back(org),
        lambda: delete_hotel(rival),
    ):
        with suppress(UserError):
            change()
        check()
        renew_figures(org)
        check()


def test_a_period_is_counted_without_reading_any_review_or_summary(org):
    rng = random.Random(0)
    for name in ["Inn", "Lodge", "Manor"] * 4:
        add_varied(org, rng, name)
    renew_figures(org)
    with CaptureQueriesContext(connection) as queries:
        portfolio_of(org, Period(days_ago(380), days_ago(17)))
        group_report(org, None, report_period())
    sql = " ".join(query["sql"] for query in queries)
    assert "reviews_runningtotal" in sql
    assert '"reviews_review"' not in sql
    assert '"reviews_hotelsummary"."reviews"' not in sql


def test_a_new_review_rewrites_only_its_month_and_a_deleted_hotel_leaves_nothing(org):
    for date in ("2024-01-15", "2024-03-15", "2199-01-01"):
        [review] = add(org, "Inn", 1, date)
    renew_figures(org)
    before = set(RunningTotal.objects.values_list("pk", flat=True))
    add(org, "Inn", 1, "2199-01-31")
    renew_figures(org)
    assert (RunningTotal.objects.count(), RunningTotal.objects.exclude(pk__in=before).count()) == (
        4,
        1,
    )
    delete_hotel(review.hotel)
    renew_figures(org)
    assert not (TotalsBlock.objects.exists() or RunningTotal.objects.exists())


def test_an_outdated_score_counts_for_no_problem(org):
    add(org, "Inn", 3, problems=["wifi"])
    Score.objects.update(basis="older")
    add(org, "Inn", 2, problems=["tv"])
    renew_figures(org)
    [row] = portfolio_of(org, Period(dt.date(2024, 6, 2))).rows
    assert (row.headline.top_complaint, row.headline.top_complaints) == ("tv", Share(2, 2))


def test_a_future_review_moves_the_months_once_its_day_comes(org, monkeypatch):
    add(org, "Inn", 1, days_ago(400))
    add(org, "Inn", 2, days_ago(-5))
    assert portfolio_of(org).rows[0].headline.positive.count == 1
    monkeypatch.setattr(timezone, "localdate", lambda: days_ago(-5))
    assert portfolio_of(org).rows[0].headline.positive.count == 2


def test_the_schedule_renews_an_organisation_once_its_runs_have_ended(org, monkeypatch):
    monkeypatch.setattr(renewing, "_renewed", {})

    def is_ready_after_a_turn():
        renewing._renew_changed.cache_clear()
        renewing.renew_changed_figures()
        hotel, stamps = Hotel.objects.get(), reading.stamps_in(TotalsBlock.objects.get().revisions)
        outdated = hotel_summaries.outdated_hotels(org, active_models_of(org))
        return stamps.tolist() == [[hotel.pk, hotel.revision]] and not outdated

    add(org, "Inn")
    assert is_ready_after_a_turn()
    add(org, "Inn")
    busy = Run.objects.create(organisation=org, kind="score_reviews")
    assert not is_ready_after_a_turn()
    busy.delete()
    Run.objects.create(organisation=org, kind="train_sentiment")
    assert is_ready_after_a_turn()


@pytest.mark.django_db(transaction=True)
def test_a_page_does_not_wait_for_a_long_write_to_save_a_summary(org):
    hotel = Hotel.objects.create(organisation=org, name="Busy")
    Review.objects.create(organisation=org, hotel=hotel, text="Fine.", rating=4, scale=5)
    active_models = active_models_of(org)
    has_lock, is_done = threading.Event(), threading.Event()

    def long_write():
        with closing(connection), transaction.atomic():
            org.lock()
            has_lock.set()
            return is_done.wait(30)

    with ThreadPoolExecutor(1) as pool:
        ended_in_time = pool.submit(long_write)
        assert has_lock.wait(30)
        counted = len(stored_reviews(hotel, active_models))
        is_done.set()
    assert (counted, ended_in_time.result(), HotelSummary.objects.count()) == (1, True, 0)
    assert (len(stored_reviews(hotel)), HotelSummary.objects.count()) == (1, 1)
