"""Policy patterns: globs and JavaScript regular expressions, both without regard to case."""

import re
from collections.abc import Callable
from functools import lru_cache, partial

# Takes a text and the seconds that it may spend, and raises TimeoutError past them.
Matcher = Callable[[str, float], bool]

MAX_PATTERN = 10_000
MAX_REPEAT = 1_000

_REGEX = re.compile(r"/(.+)/([a-z]*)", re.DOTALL)
_ESCAPE = r"\\(?:[pPu]\{[^}]*\}|k<\w+>|c[A-Za-z]|u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|.)"
_MEMBER = re.compile(rf"{_ESCAPE}|.", re.DOTALL)
_TOKEN = re.compile(
    rf"{_ESCAPE}|\[(?:\\.|[^\]\\])*\]|\(\?(?:[:=!]|<[=!]|<\w+>)|(?:[*+?]|\{{\d+(?:,\d*)?\}})\??|.",
    re.DOTALL,
)
_BREAKS = r"\n\r\u2028\u2029"
_REWRITTEN = {"[^]": "(?s:.)", "[]": "(?!)", r"\b": r"(?a:\b)", r"\B": r"(?a:\B)", "{": r"\{"}
_SETS = {
    r"\d": "0-9",
    r"\D": r"\x00-/:-\U0010ffff",
    r"\w": "A-Za-z0-9_",
    # Without the four letters outside ASCII that fold to a letter within it.
    r"\W": r"\x00-/:-@\[-\^`{-\u012f\u0132-\u017e\u0180-\u2129\u212b-\U0010ffff",
}


def is_regex(pattern: str) -> bool:
    return _REGEX.fullmatch(pattern) is not None


@lru_cache(maxsize=4096)
def matcher(pattern: str) -> Matcher:
    """Raises ValueError for a pattern that cannot be used."""
    if len(pattern) > MAX_PATTERN:
        raise ValueError(f"a pattern may have {MAX_PATTERN:,} characters. Split the rule")
    if found := _REGEX.fullmatch(pattern):
        return _regex(*found.groups())
    return partial(_glob, pattern.lower().split("*"))


def text_matcher(pattern: str) -> Matcher:
    """For a regex that needs no slashes. Without them, `^` and `$` hold at each line."""
    return matcher(pattern if re.fullmatch(r"/.+/[ims]*", pattern) else f"/{pattern or '(?:)'}/m")


def _glob(parts: list[str], text: str, _seconds: float) -> bool:
    text = text.lower()
    if len(parts) == 1:
        return text == parts[0]
    at, end = len(parts[0]), len(text) - len(parts[-1])
    if at > end or not (text.startswith(parts[0]) and text.endswith(parts[-1])):
        return False
    for part in parts[1:-1]:
        if (at := text.find(part, at, end)) < 0:
            return False
        at += len(part)
    return True


def _regex(body: str, flags: str) -> Matcher:
    import regex

    if set(flags) - set("dgimsuy") or len(set(flags)) < len(flags):
        raise ValueError(f"this reads as a regex with the unknown flags {flags!r}. Use i, m or s")
    tokens = _TOKEN.findall(body)
    _check_repeats(tokens)
    source = "".join(_translate(token, flags) for token in tokens)
    try:
        compiled = regex.compile(source, regex.IGNORECASE | regex.V0)
    except (regex.error, RecursionError) as error:
        why = getattr(error, "msg", "too deeply nested")
        raise ValueError(f"the regex does not compile ({why}). Correct it") from error
    search = compiled.match if "y" in flags else compiled.search
    return lambda text, seconds: search(text, timeout=seconds) is not None


def _is_repeat(token: str) -> bool:
    return token[0] in "*+?" or (token[0] == "{" and len(token) > 1)


def _check_repeats(tokens: list[str]) -> None:
    # For each open group, and for the last item: does its length vary, and its largest count.
    groups, last = [(False, 1)], (False, 1)
    for before, token in zip(["(", *tokens], tokens, strict=False):
        if _is_repeat(token):
            if before[0] in "(|" or _is_repeat(before):
                raise ValueError(
                    f"{token} has nothing to repeat in JavaScript's dialect. Remove it"
                )
            if last[0] and token[0] != "?":
                raise ValueError("a repeated group holds a repeat, which can hang. Simplify it")
            count = max(map(int, re.findall(r"\d+", token)), default=1) * last[1]
            if count > MAX_REPEAT:
                raise ValueError(f"a repeat may count to {MAX_REPEAT:,}. Use + or *")
            last = (last[0] or token[0] in "*+" or "," in token, count)
        elif token[0] == "(":
            groups.append(last := (False, 1))
        else:
            last = groups.pop() if token == ")" and len(groups) > 1 else (False, 1)
        groups[-1] = (groups[-1][0] or last[0], max(groups[-1][1], last[1]))


def _translate(token: str, flags: str) -> str:
    """One JavaScript token, in the dialect of the `regex` module."""
    if token == "^":
        return f"(?<![^{_BREAKS}])" if "m" in flags else r"\A"
    if token == "$":
        return f"(?![^{_BREAKS}])" if "m" in flags else r"\Z"
    if token == ".":
        return "(?s:.)" if "s" in flags else f"[^{_BREAKS}]"
    if token in _REWRITTEN:
        return _REWRITTEN[token]
    if token in _SETS:
        return f"[{_SETS[token]}]"
    if token[0] == "[" and len(token) > 1:
        members = _MEMBER.findall(token[1:-1])
        return f"[{''.join(_SETS.get(each) or _member(each) for each in members)}]"
    return _member(token) if token[0] == "\\" else token


def _member(token: str) -> str:
    if token == "[":
        return r"\["
    if token.startswith(r"\k<"):
        return f"(?P={token[3:-1]})"
    if token.startswith(r"\u{"):
        return rf"\U{token[3:-1]:0>8}"
    if token.startswith(r"\c") and len(token) == 3:
        return rf"\x{ord(token[2]) % 32:02x}"
    if len(token) == 2 and token[1].isalpha() and token[1] not in "bfnrsStv":
        raise ValueError(f"{token} means nothing in JavaScript's dialect. Use ^ and $ as anchors")
    return token
