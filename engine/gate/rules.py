"""The rules in force: the stricter of the files on disk and those that a person accepted."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Generic, NamedTuple

from engine.context import Engine
from engine.errors import BadInput
from engine.gate import files
from engine.gate.verdicts import Verdict, judge
from engine.records import Risk
from engine.text import Json
from engine.workspace import policy
from engine.workspace.policy import POLICY, TRUST, F, PolicyFile, TrustFile, TrustRule, names


class Loaded(NamedTuple, Generic[F]):
    data: bytes
    rules: F  # The defaults, if the file is invalid.
    error: str = ""


@lru_cache(maxsize=16)
def _parse(model: type[F], data: bytes) -> Loaded[F]:
    parsed, problems = policy.parse(model, data)
    errors = "\n".join(str(problem) for problem in problems if problem.severity == "error")
    return Loaded(data, parsed or model(), errors)


def _load(model: type[F], read: Callable[[], bytes]) -> Loaded[F]:
    try:
        return _parse(model, read())
    except BadInput as error:
        return Loaded(b"", model(), str(error))


class Guarded(Generic[F]):
    """One of the two files: as it is on disk, and as it was accepted."""

    def __init__(self, engine: Engine, model: type[F], name: str) -> None:
        def accepted() -> bytes:
            if engine.config.displaced:  # No call runs meanwhile: see `Rules.broken`.
                return b""
            return str(engine.config.read(files.ACCEPTED).get(name, "")).encode("latin-1")

        self.name, path = name, engine.root / name
        self.on_disk: Callable[[], Loaded[F]] = files.Fresh(
            path, partial(_load, model, partial(files.read, path))
        )
        self.accepted: Callable[[], Loaded[F]] = files.Fresh(
            engine.config.folder / f"{files.ACCEPTED}.json", partial(_load, model, accepted)
        )


class Rules:
    """Got by `engine.part(Rules)`. Always current with the disk, and safe on any thread."""

    def __init__(self, engine: Engine) -> None:
        self._config = engine.config
        self.policy = Guarded(engine, PolicyFile, POLICY)
        self.trust = Guarded(engine, TrustFile, TRUST)

    def judge(self, action: str, arguments: Json, risk: Risk) -> Verdict:
        new, old = self.policy.on_disk(), self.policy.accepted()
        verdict = judge(new.rules, action, arguments, risk)
        if new.data == old.data:
            return verdict
        before = judge(old.rules, action, arguments, risk)
        if before.strictness() <= verdict.strictness():
            return verdict
        return before._replace(reason=f"{before.reason}, until the changed {POLICY} is accepted")

    @property
    def ttl(self) -> float:
        new, old = self.policy.on_disk(), self.policy.accepted()
        return old.rules.ttl if new.error else min(new.rules.ttl, old.rules.ttl)

    @property
    def broken(self) -> str:
        """Why no call may run now, or "" if they may."""
        if reason := self._config.displaced:
            return reason
        if error := self.policy.on_disk().error or self.trust.on_disk().error:
            return f"Calls wait until the gate's files are mended. {error}"
        if error := self.policy.accepted().error:
            return f"The accepted policy cannot be read, so calls wait for `vocion apply`. {error}"
        return ""

    @property
    def trust_rules(self) -> list[TrustRule]:
        """The rules on disk. One counts as enabled only as far as the accepted file agrees."""
        accepted = {names(rule.action): rule for rule in self.trust.accepted().rules.rules}
        merged = []
        for rule in self.trust.on_disk().rules.rules:
            old = accepted.get(names(rule.action))
            both = {"action": names(rule.action)[0], "enabled": False}
            if old and old.enabled and rule.enabled:
                both |= {"enabled": True, "threshold": max(old.threshold, rule.threshold)}
            merged.append(rule.model_copy(update=both))
        return merged

    def scores(self, action: str) -> bool:
        return any(rule.action == names(action)[0] for rule in self.trust_rules)

    def trusts(self, action: str, verdict: Verdict, confidence: float | None) -> bool:
        if confidence is None or not verdict.by_risk or self.broken:
            return False
        return any(
            rule.enabled and rule.action == names(action)[0] and rule.threshold <= confidence <= 1
            for rule in self.trust_rules
        )
