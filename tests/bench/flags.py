"""Catches, false alarms and speed of the flags: `python -m tests.bench.flags [TICKETS.jsonl]`."""

import json
import sqlite3
import subprocess
import sys
import tempfile
import timeit
from collections import Counter
from contextlib import closing
from os import environ
from pathlib import Path

import yaml

from engine.domain.knowledge import Passage
from engine.domain.mail import Mail
from engine.flags.checks import find

SENDER = "dana@example.com"


def cases(name):
    return yaml.safe_load(Path(__file__).with_name(f"flag_cases_{name}.yaml").read_bytes())


def flags_of(ticket, knowledge, draft):
    given = {"ticket": ticket, "passages": [Passage("kb", "kb.md", "", knowledge)], "known": []}
    return find(draft, sender=SENDER, mails=[Mail(SENDER, "", draft)], demo=False, **given)


def score(case):
    """The kinds that were missed, and the flags that nothing called for."""
    *texts, wanted = case
    found = flags_of(*texts)
    missed = [
        kind
        for kind, text in wanted.items()
        if not any(flag.kind == kind and text in flag.text for flag in found)
    ]
    return missed, [flag for flag in found if flag.kind not in wanted]


def labelled(name):
    wanted, missed, false, clean, alarmed = Counter(), Counter(), Counter(), 0, 0
    for case in cases(name):
        misses, alarms = score(case)
        wanted.update(list(case[3]))
        missed.update(misses)
        false.update(flag.kind for flag in alarms)
        clean, alarmed = clean + (not case[3]), alarmed + bool(alarms and not case[3])
        if misses or alarms:
            print(f"  {case[0]!r} / {case[2]!r}: missed {misses}, raised {alarms}")
    caught = wanted - missed
    print(
        f"{name}: caught {caught.total()} of {wanted.total()}; flagged {alarmed} of {clean} clean"
    )
    for kind in wanted | false:
        print(f"  {kind}: {caught[kind]} of {wanted[kind]}, {false[kind]} false")


def corpus(path):
    """`builtin` only repeats ticket and knowledge, so a flag on a fact is a false alarm."""
    with tempfile.TemporaryDirectory() as folder:
        workspace, command = Path(folder, "workspace"), [sys.executable, "-m", "vocion_tui"]
        settings = environ | {"VOCION_CONFIG_DIR": folder, "VOCION_MODEL": "builtin"}
        for words in (["init", workspace], ["-w", workspace, "import", path]):
            subprocess.run([*command, *words], env=settings, check=True, capture_output=True)
        with closing(sqlite3.connect(workspace / ".vocion" / "store.db")) as db:
            drafts = [json.loads(row) for (row,) in db.execute("SELECT flags FROM revisions")]
            bodies = [row for (row,) in db.execute("SELECT subject || '\n' || body FROM tickets")]
    raised = Counter(flag["kind"] for flags in drafts for flag in flags)
    print(f"{len(drafts)} builtin drafts: {raised}")
    echoed = Counter(flag.kind for body in bodies for flag in flags_of(body, "", body))
    print(f"{len(bodies)} tickets, each as its own draft: {echoed}")


def speed():
    knowledge = (
        "A second entry on a statement is often a temporary hold, which banks release within five"
        " working days. If both are still there after that, please send us their dates and amounts"
        " so that we can check them."
    )
    ticket = "Charged twice\nI was billed $49 twice for order #4821. Can you refund one? Dana"
    draft = (
        f"Hi Dana,\n\nThanks for getting in touch about order #4821.\n\n{knowledge}\n\nI am sorry"
        " for the trouble that this has caused you, and thank you for your patience.\n\nIf anything"
        " is unclear, just reply to this message.\n\nBest regards,\nAcme Support"
    )
    for times, number in ((1, 500), (230, 3), (2300, 1)):
        texts = ticket * times, knowledge, draft * times
        seconds = min(timeit.repeat(lambda: flags_of(*texts), number=number)) / number  # noqa: B023
        print(f"a draft of {len(draft) * times:,} bytes: {seconds * 1e6:,.0f} µs")


if __name__ == "__main__":
    labelled("tuning")
    labelled("held_out")
    speed()
    for argument in sys.argv[1:]:
        corpus(argument)
