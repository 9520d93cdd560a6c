import asyncio

import pytest

from engine.service.lifecycle import reload
from tests.servers.boxes import box
from tests.servers.dovecot import dovecot
from tests.servers.smtp import smtp

__all__ = ["box", "dovecot", "smtp"]


@pytest.fixture
async def connected(vocion, box, engine):
    """Connects the box with some flags, and returns an engine that has its source."""

    async def connect(*flags):
        await asyncio.to_thread(box.connect, vocion, *flags)
        await reload(engine)
        return engine

    return connect
