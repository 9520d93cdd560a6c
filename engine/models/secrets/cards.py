"""Finding card numbers, their security codes and PINs."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise

BEFORE = 40  # Characters before a number that can say what it is.
MAX_DIGITS = 19

# A mail program may also wrap and quote a number, and JSON spells its line breaks out.
_JOINT = r"(?:\\[rn]|[\s>\-‐-―−－.,/／\\_*|·•()\xad\u200b\u2060]){1,8}+"
_NUMBERS = re.compile(rf"\d++(?:{_JOINT}\d++)*+")
_SPACING = re.compile(r"\\[rn]|[\s>\xad\u200b\u2060]")
_USUAL_JOINTS = {"", "-", "–", "."}  # Without their spacing.
_USUAL_GROUPS = ((4, 4, 4, 4), (4, 4, 4, 4, 3), (4, 6, 5), (4, 6, 4), (4, 4, 4, 3), (8, 8))
_ISSUED = re.compile(
    r"4\d{15}(\d{3})?|(5[0-8]|2[2-7]|35)\d{14}|6\d{15}(\d{3})?|3[47]\d{13}|3[068]\d{12}"
)
_US_PARCEL = re.compile(r"(420\d{5}(\d{4})?)?9[1-5]\d{18,24}")
_LINK = r"(?:[\s:#=.\"'_-]|number|num|no|nr|id|code|ref|is|was|ist|est|es|['’]?s)*+\Z"
_CARD = r"(?<![a-z])(?:(?:master|credit|debit)?card|visa|amex|cc|\w*karten?|carte|tarjeta)"
_CARD_BEFORE = re.compile(rf"{_CARD}(?:nummer)?{_LINK}", re.I)
_CARD_IN_CLAUSE = re.compile(rf"{_CARD}\b[^.,;!?\d\n]*\Z", re.I)
OTHER_BEFORE = re.compile(
    r"(?:(?<![a-z])(?:order|ord|tracking|parcel|shipment|consignment|waybill|awb|invoice|serial"
    r"|imei|reference|ref|transaction|ticket|bestell\w*|sendungs?\w*|commande|colis|suivi|pedido"
    rf"|seguimiento){_LINK}|(?:[#+]|(?<!\\)[a-z])\Z)",
    re.I,
)
_CODE_WORD = (
    r"(?<![a-z])(?:cv[vc]2?|cv2|ccv|csc|sec(?:urity)? (?:code|number)|prüfnummer|cryptogramme|pin"
    r"|(?:digits|numbers?|code) on the back)"
)
_CODES = [
    re.compile(code, re.I)
    for code in (
        rf"{_CODE_WORD}(?:[\s:=#\"'’*–-]|code|number|on the back|of (?:the |my )?card"
        r"|\([^()\d\n]{1,30}\)|is|was|are|ist|est|es|s){0,10}+(\d{3,8})(?!\w)",
        rf"(?<![\w#])(\d{{3,4}}) is (?:the|my) {_CODE_WORD}(?![a-z])",
    )
]
_EXPIRY_AND_CODE = re.compile(
    r"[\s,;|/-]{1,4}(?:exp[a-z]*\.?(?: date)?:? ?)?(?:0?[1-9]|1[0-2]) ?[/|. -] ?(?:20)?\d\d"
    r"[ \t,;|/-]{1,4}(\d{3,4})(?!\w|[.,]\d)",
    re.I,
)


def find(text: str) -> Iterator[tuple[int, int, str]]:
    """Where each starts and ends, and what it is."""
    yield from ((*each.span(1), "code") for code in _CODES for each in code.finditer(text))
    for run in _NUMBERS.finditer(text):
        if len(run[0]) < 14 or _US_PARCEL.fullmatch(re.sub(r"\D", "", run[0])):
            continue
        for start, end, digits in _cards_in(run):
            yield start, end, f"card ending {digits[-4:]}"
            if code := _EXPIRY_AND_CODE.match(text, end):
                yield *code.span(1), "code"


def _cards_in(run: re.Match[str]) -> Iterator[tuple[int, int, str]]:
    """A number that is called a card may be mistyped. Any other must be a valid one."""
    text = run.string
    groups = list(re.compile(r"\d+").finditer(text, *run.span()))
    sizes = [len(each[0]) for each in groups]
    joints = [_SPACING.sub("", text[a.end() : b.start()]) for a, b in pairwise(groups)]
    before = text[max(0, run.start() - BEFORE) : run.start()]
    is_called_card = bool(_CARD_BEFORE.search(before))
    is_other = not is_called_card and OTHER_BEFORE.search(before)
    if sizes[:4] == [4, 4, 4, 4] and _CARD_IN_CLAUSE.search(before):
        is_other = False  # As in "the card for that order is".
    for at in range(1 if is_other else 0, len(groups)):
        for to, length in enumerate(accumulate(sizes[at : at + MAX_DIGITS]), at + 1):
            if 14 <= length <= MAX_DIGITS and _is_one_number(sizes, joints, at, to):
                digits = "".join(str(int(d)) for each in groups[at:to] for d in each[0])
                if (is_called_card and not at) or (_ISSUED.fullmatch(digits) and _luhn(digits)):
                    yield groups[at].start(), groups[to - 1].end(), digits
                    break


def _is_one_number(sizes: list[int], joints: list[str], at: int, to: int) -> bool:
    """Whether these groups of digits belong together, and are not part of a list or of dates."""
    shape, inner = tuple(sizes[at:to]), set(joints[at : to - 1])
    if len(shape) == 1 or (shape in _USUAL_GROUPS and inner <= _USUAL_JOINTS):
        return True
    if len(own := inner - {""} or inner) > 1 or (at and joints[at - 1] in own):
        return False
    goes_on = to < len(sizes) and joints[to - 1] in own
    if shape in _USUAL_GROUPS:
        return not goes_on or sizes[to] <= 2  # The month of its expiry may follow.
    is_whole = not at and not goes_on and len(inner) == 1
    return is_whole and inner <= _USUAL_JOINTS and sum(shape) >= 15


def _luhn(digits: str) -> bool:
    doubled = (int(digit) * (1 + at % 2) for at, digit in enumerate(reversed(digits)))
    return sum(each // 10 + each % 10 for each in doubled) % 10 == 0
