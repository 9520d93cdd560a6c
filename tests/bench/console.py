"""The console in a real 120x40 terminal, beside its peers and floors."""

import asyncio
import os
import sys
from pathlib import Path
from statistics import median

from tests.bench import floors, workspaces
from tests.fake_model import MODEL, FakeModel
from tests.support import COMMAND
from tests.terminal import Terminal

FRAME = ("Queue", "Trace", "Customer", "DRAFT", "approve", "help")
READY = "rule-based"
DOWN = "\x1b[B"


def console(root):
    return Terminal([*COMMAND, "-w", root])


def watched(root, log, *options, **popen):
    command = [sys.executable, "-m", "tests.bench.watched", log, "-w", root, *options]
    return Terminal(command, **popen)


def mib(terminal):
    pages = int(Path(f"/proc/{terminal.process.pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


def launch(few, many, peers, scripts, folder):
    empty = {name: str(folder / "xdg") for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME")}
    subjects = {
        "bare app": (
            [sys.executable, scripts / "bare_app.py"],
            ("ticket 3", "first step", "Leave"),
        ),
        "posting": ([peers / "posting"], ("Collection is empty", "Response", "^c Quit")),
        "20 waiting": ([*COMMAND, "-w", few], FRAME),
        "10,000 waiting": ([*COMMAND, "-w", many], FRAME),
    }
    seconds, memory = {name: [] for name in subjects}, {}
    for turn in range(10):
        for name, (command, texts) in subjects.items():
            with Terminal(command, env=os.environ | empty) as terminal:
                seconds[name].append(terminal.wait_for(*texts) - terminal.started)
                if not turn:  # This turn warms the caches, and is not timed.
                    terminal.idle(3)
                    memory[name] = mib(terminal)
    for name, timings in seconds.items():
        yield f"Launch, {name}", median(timings[1:]) * 1e3, "ms"
    for name, size in memory.items():
        yield f"Memory, {name}", size, "MiB"


def last_paint(terminal, key):
    """From a key to the last bytes that it causes."""
    pressed = terminal.type(key)
    arrived = terminal.read(5, parse=False)
    while more := terminal.read(0.06, parse=False):
        arrived = more
    return (arrived - pressed) * 1e3


def keys(few, many):
    subjects = {
        "bare OptionList of 10,000": ([sys.executable, "-m", "tests.bench.floors"], "row 3"),
        "20 waiting": ([*COMMAND, "-w", few], READY),
        "10,000 waiting": ([*COMMAND, "-w", many], READY),
    }
    timings = {name: [] for name in subjects}
    for _ in range(3):
        for name, (command, text) in subjects.items():
            with Terminal(command) as terminal:
                terminal.wait_for(text)
                terminal.idle(2)
                timings[name] += [last_paint(terminal, DOWN) for _ in range(18)]
    for name, each in timings.items():
        yield f"Key to painted detail, {name}", median(each), "ms"


def saves(folder):
    root = workspaces.filled(folder / "authoring", 20)
    for number in range(200):
        (root / f"skills/s{number}").mkdir()
        text = f"---\nslug: s{number}\nname: S\ndescription: One of many.\n---\n{'Text. ' * 300}"
        (root / f"skills/s{number}/SKILL.md").write_text(text)
    skill, timings = root / "skills/draft-reply/SKILL.md", []
    original = skill.read_text()
    with console(root) as terminal:
        terminal.wait_for(READY)
        for number in range(10):
            terminal.idle(1)
            saved = terminal.type("")
            skill.write_text(original.replace("Best regards", f"Farewell{number}"))
            timings.append((terminal.wait_for(f"Farewell{number}") - saved) * 1e3)
        yield "Memory after 10 saves, 200 skills", mib(terminal), "MiB"
    (folder / "watched").mkdir()
    yield "Save to report, default awatch", asyncio.run(floors.awatch_ms(folder / "watched")), "ms"
    yield "Save to new draft painted, 200 skills", median(timings), "ms"


def stalls(folder):
    with FakeModel() as model:
        for name, count, options in (("builtin", 1000, ()), ("litellm", 30, ("--model", MODEL))):
            root, log = workspaces.new_workspace(folder / name), folder / f"{name}.log"
            workspaces.tickets(root / "inbox/tickets.jsonl", count)
            with watched(root, log, *options, env=os.environ | model.env) as terminal:
                while workspaces.count(root, "reviews") < count:
                    terminal.idle(0.5, parse=False)
                    assert terminal.process.poll() is None
                terminal.idle(0.5, parse=False)
                stall, busy = map(float, log.read_text().split())
            yield f"Longest stall, loading and drafting {count:,} with {name}", stall, "ms"
            yield f"Most CPU time in one stall, {name}", busy, "ms"
        yield "Model calls a ticket", len(model.requests) / count, ""
        before, skill = len(model.requests), root / "skills/draft-reply/SKILL.md"
        with watched(root, log, *options, env=os.environ | model.env) as terminal:
            terminal.wait_for(MODEL)
            terminal.idle(3)
            yield "Model calls after a restart", len(model.requests) - before, ""
            model.say("Rewritten.")
            skill.write_text(skill.read_text().replace("Be warm", "Be very warm"))
            terminal.wait_for("Rewritten")
            yield "Model calls after a drafter edit", len(model.requests) - before, ""


SCREENS = {"]": "Nothing has failed", "s": "Time to decision", "i": "esc back", "w": "policy.yaml"}


def screens(root):
    """Milliseconds to open each screen for the first time, and to search."""
    found = {}
    with console(root) as terminal:
        terminal.wait_for(READY)
        for key, text in (*SCREENS.items(), ("V", "Versions"), ("S", "local-files"), ("c", "Chat")):
            terminal.idle(1)
            assert text not in terminal.text, terminal.text
            pressed = terminal.type(key)
            found[f"console `{key}`"] = (terminal.wait_for(text) - pressed) * 1e3
            terminal.idle(0.3)
            terminal.type("[" if key == "]" else "\x1b")
    return found
