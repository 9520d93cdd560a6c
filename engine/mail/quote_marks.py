"""The lines with which mail programs introduce an earlier message, in many languages.

Every function here takes lines without their surrounding space.
"""

import re

MAX_MARKER = 300  # No attribution or header line is longer.
MAX_WRAPPED = 4  # The most lines that one attribution is wrapped over.
MAX_BLOCK = 8  # The most lines of one header block.

ORIGINAL = re.compile(
    r"-{2,} ?(original[- ](message|e?-?mail|nachricht)|repl(y|ied) message|mail original"
    r"|ursprüngliche nachricht|回复的原邮件"
    r"|(message|e-mail) d['’]origine|mensaje original|mensagem original|messaggio originale"
    r"|(oorspronkelijk|origineel) bericht|oprindelig (besked|meddelelse)|opprinnelig melding"
    r"|ursprungligt meddelande|originalmeddelande|alkuperäinen viesti|oryginalna wiadomość"
    r"|wiadomość oryginalna|původní (zpráva|e-mail)|eredeti üzenet|orijinal mesaj"
    r"|исходное сообщение|原始邮件|原始郵件|元のメッセージ|원본 메시지) ?-{2,}",
    re.I,
)
FORWARDED = re.compile(
    r"[-\s]*(begin forwarded message|forwarded message|weitergeleitete nachricht"
    r"|anfang der weitergeleiteten (nachricht|e-mail)"
    r"|(début du )?message (transféré|réexpédié|transmis)|(inicio del )?mensaje reenviado"
    r"|(início da )?mensagem (re)?encaminhada|(inizio )?messaggio inoltrato"
    r"|(begin )?doorgestuurd bericht|vidarebefordrat (meddelande|mejl)"
    r"|(start på )?videresendt (besked|meddelelse|melding)|(edelleenlähetetty|välitetty) viesti"
    r"( alkaa)?|(treść|początek) przekaz\w+ wiadomości|przekazana wiadomość|přeposlaná zpráva"
    r"|továbbított üzenet|пересылаемое сообщение|转发的邮件|転送されたメッセージ)[-:：\s]*$",
    re.I,
)
RULE = re.compile(r"[-_]{8,}$")
ON = re.compile(
    r"(On|Am|Le|El|Em|Il|Op|Den|W dniu|Dnia|Dne|În|Στις|Vào|Pada|\d{1,4}[./年-]\d+\S*) "
)
WROTE = re.compile(
    r"\b(wrote|writes|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|geschreven|skrev"
    r"|kirjoitti|napisał|napisała|pisze|napsal|napísal|yazdı|írta|a scris|menulis|đã viết"
    r"|написал|написала|пишет|пише|έγραψε)\b|写道|寫道|書きました|のメール|작성|كتب|כתב",
    re.I,
)
DATED_ADDRESS = re.compile(r"20\d\d.*\d[:.]\d\d.*<\s?[^\s<@]+@\S+\s?>\s?:$")

_DATE = re.compile(r"(?<!\d)20\d\d(?!\d)|\d[./-]\d\d?[./-]\d\d")
_TIME = re.compile(r"\d[:h]\d\d|(kl\.?|klo) \d\d?\.\d\d")
_ADDRESS = re.compile(r"\w@\w")
_BRACKETED = re.compile(r"<\s?[^\s<@]+@\S+\s?>")
_TYPED = re.compile(r"\b(I|you|we|s?he|they|(the|your|my|our) [a-z]+) wrote\b")
# Tuta, Horde and old Android phones write these, with no verb or with no date.
_TERSE = re.compile(
    r".{0,14}20\d\d.{0,8}\d:\d\d \w{2,4} \S+@\S+:"
    r"|(Quoting|Zitat von|Citando) .{1,80}<[^\s<@]+@\S+>:"
    rf"|-{{4}} .{{1,80}} (?i:{WROTE.pattern}) -{{4}}"
)
_ONLY_A_NAME = re.compile(
    rf"(?!(I|You|We|He|She|They) )([A-Z][\w.&'-]* ){{1,5}}({WROTE.pattern}) ?:"
)
_ENDS_A_SENTENCE = re.compile(r"([^\W\d]{5}|\d{4})\.$|[!?。]$")
_OPENS = re.compile(rf"{ON.pattern}.*(\d|<[^\s<@]+@\S+>)")
_WEEKDAY_FIRST = re.compile(r"(\w{1,4}\.?,? )?\d")
_NAME_AND_ADDRESS = re.compile(r"([\w.\"'-]+ ){0,3}<[^\s<@]+@\S+> [\w ]{3,12}:")
_FIELDS = {
    "from": "from|von|de|de la|da|van|från|fra|od|nadawca|lähettäjä|saatja|feladó|kimden|gönderen"
    "|mittente|expeditorul|šalje|dari|από|от|от кого|отправитель|від|від кого|发件人|寄件者|差出人"
    "|送信元|보낸 ?사람|מאת|من|từ|nuo|no|จาก",
    "sent": "sent|gesendet|envoyé|envoyé le|enviad[oa]s?|enviad[oa] e[lm]|inviato|verzonden|skickat"
    "|sendt|lähetetty|wysłan[eo]|odesláno|elküldve|gönderildi|trimis|отправлено|надіслано"
    "|изпратено|στάλθηκε|נשלח|تم الإرسال|đã gửi|dikirim|poslano|išsiųsta|nosūtīts|saadetud"
    "|odoslané|enviat el|ส่ง",
    "date": "date|datum|dátum|dato|fecha|data|dată|tarih|päivämäärä|päiväys|дата|发送时间|寄件日期"
    "|日期|时间|送信日時|日時|日付|보낸 ?날짜",
    "to": "to|an|à|pour|para|a|aan|till|til|do|komu|vastaanottaja|címzett|kime|către|кому|收件人"
    "|收件者|宛先|받는 ?사람|до|προς|אל|إلى|đến|kepada|prima|za|kam|adressaat|per a|ถึง",
    "reply_to": "reply-to|antwort an|répondre à|responder a|rispondi a|antwoord aan",
    "copy": "cc|kopi[aeo]?|dw|копия|抄送|importance",
    "subject": "subject|betreff|objet|sujet|asunto|assunto|oggetto|onderwerp|ämne|emne|aihe|temat"
    "|předmět|predmet|tárgy|konu|subiect|subiectul|naslov|θέμα|тема|主题|主旨|件名|제목"
    "|относно|נושא|الموضوع|chủ đề|subjek|tema|tēma|teema|zadeva|assumpte|เรื่อง",
}
_LABELS = "|".join(f"(?P<{name}>{words})" for name, words in _FIELDS.items())
FIELD = re.compile(rf"\*?(?:{_LABELS})\s?[:：]\*?", re.I)


