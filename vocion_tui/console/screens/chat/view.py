"""What the chat screen shows: a transcript over a box to type in, and the chosen answer's trace."""

from collections.abc import Iterator

from rich.text import Text
from textual import events, work
from textual.containers import Vertical
from textual.content import Content
from textual.widget import Widget
from textual.worker import Worker

from engine.domain.chat import Turn
from engine.errors import VocionError
from engine.views import chat
from vocion_tui.console.pages.trace import nodes
from vocion_tui.console.screens.base import ToolScreen
from vocion_tui.console.screens.browser import Browser
from vocion_tui.console.screens.chat import pages
from vocion_tui.console.screens.chat.conversation import OpenConversation
from vocion_tui.console.screens.chat.widgets import Question, Transcript
from vocion_tui.console.screens.throttle import once_after
from vocion_tui.console.text import line
from vocion_tui.console.widgets.lines import FAR
from vocion_tui.console.widgets.trace import TraceTree

STREAM_SECONDS = 0.05


class ChatView(ToolScreen):
    CSS_PATH = Browser.CSS_PATH

    def __init__(self, conversation: OpenConversation) -> None:
        self.answers, self.trace = Transcript(conversation), TraceTree()
        self.question = Question(conversation.ticket_id)
        self._asking = Vertical(self.question, id="asking", classes="pane")
        super().__init__()
        self.pane = "question"
        self.answering: Worker[None] | None = None
        self._trace_id: int | None = None  # Of the stored trace that is on screen.

    @property
    def conversation(self) -> OpenConversation:
        return self.answers.conversation

    @property
    def turn(self) -> Turn | None:
        """The chosen turn, once it has ended."""
        turns = self.conversation.turns[self.answers.index :]
        return turns[0] if turns and turns[0].id else None

    def panes(self) -> Iterator[Widget]:
        yield from (self.answers, self.trace, self._asking)

    def headline(self) -> Text:
        return line(pages.name_of(self.engine.workspace, self.conversation.agent))

    async def begin(self) -> None:
        self.trace.border_title = "Trace"
        await self.switch(self.conversation)

    async def switch(self, conversation: OpenConversation) -> None:
        """Show a conversation, at its end."""
        self._remember()
        await conversation.reread(self.reader)
        await self.question.switch(ticket_id := conversation.ticket_id)
        self.answers.conversation = conversation
        self.answers.label(
            f"Conversation about ticket {ticket_id}" if ticket_id else "Conversation"
        )
        self._asking.border_title = Content(f"Ask {self.headline().plain}")
        self.focus_pane("question")
        self.call_after_refresh(self.answers.move, FAR)

    def focus_pane(self, name: str) -> None:
        self.pane = name
        self.set_class(name == "trace", "-tracing")
        self.set_focus(self.get_widget_by_id(name), scroll_visible=False)
        self.draw()

    def ask(self, again: str = "") -> None:
        """Ask what is typed, or else an earlier question."""
        if self.answering:
            self.say("", advice="The answer is still coming. `esc` stops it.")
        elif text := (again or self.question.text).strip():
            if not again:
                self.question.clear()
            self.focus_pane("question")
            self.answering = self._answer(text)

    @work
    async def _answer(self, text: str) -> None:
        self.answers.move(FAR)
        try:
            await self.conversation.ask(self.engine, text, self._grew)
        except VocionError as error:
            if not self.conversation.trace:  # It never became a turn, so the text goes back.
                self.question.insert(text, (0, 0), maintain_selection_offset=False)
                self.say(str(error), "bad")

    def on_worker_state_changed(self) -> None:
        if self.answering and self.answering.is_finished:
            self.answering = None
            self.draw()
            if pages.only_quotes(self.engine, self.conversation.agent) and self.conversation.turns:
                self.answers.choose(FAR)  # The answer came whole, so none of it was read yet.

    def _grew(self, first: bool) -> None:
        """The first words are drawn at once, and the rest a few times a second."""
        if first:
            self.draw()
        else:
            once_after(STREAM_SECONDS, self, self.draw)

    def draw(self) -> None:
        turns, arriving = self.conversation.turns, self.conversation.trace
        if self.pane == "question":
            self.answers.index = len(turns) - 1
        self.answers.draw(is_marked=self.pane != "question")
        if not (turn := self.turn):
            self._trace_id = None
            self.trace.show(nodes(arriving.spans if arriving and turns else []), keep_place=True)
        elif turn.trace_id != self._trace_id:
            self._trace_id = turn.trace_id
            self._show_trace()
        self.draw_bars()

    @work(group="trace")
    async def _show_trace(self) -> None:
        spans = await chat.spans(self.reader, trace_id := self._trace_id)
        if trace_id == self._trace_id:
            self.trace.show(nodes(spans), keep_place=False)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if event.widget is self.focused and event.widget.id != self.pane:
            self.focus_pane(str(event.widget.id) if self.conversation.turns else "question")

    def on_screen_suspend(self) -> None:
        self._remember()

    def _remember(self) -> None:
        shown = self.conversation
        self.app.session.last_chats[shown.ticket_id] = shown.agent, shown.id
