"""The checkable facts in a text, in a form that is the same however each one is written."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from engine.domain.flag import FlagKind
from engine.flags import facts_in_words
from engine.flags.facts_in_words import MONTHS, Fact

MAX_FACTS = 20_000  # No more are read from one text, because a transaction waits for it.

_CURRENCIES = {
    **dict.fromkeys(("usd", "cad", "aud", "nzd", "dollar", "buck"), "$"),
    **{"eur": "€", "euro": "€", "gbp": "£", "pound": "£", "jpy": "¥", "yen": "¥", "円": "¥"},
    **{"inr": "₹", "rupee": "₹", "chf": "chf", "percent": "%"},
    **{"kr": "kr", "sek": "kr", "nok": "kr", "dkk": "kr", "zł": "zł", "pln": "zł", "元": "¥"},
    **{"quid": "£", "cent": "¢", "원": "₩", "krw": "₩", "rmb": "¥", "cny": "¥", "kč": "kč"},
    **{"brl": "$", "mxn": "$", "sgd": "$", "peso": "$", "franc": "chf", "franken": "chf"},
}
_MONTH = rf"(?!may[ ](?:be|take|not|have|need|also|help|still)\b)(?:{'|'.join(MONTHS)})\b"
_DAY = r"\d\d?(?:st|nd|rd|th)?\b"
_YEAR = r"(?:,?[ ](?:19|20)\d\d\b)?"
_GAP = r"[ \u00a0\u202f]?"
_SUM = r"(?:\d{1,3}(?:[,.'\u00a0\u202f]\d{3}(?!\d)){1,4}|\d{1,12})(?:[.,]\d\d?(?!\d))?"
_MONEY = rf"(?:[$€£¥₹₩₽₺₪฿%円元원]|(?:{'|'.join(_CURRENCIES)})s?\b)"
_NAME = r"(?:(?:d[aeou]s?|del|la|le)[ ]){0,2}(?-i:[A-ZÉ][\w'-]{1,20}(?:[ ][A-Z][\w'-]{1,20})?)"
_NUMERIC = re.compile(
    rf"""(?<![a-z0-9])(?:
      (?P<amount>(?:[$€£¥₹₩₽₺₪฿]|(?:[a-z]{{1,2}}\$|usd|eur|gbp|cad|aud|chf)){_GAP}{_SUM}(?:k\b)?
        | (?=\d)(?!100%){_SUM}{_GAP}{_MONEY}(?!\d))
    | (?P<digits>\d{{4}}[-/.]\d\d?[-/.]\d\d?(?!\d) | \d\d?[-/.]\d\d?[-/.](?:20)?\d\d(?![\d-]|\.\d)
        | (?<=\bon[ ]|\bby[ ])\d\d?/\d\d?\b)
    | (?P<named>(?=[^\W\d]{{3,10}}\.?[ ](?:the[ ])?\d){_MONTH}\.?[ ](?:the[ ])?{_DAY}{_YEAR}
        | {_DAY}(?:\.|er)?[ ](?:of[ ]|de[ ])?{_MONTH}{_YEAR} | \d\d?月\d\d?日)
    | (?P<ordinal>(?<=[ ]the[ ])\d\d?(?:st|nd|rd|th)(?=[.,!]|[ ](?:at|and|or)\b))
    | (?P<phone>(?:\+\d{{1,3}}[ .-]?\(?|\(|(?=\d{{1,5}}[ .-]\d{{3,4}}[ .-]\d{{3,4}}\b))
        \d(?:[ .()-]{{0,2}}\d){{7,13}}\b)
    | (?P<street>p\.?o\.?[ ]box[ ]\d{{1,6}}\b
        | \d{{1,5}}[a-z]?[ ](?-i:(?:[A-Z][\w.]{{0,20}}[ ]){{1,3}}
        (?:Street|St|Road|Rd|Avenue|Ave|Lane|Ln|Drive|Dr|Boulevard|Blvd|Way|Parkway|Court|Place
        |Square|Terrace|Close|Crescent|Highway|Circle|Plaza|Gardens|Row|Quay|Wharf))\b
        | \d{{1,4}},?[ ](?:rue|avenue|boulevard|chemin|quai|allée)[ ]{_NAME}
        | (?:(?-i:Calle|Avenida|Plaza|Paseo|Via|Viale|Piazza|Corso|Rua)[ ]{_NAME},?
          | (?=(?-i:[A-ZÄÖÜ]))[\w-]{{2,30}}[ ]?(?:stra(?:ß|ss)e|str\.|weg|platz|gasse|allee|straat
            |laan|gracht|gatan|vägen|vej|gade))[ ]\d{{1,4}}[a-z]?\b)
    | (?P<measure>\d{{1,6}}(?:[x×]\d{{1,6}}
        |[ ]?(?:[kmg]b|mah|px|rpm|[km]?hz|ms|km|miles|rows|characters))\b)
    | (?P<period>\d{{1,3}}(?:(?:-|–|[ ]to[ ])\d{{1,3}})?[ -](?:business[ ]|working[ ])?
        (?:hour|day|week|month)s?\b)
    | (?P<word>(?:\#|(?:order|invoice|ticket|case|reference)
        (?:[ ]number|[ ]no\.|[ ]id)?(?:[ ]is|:)?[ ])?
        (?=[a-z_-]{{0,24}}\d)(?:{_SUM}(?![a-z0-9_-])|[a-z0-9]++(?:[_-][a-z0-9]++)*+))
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_AROUND_DIGITS = re.compile(r"\d(?:\D{0,80}+\d)*+")
_DOTTED = re.compile(r"[.@:][/a-zA-Z]")
_ONLINE = re.compile(
    r"""(?<![a-z0-9_.+@-])(?:
      (?P<address>[a-z0-9_.+'-]{1,64}+@[\w-]{1,63}(?:\.[\w-]{1,63}){1,6})
    | (?:https?://|www\.|(?:[a-z0-9-]{1,63}+\.){1,5}(?-i:com|net|org|io|co|app|dev|ai|ly|me|info
        |shop|store|help|biz|xyz|uk|de|fr|eu|example|test)(?![\w@-]|\.\w))
      [^\s<>"'`()\[\]|*\u3000-\u303f\uff00-\uffef]*+)""",
    re.IGNORECASE | re.VERBOSE,
)
# What makes a number with no currency an amount: `the total is 84.20`, `it costs 25.`
_PRICE_WORD = r"\b(?:total|cost|price|fee|charge|balance|bill|pa(?:y|id)|owe|refund|amount|credit)"
_BEFORE_CENTS = re.compile(rf"{_PRICE_WORD}[^.!?\n]*(?<!version )\Z", re.IGNORECASE)
_BEFORE_WHOLE = re.compile(
    rf"{_PRICE_WORD}(?:s|e?d)? (?:you |is |was |of |comes to )?(?:only |just )?\Z", re.IGNORECASE
)
_AFTER_WHOLE = re.compile(r"[.,!]|$| (?:a|per|each|plus|for)\b", re.MULTILINE)


def scan(text: str) -> Iterator[Fact]:
    """Lazy, and linear in the text. Costly expressions run only where they may match."""
    yield from facts_in_words.scan(text)
    if _DOTTED.search(text):
        yield from map(_online, _ONLINE.finditer(text))
        text = _ONLINE.sub("\n|", text)
    for near in _AROUND_DIGITS.finditer(text):
        for found in _NUMERIC.finditer(text, max(near.start() - 40, 0), near.end() + 40):
            fact = _numeric(found.lastgroup, found[0])
            bare = found.lastgroup == "word" and not fact.kind
            yield fact._replace(kind=FlagKind.AMOUNT) if bare and _is_price(text, found) else fact


def keys(text: str) -> set[str]:
    """All that a text bears out."""
    return {key for fact in islice(scan(text), MAX_FACTS) for key in (fact.gives or fact.needs)}


def _is_price(text: str, found: re.Match[str]) -> bool:
    at, end = found.span()
    if re.fullmatch(r"[\d,.]+[.,]\d\d", found[0]):
        version = text[end : end + 2].lstrip(".").isdigit()
        return not version and bool(_BEFORE_CENTS.search(text, max(at - 40, 0), at))
    whole = found[0].replace(",", "").isdigit() and _AFTER_WHOLE.match(text, end)
    return bool(whole and _BEFORE_WHOLE.search(text, max(at - 30, 0), at))


def _online(found: re.Match[str]) -> Fact:
    text = found[0].rstrip(".,;:!?")
    if found["address"]:
        text = text.lstrip("'")
        return Fact(
            FlagKind.ADDRESS, text, (text.lower(),), (text.lower(), text.lower().split("@")[1])
        )
    if "//$" in text:  # It is a pattern in a command, as in https://$HOST/path.
        return Fact(None, text, ())
    host, _, path = text.split("://", 1)[-1].partition("/")
    host = host.lower().removeprefix("www.")
    link = f"{host}/{path}".rstrip("/")
    return Fact(FlagKind.LINK, text, (link,), (link, host, re.split("[?#]", link)[0].rstrip("/")))


@lru_cache(maxsize=256)
def _numeric(group: str | None, text: str) -> Fact:
    lower = text.lower()
    numbers = re.findall(r"\d+", text)
    if group in ("period", "measure"):
        return Fact(None, text, ())
    if group == "amount":
        name = re.sub(r"[\d\s.,']|(?<=\d)k$|s$", "", lower)
        sign, value = _CURRENCIES.get(name, name[-1]), _value(lower)
        return Fact(FlagKind.AMOUNT, text, (sign + value, value), (sign + value, f"sum {value}"))
    if group == "ordinal":
        return Fact(FlagKind.DATE, text, (f"day {numbers[0]}",))
    if group == "phone":
        tail = "".join(numbers)[-9:]
        return Fact(FlagKind.PHONE, text, (f"tel {tail}",), (f"tel {tail}", f"#{''.join(numbers)}"))
    if group == "street":
        street = re.search(r"(?!rue|calle|via|avenida)\b[^\W\d]{3,6}", lower)
        return Fact(FlagKind.ADDRESS, text, (f"{numbers[0]} {street and street[0]}",))
    if group in ("digits", "named"):
        return _date(text, [int(number) for number in numbers])
    label, _, code = lower.replace("#", "# ").rpartition(" ")
    if not code.replace("_", "").replace("-", "").isalnum():
        return Fact(None, text, (_value(code), f"sum {_value(code)}"), (_value(code),))
    plain = re.sub(r"^[a-z]{1,8}[_-]?(?=\d{4,}$)|[_-]", "", code)
    digits = sum(map(len, numbers))
    coded = digits >= 4 and code[0].isalpha() and not lower.startswith(("iso", "rfc", "xx"))
    looks_like_id = digits >= (3 if label else 5) or coded
    needs = [f"#{plain}"]
    gives = [*needs, *(f"#{number}" for number in numbers if len(number) > 3)]
    if code.isdecimal() and not label:
        gives += [_value(code), f"tel {code[-9:]}"]
        needs += [_value(code), *([] if looks_like_id else [f"sum {_value(code)}"])]
    if code[-2:] in ("st", "nd", "rd", "th"):
        gives.append(f"day {code[:-2]}")
    quoted = text if label == "#" else text[-len(code) :]
    return Fact(FlagKind.ORDER if looks_like_id else None, quoted, tuple(needs), tuple(gives))


def _value(text: str) -> str:
    """`1,200.50` and `1.200,5` are both 1200.5."""
    digits = re.sub(r"[^\d.,]", "", text)
    whole, cents, *_ = *re.split(r"[.,](?=\d\d?$)", digits), ""
    value = float(f"{re.sub('[.,]', '', whole)[:15]}.{cents}0")
    return f"{value * (1000 if text.endswith('k') else 1):.2f}"


def _date(text: str, numbers: list[int]) -> Fact:
    """A date that can be read two ways bears out both, and either bears it out."""
    month = next(filter(None, map(MONTHS.get, re.findall(r"[^\W\d]+", text.casefold()))), None)
    if month:
        days, year = [(month, numbers[0])], numbers[1:]
    elif numbers[0] > 999:
        days, year = [(numbers[1], numbers[2])], numbers[:1]
    else:
        days, year = [(numbers[0], numbers[1]), (numbers[1], numbers[0])], numbers[2:]
    plain = [f"date {month}-{day}" for month, day in days if 0 < month <= 12 and 0 < day <= 31]
    exact = [f"{day} {year[0] % 100 if year else '?'}" for day in plain]
    needs = [*exact, *(f"{day} ?" for day in plain)] if year else plain
    parts = [key for month, day in days for key in (f"month {month}", f"day {day}")]
    return Fact(FlagKind.DATE if plain else None, text, tuple(needs), (*plain, *exact, *parts))
