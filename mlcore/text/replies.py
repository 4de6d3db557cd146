"""Finds the hotel's reply where an export has run it into the guest's text."""

import re

_GOOGLES_HEADINGS = (
    "Response from the owner|Réponse du propriétaire|Antwort vom Inhaber|Antwort des Inhabers"
    "|Respuesta del propietario|Risposta del proprietario|Risposta dal proprietario"
    "|Resposta do proprietário|Reactie van de eigenaar|Svar från ägaren|Svar fra ejeren"
    "|Svar fra eieren|Omistajan vastaus|Odpowiedź właściciela|Odpověď vlastníka|Odpověď majitele"
    "|Ответ владельца|Відповідь власника|Απάντηση από τον κάτοχο|İşletme sahibinin yanıtı"
    "|Tanggapan dari pemilik|Phản hồi từ chủ sở hữu|Phản hồi của chủ sở hữu|คำตอบจากเจ้าของ"
    "|رد من المالك|ردّ من المالك|رد المالك|תגובה מהבעלים|オーナーからの返信|업체 대표 응답"
    "|소유자 응답|业主回复|業主回應|店家回應"
)
# A guest may use these words within a line: "We complained. Hotel response: a shrug."
_OTHER_HEADINGS = (
    "(?:Hotel|Owner|Property|Host|Management|Manager)(?:['’]s)? (?:[Rr]esponse|[Rr]eply)"
    "|(?:Response|Reply) from (?:the )?(?:[Hh]otel|[Oo]wner|[Pp]roperty|[Mm]anagement)"
    "|Réponse de (?:l['’](?:établissement|hôtel)|la direction)"
    "|Antwort (?:der Unterkunft|des Hotels|des Managements)"
    "|Respuesta del (?:alojamiento|hotel|establecimiento)"
    "|Risposta (?:della struttura|dell['’]hotel)"
    "|Resposta (?:do hotel|do alojamento|da acomodação)|Reactie van (?:de accommodatie|het hotel)"
    "|Ответ (?:отеля|администрации)"
    "|(?:ホテル|施設|宿)からの返信|(?:숙소|호텔|사장님) ?(?:답변|답글)"
    "|(?:酒店|飯店|住宿|商家|房东|房東|店家)(?:回复|回覆|回应|回應)"
)
_AGO = (
    r"[^\n:.,]{1,18}?"
    r"(?:ago| fa| atrás| geleden| sedan| siden| sitten| temu| назад| тому| önce| lalu| trước"
    r"|ที่แล้ว|前|전)"
    r"|(?:il y a|vor|hace|há|před|πριν από|قبل|לפני)\s\w{1,8}(?:\s[^\W\d]{1,10})?"
)
_DATE = r"\d{1,4}[-/.年]\d\d?[-/.月]\d{1,4}"
# What tells a heading from the start of a sentence, as in "Response from the owner was quick".
_AFTER_HEADING = (
    rf"(?: ?[:：]| *\r?\n|[ ·(]*(?>{_AGO}|{_DATE})(?![,.]|\s?[a-zа-я])| (?:Thank|Dear|Hello)\b)"
)
_HEADING = re.compile(rf"(?:{_GOOGLES_HEADINGS}){_AFTER_HEADING}")
_LINE_HEADING = re.compile(
    rf"\n\s{{0,9}}[\[【]?(?:(?:{_OTHER_HEADINGS})(?:[\]】]|{_AFTER_HEADING})"
    # Tripadvisor's, which names who wrote it.
    r"|Response from [^\n]{1,60}, [^\n]{1,40} at [^\n]{1,80}?\sResponded )"
)
# After 向 or 跟, or with no date or colon, the same words are the guest's own.
_CHINESE_HEADING = re.compile(
    r"(?<![向跟和给与同对])(?:宾馆反馈(?=\s*[\d:：]|\s)|(?:酒店|商家)回复[:：])"
)


def without_reply(text: str) -> str:
    """Blank out the reply, which runs from its heading to the end of the text."""
    headings = [_HEADING.search(text), _LINE_HEADING.search(f"\n{text}")]
    if "宾馆反馈" in text or "回复" in text:
        headings.append(_CHINESE_HEADING.search(text))
    starts = [heading.start() for heading in headings if heading]
    return text[: min(starts)].ljust(len(text)) if starts else text
