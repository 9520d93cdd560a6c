"""Us, the peers and the floors in one run: python -m tests.bench SCRIPTS [PART...]

SCRIPTS is the folder with bare_app.py and peer_langgraph.py. Needs Linux and uv.
"""

import compileall
import json
import subprocess
import sys
from functools import cache
from pathlib import Path
from statistics import median

from tests.bench import commands, console, workspaces

PEERS = {
    "posting": ["posting==2.11.1"],
    "langgraph": ["langgraph==1.3.6", "langgraph-checkpoint-sqlite==3.2.0"],
}


def main(folder, scripts, wanted):
    def peer(name):
        subprocess.run(["uv", "venv", "-q", "--python", sys.executable, folder / name], check=True)
        install = ["uv", "pip", "install", "-q", "--compile-bytecode", "--python", folder / name]
        subprocess.run([*install, *PEERS[name]], check=True, cwd=folder)  # Away from our pins.
        return folder / name / "bin"

    @cache
    def waiting(count):
        return workspaces.filled(folder / f"waiting{count}", count)

    def gate():
        ours = [sys.executable, "-m", "tests.bench.gate"]
        theirs = [peer("langgraph") / "python", scripts / "peer_langgraph.py"]
        turns = [
            json.loads(subprocess.check_output(ours)) | json.loads(subprocess.check_output(theirs))
            for _ in range(3)
        ]
        for name, key, unit in (
            ("Gate cycles, LangGraph", "cycles_per_s", "a second"),
            ("Gate cycles, same side effect", "same effect", "a second"),
            ("Gate cycles, writing a real .eml", "local draft", "a second"),
            ("Listing 2,000 pending, LangGraph", "list_get_state_ms", "ms"),
            ("Listing 2,000 pending", "list_ms", "ms"),
        ):
            yield name, median(turn[key] for turn in turns), unit

    parts = {
        "launch": lambda: console.launch(
            waiting(20), waiting(10_000), peer("posting"), scripts, folder
        ),
        "keys": lambda: console.keys(waiting(20), waiting(10_000)),
        "saves": lambda: console.saves(folder),
        "stalls": lambda: console.stalls(folder),
        "gate": gate,
        "scaling": lambda: commands.scaling(folder),
        "commands": lambda: commands.compare(folder, 50, 5000, 50_000),
    }
    for package in ("engine", "vocion_tui"):  # As an installer would.
        compileall.compile_dir(Path(__file__).parents[2] / package, quiet=1)
    for part in wanted or parts:
        for name, value, unit in parts[part]():
            shown = value if isinstance(value, str) else f"{value:,.1f}"
            print(f"| {name} | {shown} {unit} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with workspaces.scratch() as scratch:
        main(scratch, Path(sys.argv[1]).resolve(), sys.argv[2:])
