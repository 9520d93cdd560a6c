"""Finding a password by the words around it."""

import re
from collections.abc import Iterator

from engine.models.secrets.cards import BEFORE, OTHER_BEFORE

Span = tuple[int, int]

_PASSWORD = (
    r"(?:(?<![a-z])|(?<=\\n)|(?-i:(?=P)))(?:pas{1,3}[ -]?w(?:or|ro|r|o)?ds?|passowrd|passw|p/w"
    r"|pass ?(?:code|phrase)|p-?word|ps?wd?|wi-?fi (?:key|code)|passwort|kennwort|mot de passe|mdp"
    r"|contraseña|senha|wachtwoord|lösenord|hasło|пароль)(?![a-z])|パスワード|密码|密碼|비밀번호"
)
# "Pass" has other meanings, so it counts only where a password is likely.
_LABEL = re.compile(rf"{_PASSWORD}|(?P<short>(?:\b|(?<=_)|(?<=\\n))(?:pass\b|p(?=:)))", re.I)
_BEFORE_SHORT = re.compile(
    r"(?:^|[^\w\s]|_|\\n|\b(?:my|the|new|old|temp|temporary|and|with|login|account|admin|wi-?fi))"
    r"[ \t]*\Z",
    re.I | re.M,
)
_USER = r"\b(?:user(?: ?(?:name|id))?|log-?in|e-?mail|u(?=[:/]))"
_AFTER_USER = re.compile(
    rf"(?:{_USER}(?: is |[ :=]{{1,3}})(?!and\b|or\b)[^\s,;]+|\w@[\w.-]+\w)"
    r"[\s,;/|]{1,4}(?:and )?\Z",
    re.I,
)
_IS = r"(?:is|was|to|as|should be|ist|war|lautet|est|es|era|é|è)(?!\w)"
# What may stand between the word and the password, as in "password for the app is".
_STATED, _LOOSE, _AT_LENGTH, _BESIDE = _GAPS = [
    re.compile(gap, re.I)
    for gap in (
        rf"[\\\"'*]*+[ \t]*+(?:[-=]+>|[:=：→は是]|{_IS} ?(?::|\.\.+|…)?|(?<=')s |’s )"
        r"(?:\*\*)?\s{0,4}(?:(?:now|still|just) )?",
        r"[,;] ?| (?:from|are|were) |[ \t]*+(?:\r?\n){1,2}(?=\S+[ \t]*(?:\r?\n|\Z))",
        rf"(?:,? [^\s:=]{{1,40}}(?<![.!?])){{1,6}}?(?: {_IS} ?:?| ?:)\s{{1,4}}",
        r"[ \t]*+[-–—(|]?[ \t]*+",
    )
]
# A user's name and then the password, as in "login: jo / Hunter2".
_PAIR = re.compile(
    rf"(?:(?P<named>{_USER} ?(?:/|&|\+|and) ?(?:password|pass|pwd?|p)\b)"
    r"|\b(?:log-?in(?: details| info)?|credentials|creds|sign-?in details|user(?: ?name)?)\b)"
    r"(?: is | are |[ :=]{1,3})[^\s/:,|]{1,80}(?: ?[/|] ?|:|, | and |(?(named) |(?!)))",
    re.I,
)
_BEFORE_LABEL = re.compile(r"(?<!\S)(\S{4,80}) (?:is|was|as|for) (?:my|the|a) (?:\w+ )?\Z", re.I)
_ANOTHER = re.compile(
    r"(?:,? (?:or|and|to|then|not)|,| /) (?:(?:maybe|then|tried|also|the|my|new|old|one|is|was) )*",
    re.I,
)
_QUOTED = re.compile(r"\\?[\"'“‘„«`]([^\n\"'“”‘’»`]{3,80}?)\\?[\"'“”’»`]")
_WORD = re.compile(r"(?![\[(])(?:(?!\\n)[^\s\"，。、]){4,80}")
_REST_OF_LINE = re.compile(r"(?: [^\s.,?!]{1,30}){1,5}(?=[ \t]*(?:\r?\n|\Z))")
_BEFORE_FIELD = re.compile(r"(?:^|[.,;!?] )(?:my )?\Z", re.I | re.M)
_CLAUSE_END = re.compile(r"[ \t]*(?:[.,;!?)\r\n，。]|\Z|(?:and|but|if|so|und|et|y)\b)", re.I)
_SPACE_AND_LETTER = re.compile(r" [^\W\d]")
_NEXT_SENTENCE = re.compile(r" [A-Z]")
_UNLIKE_A_WORD = re.compile(r"\d|[a-z][A-Z]|[@#$%^&*_+=~]|!\w")
# Order numbers and other codes have no small letters.
_UNLIKE_A_CODE = re.compile(r"(?=.*[a-z]{2})(?!(?i:order|ref)).*(?:[\d@$%^&*+=~]|!\w)")
_NO_PASSWORD = re.compile(
    r".*https?:.*|//.*|www\..*|[^@]+@[\w-]+(\.[\w-]+)*\.[A-Za-z]{2,}|[#$€£][\d.,]+"
    r"|\d{1,4}([-/.:]\d{1,4}){1,2}([ap]m)?|\d+(st|nd|rd|th|[ap]m|hrs?|mins?|days?|-\w+)"
    r"|i(Phone|Pad)\d*|macOS|PayPal|(Windows|Win|Office)\d+",
)
# Words that describe a password, where another word would be the password itself.
_DESCRIBES = re.compile(
    r"\w+(ed|ing|ly|able|ible|less)|(in)?(correct|valid|secure)|wrong|right|fine|okay|good|weak"
    r"|strong|short|long|safe|same|different|lost|gone|stolen|broken|forgotten|unknown|blank|empty"
    r"|reset|change|help|please|urgent|issue|problem|error|there|here|below|above|what|that|this"
    r"|mine|works?|fails?|login|mandatory|optional|none|null|true|false|again|case-sensitive|along"
    r"|through|holder|recovery|falsch|richtig|korrekt|ungültig|abgelaufen|invalide|expiré|oublié"
    r"|(in)?correct[ao]|inválid[ao]|errata",
    re.I,
)
_IN_ADDRESS = re.compile(r"://[^\s/:@]{1,80}:([^\s/@]{1,80})@")


