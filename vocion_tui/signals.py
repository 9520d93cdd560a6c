"""Being told to stop, by `kill`, a service manager, or a terminal that closes."""

import asyncio
import signal
from collections.abc import Iterator
from contextlib import contextmanager

STOPPING = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]


@contextmanager
def stop_requests() -> Iterator[asyncio.Event]:
    """An event that a signal sets instead of ending the process. `nohup` keeps its effect."""
    loop, requested = asyncio.get_running_loop(), asyncio.Event()
    before = {
        each: signal.signal(each, lambda *_: loop.call_soon_threadsafe(requested.set))
        for each in STOPPING
        if signal.getsignal(each) is not signal.SIG_IGN
    }
    try:
        yield requested
    finally:
        for each, handler in before.items():
            signal.signal(each, handler)
