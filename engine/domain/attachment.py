"""A file that comes in with a message, or goes out with a mail."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass
from hashlib import sha256
from itertools import count
from pathlib import PurePosixPath

import msgspec

from engine.text import HIDDEN, Json

ATTACHMENTS = "attachments"  # The key in a mail's arguments, in an edit and in an answer's file.
ONLY_REVIEWERS_ATTACH = "only a reviewer in the console or the CLI, or an answer, attaches files."
TEXT_INPUT = "text of the attachment"  # With its name, this names an input of a model.
MAX_FILE_BYTES = 26_000_000  # No larger file fits in a mail.
MAX_NAME_BYTES = 200  # File systems allow 255, and a number may be added.

_FORBIDDEN = re.compile(r'[<>:"|?*]')
_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)", re.I)


@dataclass(frozen=True, slots=True)
class Attachment:
    """It names its bytes by their hash, so a revision's hash covers them too."""

    name: str
    type: str  # A media type.
    size: int
    sha256: str

    def __str__(self) -> str:
        return f"{self.name} ({size_in_words(self.size)})"


@dataclass(frozen=True, slots=True)
class File:
    """An attachment with its bytes."""

    name: str  # As `safe_name` gives it.
    type: str
    content: bytes

    @property
    def attachment(self) -> Attachment:
        digest = sha256(self.content).hexdigest()
        return Attachment(self.name, self.type, len(self.content), digest)


@dataclass(frozen=True, slots=True)
class Received:
    """An attachment of a customer's message."""

    name: str  # No other attachment of the ticket has it.
    at: float
    file: File | None  # It is None if the source gave only the name, as Slack does.


def as_json(attachments: Iterable[Attachment]) -> list[Json]:
    return [asdict(each) for each in attachments]


def from_json(value: object) -> tuple[Attachment, ...]:
    """It is empty for any other value, such as a list of paths."""
    try:
        return msgspec.convert(value, tuple[Attachment, ...])
    except (msgspec.ValidationError, UnicodeError):
        return ()


def safe_name(name: str) -> str:
    """A name that is one plain, visible file on any system, and that reads as what it is."""
    name = unicodedata.normalize("NFC", " ".join(HIDDEN.sub("", name).split()))
    name = _FORBIDDEN.sub("_", re.split(r"[/\\]", name)[-1]).lstrip(" .-~").rstrip(" .")
    stem, suffix = PurePosixPath(name).stem, PurePosixPath(name).suffix
    if len(suffix) > 20:
        stem, suffix = name, ""
    stem = stem.encode()[: MAX_NAME_BYTES - len(suffix.encode())].decode(errors="ignore")
    name = (stem + suffix).rstrip(" .") or "attachment"
    return f"_{name}" if _DEVICE.match(name) else name


def free_name(name: str, taken: Collection[str]) -> str:
    """The name, or else `name (2).pdf` and so on. Some file systems ignore case, so this does."""
    stem, suffix = PurePosixPath(name).stem, PurePosixPath(name).suffix
    used = {each.casefold() for each in taken}
    names = (f"{stem} ({number}){suffix}" if number > 1 else name for number in count(1))
    return next(each for each in names if each.casefold() not in used)


def size_in_words(size: int) -> str:
    if size < 1000:
        return f"{size} B"
    return f"{size / 1000:.0f} kB" if size < 999_500 else f"{size / 10**6:.1f} MB"
