"""The Chinese catalogue is whole, and the stored messages' patterns fit what the code writes."""

import ast
import gettext
import io
import re
import shutil
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.core.management import call_command
from django.utils import translation
from hotelplatform.web.stored_messages import MESSAGES
from hotelplatform.web.translating import PLACEHOLDER, translated

from hotelplatform.intake.columns.opening import open_tables
from hotelplatform.intake.columns.options import Options
from hotelplatform.intake.columns.reader import settled
from hotelplatform.intake.columns.report import Report, totals
from hotelplatform.intake.imports.forms import CorrectionForm
from hotelplatform.intake.models import Import
from listings.positioning.comparables import our_amenities
from listings.positioning.positions import CAVEAT
from listings.templatetags.offers import advice
from mlcore.errors import UserError
from mlcore.graph.offer import Offer
from mlcore.offers.advice.drivers import FIELD_LABELS
from mlcore.offers.advice.suggestions import _candidates
from mlcore.offers.described import FIELDS
from mlcore.offers.labels import Labelling
from mlcore.offers.training import train
from mlcore.sentiment.own.splits import Labelled, split_reviews
from reviews.sources.files.reader import LAYOUT, ReviewReader

ROOT = Path(__file__).parents[3]
PACKAGES = ("hotelplatform", "listings", "mlcore", "reviews", "templates")
CATALOGUE = Path("zh_Hans/LC_MESSAGES/django.po")
PO = ROOT / "hotelplatform/locale" / CATALOGUE


@pytest.fixture
def chinese():
    with translation.override("zh-hans"):
        yield


def sources(*suffixes):
    return [p for name in PACKAGES for p in (ROOT / name).rglob("*") if p.suffix in suffixes]


def entries(path):
    """Each translation by its context, English and English plural. A fuzzy one is empty."""
    found = {}
    for block in path.read_text("utf-8").split("\n\n")[1:]:
        fields = {
            name: "".join(map(ast.literal_eval, lines.splitlines()))
            for name, lines in re.findall(r'^(msg[a-z_]+)(?:\[0\])? ((?:".*"\n?)+)', block, re.M)
        }
        key = fields.get("msgctxt"), fields["msgid"], fields.get("msgid_plural")
        found[key] = "" if re.search("^#,.*fuzzy", block, re.M) else fields["msgstr"]
    return found


@pytest.mark.skipif(not shutil.which("xgettext"), reason="needs GNU gettext")
def test_every_marked_string_is_translated(tmp_path, monkeypatch, settings):
    for path in sources(".py", ".html", ".txt"):
        copy = tmp_path / path.relative_to(ROOT)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, copy)
    monkeypatch.chdir(tmp_path)
    settings.LOCALE_PATHS = [tmp_path / "locale"]
    call_command("makemessages", locale=["zh_Hans"], verbosity=0)

    marked, known = entries(tmp_path / "locale" / CATALOGUE), entries(PO)
    assert len(marked) > len(MESSAGES)
    assert [key for key in marked if not known.get(key)] == [], "Run `make messages`; translate."


def test_the_compiled_catalogue_is_current_and_keeps_the_placeholders():
    with PO.with_suffix(".mo").open("rb") as file:
        compiled = gettext.GNUTranslations(file)
    for (context, english, plural), chinese in entries(PO).items():
        if plural:
            assert compiled.ngettext(english, plural, 2) == chinese
        elif context:
            assert compiled.pgettext(context, english) == chinese
        else:
            assert compiled.gettext(english) == chinese
        marks = [sorted(re.findall(r"%\(\w+\)s|%%?", text)) for text in (english, chinese)]
        assert marks[0] == marks[1], english


@cache
def strings_in_the_code():
    """Whole strings, and an f-string's stretches between its values."""
    paths = (path for path in sources(".py") if path.name != "stored_messages.py")
    nodes = (node for path in paths for node in ast.walk(ast.parse(path.read_text("utf-8"))))
    constants = (node.value for node in nodes if isinstance(node, ast.Constant))
    strings = {one for one in constants if isinstance(one, str)}
    # A sentence may follow another, and !r adds quotation marks.
    return strings | {one.lstrip() for one in strings} | {"'", '"'}


def is_made_of_strings_in_the_code(text):
    """A message may be put together from several, but never from a part of one."""
    known, ends = strings_in_the_code(), [0]
    for end in range(1, len(text) + 1):
        if any(text[start:end] in known for start in ends):
            ends.append(end)
    return ends[-1] == len(text)


