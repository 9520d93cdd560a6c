"""The workspace's versions, and changes to its files."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True, slots=True)
class Version:
    id: str
    name: str  # It is empty unless a person has given one.
    created_at: float
    live_at: float  # When it last became the live one.
    git_commit: str
    previous: str | None  # The version that was live before it.
    changed: list[str]  # The files that differ from the previous version's.
    decided: int  # How many of its drafts were decided,
    unedited: int  # and how many of those were approved as they were.

    @property
    def unedited_share(self) -> float | None:
        return self.unedited / self.decided if self.decided else None


class FileDifference(NamedTuple):
    """A text is None where the file did not exist."""

    file: str
    before: str | None
    after: str | None


@dataclass(frozen=True, slots=True)
class FileChange:
    """New content for one workspace file, which may be written only over `before`."""

    file: str
    before: bytes | None  # It is None if there is no such file yet.
    after: bytes

    @property
    def is_empty(self) -> bool:
        return self.after == (self.before or b"")
