"""Precision and recall of the rules for promises: `python -m tests.bench.promises`."""

import time
from pathlib import Path

from engine.language import promises

SENT_AT = time.mktime((2027, 1, 5, 10, 0, 0, 0, 0, -1))


def halves():
    """Each case is a sentence, its label, and the day that the rules find."""
    lines = (Path(__file__).with_suffix(".tsv")).read_text("utf-8").splitlines()
    cases = []
    for label, sentence in (line.split("\t") for line in lines if not line.startswith("#")):
        due = (time.localtime(each.due_at) for each in promises.find(sentence, SENT_AT))
        cases.append((sentence, label, next((time.strftime("%m-%d", day) for day in due), "-")))
    return {"tuned on": cases[::2], "held out": cases[1::2]}


if __name__ == "__main__":
    for name, cases in halves().items():
        right = sum(label == found != "-" for _, label, found in cases)
        labelled, found = (sum(case[at] != "-" for case in cases) for at in (1, 2))
        print(f"{name}: {len(cases)} cases, precision {right}/{found}, recall {right}/{labelled}")
