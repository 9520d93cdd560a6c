"""Rewriting and translating the text on screen. Each change of the text is one model call."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace

from engine.agents import rewrite_prompts as prompts
from engine.agents import signatures, wiring
from engine.agents.job import Job, Toolkit
from engine.agents.reply import ticket_inputs
from engine.agents.retrieval import rewrite_citations
from engine.agents.rewrite_prompts import TEXT, USUAL, Change
from engine.agents.staleness import Staleness
from engine.config import language
from engine.domain.flag import FlagKind
from engine.domain.item import Item
from engine.domain.knowledge import Passage
from engine.domain.review import Revision
from engine.domain.run import REVIEWER, Plan, Rewrite
from engine.domain.trace import REWRITE, TRANSLATE
from engine.errors import BadInput, Conflict
from engine.flags import carried
from engine.language import letters
from engine.language.languages import ENGLISH, language_of
from engine.language.sentences import sentences
from engine.models.builtin.backend import BUILTIN
from engine.models.request import ModelError, OnText, ignore
from engine.reviews import rewrites
from engine.reviews.editing import Editors
from engine.runs.plans import check_value
from engine.store import traces
from engine.store.rows import Db
from engine.workspace import pipeline
from engine.workspace.models import Agent, Skill

MAX_TEXT = 20_000  # Characters of a text to rewrite, and of a note.
NEEDS_MODEL = (
    "Rewriting and translating need a language model, and builtin is rule-based. Nothing has"
    " changed. Run `vocion connect model`."
)


@dataclass(frozen=True, slots=True)
class Translation:
    """It is only for reading. A part is empty if the item has no such text."""

    language: str
    message: str  # The subject, and all that the customer awaits an answer to.
    earlier: str  # The thread's earlier messages.
    reply: str  # Without the signature.
    hash: str  # Of the revision that `reply` translates.


class Rewriter:
    """On any error, and when its task is cancelled, each method leaves the review as it was.

    `on_text` gets the new text so far. With a `hash`, only that revision is rewritten.
    """

    def __init__(self, toolkit: Toolkit, editors: Editors) -> None:
        self._toolkit, self._editors, self._context = toolkit, editors, toolkit.context
        self._store, self._gate = toolkit.context.store, toolkit.gate

    def require_model(self, item: Item) -> None:
        """Raise `Conflict` if there is no language model, so that nobody types a note in vain."""
        self._writer(item)

    async def rewrite(
        self, review_id: int, note: str, *, hash: str | None = None, on_text: OnText = ignore
    ) -> Revision:
        """Change the text as a note asks, or as the one of `USUAL` that it names."""
        note = _checked(note, "note")
        change = USUAL.get(note.lower()) or prompts.noted(note)
        return await self._change(review_id, change, None, hash, on_text)

    async def expand(
        self,
        review_id: int,
        words: str | None = None,
        *,
        hash: str | None = None,
        on_text: OnText = ignore,
    ) -> Revision:
        """Write a whole reply from a few words, by default those that stand in the reply."""
        return await self._change(review_id, prompts.EXPAND, words, hash, on_text)

    async def translate_reply(
        self,
        review_id: int,
        text: str | None = None,
        *,
        into: str = "",
        hash: str | None = None,
        on_text: OnText = ignore,
    ) -> Revision:
        """Make the reply a text in the customer's language, by default the text that it has."""
        change = prompts.for_customer(into and language.named(into))
        return await self._change(review_id, change, text, hash, on_text)

    async def undo(self, review_id: int) -> Revision:
        """Take back the last rewrite, expansion or translation. Again, it takes the one before."""
        await self._editors.recover()
        shown = await self._store.write(
            rewrites.take_back, self._gate, self._context.actor, review_id
        )
        await Staleness(self._toolkit).mark([review_id])
        return shown

    async def translation(self, item: Item, into: str = "") -> Translation:
        """A ticket and its reply in the operator's language. What was read before is cached."""
        if not item.ticket:
            raise Conflict("Only a ticket and its reply can be translated.")
        into = language.named(into) if into else language.chosen()
        inputs, shown = ticket_inputs(item.ticket), next(reversed(item.revisions), None)
        message = f"{item.ticket.subject}\n\n{inputs['message']}"
        reply = signatures.taken_off(shown.body, self._signature(item)) if shown else ""
        async with self._job(item) as job:

            async def translated(text: str) -> str:
                if not text.strip():
                    return ""
                request = replace(prompts.for_operator(text, into), model=job.model or "")
                answer = await self._toolkit.models.ask(request, job.trace, TRANSLATE)
                left_out = f"\n\n[Too long to translate whole: {answer.clipped} are left out.]"
                return answer.text.strip() + (left_out if answer.clipped else "")

            parts = [await translated(t) for t in (message, inputs.get("history", ""), reply)]
        return Translation(into, parts[0], parts[1], parts[2], shown.hash if shown else "")

    async def _change(
        self, review_id: int, change: Change, given: str | None, hash: str | None, on_text: OnText
    ) -> Revision:
        await self._editors.recover()
        item = await self._store.read(rewrites.rewritable, review_id)
        assert item.review and item.run
        review, plan, signature = item.review, item.run.plan, self._signature(item)
        if hash not in (None, review.hash):
            raise Conflict(f"Review {review_id} has changed. Read it again.")
        whole = item.revisions[-1].body if given is None else given
        async with self._job(item) as job:
            text = _checked(signatures.taken_off(whole, signature), "text")
            job.fresh, job.on_text = True, on_text  # Someone who asks again wants another try.
            new = await self._ask(job, item, change, text)
        if change.is_whole_reply or signatures.has(whole, signature):
            new = signatures.put_on(new, signature)
        said = [*_typed(item, text), *([change.note] if change.is_reviewers else [])]
        plan = replace(
            _with_words(plan, said),
            rewrite=Rewrite(change.name, review.revision, new),
            note=change.note or plan.note,
            trace_id=job.trace_id,
            confidence=None,
        )
        is_same_text = given is None and change is not prompts.EXPAND
        kept = carried.through_rewrite(
            item.revisions[-1].flags if is_same_text else [],
            item.run.plan,
            translates=change.name == TRANSLATE or _is_other_language(new, whole),
            note=change.note if change.is_reviewers else "",
        )
        plan.flags.extend(flag for flag in (*job.flags, *kept) if flag not in plan.flags)
        return await self._store.write(rewrites.put, self._gate, self._context.actor, review, plan)

    async def _ask(self, job: Job, item: Item, change: Change, text: str) -> str:
        assert item.ticket and item.run
        agent, skill, _ = self._writer(item)
        ticket, plan = item.ticket, item.run.plan
        request = prompts.request(change, text, ticket_inputs(ticket))
        if not change.is_literal:
            query = letters.question(ticket.subject, ticket.body)
            guidance = wiring.guidance(job.workspace, agent, skill)
            guidance |= await wiring.preferences(job, agent, query)
            request = prompts.informed(request, plan, skill, guidance)
        else:  # The agent's system prompt would only tempt it to change more.
            agent = agent.model_copy(update={"system_prompt": ""})

        def check(answer: str) -> None:
            if answer.split() == ticket.body.split() != text.split():
                raise ModelError("The model only copied the customer's message. Nothing changed.")

        name = TRANSLATE if change.name == TRANSLATE else REWRITE
        answer = await job.ask(agent, request, name, check=check, on_text=job.on_text)
        if TEXT in answer.clipped:
            raise ModelError("The text is too long for this model to rewrite, and stays as it was.")
        # A customer cannot open a citation, but a number that the text had already is its own.
        own = range(1, len(request.passages) + 1)
        return rewrite_citations(
            answer.text.strip(), lambda n: "" if n in own and f"[{n}]" not in text else f"[{n}]"
        )

    @asynccontextmanager
    async def _job(self, item: Item) -> AsyncIterator[Job]:
        """A job whose calls join the item's trace, however they end."""
        assert item.ticket
        job = replace(self._toolkit.job(item.ticket), model=self._writer(item)[2])
        job.trace_id = item.run.plan.trace_id if item.run else item.ticket.trace_id

        def keep(db: Db) -> None:
            job.trace.spans = [span for span in job.trace.spans if not span.cached]
            if job.trace.spans:
                job.trace_id = traces.extend(db, job.trace_id, job.trace)

        try:
            yield job
        finally:
            await self._store.write(keep)

    def _writer(self, item: Item) -> tuple[Agent, Skill | None, str]:
        """The ticket's agent, its skill that writes replies, and their language model."""
        workspace, models = self._context.workspace, self._toolkit.models
        agent = wiring.handler(workspace, item.ticket)
        wrote = workspace.skills.get(item.run.plan.drafter) if item.run else None
        skill = wrote or pipeline.of(workspace, agent).drafter
        for model in (models.name_for(agent, skill), models.name_for(agent)):
            if model != BUILTIN:
                return agent, skill, model
        raise Conflict(NEEDS_MODEL)

    def _signature(self, item: Item) -> str:
        """The one that the draft was made with, if the text still has it."""
        own = item.run.plan.signature if item.run else ""
        if item.revisions and signatures.has(item.revisions[-1].body, own):
            return own
        return self._context.workspace.manifest.mail.signature.strip()


