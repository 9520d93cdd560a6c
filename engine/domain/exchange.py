"""An exchange is what a customer asked, and what we replied."""

import re
from dataclasses import dataclass

NO_REPLY = (
    "no reply|do not reply|keine antwort|nicht antworten|ne pas repondre|no responder"
    "|nao responda|nao responder|non rispondere|niet beantwoorden"
).replace(" ", "[-_.]?")
# Guest and Mailer are surnames too.
_SHARED = re.compile(
    rf"([^@]*[-_.+])?({NO_REPLY}|(web|contact)?forms?|formresponses?|submissions?|notifications?"
    r"|notify|wordpress|website|webmaster|www|apache|nobody|anonymous|unknown|(?<!\.)(guest|mailer))"
    r"([-_.+\d][^@]*)?@",
    re.I,
)


@dataclass(frozen=True, slots=True)
class Exchange:
    ticket_id: str
    # The reply's row among the messages. It is negative for an approved reply that has not been
    # seen in the mailbox's sent mail.
    message_id: int
    customer: str  # Bare addresses, joined by commas. It is empty when an export has none.
    customer_name: str
    subject: str
    question: str  # The messages that were waiting, without what they quote.
    reply: str
    at: float  # Of the reply.


def stands_for_many(address: str) -> bool:
    """Whether it is the kind of address that a form puts on every visitor's message."""
    return not address or bool(_SHARED.match(address))
