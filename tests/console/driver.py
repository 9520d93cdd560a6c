"""The real console on a headless screen: press its keys, and read what it paints."""

import asyncio
import time
from contextlib import asynccontextmanager
from unittest import mock

from textual import events
from textual.keys import _character_to_key

from vocion_tui.console.app import Console
from vocion_tui.console.session import open_session

PATIENCE = 60
UNHURRIED = 2.0  # Seconds between the keys of someone who thinks about each.
CHARACTERS = {"space": " ", "enter": "\r", "tab": "\t"}


class Clock:
    """What Textual stamps its events with. It moves only when a test presses a key or waits."""

    seconds = 1000.0

    @classmethod
    def get_time(cls):
        return cls.seconds


class Driver:
    def __init__(self, app, pilot):
        self.app, self.pilot, self.main = app, pilot, app.main

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.lines)

    def pane(self, name):
        """One pane's words, with its wrapping undone."""
        region = self.main.query_one(f"#{name}").content_region
        strips = self.main._compositor.render_strips()[region.y : region.bottom]
        return " ".join(" ".join(s.crop(region.x, region.right).text for s in strips).split())

    def send(self, *keys, gap=UNHURRIED):
        """Each key is stamped `gap` after the last, but all arrive at once, as on a slow link."""
        for key in keys:
            Clock.seconds += gap
            name = _character_to_key(key) if len(key) == 1 else key
            self.app.post_message(events.Key(name, key if len(key) == 1 else CHARACTERS.get(key)))

    async def type(self, keys, gap):
        """One key at a time, with the screen painted in between."""
        for key in keys:
            await self.pilot.pause(0)
            await self.press({" ": "space", "\n": "enter"}.get(key, key), gap=gap)

    async def press(self, *keys, gap=UNHURRIED):
        self.send(*keys, gap=gap)
        read = asyncio.Event()
        if self.app.call_later(read.set):
            await self.until(lambda: self.app._exit or read.is_set())
        await self.until(lambda: self.app._exit or self.app.keys_free.is_set())
        if self.app.failure:
            raise self.app.failure
        if not self.app._exit:
            await self.pilot.pause(0)

    async def until(self, condition):
        deadline, pause = time.monotonic() + PATIENCE, 0.002
        while not condition():
            if failure := self.app.failure:
                raise failure
            assert time.monotonic() < deadline, f"never happened:\n{self.text}"
            await asyncio.sleep(pause := min(pause * 1.5, 0.03))  # A look may render the screen.

    async def see(self, *texts, pane=None):
        def all_shown():
            shown = self.pane(pane) if pane else self.text
            return all(text in shown for text in texts)

        await self.until(all_shown)

    async def read(self):
        """Let the screen be painted."""
        await self.pilot.pause(0)
        return self.text

    async def approve(self):
        """Press `a`, and again for as long as it only scrolls on."""
        await self.type("a", UNHURRIED)
        while "more to read" in self.text:
            await self.type("a", UNHURRIED)

    async def quit(self):
        self.send("q")
        await self.until(lambda: self.app._exit)


@asynccontextmanager
async def console(root, *, size=(160, 45), ready=True, **options):
    with mock.patch("textual.message._time", Clock):
        async with open_session(root, **options) as session:
            app = Console(session)
            async with app.run_test(size=size) as pilot:
                driver = Driver(app, pilot)
                if ready:
                    await driver.until(app.session.ready.is_set)
                    await pilot.pause(0)
                yield driver
            if app.failure:
                raise app.failure
