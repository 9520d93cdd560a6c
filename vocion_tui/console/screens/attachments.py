"""What the customer attached: looking at it, saving it and opening it."""

import asyncio
from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial
from pathlib import Path

import click
import platformdirs
from PIL.Image import Image
from rich.text import Text

from engine.domain.attachment import File, Received, size_in_words
from engine.domain.ticket import Ticket
from engine.errors import BadInput
from engine.text import one_line, plural
from engine.tickets import attachments
from vocion_tui.console import pictures
from vocion_tui.console.bindings import bind, in_turn
from vocion_tui.console.screens.browser import MOVING, Browser, Row
from vocion_tui.console.screens.path_prompt import PathPrompt
from vocion_tui.console.text import Page, clock, keyed, line, paragraphs

ONLY_A_NAME = "The ticket's source gave only this file's name."
Preview = Image | str | BadInput | None


class AttachmentsScreen(Browser):
    NAME = "Attachments"
    KEYS = {
        NAME: [
            bind("enter", "enlarge", "Show a picture in the terminal's own graphics", "enlarge"),
            bind("s", "save", "Save it in a folder", "save"),
            bind("S", "save_all", "Save them all", "save all"),
            bind("o", "open", "Open it in the system's program for its kind", "open"),
        ],
        "Moving": MOVING,
    }

    def __init__(self, ticket: Ticket) -> None:
        super().__init__("From the customer")
        self._ticket, self._folder = ticket, ""
        self._received: dict[str, Received] = {}
        self._preview: Preview = None

    @property
    def file(self) -> File | None:
        return self._received[self.menu.key].file if self.menu.key else None

    def headline(self) -> Text:
        return line((one_line(self._ticket.subject), "muted"))

    async def begin(self) -> None:
        found = await attachments.of_ticket(self.reader, self._ticket.id)
        self._received = {each.name: each for each in found}
        await self.fill(list(map(_row, found)))

    async def describe(self, key: str) -> tuple[str, Page]:
        if not (file := self.file):
            self._preview = None
            return key, lambda _: paragraphs(ONLY_A_NAME if key else "", "muted")
        self._preview = await asyncio.to_thread(_preview, file)
        return key, partial(self._page, file, self._received[key].at, self._preview)

    def _page(self, file: File, at: float, preview: Preview, width: int) -> Iterator[Text]:
        yield line((f"{size_in_words(len(file.content))} · {clock(at)} · {file.type}", "muted"))
        yield Text()
        if isinstance(preview, str):
            yield from paragraphs(preview)
        elif isinstance(preview, Image) and not self.app.no_color:
            yield from pictures.blocks(preview, width, self.page.size.height - 3)
        else:
            why = f": {preview}" if isinstance(preview, BadInput) else "."
            yield line((f"There is no preview{why}", "muted"))
            opens = ", and `o` opens it" if attachments.can_be_opened(file) else ""
            yield keyed(f"`s` saves it{opens}.", "muted")

    @in_turn(lambda screen: isinstance(screen._preview, Image))
    async def action_enlarge(self) -> None:
        assert isinstance(self._preview, Image)
        failure = None
        with self.app.batch_update(), nullcontext() if self.app.is_headless else self.app.suspend():
            try:  # An error must not pass through `suspend`, which would never resume.
                await asyncio.to_thread(pictures.show_until_key, self._preview)
            except Exception as error:
                failure = error
        if failure:
            self.say(f"This terminal could not show it: {failure}", "warn", "`o` opens it.")

    @in_turn(lambda screen: screen.file, ONLY_A_NAME)
    async def action_save(self) -> None:
        assert self.file
        await self._save([self.file])

    @in_turn(lambda screen: any(each.file for each in screen._received.values()))
    async def action_save_all(self) -> None:
        await self._save([each.file for each in self._received.values() if each.file])

    async def _save(self, files: list[File]) -> None:
        what = plural(len(files), "file") if files[1:] else files[0].name
        usual = self._folder or platformdirs.user_downloads_dir()
        if typed := await self.app.ask(PathPrompt(f"Save {what} in", "save", usual, folders=True)):
            self._folder, folder = typed, Path(typed)
            saved = [await asyncio.to_thread(attachments.save, each, folder) for each in files]
            self.say(f"Saved {what} in {folder}." if saved[1:] else f"Saved {saved[0]}", "good")

    @in_turn(lambda screen: screen.file, ONLY_A_NAME)
    async def action_open(self) -> None:
        assert self.file
        path = await asyncio.to_thread(attachments.copy_to_open, self.reader, self.file)
        if await asyncio.to_thread(click.launch, str(path)):
            self.say("No program here could open it.", "warn", "`s` saves it.")
        else:
            self.say(f"Opened {path.name}.")


def _row(each: Received) -> Row:
    size = size_in_words(len(each.file.content)) if each.file else ""
    return Row(each.name, line(each.name), [line((size, "muted"))])


def _preview(file: File) -> Preview:
    try:
        return pictures.read(file) if file.type.startswith("image/") else attachments.text_of(file)
    except BadInput as error:
        return error
