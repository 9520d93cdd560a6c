"""What the writer of a mail says in it, however loosely they quote, greet and sign.

`letters` must lose nothing that a customer may have meant. Here it is the other way round: what
may be a name or another person's words must go, even if a harmless word goes with it.
"""

import re
from itertools import pairwise

from engine.language import letters
from engine.language.letters import Letter
from engine.language.sentences import MAX_READ
from engine.language.words import COMMON, UNSPACED
from engine.mail import quotes

WRAPPED = range(55, 81)  # The lengths of a line that a mail program may have broken.
SIGNATURE_LINE = 60  # Characters.

_COMMON = "|".join(sorted(COMMON - {"don", "will"}))
# In a script with no spaces, a run of more than five letters is a sentence and not a name.
_WORD = rf"(?!(?:{_COMMON})\b|(?={UNSPACED.pattern})\w{{6}})[^\W\d][\w'’-]*"
_NAME = rf"{_WORD}(?: (?:& |and )?{_WORD}){{0,2}}"
_CAPITAL = r"(?=(?-i:[A-Z]))"
_THANKS = r"(?:(?:many |kind |best )?(?:thanks|regards)|cheers|ta|thx|(?:speak|talk|chat) soon)"
_FAREWELL = rf"(?:{letters.FAREWELL}|{_THANKS}|happy \w+ing|see you(?: soon| then)?|love)"
FAREWELL = re.compile(rf"\b{_FAREWELL}\b", re.I)
SPEAKS_ON = r"(?:we|i|you|your|yes|no|the|its?|our|thanks|sorry|sure)\b"  # After a name.

_GREETED = re.compile(rf"{_NAME}[ \t]*\.?\n|{_WORD}(?:\.(?= )|(?= {SPEAKS_ON}))", re.I)
_SIGNING_LINE = re.compile(
    rf"{_FAREWELL}(?:[,.!]* {_NAME})?[,.!]*|[-–—~/]* ?{_NAME}(?: ?[|@(].*)?"
    rf"|(?!{SPEAKS_ON})(?:\S+ ){{0,4}}\S+,",
    re.I,
)
_SIGNED_IN_LINE = re.compile(
    rf"(?:(?<=[.!?)])\s+(?:{_FAREWELL}[,.!]* {_NAME}\.?|[-–—~/]* ?{_WORD}(?: {_CAPITAL}{_WORD})?)"
    rf"|,?\s+{_THANKS}(?:[,.!]* {_NAME})?[.!]?| [-–—~] ?{_CAPITAL}{_WORD})(?: x+)?\Z| x+\Z",
    re.I,
)
_MENU_PATH = re.compile(r"[^\W\d] [A-Z]\w* [-–—] \w+\Z")  # As in "Go to Settings - Billing".
_LIST_ITEM = re.compile(r"(?:[-*•]|\d+[.)])\s")


def parts(text: str) -> Letter:
    """As in `letters`, a postscript belongs to the body."""
    main, *postscripts = letters.POSTSCRIPT.split(quotes.unquoted(text[:MAX_READ]))
    greeting, body, closing = letters.parts(main)
    if greeting[-1:].isalpha() and (name := _GREETED.match(body)) and body[name.end() :].strip():
        greeting, body = f"{greeting} {name[0].strip()}", body[name.end() :].strip()
    lines = body.split("\n")
    end = _signature_start([line.strip() for line in lines])
    body, signature = "\n".join(lines[:end]).rstrip(), lines[end:]
    signed = _SIGNED_IN_LINE.search(body, max(0, len(body) - SIGNATURE_LINE))
    if signed and not _MENU_PATH.search(body[-SIGNATURE_LINE:]):
        body, signature = body[: signed.start()], [signed[0].strip(), *signature]
    body = "\n\n".join([body, *(each.strip() for each in postscripts)]).strip()
    return Letter(greeting, body, "\n".join([*signature, closing]).strip())


def _signature_start(lines: list[str]) -> int:
    """The first line that is only a farewell or a name, and after which the mail does not go on."""
    written = [at for at, line in enumerate(lines) if line]
    is_listing = False
    for (above, at), below in zip(pairwise(written), [*written[2:], None], strict=False):
        before, line, after = lines[above], lines[at], lines[below] if below else ""
        is_next = above == at - 1
        is_item = bool(_LIST_ITEM.match(line) and _LIST_ITEM.match(before))
        is_listing = is_item or before.endswith(":") or (is_listing and is_next)
        goes_on = len(after) > SIGNATURE_LINE or (after.count(" ") > 2 and after[-1] in ".!?:")
        if is_listing or goes_on or _LIST_ITEM.match(after) or len(line) > SIGNATURE_LINE:
            continue
        if _SIGNING_LINE.fullmatch(line) and not (is_next and _runs_into(before, line)):
            return at
    return len(lines)


def _runs_into(before: str, line: str) -> bool:
    """Whether a short line is only the end of a wrapped sentence."""
    if before[-1] in ".!?)" or FAREWELL.match(line):
        return False
    is_open = before.endswith(",") or before.split()[-1] in COMMON
    return is_open or (len(before) in WRAPPED and line[0].islower())
