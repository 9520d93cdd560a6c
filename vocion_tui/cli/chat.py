"""Working with an agent directly: `chat` and `mission`."""

import asyncio
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from threading import current_thread, main_thread
from typing import Any

import click

from engine.agents.missions import run_mission
from engine.agents.wiring import working_agent
from engine.domain.chat import Citation, Turn
from engine.domain.flag import Flag
from engine.errors import BadInput, VocionError
from engine.service.engine import Engine
from engine.text import iso, one_line, visible
from engine.views import chat as views
from vocion_tui import json_shapes
from vocion_tui.cli.common import with_engine
from vocion_tui.cli.output import json_option, show, show_json, show_table, tell
from vocion_tui.json_shapes import camel_case

HELP = "/open N shows a citation. /up and /down [NOTE] rate the answer. /quit or ctrl+d leaves."


@click.command()
@click.argument("agent", required=False)
@click.option("-m", "--message", help="Ask this, print the answer and exit.")
@click.option("--ticket", metavar="ID", help="Talk about this ticket.")
@click.option("--resume", metavar="ID", type=int, help="Go on with this conversation.")
@click.option("--list", "listing", is_flag=True, help="List the conversations.")
@json_option
@with_engine()
async def chat(
    engine: Engine,
    agent: str | None,
    message: str | None,
    ticket: str | None,
    resume: int | None,
    listing: bool,
    as_json: bool,
) -> None:
    """Talk with an agent, by default the lead.

    In place of a question, /open N shows a citation of the last answer, and /up [NOTE] or
    /down [NOTE] rates it. They work with -m too.
    """
    if listing:
        found = await views.conversations(engine.reader)
        if as_json:
            return show_json([camel_case(each._asdict()) for each in found])
        rows = ((*each[:-1], iso(each.updated_at)) for each in found)
        header = ("id", "agent", "ticket", "title", "turns", "updated")
        return show_table(header, rows, "No conversations yet.")
    earlier = [] if resume is None else await views.turns(engine.reader, resume)
    session = ChatSession(engine, agent, ticket, resume, as_json)
    if message is not None:
        return await session.take(message)
    if agent:  # A wrong name is refused now, before a question is typed in vain.
        working_agent(engine.workspace, agent)
    for turn in earlier:
        _show_turn_json(turn) if as_json else show(f"> {turn.question}\n{turn.answer}\n")
    return await session.converse()


@click.command()
@click.argument("slug")
@click.option("--prompt", default="", help="What to look at this time, beside the goal.")
@json_option
@with_engine()
async def mission(engine: Engine, slug: str, prompt: str, as_json: bool) -> None:
    """Run a mission now. Its report waits as a review."""
    run = await run_mission(engine.toolkit, slug, prompt=prompt)
    if as_json:
        return show_json(json_shapes.run(run))
    show(run.plan.input["body"])
    _tell_flags(run.plan.flags)
    return tell(f"The report waits as review {run.progress.review_id}.")


@dataclass
class ChatSession:
    engine: Engine
    agent: str | None
    ticket: str | None
    conversation: int | None
    as_json: bool
    printed: str = ""

    async def converse(self) -> None:
        at_terminal = sys.stdin.isatty()
        if at_terminal:
            tell(f"{self.engine.models.label()}. {HELP} ctrl+c stops an answer.")
        while (line := _read_line(at_terminal)) not in (None, "/quit"):
            try:
                if line:
                    await self.take(line)
            except VocionError as error:
                if not at_terminal:
                    raise
                tell(str(error))

    async def take(self, line: str) -> None:
        word, _, rest = line.strip().partition(" ")
        if word in ("/up", "/down"):
            turn_id = await self._last_answer()
            await self.engine.chat.rate(turn_id, 1 if word == "/up" else -1, rest)
            tell(f"Rated {word[1:]}.")
        elif word == "/open" and (number := rest.strip(" []")).isdecimal() and len(number) < 4:
            turn_id = await self._last_answer()
            cited, whole = await views.citation(self.engine.reader, turn_id, int(number))
            if self.as_json:
                show_json(asdict(cited) | {"whole": whole})
            else:
                _show_citation(cited, whole)
        elif word.startswith("/") and word[1:].isalpha():
            raise BadInput(HELP)
        else:
            await self._ask(line)

    async def _last_answer(self) -> int:
        """The id of the last turn of this conversation, else of the latest one."""
        latest = await views.conversations(self.engine.reader)
        if not latest:
            raise BadInput("There is no answer yet. Ask something first.")
        return (await views.turns(self.engine.reader, self.conversation or latest[0].id))[-1].id

    async def _ask(self, text: str) -> None:
        asked = self.conversation, self.agent, text
        task = asyncio.create_task(
            self.engine.chat.send(
                *asked, ticket_id=self.ticket, on_begin=self._began, on_text=self._print
            )
        )
        with _on_interrupt(lambda *_: task.get_loop().call_soon_threadsafe(task.cancel)):
            await asyncio.wait([task])
        if self.printed:
            show()
            self.printed = ""
        if task.cancelled():
            raise VocionError("Stopped.")
        turn = task.result()
        if self.as_json:
            return _show_turn_json(turn)
        if lines := [_source(each) for each in turn.citations]:
            show("\n".join(["", *lines]))
        for report in turn.reports:
            review = f" as review {report.review_id}" if report.review_id else ""
            tell(f"{report.name}: {report.state}{review}")
        return _tell_flags(turn.flags)

    def _began(self, conversation: int) -> None:
        self.conversation = conversation

    def _print(self, so_far: str) -> None:
        if self.as_json:
            return
        text = visible(so_far.rstrip())
        if not text.startswith(self.printed):  # The model was asked again.
            show("\n[starting again]")
            self.printed = ""
        click.echo(text[len(self.printed) :], nl=False)
        self.printed = text


@contextmanager
def _on_interrupt(handler: Callable[..., Any]) -> Iterator[None]:
    if current_thread() is not main_thread():
        yield
        return
    before = signal.signal(signal.SIGINT, handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def _read_line(prompt: bool) -> str | None:
    try:
        with _on_interrupt(signal.default_int_handler):
            return input("\n> " if prompt else "").strip()
    except (EOFError, KeyboardInterrupt):
        return None


def _source(cited: Citation) -> str:
    where = cited.link or f"{cited.source}: {cited.document}"
    return f"[{cited.number}] {one_line(cited.title, 70)} ({one_line(where)})"


def _show_citation(cited: Citation, whole: str | None) -> None:
    show(f"{_source(cited)}\n\n{cited.text}")
    if whole is None:
        tell("Its document is no longer in the source.")
    elif whole.strip() != cited.text.strip():
        show(f"\n--- The whole document ---\n\n{whole.strip()}")


def _show_turn_json(turn: Turn) -> None:
    fields = camel_case(asdict(turn))
    fields["actions"] = [camel_case(report) for report in fields.pop("reports")]
    show_json(fields)


def _tell_flags(flags: list[Flag]) -> None:
    for flag in flags:
        tell(f"Flag: {flag.text} {flag.note}".replace("  ", " "))
