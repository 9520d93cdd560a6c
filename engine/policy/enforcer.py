"""The rules in force: the stricter of the files on disk and those that a person accepted."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Generic

from engine.config import ACCEPTED, Config
from engine.domain.call import Risk
from engine.domain.file_names import POLICY_FILES, TRUST
from engine.errors import BadInput
from engine.policy import files
from engine.policy.verdicts import Judgement, judge
from engine.text import Json
from engine.workspace import policy, policy_names
from engine.workspace.documents import errors
from engine.workspace.policy import F, PolicyFile, RuleFile, TrustFile, TrustRule, names
from engine.workspace.tree import peek


def releases(rules: list[TrustRule], action: str, confidence: float) -> bool:
    """Whether one of these trust rules releases a call that `risk` mode holds."""
    own = (rule for rule in rules if rule.enabled and names(rule.action) == names(action))
    return any(rule.threshold <= confidence <= 1 for rule in own)


class RuleSource(Generic[F]):
    """The policy or the trust rules: as on disk, and as accepted. `names` are their files."""

    def __init__(self, root: Path, config: Config, model: type[F], names: tuple[str, ...]) -> None:
        self.names, self._config = names, config
        self._model: type[F] = model
        self._absent: RuleFile[F] = policy.load(model, names[0], b"")
        paths = (root / name for name in names)
        self._files: list[Callable[[], RuleFile[F]]] = [
            files.FileCache(path, partial(self._read, path)) for path in paths
        ]
        self.accepted: Callable[[], RuleFile[F]] = files.FileCache(
            config.folder / f"{ACCEPTED}.json", self._read_accepted
        )

    def on_disk(self) -> RuleFile[F]:
        for file in self._files:
            if (found := file()).data or found.error:
                return found
        return self._absent

    def _read(self, path: Path) -> RuleFile[F]:
        try:
            return policy.load(self._model, path.name, files.read(path))
        except BadInput as error:
            return RuleFile(path.name, b"", self._model(), str(error))

    def _read_accepted(self) -> RuleFile[F]:
        try:  # No call runs while the workspace is displaced: see `Policy.broken`.
            kept = {} if self._config.displaced else self._config.read(ACCEPTED)
        except BadInput as error:
            return RuleFile(self.names[0], b"", self._model(), str(error))
        name = next((name for name in self.names if name in kept), self.names[0])
        return policy.load(self._model, name, str(kept.get(name, "")).encode("latin-1"))


class Policy:
    """It is always current with the disk, and safe on any thread."""

    def __init__(self, root: Path, config: Config) -> None:
        self._config = config
        self.policy = RuleSource(root, config, PolicyFile, POLICY_FILES)
        self.trust = RuleSource(root, config, TrustFile, (TRUST,))
        self._names = files.FileCache(root, lambda: [path.name for path in root.glob("*")])
        self._peek = partial(peek, root)

    def judge(self, action: str, arguments: Json, risk: Risk) -> Judgement:
        new, old = self.policy.on_disk(), self.policy.accepted()
        judged = judge(new.rules, action, arguments, risk)
        if new.data == old.data:
            return judged
        before = judge(old.rules, action, arguments, risk)
        if before.strictness() <= judged.strictness():
            return judged
        return before._replace(reason=f"{before.reason}, until the changed {new.name} is accepted")

    @property
    def ttl(self) -> float:
        new, old = self.policy.on_disk(), self.policy.accepted()
        return old.rules.ttl if new.error else min(new.rules.ttl, old.rules.ttl)

    @property
    def fault_on_disk(self) -> str:
        misnamed = errors(policy_names.check(self._names(), self._peek))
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

    def trusts(self, action: str, judged: Judgement, confidence: float | None) -> bool:
        if confidence is None or not judged.by_risk or self.broken:
            return False
        return releases(self.trust_rules, action, confidence)
