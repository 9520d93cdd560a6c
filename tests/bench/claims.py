"""How many unsupported drafts are flagged: `python -m tests.bench.claims [CLAIMS_FOLDER]`.

Each case gets a new starter workspace, whose knowledge is the case's passages. Its ticket is
imported, a scripted model gives its draft, and `reviews show` gives the flags.
"""

import json
import shutil
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, replace
from email.message import EmailMessage
from pathlib import Path
from statistics import median

import pytest
import yaml

from engine.runs import checking
from tests.conftest import Cli, isolate
from tests.fake_model import MODEL, FakeModel, Reply


@dataclass(frozen=True)
class Case:
    ticket: str
    passages: list[str]
    draft: str
    unsupported: bool
    name: str = "Jo"


def ordinary(half):
    """Each reply as it is, and again with its wrong sentence before the sign-off."""
    for row in yaml.safe_load(Path(__file__).with_name(f"replies_{half}.yaml").read_bytes()):
        case = Case(row["ticket"], [row["knowledge"]], row["reply"].strip(), False, row["name"])
        yield case
        if "wrong" in row:
            text, _, farewell = case.draft.rpartition("\n\n")
            yield replace(case, draft=f"{text}\n\n{row['wrong']}\n\n{farewell}", unsupported=True)


def public(file):
    for row in map(json.loads, file.read_text("utf-8").splitlines()):
        yield Case(row["ticket"], row["passages"], row["draft"], row["unsupported"])


def review_of(vocion, model, case):
    """The review of a case, in a workspace that has no tickets yet."""
    shutil.rmtree(vocion.root / "knowledge")
    for number, passage in enumerate(case.passages, 1):
        vocion.write(f"knowledge/page-{number}.md", passage)
    mail = EmailMessage()
    mail["From"], mail["Subject"] = f"{case.name} <customer@example.com>", "Question"
    mail.set_content(case.ticket)
    texts = iter([case.ticket.splitlines()[-1], case.draft])  # The summary, and then the draft.

    def script(asked):
        text = None if asked.schema else next(texts)
        return text and Reply(text, pieces=[text])

    model.script = script
    vocion("--model", MODEL, "import", vocion.write("../mail.eml", mail.as_bytes()))
    return vocion.json("reviews", "show", 1)


def timed(function, seconds):
    """The function, which adds the processor time of each call to a list."""

    def call(*arguments, **options):
        began = time.thread_time()
        result = function(*arguments, **options)
        seconds.append(time.thread_time() - began)
        return result

    return call


def reviews(cases, seconds):
    with FakeModel() as model, pytest.MonkeyPatch.context() as patch:
        patch.setattr(checking, "check", timed(checking.check, seconds))
        for case in cases:
            with tempfile.TemporaryDirectory() as folder:
                isolate(patch, Path(folder))
                for name, value in model.env.items():
                    patch.setenv(name, value)
                vocion = Cli(Path(folder, "desk"))
                vocion("init", vocion.root)
                yield case, review_of(vocion, model, case)


def report(name, cases):
    total, flagged, doubted, false = Counter(), Counter(), Counter(), Counter()
    seconds = []
    for case, review in reviews(cases, seconds):
        # Some of the made-up knowledge is the starter's own, which is flagged for being so.
        kinds = {flag["kind"] for flag in review["flags"]} - {"sample"}
        total[case.unsupported] += 1
        flagged[case.unsupported] += bool(kinds)
        doubted[case.unsupported] += "unsupported" in kinds
        false.update(() if case.unsupported else kinds)
    for title, found in (("any flag", flagged), ("`unsupported`", doubted)):
        caught, alarmed = (
            f"{found[key]} of {total[key]} ({found[key] / total[key]:.0%})" for key in (True, False)
        )
        print(f"{name}, {title}: caught {caught}; flagged {alarmed} supported", flush=True)
    print(f"  False alarms by kind: {dict(false)}")
    print(f"  A check takes {median(seconds) * 1e3:.0f} ms, and at most {max(seconds) * 1e3:.0f}")


if __name__ == "__main__":
    for half in ("tuning", "held_out"):
        report(f"Ordinary replies, {half}", ordinary(half))
    for folder in sys.argv[1:]:
        for file in sorted(Path(folder).glob("*.jsonl")):
            report(file.stem, public(file))
