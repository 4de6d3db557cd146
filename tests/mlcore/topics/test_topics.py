from pathlib import Path

import pytest

from mlcore.errors import UserError
from mlcore.sentiment.results import ASPECTS, Opinion
from mlcore.text.language import detect_language
from mlcore.topics.matching import Topic, Urgent, find_topics, find_urgent
from mlcore.topics.vocabulary import DEFAULT_VOCABULARY, Vocabulary, load_vocabulary

VOCABULARY = load_vocabulary(DEFAULT_VOCABULARY)
SMALL = '[topics.pets]\naspect = "service"\nterms = ["dog", "宠物"]\n'


def load(folder: Path, content: str | bytes) -> Vocabulary:
    path = folder / "words.toml"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return load_vocabulary(path)


def topics(text: str, vocabulary: Vocabulary = VOCABULARY) -> list[str]:
    return [found.topic for found in find_topics(vocabulary, text, [])]


def matters(text: str) -> set[str]:
    return {found.matter for found in find_urgent(VOCABULARY, text, detect_language(text))}


def test_the_default_vocabulary_covers_every_aspect() -> None:
    assert set(VOCABULARY.aspects.values()) == set(ASPECTS)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The BEDS and the showers", ["bed", "bathroom"]),
        ("A bedazzling barn", []),
        ("Wi-Fi, wifi and WI FI", ["wifi"]),
        ("wifi很慢", ["wifi"]),
        ("房间的ＷｉＦｉ断了", ["wifi"]),
        ("The A/C rattled", ["air_conditioning"]),
        ("Check-in took an hour", ["check_in"]),
        ("Lovely décor", ["decor"]),
        ("No breakfast", ["breakfast"]),
        ("A bed and breakfast", []),
        ("Bed bugs", []),
        ("停车方便，卫生间有异味", ["parking", "bathroom", "smell"]),
        ("停車方便，衛生間有異味", ["parking", "bathroom", "smell"]),
        ("冷氣太吵", ["air_conditioning", "noise"]),
        ("起床去吃臭豆腐", []),
        ("", []),
    ],
)
def test_topics(text: str, expected: list[str]) -> None:
    assert topics(text) == expected


@pytest.mark.parametrize(
    ("said", "polarity"),
    [
        ([("food", "negative"), ("service", "positive")], "negative"),
        ([("value", "positive"), ("service", "positive")], "positive"),
        ([("value", "negative"), ("service", "positive")], None),
        ([], None),
    ],
)
def test_polarity_comes_from_the_same_clause(
    said: list[tuple[str, str]], polarity: str | None
) -> None:
    opinions = [Opinion("food", "positive", 0, 2), *(Opinion(*kind, 4, 8) for kind in said)]
    found = find_topics(VOCABULARY, "好吃， 早餐一般，", opinions)
    assert found == [Topic("breakfast", "food", polarity, 4, 8)]


def test_spans_are_trimmed_clauses_of_the_original_text() -> None:
    text = "😀 Straße İyi.  Rats and mice, but my wallet was stolen; 有蟑螂，"
    quotes = [
        (u.matter, text[u.start : u.end])
        for u in find_urgent(VOCABULARY, text, detect_language(text))
    ]
    assert quotes == [
        ("pests", "Rats and mice"),
        ("theft", "but my wallet was stolen"),
        ("pests", "有蟑螂"),
    ]


