"""Which files the gate reads, and which ones only look as if it did."""

import re
from collections.abc import Callable, Collection
from difflib import get_close_matches
from functools import lru_cache

from engine.decoding import decode
from engine.domain.file_names import KORTIX, POLICY, TRUST
from engine.domain.problem import Problem

MEANT = {"policy": POLICY, "policies": POLICY, "kortix": KORTIX, "trust": TRUST}
# A first word, then anything, then the ending of a settings file. Notepad may have added `.txt`.
SETTINGS_FILE = re.compile(r"[._]?([a-z]+)(.*?)(\.(ya?ml|json|toml))+(\.txt)?")
# One of the gate's outermost keys, as YAML, JSON or TOML writes it.
GATE_KEY = re.compile(
    r"""(^\[*|\A\s*\{\s*|^\s*")"?(policy|policies|connectors|approvals|rules)"?\s*[]:=]""", re.M
)


def check(names: Collection[str], read: Callable[[str], bytes]) -> list[Problem]:
    problems = []
    for problem, is_certain in filter(None, map(_lookalike, sorted(names))):
        # Without the gate's keys, it is somebody else's file, such as rust.yml.
        if is_certain or GATE_KEY.search(decode(read(problem.file))):
            problems.append(problem)
    if POLICY in names and KORTIX in names:
        message = f"There is a {POLICY} too. Put all the rules in one file, and remove the other."
        problems.append(Problem("error", KORTIX, 1, message))
    return problems


@lru_cache(maxsize=4096)  # The names are checked before every call.
def _lookalike(name: str) -> tuple[Problem, bool] | None:
    """The problem with a name like one of the gate's, and whether the name alone proves it."""
    found = SETTINGS_FILE.fullmatch(name.lower())
    close = get_close_matches(found[1], MEANT, 1, 0.8) if found else []
    if name in MEANT.values() or not (found and close):
        return None
    word, rest, right = found[1], found[2], MEANT[close[0]]
    cure = f"Rename it to {right}." if ".toml" not in name else f"Write it as YAML, in {right}."
    # Another spelling is an error, but a name such as policy.old.yaml may be meant to lie unused.
    is_harmless = rest or (".json" in name and word == "policies")
    message = f"The gate does not read this file. {cure}"
    problem = Problem("warning" if is_harmless else "error", name, 1, message)
    return problem, word in MEANT and not rest
