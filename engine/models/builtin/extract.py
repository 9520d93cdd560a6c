"""What rules can read out of a message: the request, order numbers, amounts and a name."""

import re

from engine.language import letters
from engine.language.sentences import MAX_READ, sentences
from engine.text import fold

MAX_REQUEST = 400
MAX_VALUES = 5

_ASKS = re.compile(
    r"[?？]|n['’]t\b|\b(?:please|need|want|would like|can you|could you|cannot|unable|not)\b", re.I
)
_NUMBER = r"#?(?:[A-Z]{1,5}-?)?\d(?:-?[A-Z\d]){2,24}(?![\w/%]|[.,:]\d)"
_ORDERS = re.compile(
    r"\b(?i:(?<!\bi )(?<!\bwe )(?<!\bto )orders?|pedido|commande|bestellung)"
    rf"(?:(?i: number| no\.?| id| is)*:? \(?|(?=#))({_NUMBER}(?:(?:, | and | & ){_NUMBER})*)"
)
_CORRECTS = re.compile(
    r"\b(?:correction|I meant|typo|my mistake|wrong (?:order )?number|korrektur|corrección)\b", re.I
)
_SUM = r"\d{1,9}(?:[.,]\d{2,3}){0,4}"
_AMOUNT = re.compile(rf"[$€£¥₹] ?{_SUM}[kKM]?|\b{_SUM} ?(?:€|(?:USD|EUR|GBP|dollars|euros)\b)")

_THANKS = re.compile(r"\b(?:thanks?|thx|cheers|appreciated?|grateful|gracias|merci|danke)\b")
_NO_REPLY = re.compile(r"\bno (?:need to (?:reply|respond)|(?:reply|response) (?:needed|required))")
_MORE = re.compile(r"\b(?:please|but|also|however|still|(?:can|could|would) you|(?:i|we) need)\b")
_PLEASANT = frozenset(
    """
    a absolutely again all amazing and appreciate appreciated are arrived awesome beautiful been
    best brilliant came cheers danke day dear delighted did everyone everything excellent fantastic
    fast fine fixed for good got gracias grateful great happy has have hello help helped helpful
    helping hey hi i is it just kind lot love lovely m many merci morning much muchas my nice now ok
    okay order package parcel perfect perfectly prompt quick quickly really received regards reply
    resolved response s safely say service set so solved sorted sorting support team thank thanks
    that the this thx to today trick ve very wanted was weekend well wishes with wonderful worked
    working works you your
    """.split()  # noqa: SIM905
)


def request(text: str) -> str:
    """The sentences that ask for something, and as many of the others as there is room for."""
    lines = sentences(letters.parts(text).body) or sentences(text)
    while lines[1:] and len(lines[-1].split()) <= 3 and lines[-1][-1].isalpha():
        if _ASKS.search(lines[-1]):
            break
        lines.pop()  # A sign-off.
    chosen, room = list[int](), MAX_REQUEST
    for index in sorted(range(len(lines)), key=lambda at: at > 0 and not _ASKS.search(lines[at])):
        if len(lines[index]) <= room or not chosen:
            chosen.append(index)
            room -= len(lines[index]) + 1
    whole = " ".join(lines[index] for index in sorted(chosen))
    return whole if len(whole) <= MAX_REQUEST else whole[:MAX_REQUEST] + "…"


def orders(text: str) -> str:
    """After a correction that names an order, the earlier ones no longer count."""
    text = _flat(text)
    runs = _ORDERS.findall(_CORRECTS.split(text)[-1]) or _ORDERS.findall(text)
    return _listed([number for run in runs for number in re.findall(_NUMBER, run)])


def amounts(text: str) -> str:
    return _listed(_AMOUNT.findall(text[:MAX_READ]))


def only_thanks(subject: str, text: str, name: str) -> bool:
    """Whether a message thanks and says nothing else. A word that could mean more rules it out."""
    if len(text) > MAX_REQUEST:
        return False
    said = fold(text if fold(subject).startswith("re:") else f"{subject} {text}")
    if re.search("[?？]", said) or not _THANKS.search(said):
        return False
    if _NO_REPLY.search(said) and _THANKS.search(fold(subject)) and not _MORE.search(said):
        said = fold(subject)  # They say so themselves, so their story may use any words.
    return set(re.findall(r"\w+", said)) <= _PLEASANT | set(re.findall(r"\w+", fold(name)))


def _flat(text: str) -> str:
    return " ".join(text[:MAX_READ].split())


def _listed(values: list[str]) -> str:
    distinct: dict[str, str] = {}
    for value in values:
        distinct.setdefault(value.lstrip("#"), value)
    return ", ".join(list(distinct.values())[:MAX_VALUES])
