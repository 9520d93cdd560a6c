"""Fold quoted history out of a mail. Whatever might be new text stays in the body."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import dropwhile

from engine.mail.letter_end import Customer, announces, has_postscript
from engine.mail.quote_marks import (
    DATED_ADDRESS,
    FIELD,
    FORWARDED,
    MAX_BLOCK,
    MAX_MARKER,
    ON,
    ORIGINAL,
    RULE,
    WROTE,
    attribution_start,
    header_block,
    is_attribution,
    runs_into_quotation,
)

MAX_NEW_LINES = 2_000  # Unmarked history that starts further down stays in the body.

_UNKNOWN = Customer()
_LOOK_BELOW = re.compile(
    r"\b(below|in-?line|in (red|blue|green|bold|caps)|unten|ci-dessous|abajo|abaixo|hieronder)\b",
    re.I,
)
_GREETING = re.compile(r"(hi|hello|hey|dear|hallo|bonjour|hola)\b[\w .]{0,30},$", re.I)
_TAGLINE = re.compile(
    r"((Sent|Envoyé|Enviado|Inviato|Verstuurd|Verzonden|Skickat|Sendt|Lähetetty|Wysłane|Odesláno"
    r"|Отправлено) (\w+ ){0,4}(iPhone|iPad|Android|Galaxy|BlackBerry|smartphone|phone)\w{0,6}\.?"
    r"|Von meinem(/meiner)? \w+( \w+)? gesendet\.?|iP(hone|ad)から送信|发自我的 ?iP(hone|ad)"
    r"|Sent (with|from) (Sparrow|Proton Mail|Yahoo Mail|Mail for Windows)"
    r"( (for|on) \w+| secure email.)?"
    r"|(\w+ ){0,2}Outlook (f[oü]r|pour|para|per|voor) (iOS|Android)( beziehen)?)( ?[(<]http\S+)?$"
)
_GROUP_FOOTER = re.compile(r"\w\+unsubscribe@")
_INVISIBLE = dict.fromkeys([0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2066, 0x206A), 0xFEFF])
_ADDED_BY_OUTLOOK = re.compile(r"<(?:https?|mailto|tel):[^<>\s]*>|\[cid:[^][\s]*\]")
_PICTURE = re.compile(
    r"(\s*(\[(cid|image): ?[^][]*\]|<[^<>@]+\.(jpe?g|png|heic|pdf)>|\ufffc))+$"
    r"|[\w-]+\.(jpe?g|png|heic)$",
    re.I,
)


def fold(
    text: str,
    *,
    reply: bool = False,
    forward: bool = False,
    topic: str = "",
    may_be_empty: bool = False,
    customer: Customer = _UNKNOWN,
) -> tuple[str, str]:
    """The new text and the history. Each line of `text` is in one of them.

    `topic` is the subject without its `Re:`. With `may_be_empty`, as for a mail with a photo, the
    new text may be nothing at all.
    """
    lines = text.split("\n")
    bare = list(map(_bare, lines))
    if forward:
        return text.strip(), ""
    # What a customer forwards is news to us, so folding ends where a forward starts.
    end = next((n for n, line in enumerate(bare) if FORWARDED.match(line)), len(bare))
    history = _unmarked_history(bare, end, topic, reply, customer)
    folded = _marked_history(bare[: min(history, end)]) | set(range(history, len(bare)))
    if reply and not folded and end == len(bare):
        folded = _under_signature(bare, customer)
    new = [n for n, line in enumerate(bare) if line and n not in folded]
    footer = _group_footer(bare, new)
    tagline = _tagline(bare, new[: len(new) - len(footer)]) + footer
    if all(_PICTURE.match(bare[n]) for n in new[: len(new) - len(tagline)]):
        return ("", text.strip()) if may_be_empty else (text.strip(), "")
    folded.update(tagline)
    body = "\n".join(line for n, line in enumerate(lines) if n not in folded)
    return body.strip(), "\n".join(lines[n] for n in sorted(folded)).strip()


def typed_into(history: str, ours: Iterable[str]) -> str:
    """The unmarked copy of one of our mails that leads a history, if words were typed into it."""
    head, _, rest = history.partition("\n\n")
    while rest and RULE.match(head.strip()):
        head, _, rest = rest.partition("\n\n")
    if not any(FIELD.match(line.strip()) for line in head.split("\n")):
        return ""
    copy = fold(rest, reply=True)[0]
    words = _words(copy)
    # An answer may replace a few of our words, such as the "yes or no" of a question.
    alike = [sent for sent in map(_words, ours) if (sent - words).total() * 4 < sent.total()]
    return copy if alike and all(words - sent for sent in alike) else ""


def first_quoted(history: str) -> tuple[str, str]:
    """The line that names the author of the mail that leads a history, and that mail's new text."""
    lines = history.split("\n")
    start = next((n for n, line in enumerate(lines) if line[:1] == ">" or FIELD.match(line)), None)
    if start is None:
        return "", ""
    author, lines = " ".join(lines[:start]), lines[start:]
    if lines[0].startswith(">"):
        lines = [line[1:].removeprefix(" ") for line in lines if line[:1] in (">", "")]
        if is_attribution(lines[0].strip()) or ORIGINAL.match(lines[0].strip()):
            author, *lines = lines
    if header_block(lines):
        author, lines = lines[0], list(dropwhile(str.strip, lines))
    lines = fold("\n".join(lines), reply=True)[0].split("\n")
    return author, "\n".join(line for line in lines if not line.startswith(">")).strip()


