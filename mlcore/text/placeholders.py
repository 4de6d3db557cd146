"""Knows the texts that stand where a guest wrote nothing."""

import re
from itertools import islice

# These are matched against a text's letters alone, in lower case, so their spaces do not count.
_PLACEHOLDERS = (
    "na|nan|null|none|undefined|no negative|no positive|rating only|score only"
    "|no (?:written )?(?:comments?|review|text|review text|content|feedback)"
    " (?:was )?(?:available|provided|given|left)?"
    "|there (?:are|is) no comments? available for this review"
    "|(?:this|the)? (?:guest|user|reviewer|customer|traveler|traveller) (?:"
    "(?:didnt|did not|hasnt|has not) (?:leave|left|write|written|provide|add) (?:a|any)?"
    " (?:written )?(?:comments?|review|text) (?:(?:and|but) (?:has )?left (?:just|only) a rating)?"
    "|left no (?:comments?|review)|(?:only left|left only|left just) a (?:rating|score))"
    "|(?:aucun|pas de|sans) commentaires? (?:(?:nest )?disponibles?)? (?:pour cet avis)?"
    "|(?:ce client|cet utilisateur|lutilisateur) na pas (?:laissé|rédigé) (?:de commentaire|davis)"
    "|kein(?:e|en)? kommentare? (?:vorhanden|verfügbar)?"
    "|(?:für|zu) dieser? bewertung (?:sind|gibt es|liegen) keine kommentare (?:verfügbar|vor)?"
    "|(?:dieser|der) (?:gast|nutzer) hat keinen kommentar (?:hinterlassen|abgegeben|geschrieben)"
    "|sin comentarios?|no hay comentarios (?:disponibles )?(?:para esta (?:opinión|reseña))?"
    "|(?:este|el) (?:cliente|usuario|huésped) no (?:ha dejado|dejó) (?:ningún|un)? comentarios?"
    "|esta entrada no tiene comentarios|nessun commento (?:disponibile)?"
    "|non ci sono commenti (?:disponibili )?per questa recensione"
    "|(?:quest|questo|l) (?:ospite|utente) non ha lasciato (?:un|alcun|nessun)? comment[oi]"
    "|sem comentários?|não (?:há|existem) comentários disponíveis para esta avaliação"
    "|(?:este|o) (?:hóspede|cliente) não deixou (?:um|nenhum)? comentários?"
    "|geen (?:commentaar|opmerkingen)|deze gast heeft geen (?:opmerking|reactie) achtergelaten"
    "|er zijn geen opmerkingen beschikbaar voor deze beoordeling"
    "|ingen kommentar(?:er)?|ei kommentteja|(?:brak|bez) komentarzy?a?|bez komentáře|yorum yok"
    "|(?:без|нет) комментариев|гость не оставил (?:комментари(?:й|я|ев)|отзыва?)"
    "|tidak ada komentar|không có (?:bình luận|nhận xét)|لا (?:يوجد|توجد)? تعليق(?:ات)?"
    "|(?:この(?:クチコミ|口コミ|レビュー)には)?コメント(?:なし|無し|はありません|がありません)"
    "|(?:작성된|등록된)? (?:내용|코멘트|후기|리뷰)[이가]? (?:없음|없습니다)"
    "|(?:[此该該]?(?:用[户戶]|住客|客人|房客)|[评評][价價]方)?"
    "(?:(?:[暂暫]?[未无無]|[暂暫]?[时時]?[没沒]有)(?:及[时時])?(?:填[写寫]|[做作]出|留下|[发發]表)?"
    "(?:任何|文字)?(?:[点點][评評]|[评評][价價论論语語])(?:[内內]容)?)?"
    "(?:(?:系[统統])?(?:默[认認]|自[动動]|預設)好[评評])?"
)
_EMPTY_ANSWERS = (
    "no|nil|nothing|nothing at all|rien|ras|nichts|nix|nada|niente|nulla|niets|niks|inget|ingenting"
    "|nic|ничего|нет|yok|tidak ada|không có|لا شي[ءئ]?|لا يوجد|[无無]|[没沒]有|[暂暫][无無]"
    "|(?:特に)?(?:なし|無し|ありません)|없음|없어요|없습니다"
)
_PLACEHOLDER = re.compile(_PLACEHOLDERS.replace(" ", ""))
_EMPTY_ANSWER = re.compile(_EMPTY_ANSWERS.replace(" ", ""))
_AUTOMATED = re.compile(
    r"(?:This is an automated posting|Ceci est (?:un message|une publication) automatique"
    r"|Dies ist ein automatisch erstellter Beitrag|(?:Est[ae] es|Se trata de) una? "
    r"(?:publicación|mensaje) automátic[ao]|[这這]是一?[条則则]?自[动動][发發][布佈]的\w\w)[.。]?\Z"
)
_LONGEST = 16  # In words: more than any placeholder has.
_LETTERS = re.compile(r"[^\W\d_]+")


def is_placeholder(text: str, *, in_box: bool = False) -> bool:
    """Say whether a text has no letters, or only stands in for a missing review."""
    letters = "".join(word[0] for word in islice(_LETTERS.finditer(text), _LONGEST)).lower()
    return bool(
        not letters
        or _PLACEHOLDER.fullmatch(letters)
        or (in_box and _EMPTY_ANSWER.fullmatch(letters))
        or _AUTOMATED.search(text.rstrip()[-60:])
    )
