"""What a mail says, apart from its greeting, its sign-off and its signature."""

import re
from typing import NamedTuple

from engine.language.courtesy import is_courtesy
from engine.language.sentences import MAX_READ, sentences
from engine.language.words import words

MAX_GREETING = 3  # Words. A longer one that only a sign-off follows is the message itself.

HELLO = (
    r"(?:hi|hiya|hello|hey|dear|greetings|good (?:morning|afternoon|evening|day)|morning"
    r"|to whom it may concern|hallo|guten (?:tag|morgen)|sehr geehrte\w?|liebe\w?|bonjour|bonsoir"
    r"|hola|buenos días|buenas tardes|estimad\w+|ciao|buongiorno|gentile|olá|beste|hej)"
)
# A word that may address the reader. Any of those that it excludes has begun the message itself.
_ADDRESS = (
    r" (?!(?:i|my|we|our|it|the|this|is|was|are|can|could|does|how|what|where|when|why|please)\b)"
    r"[\w.'’-]+"
)
_GREETING = re.compile(
    rf"{HELLO}\b(?:(?:{_ADDRESS}){{0,4}} ?(?:[,:!—–]|\.?[ \t]*\n\s*\n| -)|[ \t]*\.?$| there\b)?",
    re.I | re.M,
)
_NAME_ALONE = re.compile(r"[^\W\d][\w.'’-]*(?: [^\W\d][\w.'’-]*){0,2}[,:][ \t]*\n")
FAREWELL = (
    r"(?:(?:with |very )?(?:best|kind|kindest|warm|warmest|many) )?(?:regards|wishes|thanks)"
    r"(?: again| so much| a lot| in advance| and regards)?|thank you(?: (?:very|so) much)?"
    r"|(?:all the )?best|cheers|warmly|take care|thx|br|(?:yours )?(?:sincerely|faithfully|truly)"
    r"|yours|(?:mit )?(?:freundlichen?|viele|beste|liebe) grü(?:ß|ss)en?|(?:bien )?cordialement"
    r"|(?:un )?saludos?|atentamente|cordiali saluti|met vriendelijke groet(?:en)?"
)
_NAME = r"(?-i:[^\W\da-z][\w.'’-]*(?: [^\W\da-z][\w.'’-]*){0,2})"
_CLOSING = re.compile(
    rf"^[ \t]*(?:(?:{FAREWELL})(?:[,.!]* {_NAME})?[,.!]*|--|[-–—] ?{_NAME}"
    r"|sent from .{1,40}|get outlook for .{1,20})[ \t]*$",
    re.I | re.M,
)
_SIGNED = re.compile(rf"{_NAME}(?: ?[|,·–—-] |$)|[A-Z]\w+(?: [A-Z&]\w*)+$|.*confidential")
POSTSCRIPT = re.compile(r"^[ \t]*p\.? ?s\b[.:]*", re.I | re.M)
_LAST_LINES = re.compile(
    rf"(?<![:\n])\n\s*\n[ \t]*{_NAME}(?: ?[|,].{{0,60}})?(?:\n.{{1,50}}){{0,3}}\Z"
)
_REPLY_MARKS = re.compile(r"^(?:\s*(?:re|fwd?|aw|wg)\s*:)+", re.I)
# A subject that holds only these words and common ones says nothing about the question.
_VAGUE = """
a an the some my your i help question questions quick query enquiry inquiry hello hi hey need
please support issue problem urgent request info information subject no message contact form new
follow up assistance for with general customer service important from website
"""
VAGUE = frozenset(_VAGUE.split())


class Letter(NamedTuple):
    greeting: str
    body: str
    closing: str  # The sign-off and the signature.


def parts(text: str) -> Letter:
    """A postscript belongs to the body."""
    text = text[:MAX_READ].replace("\r\n", "\n").strip()
    opening = _GREETING.match(text) or _NAME_ALONE.match(text)
    greeting, body = (opening[0], text[opening.end() :].strip()) if opening else ("", text)
    hello = len(greeting.split()) > MAX_GREETING and re.match(HELLO, text, re.I)
    if hello and body and greeting[-1] != "," and parts(f"Yes.\n{body}").body == "Yes.":
        greeting, body = hello[0], text[hello.end() :].strip()  # As in "Hi card not working".
    ends = (each.start() for each in _CLOSING.finditer(body) if _closes(body, each))
    end = next(ends, len(body))
    body, (closing, *postscripts) = body[:end].rstrip(), POSTSCRIPT.split(body[end:], maxsplit=1)
    signed = _LAST_LINES.search(body[-300:])
    if signed and not signed[0].endswith((".", "?", "!")):
        body, closing = body[: -len(signed[0])], f"{signed[0]}\n{closing}"
    body = "\n\n".join([body, *(each.strip() for each in postscripts)])
    return Letter(greeting.strip(), body, closing.strip())


def is_sign_off(line: str) -> bool:
    """It is read in lower case, so that a name alone does not count as one."""
    return bool(parts(f"Yes.\n{line.lower()}").closing)


def _closes(body: str, farewell: re.Match[str]) -> bool:
    """A "Thanks!" that opens the mail, or after which the mail goes on, does not close it."""
    rest = POSTSCRIPT.split(body[farewell.end() :], maxsplit=1)[0]
    next_line = rest.strip().partition("\n")[0]
    is_signed = farewell[0].strip().lower().startswith(("-", "sent from", "get outlook"))
    goes_on = "?" in rest or (len(next_line.split()) > 3 and not _SIGNED.match(next_line))
    return farewell.start() > 0 and (is_signed or not goes_on)


def substance(text: str) -> list[str]:
    """The sentences of a mail that are more than courtesy. Its subject may stand before it."""
    return substance_of(parts(text).body)


def substance_of(body: str) -> list[str]:
    said = (_without_greeting(each) for each in sentences(body))
    return [each for each in said if not (VAGUE.issuperset(words(each)) or is_courtesy(each))]


def _without_greeting(sentence: str) -> str:
    sentence = _REPLY_MARKS.sub("", sentence).strip()
    found = _GREETING.match(sentence)
    return sentence[found.end() :].strip() if found else sentence


def question(subject: str, text: str) -> str:
    """What a customer asks, in a form that can be compared with what others have asked."""
    subject, said = _REPLY_MARKS.sub("", subject).strip(), " ".join(substance(text))
    if VAGUE.issuperset(words(subject)) or subject in said:
        return said or " ".join((parts(text).body or text[:MAX_READ]).split())
    return f"{subject}\n\n{said}".strip()
