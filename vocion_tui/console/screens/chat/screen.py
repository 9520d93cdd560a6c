"""The chat screen's keys and what they do, and the ways to open it."""

from functools import partial

from textual import on

from engine.authoring import cases
from engine.domain.chat import Conversation, Rating, Turn
from engine.domain.review import ReviewState
from engine.domain.ticket import Ticket
from engine.domain.trace import Span
from engine.text import one_line, plural
from engine.views import chat
from engine.workspace.models import Agent
from vocion_tui.console.app import Console
from vocion_tui.console.bindings import bind, in_turn
from vocion_tui.console.pages.trace import span_tabs
from vocion_tui.console.screens.base import BACK, HELP
from vocion_tui.console.screens.case import CaseScreen
from vocion_tui.console.screens.chat import pages
from vocion_tui.console.screens.chat.conversation import OpenConversation
from vocion_tui.console.screens.chat.view import ChatView
from vocion_tui.console.screens.dialogs import Choose, Prompt
from vocion_tui.console.screens.viewer import Viewer
from vocion_tui.console.text import COPIED, ago
from vocion_tui.console.widgets.lines import FAR
from vocion_tui.console.widgets.trace import TraceTree

TITLE_WIDTH, NAME_WIDTH = 34, 24
RATE_FIRST = "Rate an answer first: the rating is what a case expects."


async def open_chat(app: Console, agent: str | None = None) -> None:
    """Go on with the last conversation, unless there is none or another agent is wanted."""
    last, id = app.session.last_chats.get(None, (None, None))
    agent = agent or last or app.engine.chat.first_agent()
    await app.push_screen(ChatScreen(OpenConversation(agent, id=id if agent == last else None)))


async def open_chat_about(app: Console, ticket: Ticket) -> None:
    """Go on with the last conversation about a ticket, or begin one with its agent."""
    if not (last := app.session.last_chats.get(ticket.id)):
        earlier = await chat.conversations(app.session.reader)
        found = ((each.agent, each.id) for each in earlier if each.ticket_id == ticket.id)
        last = next(found, (ticket.handler, None))
    await app.push_screen(ChatScreen(OpenConversation(last[0], ticket.id, last[1])))