URGENT = {
    "pests": [
        "Five stars, though we saw a COCKROACH in the hall",
        "No hot water and cockroaches everywhere",
        "No towels, roaches in the sink",
        "Not only bedbugs but fleas",
        "I couldn’t sleep because of the bedbugs",
        "I couldnt sleep with all the bed bugs",
        "Do not stay here bed bugs",
        "They did nothing about the mice",
        "I have never seen so many ants",
        "No ants, but a rat ran past",
        "We were worried about bedbugs and sure enough we were bitten",
        "I had read about roaches and we found two roaches ourselves",
        "I'm afraid there were bedbugs",
        "Near the beach, with ants in the bed",
        "You won't believe the size of the cockroaches",
        "没想到有蟑螂",
        "不仅有蟑螂还很吵",
        "房间里不少虫子",
        "不到一小时就看到老鼠",
        "有蟑螂也没人管",
        "没有窗户有蟑螂",
        "没有蚊子有蟑螂",
        "没有纱窗苍蝇很多",
        "从没见过这么大的蟑螂",
        "评论说有蟑螂，果然如此",
        "房間裡有螞蟻",
    ],
    "theft": [
        "No one cared that my wallet was stolen",
        "My ring went missing",
        "Cash was taken from our room",
        "Our car got broken into overnight",
        "The cleaner took my watch",
        "钱包被偷了没人管",
        "放在房间的现金不见了",
        "行李被盜",
    ],
    "injury": [
        "My mother slipped in the shower",
        "I cut my foot on a tile",
        "I got an electric shock from the lamp",
        "My son was scalded by the tap",
        "孩子被玻璃划伤了",
        "不小心在浴室滑倒了",
        "被熱水燙傷",
    ],
    "illness": [
        "We both got food poisoning and the staff looked after us",
        "My wife got sick after the buffet",
        "I was violently ill all night",
        "I woke up with a rash",
        "吃完早餐就拉肚子",
        "睡了一晚全身過敏",
    ],
    "harassment": [
        "A guard harassed my daughter",
        "We found a hidden camera",
        "A man followed me to my room",
        "The waiter made inappropriate comments",
        "The owner threatened us",
        "被保安性騷擾",
        "发现针孔摄像头",
        "半夜接到骚扰电话",
    ],
    "fire_safety": [
        "No smoke detector",
        "No TV no smoke detector",
        "There wasn't a fire extinguisher anywhere",
        "No phone, kettle or smoke alarm",
        "The fire exit was not accessible",
        "The smoke alarm didn't work",
        "The fire exit on our floor was chained shut",
        "The toaster caught fire",
        "没有灭火器",
        "消防通道被杂物堵住",
        "煙霧報警器壞了",
        "连灭火器都没有",
    ],
}


@pytest.mark.parametrize(
    ("matter", "text"), [(matter, text) for matter, texts in URGENT.items() for text in texts]
)
def test_urgent_matters_are_flagged(matter: str, text: str) -> None:
    assert matters(text) == {matter}


NEGATED = [
    "No bedbugs",
    "No bugs or cockroaches",
    "No ants and roaches",
    "No stains, bugs, or smells",
    "No dirt, hair, mould or bed bugs",
    "We didn't see any cockroaches",
    "We didn’t see a single mouse or rat",
    "We didnt have any problems with ants",
    "We didn鈥檛 get sick",
    "A bedbug-free room",
    "Bugs and mice were never a problem",
    "Bedbugs? None.",
    "Nothing was stolen",
    "My wallet was not missing",
    "Nobody in our group got sick",
    "I never felt harassed",
    "Luckily no one was injured",
    "The fire exit was not blocked",
    "No problem with the smoke detector",
    "没有蟑螂",
    "沒有蟑螂和老鼠",
    "没有异味、蚊子或蟑螂",
    "一只虫子都没有",
    "蟑螂老鼠什么的都没有",
    "没发现有蟑螂",
    "房间里看不到虫子",
    "没有蛇",
    "东西没有被偷",
    "幸好没受伤",
    "消防通道没有堵",
]
UNREAL = [
    "We were worried about bedbugs but found none",
    "Other reviews mentioned roaches",
    "I checked the mattress for bed bugs",
    "Use the safe in case something gets stolen",
    "I nearly slipped in the shower",
    "If there was a fire you would hear it",
    "The bedbugs mentioned in other reviews are gone",
    "本来担心有蟑螂",
    "听说有老鼠",
    "浴室差点滑倒",
    "地滑容易摔倒",
    "I arrived ill and the staff were wonderful",
    "My son got sick and they looked after him",
    "孩子发烧，前台送来退烧药",
    "爬山时扭伤了，老板开车来接",
    "手机丢了，前台帮忙找回",
]
LOOK_ALIKES = [
    "At this rate it is a steal",
    "I was sick of waiting",
    "A rip-off, daylight robbery",
    "They lent me a computer mouse",
    "A Mickey Mouse waffle by the fireplace",
    "We approached the flea market",
    "The view stole my heart",
    "To add insult to injury, it rained",
    "So I'll be back",
    "Bring bug spray",
    "There was a fire pit",
    "There was a fire alarm at noon",
    "A smoke detector and a fire extinguisher in each room",
    "米老鼠主题房",
    "晚上有萤火虫和虫鸣",
    "服务员偷懒，我们偷偷走了",
    "送了驱蚊液",
    "Das Personal stand uns mit Rat und Tat zur Seite",
    "房间里有蚊子",
    "总是电话骚扰要好评",
    "没有电梯是硬伤，别的没毛病",
    "挨着火车站",
    "每层都有灭火器",
]


