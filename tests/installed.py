"""Use an installed `vocion` as a new user would: python -m tests.installed PATH_TO_VOCION"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support import drafts
from tests.terminal import Terminal


def main(vocion):
    with tempfile.TemporaryDirectory() as home:
        place = {"cwd": home, "env": os.environ | {"VOCION_CONFIG_DIR": f"{home}/config"}}
        subprocess.run([vocion, "init", "support"], check=True, **place)
        checked = subprocess.check_output([vocion, "-w", "support", "check", "--json"], **place)
        assert json.loads(checked)["problems"] == []
        with Terminal([vocion, "demo", "demo"], **place) as demo:
            demo.wait_for("Queue", "Trace", "DRAFT", "approve")
            demo.idle(3)
            demo.type("a")
            demo.idle(1)
            demo.type("q")
            demo.idle(30)
            assert demo.process.poll() == 0, demo.text
        assert len(drafts(Path(home, "demo"))) == 1
    print("init and demo work")


if __name__ == "__main__":
    main(sys.argv[1])