class ChatScreen(ChatView):
    NAME = "Chat"
    KEYS = {
        NAME: [
            bind(BACK.key, "stop", footer="stop"),
            BACK,
            bind("tab,shift+tab,i", "go('question')", "Go back to typing", "ask"),
            bind("enter", "open_span", "In the trace: open a prompt or a call", "open"),
            bind("space", "fold", "In the trace: fold or unfold", "fold"),
            bind("t,ctrl+t", "leave_trace", footer="answers"),
            bind("r", "open_proposal", "Go to the review of what the answer proposed", "review"),
            bind(
                "enter",
                "sources",
                "Open its citations. `1` to `9`, or a click, open one",
                "sources",
            ),
            *(bind(str(number), f"cite({number})") for number in range(1, 10)),
            bind("t,ctrl+t", "go('trace')", "Its trace, or back from there", "trace"),
            bind(
                "+",
                "rate(1)",
                "Rate it good, with a note. The same key takes the rating back",
                "good",
            ),
            bind("-", "rate(-1)", "Rate it bad", "bad"),
            bind("C", "make_case", "Make an eval case of a rated answer", "eval case"),
            bind("y", "copy", "Copy it"),
            bind("j,down", "move(1)", "Down, and on to the next answer"),
            bind("k,up", "move(-1)", "Up"),
            bind("g,home", f"jump(-{FAR})", "First"),
            bind("G,end", f"jump({FAR})", "Last"),
            HELP,
        ],
        "While typing": [
            bind(
                "escape",
                "leave_typing",
                "Stop the answer and keep what has come, or else go back",
                "back",
            ),
            bind("enter", "send", "Ask", "ask"),
            bind("ctrl+j,shift+enter", "new_line", "A new line. Pasted lines stay lines"),
            bind("tab,shift+tab", "look('answers')", "Go to the answers", "answers"),
            bind("up", "look_if_empty", "The same, in an empty box"),
            bind("ctrl+t", "look('trace')", "The answer's trace", "trace"),
            bind("ctrl+g", "choose_agent", "Begin a conversation with another agent", "agent"),
            bind(
                "ctrl+o",
                "reopen",
                "Open an earlier conversation, also one from `vocion chat`",
                "earlier",
            ),
            bind("ctrl+n", "new", "Begin a new conversation", "new"),
            bind("ctrl+r", "ask_again", "Ask the question again"),
            bind("pageup", "turn_page(-1)", "Scroll up"),
            bind("pagedown", "turn_page(1)", "Scroll down"),
            bind("f1", "help", HELP.tooltip),
        ],
    }

    @property
    def has_answer(self) -> bool:
        """Whether the keys are on a turn that has an answer."""
        return bool(self.pane == "answers" and self.turn and self.turn.answer)

    @property
    def chosen(self) -> Turn:
        assert self.turn
        return self.turn

    @property
    def proposals(self) -> list[int]:
        """The reviews that the chosen turn opened, the waiting ones first."""
        states, reports = self.conversation.reviews, self.turn.reports if self.turn else []
        ids = [each.review_id for each in reports if each.review_id in states]
        return sorted(ids, key=lambda id: states[id] is not ReviewState.PENDING)

    @property
    def agents(self) -> list[Agent]:
        """Those that take work, the lead first."""
        active = (each for each in self.engine.workspace.agents.values() if each.active)
        return sorted(active, key=lambda agent: agent.slug != self.engine.workspace.lead)

    @property
    def can_change_agent(self) -> bool:
        return not self.answering and any(a.slug != self.conversation.agent for a in self.agents)

    # Asking

    @in_turn(while_typing=True)
    async def action_send(self) -> None:
        self.ask()

    @in_turn(lambda screen: screen.turn, while_typing=None)
    async def action_ask_again(self) -> None:
        self.ask(self.chosen.question)

    @in_turn(while_typing=True)
    async def action_new_line(self) -> None:
        self.question.insert("\n")

    @in_turn(lambda screen: screen.answering and screen.pane != "trace", while_typing=None)
    async def action_stop(self) -> None:
        if self.answering and not self.answering.is_cancelled:
            self.answering.cancel()

    # Moving

    async def leave(self) -> None:
        if self.pane == "trace":
            self.focus_pane("answers")
        else:
            await super().leave()

    @in_turn(while_typing=True)
    async def action_leave_typing(self) -> None:
        await self.leave()

    @in_turn(lambda screen: screen.pane == "trace")
    async def action_leave_trace(self) -> None:
        await self.leave()

    @in_turn()
    async def action_go(self, pane: str) -> None:
        self.focus_pane(pane)

    @in_turn(lambda screen: screen.conversation.turns, while_typing=True)
    async def action_look(self, pane: str) -> None:
        self.focus_pane(pane)

    @in_turn(
        lambda screen: screen.conversation.turns and not screen.question.text, while_typing=True
    )
    async def action_look_if_empty(self) -> None:
        self.focus_pane("answers")

    @in_turn()
    async def action_move(self, lines: int) -> None:
        (self.trace.move if self.pane == "trace" else self.answers.step)(lines)
        self.draw()

    @in_turn()
    async def action_jump(self, far: int) -> None:
        (self.trace.move if self.pane == "trace" else self.answers.choose)(far)
        self.draw()

    @in_turn(while_typing=None)
    async def action_turn_page(self, pages: int) -> None:
        self.answers.move(pages * max(1, self.answers.size.height - 1))

    # Looking into an answer

    @in_turn(lambda screen: screen.pane == "trace")
    async def action_fold(self) -> None:
        self.trace.fold()

    @on(TraceTree.Opened)
    def _span_clicked(self) -> None:
        self.action_open_span()

    @in_turn(lambda screen: screen.pane == "trace")
    async def action_open_span(self) -> None:
        if (node := self.trace.node) and isinstance(node.subject, Span):
            await self.app.view(node.label.plain, span_tabs(node.subject))

    @in_turn(lambda screen: screen.has_answer and screen.chosen.citations)
    async def action_sources(self) -> None:
        await self._open_citations(self.chosen.id, self.chosen.citations[0].number)

    @in_turn(lambda screen: screen.has_answer)
    async def action_cite(self, number: int) -> None:
        await self._open_citations(self.chosen.id, number)

    @in_turn(while_typing=None)
    async def action_click_citation(self, turn_id: int, number: int) -> None:
        await self._open_citations(turn_id, number)

    async def _open_citations(self, turn_id: int, first: int) -> None:
        numbers = [each.number for each in (await chat.turn(self.reader, turn_id)).citations]
        found = {n: await chat.citation(self.reader, turn_id, n) for n in (*numbers, first)}
        room = max(2, self.size.width // len(found) - 8)
        tabs = [
            (f"[{number}] {one_line(cited.title, room)}", partial(pages.citation, cited, whole))
            for number, (cited, whole) in found.items()
        ]
        await self.app.push_screen(Viewer("Citation", tabs, numbers.index(first)))

    @in_turn(lambda screen: screen.proposals)
    async def action_open_proposal(self) -> None:
        await self.app.main.visit(self.proposals[0])

    @in_turn(while_typing=None)
    async def action_click_review(self, review_id: int) -> None:
        await self.app.main.visit(review_id)

    @in_turn(lambda screen: screen.has_answer)
    async def action_rate(self, rating: Rating) -> None:
        turn, word = self.chosen, "good" if rating > 0 else "bad"
        asked = f"Rate this answer as {word}", "A note on why (optional)", "rate"
        if turn.rating == rating:
            await self.engine.chat.rate(turn.id, None)
            turn.rating, turn.note = None, ""
            self.say("The rating is taken back.")
        elif (note := await self.app.ask(Prompt(*asked))) is not None:
            await self.engine.chat.rate(turn.id, rating, note)
            turn.rating, turn.note = rating, note
            self.say(f"Rated {word}.", advice="`C` makes it an eval case.")
        self.draw()

    @in_turn(lambda screen: screen.has_answer and screen.chosen.rating, RATE_FIRST)
    async def action_make_case(self) -> None:
        await self.app.push_screen(CaseScreen(await cases.from_turn(self.engine, self.chosen.id)))

    @in_turn(lambda screen: screen.has_answer)
    async def action_copy(self) -> None:
        self.app.copy_to_clipboard(self.chosen.answer)
        self.say(COPIED)

    # Other conversations

    @in_turn(lambda screen: screen.conversation.turns and not screen.answering, while_typing=None)
    async def action_new(self) -> None:
        await self.switch(OpenConversation(self.conversation.agent, self.conversation.ticket_id))

    @in_turn(lambda screen: screen.can_change_agent, while_typing=None)
    async def action_choose_agent(self) -> None:
        agents = self.agents
        options = [(one_line(each.name, NAME_WIDTH), one_line(each.description)) for each in agents]
        if picked := await self.app.ask(Choose("Begin a conversation with", options)):
            await self.switch(OpenConversation(agents[picked[0]].slug, self.conversation.ticket_id))

    @in_turn(lambda screen: not screen.answering, while_typing=None)
    async def action_reopen(self) -> None:
        found = await chat.conversations(self.reader)
        options = [(one_line(each.title, TITLE_WIDTH), self._describe(each)) for each in found]
        if not found:
            self.say("There is no earlier conversation.", advice="Type a question, then `enter`.")
        elif picked := await self.app.ask(Choose("Earlier conversations", options)):
            earlier = found[picked[0]]
            await self.switch(OpenConversation(earlier.agent, earlier.ticket_id, earlier.id))

    def _describe(self, earlier: Conversation) -> str:
        about = earlier.ticket_id or pages.name_of(self.engine.workspace, earlier.agent)
        return f"{ago(earlier.updated_at):>7}  {one_line(about)}, {plural(earlier.turns, 'turn')}"
