"""What the engine adds to a reply: the others in Cc, the alias in From, and the quotation.

No workflow, model, edit or API caller can give the last two, because `gmail.send` refuses the keys.
"""

import time
from collections.abc import Collection
from dataclasses import replace

from engine.domain.flag import Flag, FlagKind
from engine.domain.mail import FROM, QUOTE, Addressing, Mail
from engine.domain.run import Plan
from engine.domain.ticket import Ticket
from engine.mail.addresses import comparable, is_address, on_the_wire
from engine.policy.recipients import addresses
from engine.text import Json, one_line

MAX_QUOTED = 20_000  # Characters.
OTHER = "Also on the customer's mail, so this replies to all."


def of_ticket(ticket: Ticket, *, quotes: bool) -> Addressing:
    others = tuple(on_the_wire(each) for each in ticket.copied if is_address(each))
    quote = _quotation(ticket) if quotes and ticket.body.strip() else ""
    return Addressing(tuple(ticket.customers), others, ticket.sent_to, quote)


def with_others(plan: Plan, arguments: Json) -> Json:
    """The others on the customer's mail are copied, but only on a mail to that customer."""
    if not (others := plan.addressing.others):
        return arguments
    to, theirs = comparable(addresses(arguments.get("to"))), comparable(others)
    cc = [each for each in addresses(arguments.get("cc")) if each.lower() not in theirs]
    if to & comparable(plan.addressing.customers):
        cc += [each for each in others if each.lower() not in to]
    return arguments | {"cc": ", ".join(cc)}


def completed(plan: Plan, prepared: Json, aliases: Collection[str]) -> Json:
    """The customer's words go only to those who were on their mail, or whom the YAML copies."""
    reply, recipients = plan.addressing, comparable(Mail.of(prepared).recipients)
    if not recipients & comparable(reply.customers):
        return prepared
    added = {FROM: reply.sent_to} if reply.sent_to in aliases else {}
    if reply.quote and recipients <= comparable([*reply.customers, *reply.others, *copied(plan)]):
        added[QUOTE] = reply.quote
    return prepared | added


def explained(plan: Plan, flag: Flag) -> Flag:
    """The others are flagged like any further recipient, so that no trust rule writes to them."""
    is_other = flag.kind is FlagKind.RECIPIENT and flag.text in plan.addressing.others
    return replace(flag, note=OTHER) if is_other else flag


def as_given(prepared: Json) -> Json:
    """A mail's arguments without what `completed` added."""
    return {key: value for key, value in prepared.items() if key not in (FROM, QUOTE)}


def copied(plan: Plan) -> list[str]:
    """The addresses that the workflow's own YAML writes out in a `cc`."""
    inputs = (step.input for step in plan.steps if step.is_mail)
    return addresses([x["cc"] for x in inputs if isinstance(x, dict) and x.get("cc")])


def without_secrets(text: str) -> str:
    """A customer's text as we may pass it on."""
    from engine.models import secrets  # Its patterns are slow to compile.

    for secret in reversed(secrets.find(text)):
        text = f"{text[: secret.start]}[{secret.name}]{text[secret.end :]}"
    return text


def _quotation(ticket: Ticket) -> str:
    """Only the message's new text, and never a card number or a password that it holds."""
    text = without_secrets(ticket.body.strip()[: MAX_QUOTED * 2])
    if len(text) > MAX_QUOTED:
        text = f"{text[:MAX_QUOTED]}\n[…]"
    when = time.strftime("%a, %d %b %Y at %H:%M", time.localtime(ticket.received_at))
    who = f"{one_line(ticket.sender_name, 60)} <{one_line(ticket.customers[0], 100)}>".strip()
    lines = (f"> {line}".rstrip() for line in text.splitlines())
    return "\n".join([f"On {when}, {who} wrote:", *lines])
