"""Names a text's language, as an ISO 639-1 code."""

import re
from functools import cache
from typing import Any

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from mlcore.text.segments import HAN

# The encoder's most used languages. With rarer ones on offer, short reviews are misnamed.
LANGUAGES = "ar cs da de el en es fi fr he hi hu id it ja ko nl no pl pt ro ru sv th tr uk vi zh"
ENGLISH_ODDS = 3  # "Good" or "Excellent" is English unless the evidence against is clear.
ENGLISH_WORDS = "the and were with very this that have they there from would our you which but"
SAMPLE_CHARACTERS = 300

_ENGLISH = frozenset(ENGLISH_WORDS.split())
_HAN = re.compile(f"[{HAN}]")
_KANA = re.compile("[\u3041-\u3096\u30a1-\u30fa]")
_OTHER_WORDS = re.compile(rf"[^\W\d_{HAN}]+")


def detect_language(text: str) -> str:
    sample = " ".join(text.split(maxsplit=SAMPLE_CHARACTERS // 2))[:SAMPLE_CHARACTERS]
    if sample.isascii() and len(_ENGLISH.intersection(sample.lower().split())) >= 3:
        return "en"  # As the classifier would say, at a thirtieth of its cost.
    han = len(_HAN.findall(sample))
    if han > len(_OTHER_WORDS.findall(sample)) and len(_KANA.findall(sample)) * 10 < han:
        return "zh"
    odds: dict[str, float] = dict(_identifier().rank(sample))
    odds["en"] *= ENGLISH_ODDS
    return max(odds, key=odds.__getitem__)


@cache
def _identifier() -> Any:
    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(LANGUAGES.split())
    return identifier
