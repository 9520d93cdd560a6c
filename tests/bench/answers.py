"""How long learning answers takes, for a history and for ten times it.

python -m tests.bench.answers [THREADS]

Hardly a sentence of the made-up mail repeats, so the search model has to read all of it.
"""

import json
import os
import random
import subprocess
import sys
import time
from itertools import product

from tests.answers.mailbox import Thread, mbox, name_our_address
from tests.bench import workspaces
from tests.support import COMMAND

THINGS = "mug teapot vase lamp rug kettle mirror blanket candle basket clock stool tray jug bowl"
KINDS = "oak copper linen glass marble wicker velvet steel bamboo woollen"
TOPICS = (
    ("How do I clean the {}", "Wipe the {} with a damp cloth, and let it dry for {} hours"),
    ("Is the {} under warranty", "The {} is guaranteed against faults for {} months"),
    ("What is the postage for the {}", "Posting the {} by courier costs £{}"),
    ("When is the {} back in stock", "The workshop makes a batch of the {} every {} weeks"),
)
OPENERS = "As a rule|Normally|At present|In general|These days|For now|As things stand|Usually"
ASIDES = "My neighbour|The postman|Our apprentice|A friend|The whole street|My aunt"
DOINGS = "painted|borrowed|admired|mended|photographed|polished|dropped|hid"
ODDITIES = "canoe|trombone|scarecrow|tandem|beehive|telescope|kite|sundial|tortoise|piano|tractor"
PLACES = "at the fair|by the river|in the park|on holiday|after lunch|in the rain|behind the church"


def threads(count):
    """Ten threads to a topic, up to 600 topics."""
    chance = random.Random(count)
    things = [" ".join(each) for each in product(KINDS.split(), THINGS.split())]
    topics = [(*each, chance.randint(2, 30)) for each in product(things, TOPICS)]
    topics = chance.sample(topics, min(len(topics), count // 10))

    def any_of(choices):
        return chance.choice(choices.split("|"))

    def aside():
        return f"{any_of(ASIDES)} {any_of(DOINGS)} a {any_of(ODDITIES)} {any_of(PLACES)}."

    for number in range(count):
        thing, (question, fact), figure = chance.choice(topics)
        fact = fact.format(thing, figure)
        reply = f"{any_of(OPENERS)}, {fact[0].lower()}{fact[1:]}. {aside()} {aside()}"
        yield Thread(
            [], f"Buyer{number}", f"{question.format(thing)}? It is for room {number}.", reply
        )


def timed(root, *words):
    """One command's seconds, processor seconds, peak memory in MiB and output."""
    began, command = time.perf_counter(), [*COMMAND, "-w", root, *words]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, status, used = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - began, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024, output


def measure(folder, count):
    root = workspaces.new_workspace(folder / f"history{count}")
    name_our_address(root)
    past = list(threads(count + 1))
    workspaces.run(root, "import", mbox(folder / "past.mbox", past[:count]))
    listing = "learn", "list", "--kind", "answer", "--json"
    yield "First listing", (first := timed(root, *listing))
    yield "Listing again", timed(root, *listing)
    workspaces.run(root, "import", mbox(folder / "past.mbox", past[count:], count))
    yield "Listing after a new reply", timed(root, *listing)
    proposed = len(json.loads(first[-1]))
    yield f"Accepting {proposed}", timed(root, "learn", "accept", "--all", "--kind", "answer", "-y")
    yield "Listing after that", timed(root, *listing)


if __name__ == "__main__":
    size = int(sys.argv[1]) if sys.argv[1:] else 1_000
    print("| Threads | Step | Seconds | Processor seconds | MiB |\n|---|---|---|---|---|")
    with workspaces.scratch() as scratch:
        for each in (size, 10 * size):
            for step, (seconds, busy, memory, _) in measure(scratch, each):
                print(
                    f"| {each:,} | {step} | {seconds:.1f} | {busy:.1f} | {memory:.0f} |", flush=True
                )
