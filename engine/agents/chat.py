"""Talking with an agent. Every turn is kept, whether it ends, fails or is cancelled."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from engine.agents import wiring
from engine.agents.job import Job, Toolkit
from engine.agents.loop import answer_colleague
from engine.agents.reply import recall, ticket_inputs
from engine.domain.chat import Rating, Turn, TurnState
from engine.domain.run import RunKind
from engine.domain.ticket import Ticket
from engine.errors import BadInput, VocionError
from engine.models.request import OnText, ignore
from engine.runs.plans import check_value
from engine.store import chats, reviews, tickets, traces
from engine.store.rows import Db
from engine.text import valid

MAX_MESSAGE = 50_000  # Characters.
REMEMBERED_TURNS = 8
SHORT_WORDS = 6  # A question this short is searched for together with the one before it.


class Chat:
    def __init__(self, toolkit: Toolkit) -> None:
        self._toolkit, self._store = toolkit, toolkit.context.store

    async def send(
        self,
        conversation_id: int | None,
        agent: str | None,
        text: str,
        *,
        ticket_id: str | None = None,
        on_begin: Callable[[int], None] = ignore,
        on_text: OnText = ignore,
    ) -> Turn:
        """Ask a question, and return its turn. To cancel, cancel the task.

        `on_begin` gets the conversation's id as soon as the turn is kept, however it then ends, and
        `on_text` gets the answer so far. A conversation keeps its agent and ticket. A new one goes
        to `agent`, else to the ticket's agent, else to the lead.
        """
        _check(text := text.strip(), "The message")
        if not text:
            raise BadInput("The message is empty. Type a question.")
        store = self._store
        earlier = [] if conversation_id is None else await store.read(chats.turns, conversation_id)
        if earlier:
            began = earlier[0].agent, earlier[0].ticket_id
            if (agent or began[0], ticket_id or began[1]) != began:
                raise BadInput("A conversation keeps its agent and its ticket. Start a new one.")
            agent, ticket_id = began
        ticket = await store.read(tickets.get, ticket_id) if ticket_id else None
        job = self._toolkit.job(ticket)
        asked = wiring.working_agent(
            job.workspace, agent or wiring.handler(job.workspace, ticket).slug
        )
        inputs, query = await store.read(_inputs_and_query, text, ticket, earlier)
        if ticket:
            await recall(job, asked, ticket)
        new = Turn(asked.slug, text, ticket_id, conversation_id=conversation_id or 0)
        turn = await store.write(chats.begin, new)
        on_begin(turn.conversation_id)

        def grow(so_far: str) -> None:
            turn.answer = valid(so_far)
            on_text(so_far)

        # Someone who asks again wants another try, so no answer comes from the cache.
        job = replace(job, key=f"chat {turn.id}", fresh=True, on_text=grow, sees_queue=not ticket)
        turn.state = TurnState.FAILED
        try:
            turn.answer, turn.citations = await answer_colleague(job, asked, inputs, query)
            turn.state = TurnState.DONE
        except asyncio.CancelledError:
            turn.state = TurnState.CANCELLED
            raise
        except VocionError as error:
            turn.error = str(error)
            raise
        finally:
            await store.write(_end, turn, job)
        return await store.read(chats.turn, turn.id)

    async def rate(self, turn_id: int, rating: Rating | None, note: str = "") -> None:
        """Rate an answer up or down, or with None take the rating back."""
        _check(note, "The note")
        await self._store.write(chats.rate, turn_id, rating, note.strip())

    def first_agent(self) -> str:
        """The agent that a screen offers first: the lead if it is active, else any that is."""
        workspace = self._toolkit.context.workspace
        active = [slug for slug, agent in workspace.agents.items() if agent.active]
        lead = workspace.manifest.lead
        slug = lead if lead in active or not active else active[0]
        return wiring.working_agent(workspace, slug).slug

    async def unsent(self, ticket_id: str | None) -> str:
        """The question that was typed about this ticket, or about none, and not yet asked."""
        return await self._store.read(chats.unsent, ticket_id)

    async def keep_unsent(self, ticket_id: str | None, text: str) -> None:
        await self._store.write(chats.keep_unsent, ticket_id, text)


def _check(text: str, what: str) -> None:
    check_value(text, what)
    if len(text) > MAX_MESSAGE:
        raise BadInput(f"{what} is longer than {MAX_MESSAGE:,} characters. Shorten it.")


def _inputs_and_query(
    db: Db, text: str, ticket: Ticket | None, earlier: list[Turn]
) -> tuple[dict[str, str], str]:
    inputs, query = {}, [text]
    if ticket:
        inputs = {f"ticket {name}": value for name, value in ticket_inputs(ticket).items()}
        if replies := [r for r in reviews.of_ticket(db, ticket.id) if r.kind is RunKind.WORKFLOW]:
            inputs["our drafted reply"] = reviews.revision(db, replies[-1].id).body
        query += [ticket.subject, ticket.body]
    if answered := [turn for turn in earlier if turn.state is TurnState.DONE][-REMEMBERED_TURNS:]:
        said = (f"Colleague: {turn.question}\nYou: {turn.answer}" for turn in answered)
        inputs["history"] = "\n\n".join(said)
        query += [answered[-1].question] if len(text.split()) <= SHORT_WORDS else []
    return inputs | {"message": text}, "\n".join(query)


def _end(db: Db, turn: Turn, job: Job) -> None:
    trace_id = traces.add(db, job.trace)
    chats.end(db, replace(turn, flags=job.flags, reports=job.reports, trace_id=trace_id))
