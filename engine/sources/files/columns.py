"""Which column of an export holds what. Names match without case, spaces or punctuation."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from engine.errors import BadInput
from engine.text import fold, one_line, valid

Choice = Mapping[str, str | Sequence[str]]  # The user's own: field → column, or columns in order.

_CUSTOMER = (
    "requester customer primarycustomer contact from sender client user reporter author your"
)
_IDS = "id ticketid uuid key caseid ticketnumber ticketno casenumber conversationid issuekey"
_BODIES = "body content text description message"


def _customers(*endings: str) -> str:
    return " ".join(who + ending for who in _CUSTOMER.split() for ending in endings)


# Field → its usual names, best first.
TICKETS = {
    "id": f"{_IDS} number ticket",
    "subject": "subject title summary ticketsubject emailsubject topic betreff objet asunto",
    "body": (
        f"descriptiontext plainbody {_BODIES} ticketdescription ticketbody messagebody emailbody"
        " bodytext bodyplain bodycontent messagetext yourmessage question inquiry enquiry details"
        " threadsbody embeddedthreadsbody commentsbody commentbody sourcebody htmlbody bodyhtml"
        " comment beschreibung nachricht mensaje descripción customermessage customerquestion"
    ),
    "reply": (
        "reply ourreply agentreply staffreply supportreply lastreply replytext replybody answer"
        " agentanswer response ourresponse agentresponse supportresponse resolutionnotes"
        " resolutionnote resolutiontext resolutiondetails resolutionsummary closenotes solution"
        " ouranswer publicreply replymessage answertext responsetext solutiontext resolutioncomment"
        " resolution ticketresolution antwort lösung réponse respuesta"
    ),
    "direction": "direction messagedirection authortype sendertype authorrole senderrole",
    "email": (
        f"{_customers('email', 'emailaddress')} email emailaddress mail fromaddress senderaddress"
        " viasourcefromaddress sourceauthoremail emailadresse correo courriel"
    ),
    "name": (
        f"{_customers('name')} fullname name viasourcefromname firstname primarycustomerfirst"
        f" {_CUSTOMER} contactid"
    ),
    "date": (
        "receivedat received createdat createdtime created createddate datecreated createdon date"
        " timestamp opened openedat submittedat datetime sentat sent datum fecha updatedat"
    ),
    "priority": "priority ticketpriority urgency priorität",
    "status": "status ticketstatus state",
    "link": "link url permalink",
}
DOCUMENTS = {
    "id": _IDS,
    "subject": "subject title summary name question",
    "body": f"{_BODIES} answer",
    "date": "receivedat updatedat createdat timestamp",
    "link": TICKETS["link"],
}
# The names that a Vocion workspace's `fieldMapping` uses.
_UPSTREAM = {"externalid": "id", "title": "subject", "content": "body", "uri": "link"}
_UPSTREAM |= {"lastmodifiedat": "date", "from": "email"}


class Entry(NamedTuple):
    """A message that is nested in its ticket's record."""

    texts: list[str]  # A help desk may give it in several forms. The best comes first.
    date: str
    is_ours: bool


@dataclass(frozen=True, slots=True)
class ExportRow:
    """One record of an export. `place` names it as its file's editor would, as in `row 7`."""

    line: int
    place: str
    cells: Mapping[str, str]
    fault: str = ""  # Why it cannot be read, to follow `place` in a sentence.
    entries: Sequence[Entry] = ()


@lru_cache(4096)
def plain(name: str) -> str:
    """`Ticket ID [txt]`, `ticket_id` and `ticketId` are one name."""
    return re.sub(r"\[\w*\]|\([^()]*\)|[\W_]", "", fold(name)) or name.strip()


class Columns:
    """Finds fields in rows, by the user's choice or else by the usual names."""

    def __init__(self, usual: Mapping[str, str], chosen: Choice) -> None:
        self.chosen: dict[str, Sequence[str]] = {}
        for given, names in chosen.items():
            field = _UPSTREAM.get(plain(given), plain(given))
            if field not in usual:
                raise BadInput(f"cannot map a column to `{given}`. Use one of {', '.join(usual)}.")
            self.chosen[field] = [names] if isinstance(names, str) else names
        picked = {field: [plain(name) for name in names] for field, names in self.chosen.items()}
        taken = {name for names in picked.values() for name in names}
        free = {field: [n for n in all.split() if n not in taken] for field, all in usual.items()}
        self._wanted = free | picked
        self.find = lru_cache(64)(self._find)

    def _find(self, header: tuple[str, ...]) -> dict[str, list[str]]:
        """Each field's columns, best first."""
        names = {plain(name[:200]): name for name in reversed(header)}
        found = {f: [names[n] for n in wanted if n in names] for f, wanted in self._wanted.items()}
        return {field: columns for field, columns in found.items() if columns}

    def values(self, row: ExportRow) -> dict[str, list[str]]:
        """Each field's cells that are not empty, best first."""
        return {
            field: cells
            for field, names in self.find(tuple(row.cells)).items()
            if (cells := [cell for name in names if (cell := row.cells[name].strip())])
        }

    def require(self, header: Iterable[str]) -> None:
        """Refuse an export that has no text to read, or lacks a column that the user named."""
        header = tuple(header)
        found = self.find(header)
        listed = f"Its columns: {one_line(valid(', '.join(filter(None, header))), 300)}."
        for field, names in self.chosen.items():
            if field not in found:
                raise BadInput(f"there is no column `{' or '.join(names)}` for {field}. {listed}")
        if "body" not in found:
            raise BadInput(
                "the export has no body column, and a subject alone is not enough to answer."
                " Export it with the description, or name the column: `--map body=COLUMN`, or"
                f" `fieldMapping` in a source. {listed}"
            )
