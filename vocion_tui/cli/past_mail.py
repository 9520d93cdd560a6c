"""Reading a mailbox's past support threads, for `connect` and for `import --mailbox`."""

import sys
from contextlib import ExitStack

import click

from engine.service import mailbox_history
from engine.service.engine import Engine
from vocion_tui.cli.output import show, tell

limit_option = click.option(
    "--threads",
    type=click.IntRange(1, 1_000_000),
    metavar="N",
    help="The most past threads to read. [{imap:,} by IMAP, {gmail} by Gmail's API]".format_map(
        mailbox_history.THREADS
    ),
)


async def read(engine: Engine, limit: int | None) -> None:
    tell("Looking for answered support threads…")
    replies, bar, hidden = 0, None, not sys.stderr.isatty()
    with ExitStack() as stack:
        async for progress in mailbox_history.read(engine, engine.mailboxes, limit):
            bar = bar or stack.enter_context(
                click.progressbar(
                    length=progress.total,
                    label="Reading",
                    show_pos=True,
                    file=sys.stderr,
                    hidden=hidden,
                )
            )
            bar.length, replies = progress.total, progress.replies
            bar.update(progress.threads - bar.pos)
    if replies:
        show_read(replies)
    else:
        show("No new past replies were found in the last year's support mail.")


def show_read(replies: int) -> None:
    count = f"{replies:,} past {'reply' if replies == 1 else 'replies'}"
    show(f"Read {count}. `L` in the console, or `vocion learn`, proposes answers from them.")
