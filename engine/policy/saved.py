"""The policy as it is on disk, accepted or not, for trying a call. It needs no workspace."""

from pathlib import Path

from engine.domain.file_names import KORTIX, POLICY, POLICY_FILES
from engine.domain.problem import Problem
from engine.errors import BadInput
from engine.policy import files
from engine.workspace import policy_names
from engine.workspace.documents import errors, failed
from engine.workspace.policy import PolicyFile, parse
from engine.workspace.tree import peek


def has_policy(folder: Path) -> bool:
    return any((folder / name).exists() for name in POLICY_FILES)


def read_saved(folder: Path) -> tuple[PolicyFile, list[Problem]]:
    """The policy and its warnings. One with an error is refused."""
    names = [path.name for path in folder.iterdir()]
    file = KORTIX if KORTIX in names and POLICY not in names else POLICY
    rules, problems = parse(PolicyFile, files.read(folder / file), file)
    problems += policy_names.check(names, lambda name: peek(folder, name))
    if rules is None or failed(problems):
        raise BadInput(errors(problems))
    return rules, problems
