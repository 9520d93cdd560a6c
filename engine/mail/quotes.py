"""Fold quoted history out of a mail. Whatever might be new text stays in the body."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import dropwhile

_WROTE = re.compile(
    r"\b(wrote|writes|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|skrev|kirjoitti"
    r"|napisał|napsal|yazdı|írta|написал|написала|пишет|έγραψε)\b|写道|寫道|書きました|작성",
    re.I,
)
_DATE_OR_MAIL = re.compile(r"(?<!\d)20\d\d(?!\d)|\d[./-]\d\d?[./-]\d\d|\w@\w")
_DATED_ADDRESS = re.compile(r"20\d\d.*\d:\d\d.*<\S+@\S+>\s?:$")
_ON = re.compile(r"(On|Am|Le|El|Em|Il|Op|Den|W dniu|\d{1,4}[./年-]\d+\S*) ")
_OPENS = re.compile(rf"{_ON.pattern}.*(\d|<\S+@\S+>)")
_ORIGINAL = re.compile(
    r"-{2,} ?(original message|ursprüngliche nachricht|message d'origine|mensaje original"
    r"|mensagem original|messaggio originale|oorspronkelijk bericht|исходное сообщение) ?-{2,}$",
    re.I,
)
_FORWARDED = re.compile(
    r"[-\s]*(begin forwarded message|forwarded message|weitergeleitete nachricht"
    r"|anfang der weitergeleiteten nachricht|(début du )?message (transféré|réexpédié)"
    r"|mensaje reenviado|mensagem encaminhada|messaggio inoltrato|doorgestuurd bericht)[-:\s]*$",
    re.I,
)
_FIELDS = {
    "from": "from|von|de|da|van|från|fra|od|от|发件人|差出人",
    "sent": "sent|gesendet|envoyé|enviado|enviado el|inviato|verzonden|skickat|sendt|отправлено",
    "date": "date|datum|fecha|data|дата|发送时间|送信日時",
    "to": "to|an|à|para|a|aan|till|til|do|кому|收件人|宛先",
    "copy": "cc|reply-to|importance",
    "subject": "subject|betreff|objet|asunto|assunto|oggetto|onderwerp|ämne|emne|тема|主题|件名",
}
_FIELD = re.compile(
    rf"\*?(?:{'|'.join(f'(?P<{name}>{words})' for name, words in _FIELDS.items())})\s?[:：]", re.I
)
_RULE = re.compile(r"[-_]{8,}$")
_LOOK_BELOW = re.compile(
    r"\b(below|in-?line|in (red|blue|green|bold|caps)|unten|ci-dessous|abajo|abaixo|hieronder)\b",
    re.I,
)
_GREETING = re.compile(r"(hi|hello|hey|dear|hallo|bonjour|hola)\b[\w .]{0,30},$", re.I)
_TAGLINE = re.compile(
    r"(Sent from my (iPhone|iPad|Android|Galaxy|BlackBerry|phone|Samsung Galaxy smartphone)\.?"
    r"|Sent (with|from) (Sparrow|Proton Mail|Yahoo Mail|Mail for Windows)( for \w+| secure email.)?"
    r"|Get Outlook for (iOS|Android)|Von meinem iPhone gesendet|Envoyé de mon iPhone"
    r"|Enviado desde mi iPhone)( ?[(<]http\S+)?$"
)
_ADDED_BY_OUTLOOK = re.compile(r"<(?:https?|mailto|tel):[^<>\s]*>|\[cid:[^][\s]*\]")
_MAX_MARKER = 300  # No attribution or header line is longer.


def fold(text: str, *, reply: bool = False, forward: bool = False) -> tuple[str, str]:
    """The new text and the history. Each line of `text` is in one of them."""
    lines = text.split("\n")
    bare = [line.strip()[:_MAX_MARKER] for line in lines]
    if forward:
        return text.strip(), ""
    # What a customer forwards is news to us, so folding ends where a forward starts.
    end = next((n for n, line in enumerate(bare) if _FORWARDED.match(line)), len(bare))
    history = _unmarked_history(bare, end, reply)
    folded = _marked_history(bare[: min(history, end)]) | set(range(history, len(bare)))
    new = [n for n, line in enumerate(bare) if line and n not in folded]
    tagline = _tagline(bare, new)
    if len(new) == len(tagline):
        return text.strip(), ""
    folded.update(tagline)
    body = "\n".join(line for n, line in enumerate(lines) if n not in folded)
    return body.strip(), "\n".join(lines[n] for n in sorted(folded)).strip()


def typed_into(history: str, ours: Iterable[str]) -> str:
    """The unmarked copy of one of our mails that leads a history, if words were typed into it."""
    head, _, rest = history.partition("\n\n")
    while rest and _RULE.match(head.strip()):
        head, _, rest = rest.partition("\n\n")
    if not any(_FIELD.match(line.strip()) for line in head.split("\n")):
        return ""
    copy = fold(rest, reply=True)[0]
    words = _words(copy)
    # An answer may replace a few of our words, such as the "yes or no" of a question.
    alike = [sent for sent in map(_words, ours) if (sent - words).total() * 4 < sent.total()]
    return copy if alike and all(words - sent for sent in alike) else ""


def first_quoted(history: str) -> tuple[str, str]:
    """The line that names the author of the mail that leads a history, and that mail's new text."""
    lines = history.split("\n")
    start = next((n for n, line in enumerate(lines) if line[:1] == ">" or _FIELD.match(line)), None)
    if start is None:
        return "", ""
    author, lines = " ".join(lines[:start]), lines[start:]
    if lines[0].startswith(">"):
        lines = [line[1:].removeprefix(" ") for line in lines if line[:1] in (">", "")]
        if _is_attribution(lines[0].strip()) or _ORIGINAL.match(lines[0].strip()):
            author, *lines = lines
    if _fields(lines[:8]):
        author, lines = lines[0], list(dropwhile(str.strip, lines))
    lines = fold("\n".join(lines), reply=True)[0].split("\n")
    return author, "\n".join(line for line in lines if not line.startswith(">")).strip()