@pytest.mark.parametrize("text", [*NEGATED, *UNREAL, *LOOK_ALIKES])
def test_harmless_mentions_are_not_flagged(text: str) -> None:
    assert matters(text) == set()


@pytest.mark.parametrize("unit", ["no ", "rat, ", "没有", "虫", "房间", ".", " ", "\u0301\u0316"])
def test_long_repeats_are_handled(unit: str) -> None:
    text = unit * (10_000 // len(unit)) + "。有蟑螂"
    assert find_urgent(VOCABULARY, text, "en")[-1] == Urgent("pests", len(text) - 3, len(text))


@pytest.mark.parametrize(
    ("term", "found", "missed"),
    [
        ("c++", "I teach C++", "ccc"),
        ("(a+)+$", "x (a+)+$ x", "aaaa"),
        ("puppy", "two puppies", "puppyish"),
        ("flies", "flies", "fly"),
        ("寵物", "宠物", "物"),
        ("[dog/guinea pig] bowl", "guinea pig bowls", "pig bowl"),
        ("dog ... bowl", "dog had a clean bowl", "dog had a very clean bowl"),
        ("dog.", "a dog", "a dog bowl"),
    ],
)
def test_own_terms(tmp_path: Path, term: str, found: str, missed: str) -> None:
    vocabulary = load(tmp_path, SMALL.replace('"dog", "宠物"', f'"{term}"'))
    assert (topics(found, vocabulary), topics(missed, vocabulary)) == (["pets"], [])


def test_the_digest_follows_content_and_not_layout(tmp_path: Path) -> None:
    digest = load(tmp_path, SMALL).digest
    assert load(tmp_path, f"\ufeff# Ours\n{SMALL}".replace("\n", "\r\n")).digest == digest
    assert load(tmp_path, SMALL.replace("dog", "cat")).digest != digest


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (SMALL.encode("gbk"), "UTF-8"),
        ("[topics", "TOML"),
        (SMALL.replace("service", "animals"), "unknown aspect 'animals'"),
        (SMALL.replace('aspect = "service"', ""), "no aspect"),
        (SMALL.replace('["dog", "宠物"]', '"dog"'), "must be a list"),
        (SMALL.replace('"dog"', "3"), "must be a list"),
        (SMALL.replace('"dog", "宠物"', ""), "no terms"),
        ("topics = 3", "must be a table"),
        (SMALL.replace("terms", "words"), "unknown key 'words'"),
        (SMALL.replace("topics", "topic"), "unknown key 'topic'"),
        (SMALL.replace("dog", " "), "is empty"),
        (SMALL.replace("dog", "[dog/]"), "empty choice"),
        (SMALL.replace("dog", "[dog"), "unpaired bracket"),
        (SMALL.replace("dog", "{dogs}"), "not under [lists]"),
        (SMALL.replace("dog", "dog ..."), "gap"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(
    tmp_path: Path, content: str | bytes, cause: str
) -> None:
    with pytest.raises(UserError) as error:
        load(tmp_path, content)
    (line,) = str(error.value).splitlines()
    assert "words.toml" in line
    assert cause in line


def test_a_missing_file_is_named(tmp_path: Path) -> None:
    with pytest.raises(UserError, match=r"absent\.toml.*cannot be read"):
        load_vocabulary(tmp_path / "absent.toml")