def header_block(lines: list[str]) -> dict[str, str]:
    """The values in a block such as `From: … Sent: … Subject: …`, if one starts here."""
    found: dict[str, str] = {}
    for line in lines[:MAX_BLOCK]:
        if field := FIELD.match(line := line.lstrip("> ")):
            found.setdefault(field.lastgroup or "", line[field.end() :].strip())
        elif not found:
            break
    return found if "from" in found and len(found) > 2 else {}


def is_attribution(line: str) -> bool:
    """Whether it reads as `On …, … wrote:`. Zoho puts that between dashes, with no colon."""
    if not (line.endswith((":", "：")) or (line.startswith("--") and line.endswith("--"))):
        return False
    is_specific = _DATE.search(line) or _ADDRESS.search(line)
    return bool((is_specific and WROTE.search(line)) or _is_stamped(line) or _TERSE.fullmatch(line))


def runs_into_quotation(line: str) -> bool:
    """Yahoo's apps go on with the quoted mail in the attribution's own line."""
    verb = ON.match(line) and WROTE.search(line)
    goes_on = verb and re.match(r" ?:\s{2,}\S", line[verb.end() :])
    return bool(verb and goes_on and _is_stamped(line[: verb.end()]))


def attribution_start(lines: list[str], last: int, *, strict: bool = False) -> int | None:
    """The first line of the attribution that ends at `last`, if a mail program wrote one there.

    A customer may write such a sentence too. With `strict`, it needs a time or an address.
    """
    if not lines[last].endswith((":", "：", "--")):
        return None
    spans = {last: lines[last]}
    for first in range(last - 1, max(last - MAX_WRAPPED, -1), -1):
        if not lines[first] or lines[first][0] == ">" or _ENDS_A_SENTENCE.search(lines[first]):
            break
        if len(lines[first]) + len(spans[first + 1]) > MAX_MARKER:
            break
        spans[first] = f"{lines[first]} {spans[first + 1]}"
    for first, whole in spans.items():
        is_exact = (_TIME.search(whole) or _ADDRESS.search(whole)) and not _TYPED.search(whole)
        if is_attribution(whole) and _opens(lines[first], whole) and (is_exact or not strict):
            return first
    line = lines[last]
    is_plain = _NAME_AND_ADDRESS.fullmatch(line) or _TERSE.fullmatch(line) or _is_signed(line)
    if is_plain and is_attribution(line) and not (strict and _TYPED.search(line)):
        return last
    if not strict and _ONLY_A_NAME.fullmatch(line):
        return last
    # In a language that is not known, a wrapped attribution is a paragraph of its own.
    first = min(spans)
    is_whole = not (first and lines[first - 1]) and _is_stamped(spans[first])
    is_mark = _DATE.search(lines[first]) or _ADDRESS.search(lines[first])
    return first if is_whole and is_mark and is_attribution(spans[first]) else None


def _is_stamped(line: str) -> bool:
    """A date, a time and a bracketed address make an attribution in any language."""
    if not _BRACKETED.search(line):
        return False
    is_full = _DATE.search(line) and _TIME.search(line)
    return bool(is_full or DATED_ADDRESS.search(line))


def _opens(line: str, whole: str) -> bool:
    line = line.lstrip("- ")
    if line != whole.lstrip("- ") and not (_DATE.search(line) or _ADDRESS.search(line)):
        return False
    return bool(_OPENS.match(line) or (_WEEKDAY_FIRST.match(line) and _DATE.search(line)))


def _is_signed(line: str) -> bool:
    """With a date, and a time or a bracketed address, it is too exact for a typed sentence."""
    return bool(_DATE.search(line) and (_TIME.search(line) or _BRACKETED.search(line)))
