"""Precision and recall of the rules for promises: `python -m tests.bench.promises`.

A promise counts as found only if its day is right.
"""

import time
from pathlib import Path

from engine.language import promises

SENT_AT = time.mktime((2027, 1, 5, 10, 0, 0, 0, 0, -1))


def cases(name):
    """Each is the labelled day and the day that the rules find. A dash means none."""
    lines = Path(__file__).with_name(f"promises_{name}.tsv").read_text("utf-8").splitlines()
    for label, sentence in (line.split("\t") for line in lines if not line.startswith("#")):
        due = (time.localtime(each.due_at) for each in promises.find(sentence, SENT_AT))
        yield label, next((time.strftime("%m-%d", day) for day in due), "-")


if __name__ == "__main__":
    for name in ("tuning", "held_out"):
        days = list(cases(name))
        right = sum(label == found != "-" for label, found in days)
        labelled, found = (sum(pair[at] != "-" for pair in days) for at in (0, 1))
        print(
            f"{name}: {len(days)} sentences, precision {right}/{found}, recall {right}/{labelled}"
        )