def unquoted(text: str) -> str:
    """Only the lines that are surely the writer's own. Unlike `fold`, it may lose some of those."""
    lines = text.replace("\r\n", "\n").split("\n")
    bare = list(map(_bare, lines))
    own: list[str] = []
    for n, line in enumerate(bare):
        is_header = FIELD.match(line) and header_block(bare[n : n + MAX_BLOCK])
        if is_header or ORIGINAL.match(line) or FORWARDED.match(line):
            break
        if line.endswith((":", "：")) and (WROTE.search(line) or DATED_ADDRESS.search(line)):
            if own and ON.match(own[-1]) and not ON.match(line) and own[-1][-1] not in ".!?":
                own.pop()  # The attribution is wrapped.
            if not next(filter(None, bare[n + 1 :]), "").startswith(">"):
                break  # Nothing marks where this quotation ends.
            own.append("")
        else:
            own.append("" if line.startswith(">") or RULE.match(line) else lines[n])
    return "\n".join(own).strip()


def _bare(line: str) -> str:
    """Mail in Hebrew or Arabic has marks of direction all through its attributions."""
    line = line.strip()[:MAX_MARKER]
    return line if line.isascii() else line.translate(_INVISIBLE).strip()


def _words(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w+", _ADDED_BY_OUTLOOK.sub("", text)))


def _unmarked_history(
    bare: list[str], end: int, topic: str, reply: bool, customer: Customer
) -> int:
    """Where history starts that has no `>`: under a header block, or under an attribution."""
    for last in range(min(end, MAX_NEW_LINES)):
        n = _history_start(bare, last, topic, reply)
        if n is None:
            continue
        above = [line for line in bare[:n] if line and not RULE.match(line)]
        above = [line for line in above if not _TAGLINE.match(line) and not _GREETING.match(line)]
        if not above or any(_LOOK_BELOW.search(line) for line in above):
            break  # The answer is somewhere in the history, and nothing marks it.
        mark, below = _quoted(bare, n, last)
        if _answered_between_quotes(bare[last:]) or customer.goes_on(above, mark, below):
            break
        while not bare[n - 1] or RULE.match(bare[n - 1]):
            n -= 1
        return n
    return len(bare)


def _quoted(bare: list[str], first: int, last: int) -> tuple[list[str], list[str]]:
    """A mark's lines, and the text under it as far as the next mark."""
    lines = bare[last : last + MAX_NEW_LINES]
    text = list(dropwhile(lambda line: not line or FIELD.match(line), lines[1:]))
    mark = [*bare[first:last], *lines[: len(lines) - len(text)]]
    named = list(dropwhile(lambda line: "@" not in line and not FIELD.match(line), mark))
    return named, unquoted("\n".join(text)).split("\n")


def _under_signature(bare: list[str], customer: Customer) -> set[int]:
    """History whose mark proves too little by itself, but which follows a finished letter."""
    for n, line in enumerate(bare[:MAX_NEW_LINES]):
        if line.startswith(">"):
            is_history = all(each[0] == ">" for each in bare[n:] if each)
        elif FIELD.match(line) and (block := header_block(bare[n : n + MAX_BLOCK])):
            is_history = customer.quotes_us([block["from"]])
        elif attribution_start(bare, n) == n:
            is_history = True
        else:
            continue
        above, rest = bare[:n], bare[n:]
        points_down = any(_LOOK_BELOW.search(each) or announces(each) for each in above)
        is_added_to = has_postscript(rest) or _answered_between_quotes(rest)
        is_over = customer.has_finished(above) and not (points_down or is_added_to)
        return set(range(n, len(bare))) if is_history and is_over else set()
    return set()


def _history_start(bare: list[str], n: int, topic: str, reply: bool) -> int | None:
    """The first line of the mark that stands at line `n`, if unmarked history follows it."""
    if FIELD.match(bare[n]):
        block = header_block(bare[n : n + MAX_BLOCK])
        # A journey or a payment has a From, a To and a Date too.
        is_mail = block.keys() & {"sent", "date"} and ("subject" in block or "@" in block["from"])
        if not is_mail or not (reply or "[mailto:" in block["from"]):  # Only Outlook writes that.
            return None
        above, is_foreign = _above(bare, n), reply and _is_another_threads(block, topic)
        if reply and (RULE.match(above) or ORIGINAL.match(above)):
            is_pasted = is_foreign and _is_introduced(bare, n)
        else:
            is_pasted = is_foreign or _is_introduced(bare, n)
        return None if is_pasted else n
    if not reply or (bare[n].startswith(">") and len(bare[n]) > 2):
        return None
    if ORIGINAL.match(bare[n]):
        block = header_block(list(filter(None, bare[n + 1 : n + MAX_BLOCK])))
        return None if _is_another_threads(block, topic) and _is_introduced(bare, n) else n
    if runs_into_quotation(bare[n]):
        return n
    first = attribution_start(bare, n, strict=True)
    if first is None or next(filter(None, bare[n + 1 : n + MAX_BLOCK]), ">")[0] == ">":
        return None
    return None if _is_introduced(bare, first) else first


def _above(bare: list[str], n: int) -> str:
    return next(filter(None, reversed(bare[max(0, n - MAX_BLOCK) : n])), "")


def _is_introduced(bare: list[str], n: int) -> bool:
    """What the customer announces and pastes may have more of their own text below it."""
    said = [x for x in bare[max(0, n - MAX_BLOCK) : n] if not (RULE.match(x) or ORIGINAL.match(x))]
    return announces(_above(said, len(said)))


def _is_another_threads(block: dict[str, str], topic: str) -> bool:
    subject, topic = block.get("subject", topic).casefold(), topic.casefold()
    return not (topic[:20] in subject or subject[-20:] in topic)


def _answered_between_quotes(bare: list[str]) -> bool:
    """Whether the mail under a header block is marked with `>`, and other text follows."""
    text = [line for line in bare[1:] if line and not FIELD.match(line)]
    return bool(text) and text[0].startswith(">") and not all(t.startswith(">") for t in text)


def _marked_history(bare: list[str]) -> set[int]:
    """The lines of `>` blocks that are history, with their attributions."""
    blocks: list[list[int]] = []
    previous = ""
    for n, line in enumerate(bare):
        is_open = n < MAX_NEW_LINES and previous.rfind("<") > previous.rfind(">")
        if line.startswith(">") and previous.startswith(">"):
            blocks[-1][1] = n + 1
        elif line.startswith(">") and is_open and attribution_start(bare, n) is not None:
            line = previous  # Gmail wraps an attribution before the bracket that ends its address.
        elif line.startswith(">"):
            blocks.append([n, n + 1])
        previous = line or previous
    if not blocks:
        return set()
    start, stop = blocks[-1]
    top = _attribution(bare, start)
    if top is not None:
        return set(range(top, stop))
    if any(FORWARDED.match(line.lstrip("> ")) for line in bare[start : start + 2]):
        return set()
    # With no attribution it may be a pasted error, or the question that an inline answer needs.
    introduced = next((line for line in reversed(bare[:start]) if line), "").endswith(":")
    inline = _attribution(bare, blocks[0][0]) is not None
    leftover = inline and not introduced and not any(bare[stop:])
    return set(range(start, stop)) if leftover else _self_attributed(bare, start, stop)


def _self_attributed(bare: list[str], start: int, stop: int) -> set[int]:
    """A block that says inside itself whose mail it is."""
    first = bare[start].lstrip("> ")
    named = (
        is_attribution(first)
        or ORIGINAL.match(first)
        or header_block(bare[start : start + MAX_BLOCK])
    )
    return set(range(start, stop)) if named else set()


def _attribution(bare: list[str], quote: int) -> int | None:
    """The first line of the `On …, … wrote:` above a quotation, which may be wrapped."""
    last = next((n for n in range(quote - 1, -1, -1) if bare[n]), None)
    return None if last is None else attribution_start(bare, last)


def _group_footer(bare: list[str], new: list[int]) -> list[int]:
    """What Google Groups adds under `--`. Only its address is the same in every language."""
    last = new[-MAX_BLOCK:]
    start = max((n for n in last if bare[n] == "--"), default=len(bare))
    footer = [n for n in last if n >= start]
    return footer if any(_GROUP_FOOTER.search(bare[n]) for n in footer) else []


def _tagline(bare: list[str], new: list[int]) -> list[int]:
    """A mail app's closing advertisement, with the `--` and name that it may put above it."""
    if not new or not _TAGLINE.match(bare[new[-1]]):
        return []
    signed = len(new) > 3 and bare[new[-3]] == "--" and re.fullmatch(r"\w+( \w+)?", bare[new[-2]])
    return new[-3:] if signed else new[-1:]
