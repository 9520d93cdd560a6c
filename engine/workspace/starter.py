"""The starter workspace, and the made-up tickets of the demo."""

import json
import re
import time
from email.utils import formatdate
from functools import cache
from pathlib import Path

from engine.config import identity_of
from engine.domain.file_names import MANIFESTS
from engine.errors import BadInput

_ENGINE = Path(__file__).parents[1]
# A wheel holds it inside the package, and a checkout beside it.
STARTER = _ENGINE / "starter" if (_ENGINE / "starter").is_dir() else _ENGINE.parent / "workspace"
SAMPLES = STARTER / "samples"
SAMPLE_NAME = '"Acme Support"'
SAMPLE_GAP_SECONDS = 47 * 60
MAX_NAME = 100
EVALS = Path("evals", "support.yaml")

_CASE_ON_SAMPLES = re.compile(rb"(\r?\n)?  - name: .* # Needs the sample knowledge.*\n(    .*\n)*")


def write_starter(
    folder: Path, *, samples: bool = False, sample_knowledge: bool = True, name: str | None = None
) -> None:
    """Write the starter into a folder. If one of its files is already there, write nothing."""
    files = {
        path.relative_to(STARTER): path.read_bytes()
        for path in sorted(STARTER.rglob("*"))
        if path.is_file() and not {"samples", ".vocion"} & set(path.relative_to(STARTER).parts)
    }
    if not sample_knowledge:
        files = {path: data for path, data in files.items() if path.parts[0] != "knowledge"}
        files[Path("knowledge", ".gitkeep")] = b""
        files[EVALS] = _CASE_ON_SAMPLES.sub(b"", files[EVALS])
    if name is not None:
        manifest = Path(MANIFESTS[0])
        files[manifest] = files[manifest].replace(SAMPLE_NAME.encode(), _quoted(name).encode())
    for path in (*map(Path, MANIFESTS), *files):
        if taken := _in_the_way(folder, path):
            raise BadInput(f"{taken} already exists, so nothing was written. Name a new folder.")
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    identity_of(folder).start_fresh()  # An earlier workspace at this path hands nothing down.
    if samples:
        for age, sample in enumerate(sorted(SAMPLES.glob("*.eml"), reverse=True), 1):
            _drop(sample, folder, age * SAMPLE_GAP_SECONDS)


def next_sample(root: Path) -> bool:
    """Drop one more of the held-back tickets into inbox/. False when none is left."""
    for sample in sorted(SAMPLES.glob("later/*.eml")):
        if not (root / "inbox" / sample.name).exists():
            _drop(sample, root, 0)
            return True
    return False


def is_sample(passage_text: str) -> bool:
    """Whether a passage is the starter's made-up knowledge, which no customer should be told."""
    paragraphs = (" ".join(part.split()) for part in passage_text.split("\n\n"))
    return not _sample_paragraphs().isdisjoint(paragraphs)


@cache
def _sample_paragraphs() -> frozenset[str]:
    texts = (path.read_text("utf-8") for path in (STARTER / "knowledge").glob("*.md"))
    parts = (part for text in texts for part in text.split("\n\n"))
    return frozenset(" ".join(part.split()) for part in parts if not part.startswith(("#", "---")))


def _quoted(name: str) -> str:
    name = " ".join(name.split())
    if not (0 < len(name) <= MAX_NAME and name.isprintable()):
        raise BadInput(f"The name must be plain text of 1 to {MAX_NAME} characters.")
    return json.dumps(name, ensure_ascii=False)


def _in_the_way(folder: Path, path: Path) -> Path | None:
    target = folder / path
    if target.exists() or target.is_symlink():
        return target
    return next((up for up in target.parents if up.exists() and not up.is_dir()), None)


def _drop(sample: Path, root: Path, age: float) -> None:
    date = f"Date: {formatdate(time.time() - age, localtime=True)}\n"
    (root / "inbox").mkdir(exist_ok=True)
    (root / "inbox" / sample.name).write_bytes(date.encode() + sample.read_bytes())