def _checked(text: str, what: str) -> str:
    check_value(text, what)
    if not text.strip():
        raise BadInput(f"The {what} is empty. Type a few words.")
    if len(text) > MAX_TEXT:
        raise BadInput(f"The {what} is longer than {MAX_TEXT:,} characters. Shorten it.")
    return text.strip()


def _typed(item: Item, text: str) -> list[str]:
    """The sentences of a text that no model wrote, as a draft or as a translation to read."""
    written = [each.draft for each in item.revisions]
    written += [span.answer for span in item.spans if span.name == TRANSLATE]
    known = "\n".join(" ".join(each.split()) for each in written)
    return [each for each in sentences(text) if each not in known]


def _is_other_language(new: str, old: str) -> bool:
    """A note can ask for a translation too."""
    return language_of(new) not in ("", ENGLISH, language_of(old))


def _with_words(plan: Plan, said: list[str]) -> Plan:
    """The plan with what the reviewer has said as evidence, which also answers the ticket."""
    words = Passage(REVIEWER, "", "What you wrote", "\n\n".join(said))
    is_new = bool(said) and words not in plan.evidence
    settled = {
        FlagKind.NOTE_IGNORED,
        *([FlagKind.UNANSWERED] if said or plan.reviewers_words else []),
    }
    flags = [f for f in plan.flags if f.kind not in settled and not carried.is_carried(f)]
    return replace(plan, evidence=plan.evidence + [words] * is_new, flags=flags)
