"""Answers learned from a small shop's short history: `python -m tests.bench.answer_quality`."""

import json
import subprocess
from collections import Counter
from pathlib import Path

from tests.answers.mailbox import address, mbox, name_our_address, threads_in
from tests.bench import workspaces
from tests.support import COMMAND

HERE = Path(__file__).parent
# What a draft says if it gives that fact.
FACTS = {
    "returns": "45 days",
    "poles": "£6",
    "proofing": "proofer",
    "delivery": "2pm",
    "europe": "£18",
    "warranty": "five-year",
    "hire": "£25",
    "washing": "down soap",
    "discount": "15%",
    "showroom": "Kendal",
    "condensation": "vents",
    "zips": "£22",
    "instalments": "three instalments",
    "gas": "screw-on",
}


def questions():
    rows = (HERE / "tent_shop_new.txt").read_text("utf-8").splitlines()
    return [row.split(" | ") for row in rows if not row.startswith("#")]


def main(folder):
    def vocion(*words):
        return subprocess.check_output([*COMMAND, "-w", root, *map(str, words)], text=True)

    root = workspaces.new_workspace(folder / "shop")
    for file in (root / "knowledge").glob("*.md"):
        file.unlink()
    name_our_address(root)
    vocion("import", mbox(folder / "past.mbox", threads_in(HERE / "tent_shop_past.txt")))
    print(vocion("learn", "accept", "--all", "--kind", "answer", "--yes"))
    asked = questions()
    rows = (
        {"id": n, "email": address(f"asker {n}"), "subject": "Question", "body": question}
        for n, (_, question) in enumerate(asked)
    )
    (tickets := folder / "new.jsonl").write_text("\n".join(map(json.dumps, rows)), "utf-8")
    vocion("import", tickets)
    results = Counter()
    for review in json.loads(vocion("reviews", "list", "--json")):
        fact, question = asked[int(review["ticketId"])]
        shown = json.loads(vocion("reviews", "show", review["id"], "--json"))
        given = {each for each, words in FACTS.items() if words in shown["body"]}
        result = "wrong" if given - {fact} else "right" if given else "no answer"
        results["other tickets" if fact == "-" else "on a topic", result] += 1
        if result == "wrong" or (result == "right" and shown["flags"]):
            print(f"{result}, {len(shown['flags'])} flags: {question} {sorted(given)}")
    for (kind, result), count in sorted(results.items()):
        print(f"{kind}, {result}: {count}")


if __name__ == "__main__":
    with workspaces.scratch() as scratch:
        main(scratch)