def find(text: str) -> Iterator[Span]:
    yield from (each.span(1) for each in _IN_ADDRESS.finditer(text))
    reached = set[Span]()
    for span in [*map(_of_label, _LABEL.finditer(text)), *map(_of_pair, _PAIR.finditer(text))]:
        while span and span not in reached:  # People list the ones that they have tried.
            reached.add(span)
            more = _ANOTHER.match(text, span[1])
            span = _unmistakable(text, more.end()) if more else None
    yield from reached


def _of_label(label: re.Match[str]) -> Span | None:
    text = label.string
    before = text[max(0, label.start() - 2 * BEFORE) : label.start()]
    follows_user = bool(_AFTER_USER.search(before))
    if label["short"] and not follows_user and not (label[0][1:] and _BEFORE_SHORT.search(before)):
        is_beside = _SPACE_AND_LETTER.match(text, label.end())
        return _unmistakable(text, label.end() + 1) if is_beside else None
    for gap in filter(None, (each.match(text, label.end()) for each in _GAPS)):
        is_field = gap.re is _STATED and bool(re.search("[:=]", gap[0]))
        if gap.re is _LOOSE or (label["short"] and not (follows_user or is_field)):
            span = _unmistakable(text, gap.end())
        else:
            span = _after(label, gap, follows_user=follows_user)
        if span:
            return span
    named = _BEFORE_LABEL.search(before)
    return _unmistakable(text, label.start() - len(named[0])) if named else None


def _of_pair(pair: re.Match[str]) -> Span | None:
    text = pair.string
    if pair["named"] and pair[0].rstrip().endswith("/") and (span := _word(text, pair.end())):
        return span if _stands_alone(text, span) or _unmistakable(text, span[0]) else None
    return _unmistakable(text, pair.end())


def _after(label: re.Match[str], gap: re.Match[str], *, follows_user: bool) -> Span | None:
    text, is_stated = label.string, gap.re is _STATED or (gap.re is _BESIDE and follows_user)
    if quoted := _QUOTED.match(text, gap.end()):
        is_one = is_stated or " " not in quoted[1]
        return quoted.span(1) if is_one and not _DESCRIBES.fullmatch(quoted[1]) else None
    names_other = gap.re is _AT_LENGTH and OTHER_BEFORE.search(gap[0])
    if names_other or not (span := _word(text, gap.end())):
        return None
    if _UNLIKE_A_WORD.search(text[slice(*span)]):
        return span
    if not is_stated or gap[0].strip().lower() in ("to", "as", "should be"):
        return None
    is_field = _BEFORE_FIELD.search(text, max(0, label.start() - BEFORE), label.start())
    if is_field and ":" in gap[0] and (rest := _REST_OF_LINE.match(text, span[1])):
        return span[0], rest.end()  # It is a form's field, and may hold several words.
    # Earlier mail is given on one line, so there the next line follows a field's value at once.
    if ":" in gap[0] and (follows_user or _NEXT_SENTENCE.match(text, span[1])):
        return None if _DESCRIBES.fullmatch(text[slice(*span)]) else span
    return span if _stands_alone(text, span) else None


def _word(text: str, at: int) -> Span | None:
    """The word that begins here, if it could be a password."""
    value = word[0].rstrip(".,;:?)") if (word := _WORD.match(text, at)) else ""
    is_one = len(value) >= 4 and not _NO_PASSWORD.fullmatch(value.rstrip("!"))
    return (at, at + len(value)) if is_one else None


def _unmistakable(text: str, at: int) -> Span | None:
    """The same, if it is neither a word of the language nor a code."""
    quoted = _QUOTED.match(text, at)
    span = quoted.span(1) if quoted and " " not in quoted[1] else _word(text, at)
    return span if span and _UNLIKE_A_CODE.match(text[slice(*span)]) else None


def _stands_alone(text: str, span: Span) -> bool:
    value = text[slice(*span)].rstrip("!")
    return bool(_CLAUSE_END.match(text, span[1])) and not _DESCRIBES.fullmatch(value)
