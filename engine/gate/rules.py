"""The rules in force: the stricter of the files on disk and those that a person accepted."""

from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path
from typing import Generic, NamedTuple

from engine.context import Engine
from engine.errors import BadInput
from engine.gate import files
from engine.gate.verdicts import Verdict, judge
from engine.records import Problem, Risk
from engine.text import Json
from engine.workspace import policy, policy_names
from engine.workspace.policy import F, PolicyFile, TrustFile, TrustRule, names
from engine.workspace.policy_names import POLICY_FILES, TRUST
from engine.workspace.tree import peek


class Loaded(NamedTuple, Generic[F]):
    name: str
    data: bytes
    rules: F  # The defaults, if the file is invalid.
    error: str = ""


@lru_cache(maxsize=16)
def _parse(model: type[F], name: str, data: bytes) -> Loaded[F]:
    parsed, problems = policy.parse(model, data, name)
    return Loaded(name, data, parsed or model(), _errors(problems))


def _errors(problems: list[Problem]) -> str:
    return "\n".join(str(problem) for problem in problems if problem.severity == "error")


class Guarded(Generic[F]):
    """The policy or the trust rules: as on disk, and as accepted. `names` are their files."""

    def __init__(self, engine: Engine, model: type[F], names: tuple[str, ...]) -> None:
        self.names, self._config = names, engine.config
        self._model: type[F] = model
        paths = (engine.root / name for name in names)
        self._files: list[Callable[[], Loaded[F]]] = [
            files.Fresh(path, partial(self._read, path)) for path in paths
        ]
        self.accepted: Callable[[], Loaded[F]] = files.Fresh(
            engine.config.folder / f"{files.ACCEPTED}.json", self._read_accepted
        )

    def on_disk(self) -> Loaded[F]:
        loaded = [file() for file in self._files]
        return next((each for each in loaded if each.data or each.error), loaded[0])

    def _read(self, path: Path) -> Loaded[F]:
        try:
            return _parse(self._model, path.name, files.read(path))
        except BadInput as error:
            return Loaded(path.name, b"", self._model(), str(error))

    def _read_accepted(self) -> Loaded[F]:
        try:  # No call runs while the workspace is displaced: see `Rules.broken`.
            kept = {} if self._config.displaced else self._config.read(files.ACCEPTED)
        except BadInput as error:
            return Loaded(self.names[0], b"", self._model(), str(error))
        name = next((name for name in self.names if name in kept), self.names[0])
        return _parse(self._model, name, str(kept.get(name, "")).encode("latin-1"))


class Rules:
    """Got by `engine.part(Rules)`. Always current with the disk, and safe on any thread."""

    def __init__(self, engine: Engine) -> None:
        self._config = engine.config
        self.policy = Guarded(engine, PolicyFile, POLICY_FILES)
        self.trust = Guarded(engine, TrustFile, (TRUST,))
        self._names = files.Fresh(
            engine.root, lambda: [path.name for path in engine.root.glob("*")]
        )
        self._peek = partial(peek, engine.root)

    def judge(self, action: str, arguments: Json, risk: Risk) -> Verdict:
        new, old = self.policy.on_disk(), self.policy.accepted()
        verdict = judge(new.rules, action, arguments, risk)
        if new.data == old.data:
            return verdict
        before = judge(old.rules, action, arguments, risk)
        if before.strictness() <= verdict.strictness():
            return verdict
        return before._replace(reason=f"{before.reason}, until the changed {new.name} is accepted")

    @property
    def ttl(self) -> float:
        new, old = self.policy.on_disk(), self.policy.accepted()
        return old.rules.ttl if new.error else min(new.rules.ttl, old.rules.ttl)

    @property
    def fault_on_disk(self) -> str:
        misnamed = _errors(policy_names.check(self._names(), self._peek))
        return misnamed or self.policy.on_disk().error or self.trust.on_disk().error

    @property
    def broken(self) -> str:
        """Why no call may run now, or "" if they may."""
        if reason := self._config.displaced:
            return reason
        if error := self.fault_on_disk:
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
