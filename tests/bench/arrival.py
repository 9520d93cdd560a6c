"""From a mail's arrival on Dovecot to its draft on screen: python -m tests.bench.arrival [MAILS]

It needs .ci/servers/dovecot.sh. The console runs in a real 120x40 terminal, with `builtin`.
"""

import random
import subprocess
import sys
import time
from statistics import median

from tests.bench import console, workspaces
from tests.servers import dovecot
from tests.servers.boxes import ImapBox
from tests.support import COMMAND


def timings(root, box, count):
    """Each mail meets an empty queue, at a chance moment of the watcher's cycle."""

    def vocion(*words, input=""):
        command = [*COMMAND, "-w", root, *map(str, words)]
        subprocess.run(command, input=input, text=True, check=True, capture_output=True)

    box.connect(vocion)
    chance = random.Random(0)
    with console.console(root) as terminal:
        terminal.wait_for(console.READY)
        terminal.idle(5)
        for number in range(count):
            name, (_, text) = f"Anna{'x' * number}z", workspaces.TOPICS[number % 5]
            sender, body = f"{name} <c{number}@example.com>", text.format(n=number, d=3)
            began = time.perf_counter()
            box.put(f"n{number}", From=sender, body=body)
            yield terminal.wait_for(f"Hi {name},", "DRAFT") - began
            box.archive(f"n{number}")
            while name in terminal.text:
                assert terminal.read(30), terminal.text
            terminal.idle(chance.uniform(1, 3))


if __name__ == "__main__":
    with workspaces.scratch() as folder, dovecot.started() as server:
        desk, mails = workspaces.new_workspace(folder / "desk"), int((sys.argv[1:] or [15])[0])
        seconds = list(timings(desk, ImapBox(server, None, server.port), mails))
    for label, value in (("median", median(seconds)), ("slowest", max(seconds))):
        print(
            f"| Arrival on Dovecot to draft painted, {label} of {mails} | {value * 1e3:,.0f} ms |"
        )
