"""Choosing a workspace's search model, and fetching it if the machine lacks it."""

from pathlib import Path

from engine.config import Config
from engine.errors import BadInput, Unavailable
from engine.models.search import files, live
from engine.text import one_line

HUB_SECONDS = 10
# The thresholds for answering assume that unrelated texts are far apart, as with most models.
UNRELATED = "Where is my parcel?", "The violin has four strings."
MOST_SIMILAR = 0.4


def name_of(typed: str) -> str:
    """A folder becomes its full path, so that it is found from anywhere."""
    folder = Path(typed).expanduser()
    if typed != live.KEYWORDS and folder.is_dir():
        return str(folder.resolve())
    if typed.startswith((".", "~")) or folder.is_absolute():
        raise BadInput(f"{typed} is not a folder.")
    return typed


def needs_fetching(name: str) -> bool:
    if name == live.KEYWORDS or Path(name).is_absolute():
        return False
    return live.can_run() and not files.is_on_this_machine(name)


def fetch(name: str) -> None:
    """Into the standard cache, with the library's own progress bars. Only data is fetched."""
    from huggingface_hub import hf_hub_download, model_info

    try:
        offered = {each.rfilename for each in model_info(name, timeout=HUB_SECONDS).siblings or ()}
        weights = [each for each in files.WEIGHTS if each in offered][:1]
        if not weights or files.TOKENIZER not in offered:
            raise BadInput(f"{name} {files.INCOMPLETE}")
        for file in [*offered & {files.TOKENIZER, files.POOLING}, *weights]:
            hf_hub_download(name, file)
    except BadInput:
        raise
    except Exception as error:  # They come from the hub's library, its HTTP client and the disk.
        raise Unavailable(f"{name} could not be fetched: {one_line(str(error))}") from error


def choose(config: Config, name: str) -> None:
    """Try the model, and store it. If it fails, the earlier choice stays."""
    if name != live.KEYWORDS:
        _try(name)
    config.write(live.SETTING, {"model": name})


def _try(name: str) -> None:
    if not live.can_run():
        raise Unavailable(f"Search by meaning cannot run: {live.NO_RUNTIME}.")
    if not files.is_on_this_machine(name):
        raise BadInput(f"{name} {files.INCOMPLETE}")
    try:
        first, second = live.load(name).encode(UNRELATED)
    except Exception as error:  # Neither library has an error class of its own.
        raise BadInput(f"{name} does not load: {one_line(str(error))}") from error
    if first @ second > MOST_SIMILAR:
        raise BadInput(
            f"{name} finds unrelated sentences alike, so builtin would answer wrongly."
            " Choose a sentence-transformers model, such as one of the MiniLM family."
        )
