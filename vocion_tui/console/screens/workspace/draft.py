"""The pane beside a workspace file: the selected ticket's summary and draft, after each save."""

from collections.abc import Iterator

from rich.text import Text
from textual import work

from engine.authoring import past, replay
from engine.authoring.results import Rehearsal
from engine.domain.item import Item
from engine.domain.review import Origin
from engine.domain.ticket import TicketState
from engine.domain.trace import Trace
from engine.errors import BadInput, Unavailable
from engine.models.builtin.backend import BUILTIN
from engine.text import one_line
from engine.views import queue, reviews
from vocion_tui.console import diff
from vocion_tui.console.app import Console
from vocion_tui.console.pages.flags import lines as flag_lines
from vocion_tui.console.text import heading, keyed, line, paragraphs
from vocion_tui.console.widgets.lines import Lines

NO_TICKET = "No ticket is selected. Select one in the queue, and its draft follows each save here."


class DraftPane(Lines, can_focus=False):
    """The main screen redrafts a waiting reply. Any other is only rehearsed, and stays as it is."""

    app: Console

    def __init__(self) -> None:
        super().__init__(self._draw, id="draft", classes="pane")
        self._item: Item | None = None
        self._rehearsed: Rehearsal | None = None
        self._tried: Rehearsal | None = None  # With an edit that is not saved.
        self._is_trying = False
        self._writing = ""

    @work
    async def follow_store(self) -> None:
        reader, seen = self.app.session.reader, None
        while True:
            seen = await reader.changed(seen)
            review = self._item and self._item.review
            if not review or review != await reviews.get(reader, review.id):
                await self.read()

    async def read(self) -> None:
        selected, before = self.app.main.state.item, self._item
        item = self._item = selected and await queue.item(self.app.session.reader, selected.key)
        same = bool(item and before and item.key == before.key)
        if not (same and item and before and item.revisions == before.revisions):
            self._rehearsed, self._writing = None, ""
            if not same:
                self.end_trial()
        elif item.ticket == before.ticket:
            return
        self._show(keep_place=same)

    @work(group="rehearse", exclusive=True)
    async def rehearse(self) -> None:
        item, engine = self._item, self.app.engine
        if not (item and item.ticket) or item.is_pending or item.ticket.state is TicketState.NEW:
            return
        if not engine.staleness.typo(self.app.main.state.skill_files):
            setup, ticket = (
                replay.Setup(engine.workspace),
                await past.ticket_as_drafted(engine, item),
            )
            self._rehearsed = await replay.rehearse(engine.toolkit, setup, ticket, emit=self.stream)
            self._writing = ""
            self._show(keep_place=True)

    def try_out(self, edit: replay.Setup) -> None:
        if not (self._item and self._item.ticket):
            raise BadInput("No ticket is selected, so there is no draft to try it on.")
        self._is_trying = True
        self._try_out(self._item, edit)

    @work(group="trial", exclusive=True)
    async def _try_out(self, item: Item, edit: replay.Setup) -> None:
        engine = self.app.engine
        ticket = await past.ticket_as_drafted(engine, item)
        try:
            self._tried = await replay.rehearse(engine.toolkit, edit, ticket, emit=self.stream)
        except Unavailable as error:
            self._tried = Rehearsal(error=str(error))
        self._writing = ""
        self._show(keep_place=True)

    def end_trial(self) -> None:
        if self._is_trying:
            self.workers.cancel_group(self, "trial")
            self._is_trying, self._tried, self._writing = False, None, ""
            self._show(keep_place=True)

    def stream(self, trace: Trace) -> None:
        ticket, last = self._item and self._item.ticket, trace.spans[-1]
        if ticket and ticket.id == trace.ticket_id and "file" in last.detail:
            arriving = last.seconds is None and not last.cached and last.model != BUILTIN
            if arriving or (last.error and self._writing):
                self._writing = last.answer if arriving else ""
                self._show(keep_place=True)

    def _show(self, *, keep_place: bool) -> None:
        ticket = self._item and self._item.ticket
        made = self._rehearsed and not self._rehearsed.error
        what = "Writing" if self._writing else "Would draft" if made else "Draft"
        if self._tried and not (self._tried.error or self._writing):
            what = "Tried, not saved"
        self.label(f"{what} · {one_line(ticket.subject, 60) or ticket.id}" if ticket else what)
        self.show(self._draw, keep_place=keep_place)

    def _draw(self, width: int) -> Iterator[Text]:
        item, made = self._item, self._tried or self._rehearsed
        if not (item and item.ticket):
            yield keyed(NO_TICKET, "muted")
            return
        drafts = [each for each in item.revisions if each.origin is not Origin.EDIT]
        stored = Rehearsal(no_reply=item.ticket.explanation or "Not drafted yet.")
        if drafts and item.run:
            flags = [] if drafts[-1].edit else drafts[-1].flags
            stored = Rehearsal(drafts[-1].draft, item.run.plan.summary, flags)
        before = stored.body if made or len(drafts) < 2 else drafts[-2].draft
        shown = made if made and not made.error else stored
        if made and made.error:
            yield from (*paragraphs(made.error, "bad"), Text())
        if self._writing:
            yield from paragraphs(self._writing + "▌")
        else:
            after = shown.body
            yield from diff.inline(before or after, after) if after else paragraphs(shown.no_reply)
        yield Text()
        if item.is_open and item.revisions[-1].body != stored.body:
            yield from (line(("Your edit of this reply is kept.", "muted")), Text())
        if shown.summary:
            yield from (heading("Summary", width), *paragraphs(shown.summary), Text())
        if shown.flags:
            yield from (heading("Flags", width), *flag_lines(shown.flags, width))
