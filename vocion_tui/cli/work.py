"""`import`, `run`, `work` and `serve`: the engine without the console."""

import asyncio
import os
import secrets
import socket
import sys
import time
from pathlib import Path

import click

from engine.domain.ticket import TicketState
from engine.errors import BadInput, VocionError
from engine.mail.addresses import recipients
from engine.runs import plans
from engine.service import worker
from engine.service.engine import Engine
from engine.sources.importing import import_paths
from engine.text import Json, plural
from engine.tickets.intake import Fate
from engine.views import listings, tickets
from vocion_tui import json_shapes
from vocion_tui.cli import past_mail
from vocion_tui.cli.common import JsonObject, with_engine
from vocion_tui.cli.output import json_option, show, show_json, tell
from vocion_tui.cli.runs import report
from vocion_tui.signals import stop_requests

SEE_FAILED = "See `vocion tickets list --state failed`."


@click.command("import")
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--map",
    "pairs",
    multiple=True,
    metavar="FIELD=COLUMN",
    help="Name the column for id, subject, body, reply, email, name, date, priority, status,"
    " direction or link.",
)
@click.option("--dates", type=click.Choice(["dmy", "mdy"]), help="How to read 01/02/2026.")
@click.option(
    "--encoding", default="utf-8", help="Of files that are not UTF-8. By default it is guessed."
)
@click.option("--ours", multiple=True, metavar="ADDRESS", help="Mail from here is our own reply.")
@click.option("--mailbox", is_flag=True, help="Read the connected mailbox's past support threads.")
@past_mail.limit_option
@with_engine()
async def import_(
    engine: Engine,
    paths: tuple[Path, ...],
    pairs: tuple[str, ...],
    dates: str | None,
    encoding: str,
    ours: tuple[str, ...],
    mailbox: bool,
    threads: int | None,
) -> None:
    """Take ticket files or folders, draft them, and exit.

    Reads .eml, mbox, JSON, JSONL, CSV, xlsx, .txt and .md. Importing twice adds nothing.
    What was already answered is kept as history, and gets no draft.
    """
    if mailbox == bool(paths) or (threads and not mailbox):
        raise BadInput("Name files or folders, or else give --mailbox, which --threads limits.")
    if mailbox:
        return await past_mail.read(engine, threads)
    if bad := next((pair for pair in pairs if "=" not in pair), None):
        raise BadInput(f"--map {bad}: write FIELD=COLUMN, such as body=Description.")
    mapping = dict(pair.split("=", 1) for pair in pairs)
    fates, problems, guessed = await import_paths(
        engine,
        engine.mailboxes,
        paths,
        mapping=mapping,
        dates=dates,
        encoding=encoding,
        ours=recipients("--ours", list(ours)).split(", "),
    )
    for problem in problems:
        tell(str(problem))
    if guessed:
        tell(f"Mail from {', '.join(guessed)} was read as yours, because it answers many people.")
    counts = [f"{count:,} {fate}" for fate, count in fates.items() if fate is not Fate.PAST_REPLY]
    if counts or not fates:
        show(", ".join(counts) or "No tickets found.")
    failed, began = 0, time.time()
    if waiting := await tickets.count(engine.reader, TicketState.NEW):
        hidden = not sys.stderr.isatty()
        with click.progressbar(
            length=waiting, label="Drafting", show_pos=True, file=sys.stderr, hidden=hidden
        ) as bar:
            await engine.drafter.draft_all(lambda: bar.update(1))
        await engine.delivery.deliver_due()
        in_review = await tickets.count(engine.reader, TicketState.IN_REVIEW)
        unanswerable, failed = await listings.failed_since(engine.reader, began)
        show(f"{plural(in_review, 'ticket')} in review. Open the console with `vocion`.")
        if unanswerable:
            tell(f"{unanswerable:,} with no text or no address. {SEE_FAILED}")
    if fates[Fate.IGNORED]:
        tell("Mail of yours that answers none of these questions was ignored.")
    if fates[Fate.PAST_REPLY]:
        past_mail.show_read(fates[Fate.PAST_REPLY])
    if errors := sum(problem.severity == "error" for problem in problems):
        raise BadInput(f"{plural(errors, 'problem')} above kept some input from loading.")
    if failed:
        raise VocionError(f"The agent failed on {plural(failed, 'ticket')}. {SEE_FAILED}")
    return None


@click.command()
@click.argument("workflow")
@click.option("--input", "input", type=JsonObject(), default="{}", help="The run's input.")
@json_option
@with_engine()
async def run(engine: Engine, workflow: str, input: Json, as_json: bool) -> None:
    """Start a workflow, and exit when it pauses or ends."""
    started = await engine.delivery.start(plans.of_workflow(engine.workspace, workflow, input))
    if as_json:
        show_json(json_shapes.run(started))
    report(started, tell if as_json else show)


@click.command()
@click.option("--once", is_flag=True, help="Do what is due, then exit.")
@with_engine()
async def work(engine: Engine, once: bool) -> None:
    """Sync, draft, expire and deliver, without the console."""
    if once:
        if trouble := await worker.work_once(engine):
            raise VocionError("\n".join(trouble))
        return
    with stop_requests() as stop_requested:
        tell(f"Working on {engine.root}. Stop with ctrl+c.")
        await worker.work_until(engine, stop_requested.wait())


@click.command()
@click.option("--port", type=click.IntRange(0, 65_535), default=8787, show_default=True)
@with_engine(via="api")
async def serve(engine: Engine, port: int) -> None:
    """Serve the review API on 127.0.0.1, and do the work of `vocion work`."""
    import uvicorn

    from vocion_tui.api.app import make_app

    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise VocionError(f"Cannot listen on port {port}: {error.strerror}. Try --port.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    config = uvicorn.Config(
        make_app(engine, _token(engine)),
        log_level="warning",
        lifespan="off",
        timeout_graceful_shutdown=int(worker.STOP_SECONDS),
    )
    server, address = uvicorn.Server(config), f"http://127.0.0.1:{listener.getsockname()[1]}"
    with stop_requests() as stop_requested:
        tell(f"Listening on {address}/api/v1, described at {address}/openapi.json")
        async with asyncio.TaskGroup() as tasks:
            serving = tasks.create_task(server.serve([listener]))
            tasks.create_task(worker.work_until(engine, serving))
            await stop_requested.wait()  # Uvicorn passes on the signals that it takes itself.
            server.should_exit = True


def _token(engine: Engine) -> str:
    """The token is never printed, because a server's output often ends up in a log."""
    if given := os.environ.get("VOCION_API_TOKEN"):
        return given
    token: str | None = engine.config.read("api").get("token")
    if not token:
        token = f"vcn_live_{secrets.token_urlsafe(24)}"
        engine.config.write("api", {"token": token})
    tell(f"The bearer token is in {engine.config.path('api')}")
    return token
