import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlcore.statistics.intervals import wilson
from mlcore.text.guest_words import guest_words
from mlcore.text.language import detect_language
from mlcore.text.segments import clauses, sentences


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Good", "en"),
        ("Excellent", "en"),
        ("Nice hotel", "en"),
        ("好", "zh"),
        ("早餐豐富，員工友善", "zh"),
        ("wifi很快，check in也顺利", "zh"),
        ("駅から近くて便利でした", "ja"),
        ("직원들이 친절해요", "ko"),
        ("Sehr gutes Frühstück", "de"),
        ("We ate at 外婆家 next door and loved it", "en"),
    ],
)
def test_language(text, language):
    assert detect_language(text) == language


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("(Translated by Google) Cold\n\n(Original)\n很冷", "很冷"),
        ("很冷\n\n(Translated by Google)\nCold", "很冷"),
        ("房间很小 宾馆反馈 2008年5月:感谢您的入住", "房间很小"),
        ("空调坏了，向宾馆反馈后没人理", "空调坏了，向宾馆反馈后没人理"),
        ("Clean.<br/>Quiet.", "Clean. Quiet."),
        ("The host canceled this reservation. This is an automated posting.", ""),
        ("The host canceled on us twice.", "The host canceled on us twice."),
        ("系统默认好评", ""),
        ("N/A", ""),
        ("👍 !!", ""),
        ("Nothing", "Nothing"),
    ],
)
def test_guest_words(text, words):
    assert " ".join(guest_words(text).split()) == words
    assert len(guest_words(text)) == len(text)


def test_an_empty_answer_in_a_box_is_no_text():
    assert guest_words("Nothing!", in_box=True).isspace()
    assert guest_words("Nothing worked", in_box=True) == "Nothing worked"


def test_clauses():
    text = "Mr. Lee was kind but slow. It cost 3.50! 位置好，早餐差"
    assert [text[start:end].strip() for start, end in clauses(text)] == [
        "Mr. Lee was kind",
        "but slow.",
        "It cost 3.50!",
        "位置好，",
        "早餐差",
    ]


@given(st.text("ab .!，。好但是\n"))
def test_segments_cover_the_text(text):
    for cut in (sentences, clauses):
        assert "".join(text[start:end] for start, end in cut(text)) == text


def test_wilson_interval():
    assert wilson(8, 10) == pytest.approx((0.4902, 0.9433), abs=1e-4)
    assert wilson(0, 5) == pytest.approx((0, 0.4345), abs=1e-4)
    assert (wilson(0, 4)[0], wilson(4, 4)[1]) == (0, 1)
