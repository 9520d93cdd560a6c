"""Which files the gate reads, and which ones only look as if it did."""

import re
from collections.abc import Callable, Collection
from difflib import get_close_matches

from engine.decoding import decode
from engine.records import Problem

POLICY, KORTIX, TRUST = "policy.yaml", "kortix.yaml", "trust.yaml"
POLICY_FILES = (POLICY, KORTIX)  # A workspace may have either.
MEANT = {"policy": POLICY, "policies": POLICY, "kortix": KORTIX, "trust": TRUST}
# A first word, then anything, then the ending of a settings file. Notepad may have added `.txt`.
SETTINGS_FILE = re.compile(r"[._]?([a-z]+)(.*?)(\.(ya?ml|json|toml))+(\.txt)?")
# One of the gate's outermost keys, as YAML, JSON or TOML writes it.
GATE_KEY = re.compile(
    r"""(^\[*|\A\s*\{\s*|^\s*")"?(policy|policies|connectors|approvals|rules)"?\s*[]:=]""", re.M
)


def policy_file(names: Collection[str]) -> str:
    """The file that holds the policy, given the names in the workspace's own folder."""
    return KORTIX if KORTIX in names and POLICY not in names else POLICY


def check(names: Collection[str], read: Callable[[str], bytes]) -> list[Problem]:
    problems = [found for name in sorted(names) if (found := _near_name(name, read))]
    if POLICY in names and KORTIX in names:
        message = f"There is a {POLICY} too. Put all the rules in one file, and remove the other."
        problems.append(Problem("error", KORTIX, 1, message))
    return problems


def _near_name(name: str, read: Callable[[str], bytes]) -> Problem | None:
    """Another spelling is an error. A name such as policy.old.yaml may be meant to lie unused."""
    found = SETTINGS_FILE.fullmatch(name.lower())
    if name in MEANT.values() or not found:
        return None
    word, rest = found[1], found[2]
    if not (close := get_close_matches(word, MEANT, 1, 0.8)):
        return None
    if (rest or word not in MEANT) and not GATE_KEY.search(decode(read(name))):
        return None  # It is somebody else's file, such as rust.yml.
    right = MEANT[close[0]]
    cure = f"Rename it to {right}." if ".toml" not in name else f"Write it as YAML, in {right}."
    may_be_data = ".json" in name and word == "policies"
    message = f"The gate does not read this file. {cure}"
    return Problem("warning" if rest or may_be_data else "error", name, 1, message)
