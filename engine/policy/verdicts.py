"""What one policy says of one call."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from engine.domain.call import Risk, Verdict
from engine.domain.mail import MAIL_ACTIONS
from engine.policy.recipients import FIELDS, addresses
from engine.text import Json, one_line
from engine.workspace.policy import Condition, PolicyFile, PolicyRule, names
from engine.workspace.policy_patterns import matcher
from engine.workspace.templates import look_up

MATCH_SECONDS = 0.25  # For all the regexes that one policy tries on one call.

_VERDICTS = {"always_run": Verdict.RUN, "require_approval": Verdict.HOLD, "block": Verdict.BLOCK}
_RANKS = {verdict: rank for rank, verdict in enumerate(Verdict)}


class Judgement(NamedTuple):
    verdict: Verdict
    reason: str  # It quotes the policy and never the call, because the audit log keeps it.
    by_risk: bool = False  # A hold from `risk` mode alone, the only kind that trust can release.

    def strictness(self) -> tuple[int, bool]:
        return _RANKS[self.verdict], not self.by_risk


_ALLOW_ALL = Judgement(Verdict.RUN, "allow_all mode runs a call that no rule matches")
_READ = Judgement(Verdict.RUN, "risk mode runs a read")
_HELD_BY_RISK = {
    risk: Judgement(Verdict.HOLD, f"risk mode holds a {risk} call", by_risk=True)
    for risk in ("write", "destructive")
}


def judge(policy: PolicyFile, action: str, arguments: Json, risk: Risk) -> Judgement:
    tool = names(action)
    slug = tool[0].partition(".")[0]
    scopes = [("", policy.policies, tool)]
    if policy.policy.default_mode == "allow_all":
        fallback = _ALLOW_ALL
    elif risk == "read":
        fallback = _READ
    else:
        fallback = _HELD_BY_RISK[risk]
    for connector in policy.connectors:
        if connector.slug == slug:
            short = tuple(name.partition(".")[2] for name in tool)
            scopes.append((f"connector {slug}, ", connector.policies, short))
            if connector.sensitive:
                reason = f"{policy.file} marks connector {slug} as sensitive"
                fallback = Judgement(Verdict.HOLD, reason)
    matching = _Matching()
    rules = [
        (rule, f"{policy.file}, {scope}rule {number}", named)
        for scope, listed, tool_names in scopes
        for number, rule in enumerate(listed, 1)
        if (named := matching.names(rule.match, tool_names)) is not False
    ]
    if not rules:
        return fallback

    def possible(call: Json) -> Iterator[Judgement]:
        """The first matching rule's verdict, after those of the rules that ran out of time."""
        for rule, place, named in rules:
            is_met = matching.conditions(rule, call)
            if is_met is not False:
                sure = bool(is_met and named)
                yield Judgement(_VERDICTS[rule.action], _explain(rule, place, sure))
                if sure:
                    return
        yield fallback

    calls = _per_recipient(arguments) if tool == MAIL_ACTIONS else [arguments]
    return max((each for call in calls for each in possible(call)), key=Judgement.strictness)


def _per_recipient(mail: Json) -> list[Json]:
    parsed = {field: addresses(mail[field]) for field in FIELDS if field in mail}
    whole = mail | parsed
    each = [whole | {field: one, "to": one} for field, found in parsed.items() for one in found]
    return each or [whole]


def _explain(rule: PolicyRule, place: str, sure: bool) -> str:
    conditions = " and ".join(
        f"{each.arg} {'does not match' if each.negate else 'matches'} {one_line(each.match, 60)}"
        for each in rule.conditions
    )
    clause = f" when {conditions}" if conditions else ""
    doubt = "" if sure else " (its regex ran out of time, so it is taken to match)"
    return f"{place}: {rule.action} {one_line(rule.match, 60)}{clause}{doubt}"


class _Matching:
    """Matches within one time limit. An answer of None means that the time ran out."""

    def __init__(self) -> None:
        self._deadline = time.monotonic() + MATCH_SECONDS
        # A mail is judged once for each recipient, but its body need only be matched once.
        self._seen: dict[tuple[str, str], bool | None] = {}

    def names(self, pattern: str, tool: tuple[str, ...]) -> bool | None:
        answers = [self._match(pattern, name) for name in tool]
        return True in answers or (None if None in answers else False)

    def conditions(self, rule: PolicyRule, call: Json) -> bool | None:
        permit = rule.action == "always_run"
        answers = [self._is_met(each, look_up(each.arg, call), permit) for each in rule.conditions]
        return False not in answers and (None if None in answers else True)

    def _is_met(self, condition: Condition, value: object, permit: bool) -> bool | None:
        texts = list(_texts(value))
        if None in texts:
            return condition.negate and not permit
        answers = {self._match(condition.match, str(text)) for text in texts}
        if condition.negate and permit:
            return True not in answers and (None if None in answers else True)
        if False in answers:
            return condition.negate
        return None if None in answers else not condition.negate

    def _match(self, pattern: str, text: str) -> bool | None:
        key = pattern, text
        if key not in self._seen:
            try:
                self._seen[key] = matcher(pattern)(text, max(self._deadline - time.monotonic(), 0))
            except TimeoutError:
                self._seen[key] = None
        return self._seen[key]


def _texts(value: object) -> Iterator[str | None]:
    """Each item as JavaScript would write it, and None for one that no pattern can match."""
    if isinstance(value, list) and value:
        for item in value:
            yield from _texts(item)
    elif isinstance(value, bool):
        yield str(value).lower()
    elif isinstance(value, float) and value.is_integer() and abs(value) < 1e21:
        yield str(int(value))
    else:
        yield str(value) if isinstance(value, str | int | float) else None
