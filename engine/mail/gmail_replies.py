"""The parts of Gmail's answers that we read. Gmail leaves out whatever is empty."""

from base64 import urlsafe_b64decode

from msgspec import Struct, field


class _Camel(Struct, frozen=True, rename="camel"):
    pass


class GmailMessage(_Camel, frozen=True):
    id: str = ""
    thread_id: str = ""
    label_ids: tuple[str, ...] = ()
    internal_date: int = 0  # In milliseconds.
    raw: str = ""

    @property
    def at(self) -> float:
        return self.internal_date / 1000

    @property
    def text(self) -> bytes:
        return urlsafe_b64decode(self.raw + "==")


class GmailDraft(_Camel, frozen=True):
    id: str = ""
    message: GmailMessage = field(default_factory=GmailMessage)


class HistoryEvent(_Camel, frozen=True):
    message: GmailMessage
    label_ids: tuple[str, ...] = ()  # Those that were added or removed.


class HistoryRecord(_Camel, frozen=True):
    messages_added: tuple[HistoryEvent, ...] = ()
    labels_added: tuple[HistoryEvent, ...] = ()
    messages_deleted: tuple[HistoryEvent, ...] = ()
    labels_removed: tuple[HistoryEvent, ...] = ()


class GmailLabel(_Camel, frozen=True):
    name: str
    type: str = ""


class SendAs(_Camel, frozen=True):
    send_as_email: str
    is_primary: bool = False
    is_default: bool = False
    verification_status: str | None = None


class GmailProfile(_Camel, frozen=True):
    email_address: str = ""
    history_id: str | int = ""


class GmailPage(_Camel, frozen=True):
    """One page of any listing, or a thread. Only the list that was asked for is filled."""

    messages: tuple[GmailMessage, ...] = ()
    drafts: tuple[GmailDraft, ...] = ()
    history: tuple[HistoryRecord, ...] = ()
    labels: tuple[GmailLabel, ...] = ()
    send_as: tuple[SendAs, ...] = ()
    history_id: str | int = ""
    next_page_token: str | None = None