def labels_made_from_field_names():
    orders = (Import(kind=kind, options={"columns": {}}) for kind in ("reviews", "listings"))
    with translation.override("en"):
        columns = {field.label for one in orders for field in CorrectionForm(one, None).columns()}
    return columns | {name.capitalize() for name in totals(Report().counts)}


def test_every_pattern_is_still_in_the_code():
    derived = labels_made_from_field_names() | {name.replace("_", " ") for name in FIELDS}
    stale = [
        pattern
        for pattern in set(MESSAGES) - derived
        for words in PLACEHOLDER.split(pattern)[::2]
        if not is_made_of_strings_in_the_code(words.replace("%%", "%"))
    ]
    assert stale == []


@pytest.mark.parametrize("reworded", ["It is empty", "It is blank.", "Choose one file."])
def test_a_reworded_message_would_be_noticed(reworded):
    assert not is_made_of_strings_in_the_code(reworded)


def test_every_label_has_a_pattern():
    assert (labels_made_from_field_names() | set(FIELD_LABELS.values())) - set(MESSAGES) == set()


def test_no_pattern_swallows_the_message_of_another(chinese):
    for pattern in MESSAGES:
        values = {name: f"<{name}>" for name in PLACEHOLDER.findall(pattern)}
        assert translated(pattern % values) == translation.gettext(pattern) % values


def report_on(content, name="Rating.csv"):
    report = Report()
    with open_tables([(name, io.BytesIO(content.encode()))], LAYOUT, Options(), report) as tables:
        for source in settled([ReviewReader(table, report, "Inn", {}) for table in tables]):
            list(source.batches())
    return report


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("Rating.csv", "", "无法读取 Rating.csv。文件是空的。"),
        (
            "100%.csv",
            "Price,Size\n1,2\n",
            "无法读取 100%.csv。找不到 text, liked 或 disliked 列，表头为 'Price', 'Size'。"
            "请用 --column text=列名 指定。",
        ),
        (
            "St. Ives.csv",
            "text,Rating,source\nFine,3,Hotel\n",
            "无法读取 St. Ives.csv。'Rating' 列中来自 Hotel 的评分可能是 5 分制或 10 分制，"
            "请用 --scale 指定满分。",
        ),
    ],
)
def test_an_unreadable_file(chinese, name, content, expected):
    with pytest.raises(UserError) as refusal:
        report_on(content, name)
    assert translated(str(refusal.value)) == expected


def test_the_problems_of_rows(chinese):
    report = report_on("text,Rating,Date\n,Good,\nFine,Bad,Jan. x\nFine,4/5,,more\n")
    assert [translated(problem.reason) for problem in report.problems] == [
        "既没有文字，也没有评分。无法识别 Rating 列的 'Good'。",
        "无法识别 Rating 列的 'Bad'。无法识别 Date 列的 'Jan. x'。",
        "这一行有 4 个单元格，而表头有 3 个。",
    ]


def test_the_notes_on_a_file(chinese):
    report = report_on("text,rating,source\nA,9,Agoda\nB,4,Google\nC,8,\n")
    assert list(map(translated, report.notes)) == [
        "Rating.csv: 没有找到日期列。如果有，请用 --column date=列名 指定。",
        "Rating.csv: 评分按来源分别读取。10 分制：Agoda；5 分制：Google；10 分制：其余来源。",
    ]


def test_too_little_to_train_on(chinese):
    with pytest.raises(UserError) as reviews:
        split_reviews([Labelled("Good", True, "en"), Labelled("Bad", False, "en")])
    with pytest.raises(UserError) as listings:
        train([], [], None, Labelling())
    for refusal in (reviews, listings):
        assert not re.search("[a-z]", translated(str(refusal.value)))


def test_suggestions_and_the_caveat(chinese):
    amenities = our_amenities()
    shares = dict.fromkeys((one.iri for one in amenities.classes.values()), 1)
    predictor = SimpleNamespace(
        model=SimpleNamespace(space=SimpleNamespace(tags={"amenities": shares})),
        knowledge=SimpleNamespace(amenities=amenities),
    )
    offer = Offer("1", price=2000, minimum_nights=3, instant_bookable=False, amenities=["Wifi"])
    texts = [advice(text) for _, text, _ in _candidates(predictor, offer)]
    assert texts[:4] == [
        "降价 10%，调至 1,800.00",
        "改为 1 晚起订",
        "改为 2 晚起订",
        "开通即时预订",
    ]
    assert "增加：吹风机" in texts
    assert "相关性" in translated(CAVEAT)


@pytest.mark.parametrize("message", ["Nobody wrote this.", "Note: 100% of %(it)s is new.", ""])
def test_an_unknown_message_is_unchanged(chinese, message):
    assert translated(message) == message
