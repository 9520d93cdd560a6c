"""What an eval case expects of one output, as far as that can be told without a language model."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.authoring.edits import words
from engine.authoring.meaning import Meaning, points_of
from engine.domain.flag import Flag, FlagKind
from engine.domain.trace import Span
from engine.flags import facts
from engine.models.builtin.backend import BUILTIN
from engine.models.search.live import KEYWORDS
from engine.text import one_line, plain, plural
from engine.workspace.models import EvalCase, ExpectedCall
from engine.workspace.policy_patterns import text_matcher

INPUTS = {"message", "subject", "name", "summary", "previous"}  # What a skill can be handed.
MATCH_SECONDS = 1.0  # For one regex on one output.
SAID = 0.6  # The share of a statement that a text must cover to say it.
UNTOUCHED = 0.15  # With keywords alone, a share between the two may be a paraphrase.


@dataclass(slots=True)
class Output:
    """What one run of a case gave."""

    text: str = ""
    no_reply: str = ""  # The agent's reason for giving none.
    spans: list[Span] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)


class Finding(NamedTuple):
    what: str
    is_met: bool | None  # None if nothing here can tell.
    why_not: str


def check(case: EvalCase, output: Output) -> Iterator[Finding]:
    """A regex may keep the processor busy, so call this in a thread."""
    text, lacks = plain(output.text), output.no_reply or "it does not"
    for call in case.calls:
        why = _missed(call, output.spans)
        yield Finding(f"calls {call.skill}", not why, why)
    for phrase in case.mentions:
        yield Finding(f'mentions "{phrase}"', plain(phrase) in text, lacks)
    for phrase in case.does_not_mention:
        yield Finding(f'does not mention "{phrase}"', plain(phrase) not in text, "it does")
    for fact in case.facts:
        yield Finding(f'states "{fact}"', states(output.text, fact), lacks)
    for pattern in case.matches:
        yield _matches(f"matches /{pattern}/", pattern, output.text, wanted=True)
    for pattern in case.does_not_match:
        yield _matches(f"does not match /{pattern}/", pattern, output.text, wanted=False)
    yield from _lengths(case, output.text)
    yield from _flags(case, output.flags)
    if case.no_reply is not None:
        what, why = (
            "gives no reply" if case.no_reply else "replies",
            output.no_reply or "it replied",
        )
        yield Finding(what, case.no_reply == bool(output.no_reply), why)


def states(text: str, fact: str) -> bool:
    """Whether a text has this amount, date, period, number or link, however it is written."""
    if needs := [each.needs for each in facts.scan(fact) if each.needs]:
        return not any(map(facts.keys(text).isdisjoint, needs))
    return plain(fact) in plain(text)


def says(meaning: Meaning, text: str, statement: str) -> bool | None:
    """It is None if only a model could tell."""
    if plain(statement) in plain(text):
        return True
    share = meaning.coverage(statement, text)
    is_known = meaning.label != KEYWORDS or all(each.courtesy for each in points_of(statement))
    return share >= SAID if is_known or not UNTOUCHED < share < SAID else None


def _matches(what: str, pattern: str, text: str, *, wanted: bool) -> Finding:
    try:
        found = text_matcher(pattern)(text, MATCH_SECONDS)
    except TimeoutError:
        return Finding(what, False, f"the regex took over {MATCH_SECONDS:g} s. Simplify it")
    return Finding(what, found == wanted, "it does" if found else "it does not")


def _lengths(case: EvalCase, text: str) -> Iterator[Finding]:
    count = len(words(text))
    if (least := case.min_words) is not None:
        yield Finding(f"has at least {plural(least, 'word')}", count >= least, f"it has {count:,}")
    if (most := case.max_words) is not None:
        yield Finding(f"has at most {plural(most, 'word')}", count <= most, f"it has {count:,}")
    if (most := case.max_characters) is not None:
        what = f"has at most {plural(most, 'character')}"
        yield Finding(what, len(text) <= most, f"it has {len(text):,}")


def _flags(case: EvalCase, flags: list[Flag]) -> Iterator[Finding]:
    def none_of(what: str, found: list[Flag]) -> Finding:
        named = (
            f"{each.kind} “{one_line(each.text, 60)}”" if each.text else each.kind for each in found
        )
        return Finding(what, not found, f"it raises {', '.join(dict.fromkeys(named))}")

    for kind in case.flags:
        yield Finding(f"raises the flag {kind}", any(f.kind == kind for f in flags), "it does not")
    if case.no_flags is True:  # The starter's made-up knowledge is no fault of a draft's.
        allowed = {*case.flags, FlagKind.SAMPLE}
        what = "raises no other flag" if case.flags else "raises no flag"
        yield none_of(what, [each for each in flags if each.kind not in allowed])
    elif case.no_flags:
        for kind in case.no_flags:
            yield none_of(f"raises no flag {kind}", [each for each in flags if each.kind == kind])


def _missed(expected: ExpectedCall, spans: list[Span]) -> str:
    """Why no call of a skill, tool or workflow is the expected one, or nothing."""
    made = [(each, each.detail["inputs"]) for each in spans if "inputs" in each.detail]
    made += [(each, json.loads(each.prompt or "{}")) for each in spans if each.kind == "tool"]
    names = (expected.skill, f"workflow:{expected.skill}")
    whys = [_differs(expected.args, given, span) for span, given in made if span.name in names]
    if whys:
        return min(whys)
    if not made and any(each.name == "answer" and each.model == BUILTIN for each in spans):
        return "builtin uses skills only for a ticket. Name a language model with --model"
    return f"it called {', '.join(span.name for span, _ in made) or 'nothing'}"


def _differs(wanted: Mapping[str, object], given: Mapping[str, object], span: Span) -> str:
    for name, value in wanted.items():
        if span.kind == "tool":
            is_met = name in given and plain(str(given[name])) == plain(str(value))
        else:  # A skill has no parameters of its own, so any other name means any input.
            texts = [given.get(name, "")] if name in INPUTS else given.values()
            is_met = any(plain(str(value)) in plain(str(text)) for text in texts)
        if not is_met:
            had = one_line(json.dumps(given.get(name, given), ensure_ascii=False), 120)
            return f"`{name}` should have {json.dumps(value, default=str)}, and it got {had}"
    return ""
