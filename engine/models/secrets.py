"""Finding card numbers and passwords in a text. Order and tracking numbers are left alone."""

import re
from collections.abc import Iterator
from typing import NamedTuple

BEFORE = 40  # Characters before a number that can say what it is.

_NUMBERS = re.compile(r"\d++(?:(?:[ \t\xa0]?[-–.][ \t\xa0]?|\s{1,2})\d++)*+")
_GROUPS = ((4, 4, 4, 4), (4, 4, 4, 4, 3), (4, 6, 5), (4, 6, 4), (4, 4, 4, 3), (8, 8))
_ISSUED = re.compile(
    r"4\d{15}(\d{3})?|(5[0-8]|2[2-7]|35)\d{14}|6\d{15}(\d{3})?|3[47]\d{13}|3[068]\d{12}"
)
_US_PARCEL = re.compile(r"(420\d{5}(\d{4})?)?9[1-5]\d{18,24}")
_LINK = r"(?:[\s:#=.\"'_-]|number|num|no|nr|id|code|ref|is|was|ist|est|es)*+\Z"
_CARD = r"(?<![a-z])(?:(?:master|credit|debit)?card|visa|amex|cc|\w*karten?|carte|tarjeta)"
_CARD_BEFORE = re.compile(rf"{_CARD}(?:nummer)?{_LINK}", re.I)
_OTHER_BEFORE = re.compile(
    r"(?:(?<![a-z])(?:order|ord|tracking|parcel|shipment|consignment|waybill|awb|invoice|serial"
    r"|imei|reference|ref|transaction|ticket|bestell\w*|sendungs?\w*|commande|colis|suivi|pedido"
    rf"|seguimiento){_LINK}|(?:#|(?<!\\)[a-z])\Z)",
    re.I,
)
_CODE = re.compile(
    r"(?<![a-z])(?:cv[vc]2?|csc|security code|prüfnummer|cryptogramme|pin)"
    r"(?:[\s:=#\"']|code|number|on the back|is|was|ist|est|es){0,8}+(\d{3,8})(?!\w)",
    re.I,
)

_PASSWORD = (
    r"(?:(?<![a-z])|(?<=\\n))(?:pass ?word|passwd|passcode|passphrase|pwd?|pass(?= ?[:=])|passwort"
    r"|kennwort|mot de passe|contraseña|senha|wachtwoord|lösenord|hasło|пароль)(?![a-z])"
    r"|パスワード|密码|密碼|비밀번호"
)
_LABEL = re.compile(_PASSWORD, re.I)
_IS = r"(?:is|was|to|as|ist|war|lautet|est|es|era|é|è)(?!\w)"
# What may stand between the word and the password, as in "password for the app is".
_GAPS = [
    re.compile(gap, re.I)
    for gap in (
        rf"[\\\"'*]*+[ \t]*+(?:[:=：は是]|{_IS} ?:?|(?<=')s |’s )\s{{0,4}}"
        r"(?:(?:now|still|just) )?",
        rf"(?:,? [^\s:=]{{1,40}}(?<![.!?])){{1,6}}?(?: {_IS} ?:?| ?:)\s{{1,4}}",
        r"[ \t]*+[-–(]?[ \t]*+",
    )
]
_QUOTED = re.compile(r"\\?[\"'“‘„«`]([^\n\"'“”‘’»`]{3,80}?)\\?[\"'“”’»`]")
_WORD = re.compile(r"(?![\[(])(?:(?!\\n)[^\s\"，。、]){4,80}")
_REST_OF_LINE = re.compile(r"(?: [^\s.,?!]{1,30}){1,5}(?=[ \t]*(?:\r?\n|\Z))")
_BEFORE_FIELD = re.compile(r"(?:^|[.,;!?] )(?:my )?\Z", re.I | re.M)
_CLAUSE_END = re.compile(r"[ \t]*(?:[.,;!?)\r\n，。]|\Z|(?:and|but|if|so|und|et|y)\b)", re.I)
_UNLIKE_A_WORD = re.compile(r"\d|[a-z][A-Z]|[@#$%^&*_+=~]|!\w")
_NO_PASSWORD = re.compile(
    r"https?:.*|www\..*|[^@]+@[\w-]+\.[\w.-]+|[#$€£][\d.,]+|\d{1,4}([-/.:]\d{1,4}){1,2}([ap]m)?"
    r"|\d+(st|nd|rd|th|[ap]m|-\w+)|i(Phone|Pad)\d*|macOS|PayPal",
)
# Words that describe a password, where another word would be the password itself.
_DESCRIBES = re.compile(
    r"\w+(ed|ing|ly|able|ible|less)|(in)?(correct|valid|secure)|wrong|right|fine|okay|good|weak"
    r"|strong|short|long|safe|same|different|lost|gone|stolen|broken|forgotten|unknown|blank|empty"
    r"|reset|change|help|please|urgent|issue|problem|error|there|here|below|above|what|that|this"
    r"|mine|work|login|mandatory|optional|none|null|true|false|again|case-sensitive|falsch|richtig"
    r"|korrekt|ungültig|abgelaufen|invalide|expiré|oublié|(in)?correct[ao]|inválid[ao]|errata",
    re.I,
)
_IN_ADDRESS = re.compile(r"://[^\s/:@]{1,80}:([^\s/@]{1,80})@")


