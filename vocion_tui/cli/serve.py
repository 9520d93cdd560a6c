"""`serve`: the review API on loopback."""

import asyncio
import os
import secrets
import socket

import click

from engine.context import Engine
from engine.errors import VocionError
from engine.service.worker import STOP_SECONDS, work_until
from vocion_tui.cli.common import tell, with_engine
from vocion_tui.signals import stop_requests


@click.command()
@click.option("--port", type=click.IntRange(0, 65_535), default=8787, show_default=True)
@with_engine()
async def serve(engine: Engine, port: int) -> None:
    """Serve the review API on 127.0.0.1, and do the work of `vocion work`."""
    import uvicorn

    from vocion_tui.api.app import make_app

    engine.actor = engine.actor._replace(via="api")
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise VocionError(f"Cannot listen on port {port}: {error.strerror}. Try --port.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    config = uvicorn.Config(
        make_app(engine, _token(engine)),
        log_level="warning",
        lifespan="off",
        timeout_graceful_shutdown=int(STOP_SECONDS),
    )
    server, address = uvicorn.Server(config), f"http://127.0.0.1:{listener.getsockname()[1]}"
    with stop_requests() as stop_requested:
        tell(f"Listening on {address}/api/v1, described at {address}/openapi.json")
        async with asyncio.TaskGroup() as tasks:
            serving = tasks.create_task(server.serve([listener]))
            tasks.create_task(work_until(engine, serving))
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
