import pytest
from django.core.management import CommandError

from hotelplatform.common.cleaning import clean_name, clean_text
from hotelplatform.intake.cells.dates import DAY_FIRST, parse_date
from hotelplatform.intake.cells.values import is_rounded_id

PLAIN = "Inn,The room was clean and the staff were kind to us\n"
TEXTS = {
    "cp932": "お風呂が広くて、夕食もおいしかったです。",
    "cp949": "침대가 편하고 조식이 맛있었습니다.",
    "cp1250": "Śniadanie było pyszne i pokój duży.",
    "cp1251": "Тихий номер и вкусный завтрак.",
    "cp1252": "The room cost £90 and it wasn’t worth it.",
    "cp1256": "الغرفة نظيفة والموقع ممتاز",
    "utf-16-le": "房间很干净",
    "utf-16-be": "房间很干净",
}


@pytest.mark.parametrize("encoding", TEXTS)
@pytest.mark.parametrize("plain_rows", [0, 20])
def test_a_file_is_read_in_its_encoding(import_reviews, exported, encoding, plain_rows):
    import_reviews(f"hotel,text\n{PLAIN * plain_rows}Inn,{TEXTS[encoding]}\n".encode(encoding))
    assert exported()[-1]["text"] == TEXTS[encoding]


def test_a_cut_character_does_not_garble_the_file(import_reviews):
    rows = ("Inn,房间很干净\n" * 5).encode()
    with pytest.raises(CommandError, match="not utf_8"):
        import_reviews(b"hotel,text\n" + rows[:-2] + b"\n" + rows)


@pytest.mark.parametrize(
    ("given", "text"),
    [
        ("It wasn&#39;t &quot;quiet&quot; &amp; dark", 'It wasn\'t "quiet" & dark'),
        ("It wasn&amp;#x27;t a B&amp;amp;B; caf&eacute;", "It wasn't a B&B; café"),
        ("Clean.\r<br/>Quiet.<BR><br />Cheap.", "Clean.\nQuiet.\nCheap."),
        ('<p class="a">Very <b>clean</b></p> <p>Quiet</p>', "Very clean\nQuiet"),
        ("Clean.&lt;br&gt;Quiet._x000D_\nCheap.", "Clean.\nQuiet.\nCheap."),
    ],
)
def test_markup_is_taken_out(given, text):
    assert clean_text(given) == clean_text(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "a < b, a<b and c>d, <3 <i loved it>",
        "<script>alert(1)</script> <img src=x>",
        "B&B; R&D, example.com/?a=1&copy=2 &notes;",
    ],
)
def test_what_only_looks_like_markup_stays(text):
    assert clean_text(text) == text


def test_a_name_keeps_its_markup():
    assert clean_name("<b>Inn") == "<b>Inn"


@pytest.mark.parametrize(
    "value",
    [
        *("2024년 5월 13일", "2024년5월13일 (월) 오후 3:20", "24년 5월 13일", "2024. 5. 13."),
        *("令和6年5月13日", "民國113年5月13日", "24年5月13日"),
        *("13 tháng 5, 2024", "ngày 13 tháng 5 năm 2024", "13 thg 5, 2024"),
        *("13 พฤษภาคม 2567", "13 พ.ค. 2567", "13/05/2567", "13 मई 2024"),
        *("13 مايو 2024", "١٣\u200f/٥\u200f/٢٠٢٤", "13 במאי 2024"),
        *("13. května 2024", "13. toukokuuta 2024", "2024. május 13.", "13 Μαΐου 2024"),
        *("13 травня 2024 р.", "13 Mei 2024", "13 de maig de 2024"),
    ],
)
def test_a_date_as_its_country_writes_it(value):
    assert str(parse_date(value, DAY_FIRST)) == "2024-05-13"


@pytest.mark.parametrize("value", ["2024년 5월", "tháng 5 năm 2024", "2024. május"])
def test_a_month_as_its_country_writes_it(value):
    assert str(parse_date(value, DAY_FIRST)) == "2024-05"


def test_a_rounded_id_needs_no_plus():
    assert is_rounded_id("1.15235E18")
    assert not is_rounded_id("1e17")
