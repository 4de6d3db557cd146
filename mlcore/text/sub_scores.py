"""Finds the scores that a site adds to a text, such as "Rooms: 4/5 | Service: 5/5"."""

import re

from mlcore.text.segments import blank

_SUBJECTS = (
    "rooms?|service|location|cleanliness|value(?: for money)?|sleep quality|staff|comfort"
    "|facilities|food|atmosphere|breakfast|(?:free )?wi-?fi|overall"
    "|chambres?|emplacement|propreté|personnel|confort|équipements|cuisine|ambiance"
    "|zimmer|lage|standort|sauberkeit|personal|komfort|ausstattung|essen|ambiente"
    "|habitaci(?:ón|ones)|servicio|ubicación|limpieza|comida|camere|servizio|posizione|pulizia|cibo"
    "|quartos?|serviço|localização|limpeza|kamers?|locatie|pokoje|obsługa|lokalizacja"
    "|номера|обслуживание|расположение|чистота|odalar|hizmet|konum|kamar|layanan|lokasi"
    "|phòng|dịch vụ|vị trí|ห้องพัก|บริการ|สถานที่ตั้ง|الغرف|الخدمة|الموقع|객실|서비스|위치|청결도?"
    "|客室|部屋|サービス|立地|食事|客房|房[间間]|服[务務]|位置|地[点點]|[卫衛]生|[环環]境|[设設]施"
)
_NUMBER = r"(?:10|\d)(?:[.,]\d)?"
_SCORE = rf"(?<![^\W\d])({_SUBJECTS}) ?[:：] ?({_NUMBER})(?: ?/ ?(5|10)(?:\.0)?|分)?(?![\d/])"
_ONE_SCORE = re.compile(_SCORE, re.IGNORECASE)
# Within a sentence, scores are the guest's own: "Food: 4/10 and that is generous".
_SCORES = re.compile(
    rf"(?:{_SCORE}[\s|·,;，；、/]*+){{1,20}}{_SCORE}(?=[ .。|]*(?:\r?\n|\Z))"
    rf"|^{_SCORE}(?<=/5)[ |\r]*$",
    re.IGNORECASE | re.MULTILINE,
)
_ANY_SCORE = re.compile(r"[:：] ?\d")


def without_sub_scores(text: str) -> str:
    return _SCORES.sub(blank, text) if _ANY_SCORE.search(text) else text


def scores_in_words(text: str) -> str:
    """Write each score as a word of the same length, since the models cannot read numbers."""
    usual_scale = 10 if any(_number(score) > 5 for score in _ONE_SCORE.finditer(text)) else 5

    def in_words(score: re.Match[str]) -> str:
        share = _number(score) / int(score[3] or usual_scale)
        verdict = "good" if share >= 0.7 else "okay" if share >= 0.6 else "poor"
        subject = score[1] if len(score[1]) + len(verdict) < len(score[0]) else ""
        return subject + verdict.rjust(len(score[0]) - len(subject))

    return _ONE_SCORE.sub(in_words, text).replace("|", ";")


def _number(score: re.Match[str]) -> float:
    return float(score[2].replace(",", "."))
