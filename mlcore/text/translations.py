"""Finds Google's translation of a review, which comes before or after the original."""

import re

from mlcore.text.segments import blank

# Google writes both markers in the reader's language, not the guest's.
_TRANSLATED = (
    "Translated by Google|Traduit par Google|Übersetzt von Google|Von Google übersetzt"
    "|Traducido por Google|Traducción de Google|Tradotto da Google|Traduzione di Google"
    "|Traduzido pelo Google|Tradução do Google|Traduït per Google|Vertaald door Google"
    "|Översatt av Google|Oversat af Google|Oversatt av Google|Googlen kääntämä"
    "|Przetłumaczone przez Google|Przetłumaczono przez Google|Přeloženo Googlem"
    "|Přeloženo pomocí Google|Google által fordítva|Google Fordító által lefordítva"
    "|Tradus de Google|Μεταφράστηκε από (?:την |το )?Google|Μετάφραση από (?:την |το )?Google"
    "|Переведено Google|Перекладено Google|Google tarafından çevril(?:di|miştir)"
    "|Diterjemahkan oleh Google|Do Google dịch|Được dịch bởi Google|Bản dịch của Google"
    "|แปลโดย Google|Google द्वारा अनुवादित|Google द्वारा अनूदित|תורגם על ידי Google"
    "|ترجمة Google|تمت الترجمة بواسطة Google|مترجم بواسطة Google|ترجمة من Google"
    "|由 Google (?:提供)?翻[译譯]|Google による翻訳|Google 번역 제공|Google에서 번역함"
).replace(" ", r"\s?")
_ORIGINAL = (
    "Original|Avis d['’]origine|Texte original|Texto original|Originale|Testo originale|Origineel"
    "|Originaltext|Oprindelig|Opprinnelig|Alkuperäinen|Oryginał|Wersja oryginalna|Originál|Eredeti"
    "|Αρχικό|Πρωτότυπο|Оригинал|Оригінал|Orijinal|Asli|Bản gốc|Nguyên văn|ต้นฉบับ|मूल|מקור|המקור"
    "|الأصلي|النص الأصلي|المراجعة الأصلية|原文|原始评论|原始評論|원문|원본"
)
# In a language that is not listed, a marker is known by its place: after an empty line, alone.
_WORDS = r"[^()（）\n]{0,25}"
_ANY_MARKER = rf"\n\s?\n[(（]{_WORDS}[)）](?=\r?\n)"
_NAMES_GOOGLE = rf"[(（]{_WORDS}Google{_WORDS}[)）]"
_TRANSLATION = re.compile(
    rf"[(（](?:{_TRANSLATED})[)）].*?(?:[(（](?:{_ORIGINAL})\s*[)）]|{_ANY_MARKER}|\Z)"
    rf"|\A{_NAMES_GOOGLE}.*?{_ANY_MARKER}"
    rf"|\n\s?\n{_NAMES_GOOGLE}\r?\n.*?(?:{_ANY_MARKER}|\Z)",
    re.DOTALL,
)


def without_translation(text: str) -> str:
    return _TRANSLATION.sub(blank, text) if "Google" in text else text