def unquoted(text: str) -> str:
    """Only the lines that are surely the writer's own. Unlike `fold`, it may lose some of those."""
    lines = text.replace("\r\n", "\n").split("\n")
    bare = [line.strip()[:_MAX_MARKER] for line in lines]
    own: list[str] = []
    for n, line in enumerate(bare):
        is_header = _FIELD.match(line) and _fields(bare[n : n + 8])
        if is_header or _ORIGINAL.match(line) or _FORWARDED.match(line):
            break
        if line.endswith((":", "：")) and (_WROTE.search(line) or _DATED_ADDRESS.search(line)):
            if own and _ON.match(own[-1]) and not _ON.match(line) and own[-1][-1] not in ".!?":
                own.pop()  # The attribution is wrapped.
            if not next(filter(None, bare[n + 1 :]), "").startswith(">"):
                break  # Nothing marks where this quotation ends.
            own.append("")
        else:
            own.append("" if line.startswith(">") or _RULE.match(line) else lines[n])
    return "\n".join(own).strip()


def _words(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w+", _ADDED_BY_OUTLOOK.sub("", text)))


def _fields(bare: list[str]) -> set[str | None]:
    """The kinds of header in a block such as `From: … Sent: … Subject: …`, if one starts here."""
    found = [_FIELD.match(line.lstrip("> ")) for line in bare]
    kinds = {match.lastgroup for match in found if match}
    return kinds if found and found[0] and "from" in kinds and len(kinds) > 2 else set()


def _unmarked_history(bare: list[str], end: int, reply: bool) -> int:
    """Where history starts that has a header block and no `>`, as Outlook writes it."""
    for n, line in enumerate(bare[:end]):
        if not _ORIGINAL.match(line):
            kinds = _fields(bare[n : n + 8]) if _FIELD.match(line) else set()
            # A contact form also lists From, Date and Subject, above the customer's words.
            if not (kinds >= {"sent", "to", "subject"} or (reply and kinds & {"sent", "date"})):
                continue
        above = [line for line in bare[:n] if line and not _RULE.match(line)]
        above = [line for line in above if not _TAGLINE.match(line) and not _GREETING.match(line)]
        if not above or any(_LOOK_BELOW.search(line) for line in above):
            break  # The answer is somewhere in the history, and nothing marks it.
        if _answered_between_quotes(bare[n:]):
            break
        while not bare[n - 1] or _RULE.match(bare[n - 1]):
            n -= 1
        return n
    return len(bare)


def _answered_between_quotes(bare: list[str]) -> bool:
    """Whether the mail under a header block is marked with `>`, and other text follows."""
    text = [line for line in bare[1:] if line and not _FIELD.match(line)]
    return bool(text) and text[0].startswith(">") and not all(t.startswith(">") for t in text)


def _marked_history(bare: list[str]) -> set[int]:
    """The lines of `>` blocks that are history, with their attributions."""
    blocks: list[list[int]] = []
    previous = ""
    for n, line in enumerate(bare):
        if line.startswith(">") and previous.startswith(">"):
            blocks[-1][1] = n + 1
        elif line.startswith(">"):
            blocks.append([n, n + 1])
        previous = line or previous
    if not blocks:
        return set()
    start, stop = blocks[-1]
    if any(_FORWARDED.match(line.lstrip("> ")) for line in bare[start : start + 2]):
        return set()
    top = _attribution(bare, start)
    if top is not None:
        return set(range(top, stop))
    # With no attribution it may be a pasted error, or the question that an inline answer needs.
    introduced = next((line for line in reversed(bare[:start]) if line), "").endswith(":")
    inline = _attribution(bare, blocks[0][0]) is not None
    leftover = inline and not introduced and not any(bare[stop:])
    return set(range(start, stop)) if leftover else _self_attributed(bare, start, stop)


def _self_attributed(bare: list[str], start: int, stop: int) -> set[int]:
    """A block that says inside itself whose mail it is."""
    first = bare[start].lstrip("> ")
    named = _is_attribution(first) or _ORIGINAL.match(first) or _fields(bare[start : start + 8])
    return set(range(start, stop)) if named else set()


def _is_attribution(line: str) -> bool:
    if not line.endswith((":", "：")):
        return False
    return bool((_WROTE.search(line) and _DATE_OR_MAIL.search(line)) or _DATED_ADDRESS.search(line))


def _attribution(bare: list[str], quote: int) -> int | None:
    """The first line of the `On …, … wrote:` above a quotation, which may be wrapped."""
    last = next((n for n in range(quote - 1, -1, -1) if bare[n]), None)
    if last is None:
        return None
    if _OPENS.match(bare[last]) and _is_attribution(bare[last]):
        return last
    wrapped = last and _OPENS.match(bare[last - 1]) and _DATE_OR_MAIL.search(bare[last - 1])
    if wrapped and _is_attribution(f"{bare[last - 1]} {bare[last]}"):
        return last - 1
    # Any other such line may be the customer's own sentence, unless it is only a name and address.
    named = re.fullmatch(r"([\w.\"'-]+ ){0,3}<\S+@\S+> [\w ]{3,12}:", bare[last])
    dated = bare[last][0].isdigit() or _DATED_ADDRESS.search(bare[last])
    return last if (named or dated) and _is_attribution(bare[last]) else None


def _tagline(bare: list[str], new: list[int]) -> list[int]:
    """A mail app's closing advertisement, with the `--` and name that it may put above it."""
    if not new or not _TAGLINE.match(bare[new[-1]]):
        return []
    signed = len(new) > 3 and bare[new[-3]] == "--" and re.fullmatch(r"\w+( \w+)?", bare[new[-2]])
    return new[-3:] if signed else new[-1:]
