"""The rows of long listings, which may hold 50,000. Times stay as SQLite gives them, in ISO form.

Scripts read these rows as JSON, and depend on every key.
"""

from msgspec import Struct, field

from engine.domain.labels import Labels


class ListedReview(Struct, rename="camel"):
    id: int
    kind: str
    state: str
    title: str
    hash: str
    ticket_id: str | None
    created_at: str | None
    expires_at: str | None
    labels: Labels = field(default_factory=dict)


class ListedTicket(Struct, rename="camel"):
    id: str
    sender: str = field(name="from")
    subject: str
    body: str
    state: str
    explanation: str = field(name="reason")
    requester: str = field(name="replyTo")
    received_at: str
    urgency: str | None
    priority: str
    agent: str  # The one that has it now.
    labels: Labels = field(default_factory=dict)