class Secret(NamedTuple):
    start: int
    end: int
    name: str  # What it is, as in "card ending 1111".


def find(text: str) -> list[Secret]:
    """In the order of the text, and without overlaps."""
    codes = (Secret(*each.span(1), "code") for each in _CODE.finditer(text))
    found: list[Secret] = []
    for secret in sorted([*_cards(text), *codes, *_passwords(text)], key=lambda s: (s[0], -s[1])):
        if not found or secret.start >= found[-1].end:
            found.append(secret)
    return found


def _cards(text: str) -> Iterator[Secret]:
    for run in _NUMBERS.finditer(text):
        if len(run[0]) < 14 or _US_PARCEL.fullmatch(re.sub(r"\D", "", run[0])):
            continue
        groups = list(re.compile(r"\d+").finditer(text, *run.span()))
        before = text[max(0, run.start() - BEFORE) : run.start()]
        is_called_card = bool(_CARD_BEFORE.search(before))
        is_called_other = not is_called_card and _OTHER_BEFORE.search(before)
        for at in range(1 if is_called_other else 0, len(groups)):
            if card := _card(groups[at : at + 5], is_called_card=is_called_card and not at):
                yield card


def _card(groups: list[re.Match[str]], *, is_called_card: bool) -> Secret | None:
    """The card that these groups of digits begin with. One that is called so may be mistyped."""
    sizes = tuple(len(each[0]) for each in groups)
    for shape in (sizes[:1], *_GROUPS):
        if sizes[: len(shape)] == shape and 14 <= sum(shape) <= 19:
            digits = "".join(str(int(d)) for each in groups[: len(shape)] for d in each[0])
            if is_called_card or (_ISSUED.fullmatch(digits) and _passes_luhn(digits)):
                end = groups[len(shape) - 1].end()
                return Secret(groups[0].start(), end, f"card ending {digits[-4:]}")
    return None


def _passes_luhn(digits: str) -> bool:
    doubled = (int(digit) * (1 + at % 2) for at, digit in enumerate(reversed(digits)))
    return sum(each // 10 + each % 10 for each in doubled) % 10 == 0


def _passwords(text: str) -> Iterator[Secret]:
    yield from (Secret(*each.span(1), "password") for each in _IN_ADDRESS.finditer(text))
    for label in _LABEL.finditer(text):
        for gap in filter(None, (each.match(text, label.end()) for each in _GAPS)):
            if span := _password_after(label, gap):
                yield Secret(*span, "password")
                break


def _password_after(label: re.Match[str], gap: re.Match[str]) -> tuple[int, int] | None:
    text, is_stated = label.string, gap.re is _GAPS[0]
    if quoted := _QUOTED.match(text, gap.end()):
        is_one = is_stated or " " not in quoted[1]
        return quoted.span(1) if is_one and not _DESCRIBES.fullmatch(quoted[1]) else None
    if not (word := _WORD.match(text, gap.end())):
        return None
    value = word[0].rstrip(".,;:?)")
    start, end = word.start(), word.start() + len(value)
    names_other = _OTHER_BEFORE.search(gap[0]) if gap.re is _GAPS[1] else None
    if len(value) < 4 or names_other or _NO_PASSWORD.fullmatch(value.rstrip("!")):
        return None
    if _UNLIKE_A_WORD.search(value):
        return start, end
    if not is_stated or gap[0].strip().lower() in ("to", "as"):
        return None
    is_field = _BEFORE_FIELD.search(text, max(0, label.start() - BEFORE), label.start())
    if is_field and ":" in gap[0] and (rest := _REST_OF_LINE.match(text, end)):
        return start, rest.end()  # It is a form's field, and may hold several words.
    is_alone = _CLAUSE_END.match(text, end) and not _DESCRIBES.fullmatch(value.rstrip("!"))
    return (start, end) if is_alone else None
