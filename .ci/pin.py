"""Write the tested version of every dependency, indirect ones too, into pyproject.toml.

Without an argument it keeps the present pins, and adds or drops what the dependencies require.
With --upgrade it takes the newest versions that the ranges allow.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

TOP = Path(__file__).parents[1]
PINS = re.compile(r"^constraint-dependencies = \[\n.*?^\]", re.M | re.S)
EXPORT = "uv export --quiet --all-extras --no-hashes --no-annotate --no-header --no-emit-project"

project = (TOP / "pyproject.toml").read_text("utf-8")
with tempfile.TemporaryDirectory() as scratch:  # uv's lock file names a registry, so it stays here.
    wanted = PINS.sub("", project) if "--upgrade" in sys.argv else project
    Path(scratch, "pyproject.toml").write_text(wanted, "utf-8")
    shutil.copy(TOP / "README.md", scratch)
    lines = subprocess.check_output(EXPORT.split(), cwd=scratch, text=True).splitlines()

# A marker is kept only where it chooses between two versions of one package.
versions = Counter(line.partition("==")[0] for line in lines)
pins = (line if versions[line.partition("==")[0]] > 1 else line.split()[0] for line in lines)
listed = "".join(f'  "{pin}",\n' for pin in pins)
pinned = PINS.sub(f"constraint-dependencies = [\n{listed}]", project)
(TOP / "pyproject.toml").write_text(pinned, "utf-8")
