import time

import pytest

from mlcore.text.guest_words import guest_words


def words_of(text, **options):
    words = guest_words(text, **options)
    assert len(words) == len(text)
    return " ".join(words.split())


@pytest.mark.parametrize(
    ("translated", "original"),
    [
        ("(Traduit par Google)", "(Avis d'origine)"),
        ("(Traduit par Google)", "(Avis d&#39;origine)"),
        ("(Übersetzt von Google)", "(Original)"),
        ("(Traducido por Google)", "(Original)"),
        ("(Vertaald door Google)", "(Origineel)"),
        ("(Переведено Google)", "(Оригинал)"),
        ("（由 Google 提供翻译）", "（原文）"),
        ("(由Google翻譯)", "(原始評論)"),
        ("（Google による翻訳）", "（原文）"),
        ("(Google 번역 제공)", "(원문)"),
        ("(Diterjemahkan oleh Google)", "(Teks aslinya)"),
        ("(Išvertė „Google“)", "(Originalas)"),
    ],
)
def test_only_the_original_of_a_translation_is_read(translated, original):
    assert words_of(f"{translated} Froid\n\n{original}\nCold room") == "Cold room"
    assert words_of(f"Cold room\n\n{translated}\nFroid") == "Cold room"


@pytest.mark.parametrize(
    "text",
    [
        "This guest didn’t leave a comment.",
        "The user didn't write a review, and has left just a rating.",
        "Ce client n'a pas laissé de commentaire.",
        "Dieser Gast hat keinen Kommentar hinterlassen.",
        "用户未点评，系统默认好评",
        "該用戶沒有填寫評論",
        "コメントなし",
        "nan",
        "[No review text]",
    ],
)
def test_a_placeholder_is_no_text(text):
    assert words_of(text) == ""


@pytest.mark.parametrize("text", ["Rien.", "Nichts", "特になし", "لا شيء"])
def test_an_empty_answer_in_any_language(text):
    assert words_of(text, in_box=True) == ""


@pytest.mark.parametrize(
    "reply",
    [
        "Response from the owner 3 months ago We are so glad!",
        "Response from the ownera year agoWe are so glad!",
        "Response from the owner: so glad!",
        "Réponse du propriétaire il y a 2 semaines Merci beaucoup !",
        "Antwort vom Inhaber vor einem Monat Vielen Dank!",
        "オーナーからの返信 1 か月前 ありがとうございます",
        "\nManagement response:\nWe are so glad!",
        "\nResponse from Ann, General Manager at Old Inn\nResponded 3 May 2024\nSo glad!",
        "\n【酒店回覆】感謝您的入住",
    ],
)
def test_a_reply_is_not_the_guests(reply):
    assert words_of(reply) == ""
    assert words_of(f"Cold room. {reply}") == "Cold room."


@pytest.mark.parametrize(
    "scores",
    [
        "Rooms: 5/5 | Service: 4/5 | Location: 5/5",
        "\nRooms: 5\nService: 4\nLocation: 5",
        "\nChambres : 5/5 · Emplacement : 4,5/5",
        "\n客房：5 服务：4分",
        "\nRooms: 5/5",
    ],
)
def test_sub_scores_beside_words_are_not_read(scores):
    assert words_of(f"Cold room. {scores}") == "Cold room."


def test_sub_scores_alone_are_read_by_their_numbers():
    assert words_of("Rooms: 1/5 | Service: 9/10") == "Rooms poor ; Service good"
    assert words_of("Rooms: 4, Service: 9") == "poor, good"


def test_markup_reads_as_its_text():
    assert words_of("It wasn&#39;t <em>clean</em><BR>at all") == "It wasn't clean at all"


@pytest.mark.parametrize(
    "text",
    [
        "Response from the owner was quick. Lovely flat.",
        "Response from the owner two days ago was rude.",
        "No response from the owner: awful.",
        "We complained. Hotel response: a shrug.",
        "Nice (I used Google Translate) and clean (Original) floors",
        "No comment on the food, but the bed was bad.",
        "Food: 4/10 Service: 2/10 and that is generous",
        "Room: 412. Breakfast: 7:30",
        "好评",
    ],
)
def test_a_guests_own_words_stay(text):
    assert guest_words(text) == text


@pytest.mark.parametrize(
    "unit",
    [
        "Rooms: 1 ",
        "\n",
        "<br> ",
        "<a b=c ",
        "&amp;",
        "(Translated by Google)",
        "\nResponse from a, ",
    ],
)
def test_a_repetitive_text_is_read_quickly(unit):
    start = time.process_time()
    guest_words(unit * (50_000 // len(unit)) + "x")
    assert time.process_time() - start < 2
