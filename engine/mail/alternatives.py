"""Which version of a mail to read, when it has a plain one and one in HTML."""

import re

from engine.mail.quote_marks import MAX_BLOCK, header_block

MAX_COMPARED = 20_000  # Characters of each version.
MAX_STUB = 300

_STUB = re.compile(r"html|\bmime\b|multi-?part|plain[- ]?text|text version|browser", re.I)
_NOT_PROSE = re.compile(r"@|://")
_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]|[^\W_]+")  # Some scripts have no spaces.


def choose(plain: str, rich: str) -> str:
    """The plain one, unless it lacks something that the other says. Then nothing is left out.

    No stub or footer quotes earlier mail, so a plain version that does is the whole message.
    """
    is_stub = len(plain) < MAX_STUB and _STUB.search(plain)
    lines = plain[:MAX_COMPARED].split("\n")
    has_history = any(
        line[:1] == ">" or header_block(lines[n : n + MAX_BLOCK]) for n, line in enumerate(lines)
    )
    if has_history or not _says_more(rich, plain, shortest=1 if is_stub else 2):
        return plain
    return rich if is_stub or not _says_more(plain, rich, shortest=2) else f"{rich}\n\n{plain}"


def _says_more(text: str, other: str, *, shortest: int) -> bool:
    """Whether it has a question, or a line of `shortest` words, half of which the other lacks."""
    known = set(_words(other[: 2 * MAX_COMPARED]))
    lines = (line for line in text[:MAX_COMPARED].split("\n") if line[:1] != ">")
    return any(
        sum(word not in known for word in words) * 2 >= len(words)
        for line in lines
        if len(words := _words(line)) >= (1 if line.endswith("?") else shortest)
    )


def _words(text: str) -> list[str]:
    prose = " ".join(each for each in text.casefold().split() if not _NOT_PROSE.search(each))
    return _WORD.findall(prose)
