import time

import pytest

from mlcore.errors import UserError
from mlcore.sentiment.results import Opinion, Topic, Urgent
from mlcore.sentiment.taxonomy import TOPICS
from mlcore.topics.keywords import KeywordMatcher, KeywordTopic
from mlcore.topics.vocabulary import SHIPPED, added_topics, mentioned_topics

BREAKFAST = KeywordMatcher([KeywordTopic("breakfast", "food", ("breakfast", "早餐"))])


def finds(keyword, text, exceptions=()):
    return bool(KeywordMatcher([KeywordTopic("own", "room", (keyword,), exceptions)]).find(text)[0])


@pytest.mark.parametrize(
    ("keyword", "text"),
    [
        ("dog", "Our DOGS were welcome"),
        ("balcony", "Both balconies"),
        ("check in", "Check-in took an hour"),
        ("decor", "Lovely décor"),
        ("wifi", "房间的ＷｉＦｉ断了"),
        ("宠物", "可以帶寵物"),
        ("조식", "조식이 맛있어요"),
        ("サウナ", "サウナが良かった"),
        ("مسبح", "الغرفة والمسبح"),
        ("c++ (room)", "The C++ (room) was full"),
        ("walls ... thin", "The walls were far too thin"),
        ("声音…大", "声音实在是有点大"),
    ],
)
def test_a_keyword_is_found(keyword, text):
    assert finds(keyword, text)


@pytest.mark.parametrize(
    ("keyword", "text"),
    [
        ("bed", "A bedazzling barn"),
        ("flies", "We fly home"),
        ("a.c", "abc"),
        ("...", "Well..."),
        ("walls ... thin", "The walls were blue and the soup was thin"),
        ("walls ... thin", "Nice walls, thin soup"),
        ("dog", ""),
    ],
)
def test_a_look_alike_is_not_found(keyword, text):
    assert not finds(keyword, text)


def test_an_exception_hides_only_the_keyword_inside_it():
    assert not finds("dog", "A hot dog stand", ("hot dog",))
    assert finds("dog", "My dog ate a hot dog", ("hot dog",))


@pytest.mark.parametrize(
    ("said", "polarity"),
    [
        ([("food", "negative"), ("service", "positive")], "negative"),
        ([("value", "positive"), ("service", "positive")], "positive"),
        ([("value", "negative"), ("service", "positive")], None),
        ([], None),
    ],
)
def test_polarity_comes_from_the_same_clause(said, polarity):
    opinions = [Opinion("food", "positive", 0, 2), *(Opinion(*kind, 4, 8) for kind in said)]
    found = BREAKFAST.find("好吃， 早餐一般，", opinions)
    assert found == ([Topic("breakfast", "food", polarity, 4, 8)], [])


def test_a_topic_is_quoted_as_narrowly_as_the_model_cut():
    opinions = [Opinion("room", "positive", 0, 9), Opinion("food", "negative", 10, 24)]
    topics, _ = BREAKFAST.find("nice room cold breakfast", opinions)
    assert topics == [Topic("breakfast", "food", "negative", 10, 24)]


def test_a_keyword_is_urgent_only_in_a_complaint():
    matcher = KeywordMatcher([KeywordTopic("wombats", "room", ("wombat",), matter="pests")])
    text = "No wombats here. A wombat bit me."
    assert matcher.find(text, [Opinion("room", "negative", 17, 33)])[1] == [Urgent("pests", 17, 33)]


@pytest.mark.parametrize("piece", ["walls ", "walls. ", "声音", "\u0301"])
def test_a_long_text_takes_little_time(piece):
    mentioned_topics("")
    start = time.process_time()
    mentioned_topics(piece * 10_000)
    assert time.process_time() - start < 5


def test_an_offer_mentions_built_in_topics():
    found = mentioned_topics("A quiet bed and breakfast with fast Wi-Fi. 停車方便")
    assert found == {"noise", "wifi", "parking"}
    assert found <= TOPICS.keys()


def test_an_unedited_vocabulary_adds_nothing():
    assert added_topics(b"\xef\xbb\xbf" + SHIPPED.read_bytes().replace(b"\n", b"\r\n")) == []


def test_what_an_operator_added_carries_over():
    edited = (
        SHIPPED.read_text("utf-8")
        .replace('"housekeeper",', '"housekeeper", "room attendant",')
        .replace('"bedbug",', '"bedbug", "wombat",', 1)
        + '[topics.pets]\naspect = "service"\nterms = ["[dog/cat] bowl", "dog", "宠物"]\n'
        + 'except = ["hot dog", "catalogue"]\n[urgent.flood]\nweak = ["flooded"]\n'
    )
    assert added_topics(edited.encode()) == [
        KeywordTopic("housekeeping", "cleanliness", ("room attendant",)),
        KeywordTopic("pets", "service", ("dog bowl", "cat bowl", "dog", "宠物"), ("hot dog",)),
        KeywordTopic("pests", "overall", ("wombat",), matter="pests"),
        KeywordTopic("flood", "overall", ("flooded",), matter="flood"),
    ]


@pytest.mark.parametrize(
    "content",
    [
        b"[topics",
        b"\xff\xfe",
        b"topics = 1",
        b'[topics.a]\nterms = ["x"]',
        b'[urgent.a]\nterms = ["{x}"]',
    ],
)
def test_a_broken_vocabulary_is_refused(content):
    with pytest.raises(UserError, match="cannot be read"):
        added_topics(content)
