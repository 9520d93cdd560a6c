"""The shapes of the policy and of trust.yaml, and their checks."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import lru_cache
from typing import Annotated, Any, Generic, Literal, NamedTuple, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, StrictBool, StrictStr
from pydantic.json_schema import SkipJsonSchema

from engine.decoding import detect
from engine.domain.file_names import KORTIX, POLICY
from engine.domain.mail import MAIL_ACTIONS
from engine.domain.problem import Problem
from engine.text import Json
from engine.workspace.documents import ParsedFile, errors, failed, keys_of
from engine.workspace.models import Model
from engine.workspace.policy_patterns import is_regex, matcher

DEFAULT_TTL, SHORTEST_TTL, LONGEST_TTL = 86_400, 300, 30 * 86_400
MAX_BYTES = 256_000
MAX_CONDITIONS = 10
MAX_RULES = 500  # In one list.
IMPORTS = (
    "Imported files are not read, so their connectors' rules would be lost. Copy those connectors"
    " into this file, and remove `imports`."
)


def _lowered(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _pattern(value: str) -> str:
    if not value:
        raise ValueError('the pattern is empty. Use "*" for anything')
    matcher(value)
    return value


def _argument(value: str) -> str:
    for part in value.split("."):
        if not (part.isascii() and part.isidentifier()):
            raise ValueError("use names joined by dots, such as to or properties.amount")
        if part in ("__proto__", "constructor", "prototype"):
            raise ValueError(f"{part} is reserved. Match another argument")
    return value


Lowered = BeforeValidator(_lowered)


class Condition(Model):
    arg: Annotated[StrictStr, AfterValidator(_argument)]
    match: Annotated[StrictStr, AfterValidator(_pattern)]
    negate: StrictBool = False


class PolicyRule(Model):
    match: Annotated[StrictStr, AfterValidator(str.strip), AfterValidator(_pattern)]
    action: Annotated[Literal["always_run", "require_approval", "block"], Lowered]
    conditions: list[Condition] = Field([], max_length=MAX_CONDITIONS)


class ConnectorPolicy(Model):
    slug: Annotated[StrictStr, Lowered, Field(pattern=r"^[a-z0-9][a-z0-9_-]*$")]
    sensitive: StrictBool = False
    policies: list[PolicyRule] = Field([], max_length=MAX_RULES)


class PolicyDefaults(Model):
    default_mode: Annotated[Literal["risk", "allow_all"], Lowered] = Field(
        "risk", alias="default_mode"
    )


class Approvals(Model):
    ttl: Any = None

    @property
    def seconds(self) -> int | None:
        """What `ttl` asks for, or None if it is not a length of time."""
        text = self.ttl.strip() if isinstance(self.ttl, str) else ""
        if not (found := re.fullmatch(r"([0-9]+)([mhd])", text)):
            return None
        return int(found[1].lstrip("0")[:12] or 0) * {"m": 60, "h": 3600, "d": 86_400}[found[2]]


class PolicyFile(Model):
    policy: PolicyDefaults = Field(default_factory=PolicyDefaults)
    policies: list[PolicyRule] = Field([], max_length=MAX_RULES)
    connectors: list[ConnectorPolicy] = []
    approvals: Approvals = Field(default_factory=Approvals)
    file: SkipJsonSchema[str] = POLICY

    @property
    def ttl(self) -> int:
        asked = self.approvals.seconds
        return DEFAULT_TTL if asked is None else min(max(asked, SHORTEST_TTL), LONGEST_TTL)


class TrustRule(Model):
    action: Annotated[StrictStr, Lowered, Field(min_length=1)]
    threshold: float = Field(alias="autoApproveAbove", ge=0, le=1, strict=True)
    enabled: StrictBool = False


class TrustFile(Model):
    rules: list[TrustRule] = []


F = TypeVar("F", PolicyFile, TrustFile)
_Finding = tuple[Literal["error", "warning"], Sequence[str | int], str]


class RuleFile(NamedTuple, Generic[F]):
    name: str
    data: bytes
    rules: F  # The defaults, if the file is invalid.
    error: str
    problems: Sequence[Problem] = ()


def names(action: str) -> tuple[str, ...]:
    """Every name that a tool goes by. The first is its own."""
    action = action.lower()
    return MAIL_ACTIONS if action in MAIL_ACTIONS else (action,)


def parse(model: type[F], data: bytes, file: str) -> tuple[F | None, list[Problem]]:
    """The policy or the trust rules, or None after an error. An empty file gives the defaults."""
    if not data:
        return model(), []
    if len(data) > MAX_BYTES:
        return None, [Problem("error", file, 1, f"It is over {MAX_BYTES:,} bytes. Shorten it.")]
    if detect(data).assumed:  # A wrong guess would change what a rule matches.
        return None, [Problem("error", file, 1, "It is not UTF-8. Save it with that encoding.")]
    document = ParsedFile(file, data)
    if document.value is None:
        return None, document.problems
    value = _policy_part(document.value) if file == KORTIX else document.value
    parsed, problems = document.validate(model, value, strict=True)
    if file == KORTIX and document.value.get("imports"):
        problems.append(document.error(["imports"], IMPORTS))
    if parsed is None or failed(problems):
        return None, document.problems + problems
    if isinstance(parsed, PolicyFile):
        parsed = parsed.model_copy(update={"file": file})
    findings = _lint_policy(parsed) if isinstance(parsed, PolicyFile) else _lint_trust(parsed)
    problems += [Problem(level, file, document.line(at), text) for level, at, text in findings]
    return None if failed(problems) else parsed, document.problems + problems


@lru_cache(maxsize=16)
def load(model: type[F], name: str, data: bytes) -> RuleFile[F]:
    """The loader and the gate read the same bytes, and share the result."""
    parsed, problems = parse(model, data, name)
    return RuleFile(name, data, parsed or model(), errors(problems), problems)


def _policy_part(manifest: Json) -> Json:
    """A Kortix manifest without the keys that have nothing to do with policy."""
    part = _keys_like(manifest, PolicyFile)
    if isinstance(connectors := part.get("connectors"), list):
        part["connectors"] = [
            _keys_like(each, ConnectorPolicy) if isinstance(each, dict) else each
            for each in connectors
        ]
    return part


def _keys_like(value: Json, model: type[Model]) -> Json:
    """A near miss such as `polices` is kept, so that it is refused and cannot drop a rule."""
    known = keys_of(model)
    return {k: v for k, v in value.items() if get_close_matches(k[:80].lower(), known, 1, 0.8)}


def _lint_policy(file: PolicyFile) -> Iterator[_Finding]:
    if file.approvals.ttl is not None and file.approvals.seconds != file.ttl:
        why = "is not like 30m, 4h or 7d, so reviews wait 24h"
        if file.approvals.seconds is not None:
            why = f"is out of range, so reviews wait {'5m' if file.ttl == SHORTEST_TTL else '30d'}"
        yield "warning", ("approvals", "ttl"), f"approvals.ttl {why}. Give one from 5m to 30d."
    yield from _shadowed(file.policies, [], "", ("policies",))
    for at, connector in enumerate(file.connectors):
        slug, path = connector.slug, ("connectors", at, "policies")
        if any(earlier.slug == slug for earlier in file.connectors[:at]):
            yield "error", path[:2], f"Connector {slug} is listed twice. Merge the two entries."
        yield from _shadowed(connector.policies, file.policies, f"{slug}.", path)
        for number, rule in enumerate(connector.policies):
            if rule.match.lower().startswith(f"{slug}."):
                cure = f"A connector's rule sees names without the slug. Remove `{slug}.`."
                yield "warning", (*path, number), cure


def _shadowed(
    rules: list[PolicyRule], project: list[PolicyRule], prefix: str, path: Sequence[str | int]
) -> Iterator[_Finding]:
    for at, rule in enumerate(rules):
        ahead = [*((each, "") for each in project), *((each, prefix) for each in rules[:at])]
        for earlier, scope in ahead:
            if _conditions_cover(earlier, rule) and _covers(earlier.match, scope, rule, prefix):
                message = (
                    f"This rule can never match: the earlier rule for {earlier.match}"
                    f" ({earlier.action}) takes all its calls. Put the narrower rule first."
                )
                yield "warning", (*path, at), message
                break


def _conditions_cover(earlier: PolicyRule, rule: PolicyRule) -> bool:
    # A negated permit asks for more than the same condition on a hold or a block.
    narrower = earlier.action == "always_run" != rule.action
    return all(
        each in rule.conditions and not (each.negate and narrower) for each in earlier.conditions
    )


def _covers(pattern: str, scope: str, rule: PolicyRule, prefix: str) -> bool:
    """Whether `pattern`, which sees names without `scope`, surely takes every tool of `rule`."""
    if pattern == "*" or (pattern == rule.match and scope == prefix):
        return True
    if is_regex(rule.match):
        return pattern.lower() == f"{prefix}*"
    if is_regex(pattern) and "*" in rule.match:
        return False
    try:  # A glob that matches another's text, stars and all, matches all that the other does.
        tools = names(prefix + rule.match)
        return any(matcher(pattern)(name.removeprefix(scope), 0.01) for name in tools)
    except TimeoutError:
        return False


def _lint_trust(file: TrustFile) -> Iterator[_Finding]:
    seen = set()
    for at, rule in enumerate(file.rules):
        if (name := names(rule.action)[0]) in seen:
            yield "error", ("rules", at), f"{name} has two trust rules. Keep one."
        if "*" in name:
            yield "warning", ("rules", at), "A trust rule takes no pattern. Name one action."
        seen.add(name)
