"""Telling a workspace's folder, and making one. The console's launch waits for this import."""

import shutil
from pathlib import Path

from engine.domain.file_names import MANIFESTS
from engine.errors import BadInput

DEMO_MARK = Path(".vocion", "demo")


def is_workspace(folder: Path) -> bool:
    return any((folder / name).is_file() for name in MANIFESTS)


async def create(
    folder: Path, name: str | None = None, *, samples: bool = False, sample_knowledge: bool = True
) -> None:
    """Write the starter, and apply it."""
    from engine.service.lifecycle import open_engine
    from engine.workspace.starter import write_starter

    write_starter(folder, name=name, samples=samples, sample_knowledge=sample_knowledge)
    async with open_engine(folder) as engine:
        await engine.acceptance.accept()


async def prepare_demo(folder: Path, *, reset: bool) -> None:
    taken = folder.is_file() or (folder.exists() and any(folder.iterdir()))
    if taken and not (folder / DEMO_MARK).exists():
        raise BadInput(f"{folder} is not empty and not a demo. Name a new folder.")
    if reset and folder.exists():
        for entry in folder.iterdir():  # The folder itself may be the current one.
            if entry.is_dir() and not entry.is_symlink():
                shutil.rmtree(entry)
            else:
                entry.unlink()
    if not is_workspace(folder):
        await create(folder, samples=True)
        (folder / DEMO_MARK).touch()
