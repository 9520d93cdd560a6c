"""Which search model a workspace uses, and loading it. Nothing here contacts the network."""

from __future__ import annotations

import asyncio
import threading
from dataclasses import dataclass
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from engine.config import Config
from engine.models.search import files
from engine.text import one_line

if TYPE_CHECKING:
    from engine.models.search.encoders import MeaningEncoder

KEYWORDS = "keywords"
SETTING = "search"
NO_RUNTIME = "onnxruntime is not installed for this Python"

_loading = threading.Lock()


@dataclass(frozen=True, slots=True)
class SearchStatus:
    model: str  # Its name or its folder. It is empty while search uses keywords.
    why_keywords: str = ""

    @property
    def label(self) -> str:
        return "meaning" if self.model else KEYWORDS


class SearchModel:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._broken: dict[str, str] = {}  # Why a model failed to load, by its name.

    @property
    def chosen(self) -> str:
        stored = {} if self._config.displaced else self._config.read(SETTING)
        return str(stored.get("model", files.DEFAULT))

    def status(self) -> SearchStatus:
        """It does not load the model."""
        name = self.chosen
        if name == KEYWORDS:
            return SearchStatus("", "keywords were chosen")
        if not can_run():
            return SearchStatus("", NO_RUNTIME)
        if not files.is_on_this_machine(name):
            return SearchStatus("", f"{name} is not on this machine")
        if name in self._broken:
            return SearchStatus("", f"{name} does not load: {self._broken[name]}")
        return SearchStatus(name)

    async def load(self) -> MeaningEncoder | None:
        """None while search uses keywords."""
        return await asyncio.to_thread(self.load_now)

    def load_now(self) -> MeaningEncoder | None:
        if not (name := self.status().model):
            return None
        try:
            return load(name)
        except Exception as error:  # Neither library has an error class of its own.
            self._broken[name] = one_line(str(error))
            return None


def can_run() -> bool:
    return find_spec("onnxruntime") is not None


def load(name: str) -> MeaningEncoder:
    """A process holds one copy, however many engines it opens."""
    folder = files.folder_of(name)
    with _loading:
        return _load(folder, files.weights_in(folder))


@lru_cache(1)
def _load(folder: Path, weights: Path) -> MeaningEncoder:
    from engine.models.search.encoders import MeaningEncoder

    return MeaningEncoder(folder, weights)
