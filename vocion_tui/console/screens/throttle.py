"""Doing something once for many events, such as keystrokes or the words of a streaming answer."""

import asyncio
from collections.abc import Awaitable, Callable

from textual import work
from textual.dom import DOMNode

Callback = Callable[[], Awaitable[None] | None]
KEEP_SECONDS = 0.2  # Typing is safe from a crash after this long.


def once_after(seconds: float, node: DOMNode, callback: Callback) -> None:
    """Further calls for this node do nothing until `callback` has been called."""
    waiting = (each for each in node.workers if each.group == "throttle" and not each.is_finished)
    if not any(each.node is node for each in waiting):
        _call_after(node, seconds, callback)


@work(group="throttle")
async def _call_after(node: DOMNode, seconds: float, callback: Callback) -> None:
    await asyncio.sleep(seconds)
    if running := callback():  # It gets a worker of its own, so that no call meanwhile is lost.
        node.run_worker(running)
