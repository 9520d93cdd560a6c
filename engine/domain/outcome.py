"""What a reviewer did with a draft. The stats, replay and the list of versions all count by it."""

from enum import StrEnum, auto


class Outcome(StrEnum):
    UNEDITED = auto()
    EDITED = auto()
    REJECTED = auto()
    UNDECIDED = auto()
    SENT = auto()  # A person wrote the reply, and no agent drafted it. Only replay has these.


DECIDED = (Outcome.UNEDITED, Outcome.EDITED, Outcome.REJECTED)
