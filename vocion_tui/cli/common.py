"""What commands share: the workspace that was meant, and an open engine or reader."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

import click

from engine.errors import BadInput
from engine.service.folders import is_workspace
from engine.views.reader import Reader, open_reader
from vocion_tui.cli.output import tell

if TYPE_CHECKING:
    from engine.service.engine import Engine

P = ParamSpec("P")
T = TypeVar("T")

yes_option = click.option("-y", "--yes", is_flag=True, help="Do not ask first.")


def options() -> dict[str, Any]:
    """`workspace` and `model`, as given before the command."""
    return click.get_current_context().find_root().params


def find_root() -> Path | None:
    """The folder named, else the workspace around the current folder, else the remembered one."""
    if named := options()["workspace"]:
        return Path(named).expanduser().resolve()
    from engine.config import Config  # A listing of a named workspace starts sooner without it.

    remembered = Config().read("settings").get("workspace")
    folders = [Path.cwd(), *Path.cwd().parents, *([Path(remembered)] if remembered else [])]
    return next(filter(is_workspace, folders), None)


def root() -> Path:
    folder = find_root() or Path.cwd()
    if not is_workspace(folder):
        raise BadInput(
            f"{folder} has no workspace.yaml. Name a workspace with -w, make one with"
            " `vocion init DIR`, or try `vocion demo`."
        )
    return folder


def query(
    view: Callable[Concatenate[Reader, P], Awaitable[T]], *args: P.args, **kwargs: P.kwargs
) -> T:
    """Read a view without loading the workspace, which is much quicker."""

    async def read() -> T:
        async with open_reader(root()) as reader:
            return await view(reader, *args, **kwargs)

    return asyncio.run(read())


def with_engine(
    *, strict: bool = True, via: str = "cli"
) -> Callable[[Callable[Concatenate["Engine", P], Awaitable[None]]], Callable[P, None]]:
    """Run an async command on an open engine. Unless `strict`, the last good version will do."""

    def decorate(command: Callable[Concatenate["Engine", P], Awaitable[None]]) -> Callable[P, None]:
        @wraps(command)
        def run(*args: P.args, **kwargs: P.kwargs) -> None:
            _run(lambda engine: command(engine, *args, **kwargs), strict=strict, via=via)

        return run

    return decorate


def on_engine(
    work: Callable[Concatenate["Engine", P], Awaitable[T]], *args: P.args, **kwargs: P.kwargs
) -> T:
    """Open an engine for one piece of work, for which the last good version will do."""
    return _run(lambda engine: work(engine, *args, **kwargs), strict=False)


def _run(work: Callable[["Engine"], Awaitable[T]], *, strict: bool, via: str = "cli") -> T:
    from engine.events import Indexing, Notice
    from engine.service.lifecycle import open_engine

    announced: set[str] = set()

    def report(event: object) -> None:
        if isinstance(event, Notice):
            tell(event.text)
        elif isinstance(event, Indexing) and event.is_long and event.source not in announced:
            announced.add(event.source)
            tell(f"{event.source}: indexing {event.left:,} passages for search by meaning…")

    async def main() -> T:
        model = options()["model"]
        opened = open_engine(root(), model=model, via=via, strict=strict, listener=report)
        async with opened as engine:
            return await work(engine)

    return asyncio.run(main())


def list_by_default(ctx: click.Context, listing: click.Command, as_json: bool) -> None:
    """Make a bare group list its items, and pass a `--json` given before a subcommand on to it."""
    if ctx.invoked_subcommand is None:
        ctx.invoke(listing, as_json=as_json)
    else:
        ctx.default_map = {ctx.invoked_subcommand: {"as_json": as_json}}


class JsonObject(click.ParamType):  # type: ignore[type-arg]
    name = "json"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            parsed = json.loads(value)
        except (ValueError, RecursionError) as error:
            self.fail(f"not JSON: {error}", param, ctx)
        if not isinstance(parsed, dict):
            self.fail('must be a JSON object, such as {"body": "Hello"}', param, ctx)
        return parsed
