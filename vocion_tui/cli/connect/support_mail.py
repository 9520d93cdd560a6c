"""The second half of connecting a mailbox: which of its mail is support.

Questions are asked between calls of `on_engine`, because a running event loop swallows ctrl+c.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import click

from engine.config import Config
from engine.errors import BadInput, VocionError
from engine.mail import accounts
from engine.mail.addresses import is_address, on_the_wire
from engine.service import mailbox_history, support_source
from engine.service.engine import Engine
from engine.text import one_line, plural
from engine.workspace.models import Source
from vocion_tui.cli import past_mail
from vocion_tui.cli.common import on_engine, root
from vocion_tui.cli.output import show, tell

SHOWN = 10
LATER = "`vocion import --mailbox` reads past threads at any time."


def support_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--forget", is_flag=True, help="Forget the mailbox and its credential."),
        click.option("-y", "--yes", is_flag=True, help="Ask nothing."),
        click.option("--tidy/--no-tidy", default=None, help="Archive answered mail. [no]"),
        past_mail.limit_option,
        click.option("--history/--no-history", default=None, help="Read past threads. [yes]"),
        click.option("--no-source", is_flag=True, help="Only write drafts: take no mail in."),
        click.option("--days", type=click.IntRange(1, 36_500), help="First sync's reach. [14]"),
        click.option("--all", "everything", is_flag=True, help="The whole inbox is support."),
        click.option("--to", metavar="ADDRESS", help="Mail to this address is support."),
        click.option("--label", "--folder", metavar="NAME", help="Mail filed here is support."),
    ):
        command = option(command)
    return command


@dataclass(frozen=True)
class SupportChoice:
    """The flags of `support_options`."""

    label: str | None
    to: str | None
    everything: bool
    no_source: bool
    days: int | None
    history: bool | None
    threads: int | None
    tidy: bool | None
    yes: bool
    kept: Source | None  # A source of this kind that the workspace already has.

    @classmethod
    def of(cls, kind: str, *, to: str | None, **flags: Any) -> "SupportChoice":
        """The flags are checked now, before anyone signs in."""
        kept = next((each for each in on_engine(mail_sources) if each.kind == kind), None)
        choice = cls(**flags, to=to and address_of(to), kept=kept)
        if choice.picks > 1:
            raise BadInput("Give --label or --to, or else --all, or else --no-source.")
        if not (choice.picks or choice.asks or kept):
            raise BadInput("Say which mail is support: --label, --to, --all or --no-source.")
        return choice

    @property
    def picks(self) -> int:
        """How many of the answers that exclude each other were given."""
        return bool(self.label or self.to) + self.everything + self.no_source

    @property
    def asks(self) -> bool:
        return sys.stdin.isatty() and not self.yes

    def ask(self, question: str, instead: str, *, hide_input: bool = False) -> str:
        if not self.asks:
            raise BadInput(f"Give {instead}.")
        answer = str(click.prompt(question, hide_input=hide_input, err=True))
        return answer if hide_input else answer.strip()


def choose_support(kind: str, labels: list[str], choice: SupportChoice) -> str | None:
    """Preview and write the source. Returns the support address, if one was named."""
    if choice.kept and (choice.no_source or not choice.picks):
        show(f"Keeping {choice.kept.file}. To change it, give --label, --to or --all.")
        return None
    picked = (choice.label, choice.to) if choice.picks else _pick(kind, labels, choice)
    while picked and not choice.no_source:
        days = {"days": choice.days} if choice.days else {}
        source = on_engine(_preview, kind, support_source.filter_for(kind, labels, *picked) | days)
        if not choice.asks or click.confirm("Is this your support mail?", True, err=True):
            support_source.save(root(), source)
            show(f"Wrote {source.file}.")
            return picked[1]
        picked = _pick(kind, labels, choice)
    show("Approved replies become drafts in this mailbox. No source was written.")
    return None


def choose_tidy(choice: SupportChoice) -> bool | None:
    """The flag, or else the earlier answer. None if there is neither, and nobody to ask."""
    if choice.tidy is not None:
        return choice.tidy
    if (earlier := accounts.wants_tidy(Config(root()))) is not None or choice.no_source:
        return earlier
    question = "\nOnce a reply has been sent, mark the customer's mail as read and archive it?"
    return click.confirm(question, False, err=True) if choice.asks else None


def offer_history(kind: str, choice: SupportChoice) -> None:
    """It is offered once, with a new source. The mailbox stays connected if reading fails."""
    if choice.kept and not (choice.history or choice.threads):
        return
    if choice.history is False or choice.no_source or not on_engine(mail_sources):
        return
    limit = choice.threads or mailbox_history.THREADS[kind]
    if choice.asks and not choice.history:
        tell(
            f"\nAnswers can be learned from up to {limit:,} support threads of the last year."
            "\nThey are kept on this computer, and none gets a draft. No other mail is stored."
        )
        if not click.confirm("Read them now?", True, err=True):
            tell(LATER)
            return
    try:
        on_engine(past_mail.read, limit)
    except VocionError as error:
        tell(f"{error}\n{LATER}")


async def mail_sources(engine: Engine) -> list[Source]:
    return support_source.existing(engine.workspace)


def address_of(text: str) -> str:
    if not is_address(text := text.strip()):
        raise BadInput(f"{one_line(text)!r} is not an address such as support@example.com.")
    return on_the_wire(text)


def _pick(
    kind: str, labels: list[str], choice: SupportChoice
) -> tuple[str | None, str | None] | None:
    """Ask for a label or an address. `(None, None)` is the whole inbox, and None is no mail."""
    tell("\nWhich mail is support? Only that becomes tickets, and only that reaches a model.")
    tell(f"  a label     {one_line(', '.join(labels), 300) or '(this mailbox has none)'}")
    tell("  an address  such as support@example.com")
    tell("  all         the whole inbox\n  none        only write drafts here")
    while (answer := choice.ask("Support mail", "--label")).lower() not in ("all", "none"):
        picked = (None, on_the_wire(answer)) if is_address(answer) else (answer, None)
        try:
            support_source.filter_for(kind, labels, *picked)
            return picked
        except BadInput as error:
            tell(str(error))
    return (None, None) if answer.lower() == "all" else None


async def _preview(engine: Engine, kind: str, config: dict[str, str | int]) -> Source:
    source = support_source.propose(engine, kind, config)
    tell("Looking at recent mail…")
    preview = await support_source.preview(engine, engine.mailboxes, source)
    found = preview.messages
    tickets = [message for message in found if not message.skip]
    for message in tickets[:SHOWN]:
        sender = one_line(message.requester, 32)
        show(f"  {sender:32}  {one_line(message.subject, 44)}")
    aside = f", and {len(found) - len(tickets)} set aside" if len(found) > len(tickets) else ""
    count = plural(len(tickets), "unanswered thread")
    if not preview.stopped_early:
        show(f"{count} would be drafted{aside}. No model has seen them.")
        return source
    if tickets:
        show(f"At least {count} would be drafted{aside}. No model has seen them.")
    show(
        f"The preview stopped early{'' if tickets else ', before any unanswered thread'}."
        " The first sync reads the rest, which can take some minutes."
    )
    return source
