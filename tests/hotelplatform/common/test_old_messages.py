"""What 0.4.0 stored as finished English keeps that English, and gets its template back."""

import time

import pytest
from django.db import connection
from django.db.migrations import RunPython
from django.db.migrations.executor import MigrationExecutor
from django.utils import translation

from hotelplatform.common.old_messages import recovered
from hotelplatform.intake.models import Import
from hotelplatform.registry.models import ModelVersion
from hotelplatform.runs.models import Run
from hotelplatform.web.filters import translated
from listings.models import Prediction
from reviews.models import Review

BEFORE_MESSAGES = [
    ("intake", "0003_earlier_starts"),
    ("registry", "0001_initial"),
    ("runs", "0002_web_app"),
    ("listings", "0004_web_app"),
    ("reviews", "0012_hotel_summary"),
]
# Each is a text of 0.4.0's, with the Chinese that it should get.
RUN_ERROR = "Cannot read St. Ives {1}.csv. It is empty.", "无法读取 St. Ives {1}.csv。文件是空的。"
REVIEW_ERROR = "The model stopped on it with ValueError.", "模型处理这条点评时出错：ValueError。"
NOTE = (
    "Rating: No rating column. If there is one, use --column rating=HEADER.",
    "Rating: 没有找到“评分”列。如果有，请用 --column rating=HEADER 指定。",
)
PROBLEM = (
    "It has neither text nor a rating. Cannot read Review Date 'Jan. x'. "
    'Cannot read Rating "It\'s".',
    "既没有文字，也没有评分。 无法识别 Review Date 列的 'Jan. x'。 无法识别 Rating 列的 \"It's\"。",
)
MODEL_NOTE = (
    "Too few listings to learn visit: 7 have been reviewed. "
    "Every offer gets the market's rate for visit.",
    "房源太少，无法学习获评概率：只有 7 套有过点评。"
    "在获评情况方面，所有房源的概率都按市场整体水平给出。",
)
OUTSIDE = "Price 1e+06: the market has 20 to 99.5.", "价格为 1e+06，而市场范围是 20 至 99.5。"
DRIVER = "Range of amenities", "设施丰富度"
SUGGESTION = "Lower the price by 10%, to 1,800.00", "降价 10%，调至 1,800.00"
UNKNOWN = ('"Nobody" wrote this or that: {0} is 100% new.',) * 2


def in_both_languages(message):
    with translation.override("zh-hans"):
        return message, translated(message)


@pytest.mark.django_db(transaction=True)
def test_stored_english_gets_its_templates_back(rival, monkeypatch):
    executor = MigrationExecutor(connection)
    latest = executor.loader.graph.leaf_nodes()
    for migration in executor.loader.disk_migrations.values():
        for operation in migration.operations:
            if isinstance(operation, RunPython):  # There are no rows to convert on the way back.
                monkeypatch.setattr(operation, "reverse_code", RunPython.noop)
    executor.migrate(BEFORE_MESSAGES)
    loader = MigrationExecutor(connection).loader
    old = loader.project_state(list(loader.applied_migrations)).apps

    def create(model, **values):
        return old.get_model(model).objects.create(organisation_id=rival.pk, **values)

    for error in (RUN_ERROR[0], UNKNOWN[0], ""):
        create("runs.Run", kind=str(len(error)), error=error)
    create("reviews.Review", hotel=create("hotels.Hotel", name="Inn"), error=REVIEW_ERROR[0])
    problem = {"file": "It is empty.", "row": 2, "reason": PROBLEM[0], "rejected": True}
    create("intake.Import", notes=[NOTE[0]], problems=[problem])
    version = create("registry.ModelVersion", card={"notes": [MODEL_NOTE[0]], "name": "Price"})
    listing = create("listings.Listing", market=create("listings.Market", name="Town"))
    advice = {
        "drivers": {"visit": [{"factor": DRIVER[0], "effect": 0.1}]},
        "suggestions": [{"field": "price", "text": SUGGESTION[0]}],
    }
    create(
        "listings.Prediction",
        listing=listing,
        model_version=version,
        outside=[OUTSIDE[0]],
        advice=advice,
    )

    MigrationExecutor(connection).migrate(latest)
    file_import, prediction = Import.objects.get(), Prediction.objects.get()
    model_card = ModelVersion.objects.get().card
    assert (file_import.problems, prediction.advice) == ([problem], advice)
    errors = [in_both_languages(run.error) for run in Run.objects.order_by("pk")]
    assert errors == [RUN_ERROR, UNKNOWN, ("", "")]
    for message, expected in [
        (Review.objects.get().error, REVIEW_ERROR),
        (file_import.notes[0], NOTE),
        (file_import.problems[0]["reason"], PROBLEM),
        (file_import.problems[0]["file"], ("It is empty.",) * 2),
        (model_card["notes"][0], MODEL_NOTE),
        (model_card["name"], ("Price",) * 2),
        (prediction.outside[0], OUTSIDE),
        (prediction.advice["drivers"]["visit"][0]["factor"], DRIVER),
        (prediction.advice["suggestions"][0]["text"], SUGGESTION),
    ]:
        assert in_both_languages(message) == expected


@pytest.mark.parametrize(
    ("english", "chinese"),
    [
        ("Cannot read It is empty.. It is empty.", "无法读取 It is empty.。文件是空的。"),
        (
            "a.csv and 1,200 more: Read as cp1252 text; --encoding overrules that.",
            "a.csv 及另外 1,200 个文件：已按 cp1252 编码读取，可用 --encoding 更改。",
        ),
        (
            "a.csv: Ratings are read as out of 10 for Agoda, out of 5 for the rest.",
            "a.csv: 评分的读取方式：Agoda 按 10 分制, 其余来源 按 5 分制。",
        ),
        (
            "Cannot read a.csv. Ratings in 'Score' could be out of 5 or out of 10. "
            "Say which with --scale.",
            "无法读取 a.csv。'Score' 列的评分可能是 5 分制或 10 分制。请用 --scale 指定满分。",
        ),
    ],
)
def test_a_message_within_another_is_found(english, chinese):
    assert in_both_languages(recovered(english)) == (english, chinese)


@pytest.mark.parametrize(
    "text",
    [
        "x" * 1_000_000,
        "Cannot read a. " * 19 + "It is empty.",
        "It is empty. " * 150,
        "Cannot read " + "' " * 990,
        "Cannot read a '\\N{\\x\0'.",
        "Price 1: the market has " + "1 to " * 390,
        "Guests nan: the market has inf to ².",
        "Too few listings to learn from: " + " have been reviewed and " * 80,
        "Ratings are read as " * 90 + "x" + "." * 90,
    ],
    ids=lambda text: text[:12],
)
def test_an_odd_text_is_kept_and_takes_little_time(text):
    start = time.process_time()
    assert recovered(text) == text
    assert time.process_time() - start < 2
