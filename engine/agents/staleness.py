"""Which waiting drafts would come out differently now, and what redrafting them would take."""

from collections.abc import Iterable, Sequence

from engine.agents import dependencies, retrieval
from engine.agents.job import Job, Toolkit
from engine.domain.item import Item
from engine.domain.knowledge import Passage
from engine.domain.problem import Problem
from engine.domain.run import Dependencies
from engine.domain.trace import Span, Trace, model_calls, total_cost
from engine.knowledge.versions import stamp
from engine.models.builtin import template
from engine.models.builtin.backend import BUILTIN, typos
from engine.store import drafts, reviews, runs, traces
from engine.store.drafts import WaitingDraft
from engine.store.rows import Db
from engine.workspace.documents import ParsedFile
from engine.workspace.version import Workspace

PAGE = 200  # Reviews to a transaction, so that the screen's own queries get their turn.


class Staleness:
    def __init__(self, toolkit: Toolkit) -> None:
        self._toolkit, self._context, self._store = toolkit, toolkit.context, toolkit.context.store

    async def mark(self, review_ids: Sequence[int] | None = None) -> None:
        """Mark these reviews, or all open ones, as stale or not. A newer save ends this early."""
        workspace = self._context.workspace
        if review_ids is None:
            review_ids = await self._store.read(drafts.open_review_ids)
        for page in _pages(review_ids):
            if self._context.workspace is workspace:
                await self._mark_page(workspace, page)

    async def is_stale(self, item: Item) -> bool:
        """Whether a save has made this item's draft stale, without waiting for `mark`."""
        if not (item.review and item.run and item.run.plan.dependencies.parts):
            return False
        if self._changed_parts(self._context.workspace, item.run.plan.dependencies):
            return True
        await self.mark([item.review.id])
        return (await self._store.read(reviews.get, item.review.id)).stale

    async def estimate(self, review_ids: Sequence[int]) -> tuple[int, float | None]:
        """About how many model calls redrafting these takes, and their cost if it can be told."""
        workspace, live = self._context.workspace, self._toolkit.models.names()
        costs: list[float | None] = []
        for page in _pages(review_ids):
            for made_from, calls in await self._store.read(_calls_made, page):
                repeated = _not_cached(calls, self._changed_parts(workspace, made_from))
                costs += [_cost(call, live) for call in repeated]
        return len(costs), total_cost(costs)

    def is_ignored(self, before: Workspace) -> bool:
        """Whether a save changed nothing but instructions, while only `builtin` is in use."""
        after = self._context.workspace
        paths = {*before.files, *after.files}
        edited = {path for path in paths if before.files.get(path) != after.files.get(path)}
        prose = {each.file for w in (before, after) for each in w.learnings.values()}
        prose |= {each.file for w in (before, after) for each in w.agents.values()}
        folders = "agents/", "skills/", "playbooks/"
        if not edited or not all(path in prose or path.startswith(folders) for path in edited):
            return False
        only_builtin = self._toolkit.models.only_builtin()
        return only_builtin and _without_prose(before, edited) == _without_prose(after, edited)

    def typo(self, skill_files: Iterable[str]) -> Problem | None:
        """A fault in the template of one of these skills. Redrafting with it would waste calls."""
        files = self._context.workspace.files
        skills = (ParsedFile(file, files[file]) for file in skill_files if file in files)
        return next((typo for skill in skills for typo in typos(skill)), None)

    async def _mark_page(self, workspace: Workspace, review_ids: Sequence[int]) -> None:
        """A draft's searches are repeated only once for each state of the knowledge.

        Its suggestions are no part of the reply, so they are brought up to date in passing.
        """
        knowledge, marks, rechecks, suggested = stamp(workspace), [], [], {}
        for draft in await self._store.read(drafts.waiting, review_ids):
            stale = bool(self._changed_parts(workspace, draft.dependencies))
            if not stale and draft.dependencies.knowledge != knowledge:
                stale = bool(draft.differs)
                if draft.rechecked_on != knowledge:
                    stale, suggested[draft.run_id] = await self._search_again(workspace, draft)
                    rechecks.append((draft.run_id, stale))
            if stale != draft.stale:
                marks.append((draft.run_id, stale))

        def save(db: Db) -> None:
            reviews.set_stale(db, marks)
            drafts.add_rechecks(db, knowledge, rechecks)
            runs.set_suggestions(db, suggested)

        if (marks or rechecks) and self._context.workspace is workspace:
            await self._store.write(save)

    def _changed_parts(self, workspace: Workspace, made_from: Dependencies) -> list[str]:
        model, then = self._context.model, made_from.parts.items()
        return [n for n, was in then if dependencies.fingerprint(workspace, model, n) != was]

    async def _search_again(
        self, workspace: Workspace, draft: WaitingDraft
    ) -> tuple[bool, list[Passage]]:
        """Whether it finds other passages now, and what comes near."""
        job = Job(self._toolkit, workspace, Trace(workspace.version))
        differs, near = False, []
        for slug, model, query, found in draft.dependencies.searches:
            agent, verbatim = workspace.agents[slug], model == BUILTIN
            choice = await retrieval.find(job, agent, query, verbatim=verbatim, for_ticket=True)
            differs |= retrieval.content_hash(choice.answers) != found
            near += retrieval.suggested(choice)
        return differs, near


def _pages(ids: Sequence[int]) -> list[Sequence[int]]:
    return [ids[at : at + PAGE] for at in range(0, len(ids), PAGE)]


def _calls_made(db: Db, review_ids: Sequence[int]) -> list[tuple[Dependencies, list[Span]]]:
    waiting = drafts.waiting(db, review_ids)
    return [(each.dependencies, model_calls(traces.spans(db, each.trace_id))) for each in waiting]


def _not_cached(calls: list[Span], changed: list[str]) -> list[Span]:
    """The calls that a redraft must make again: all from the first that reads a changed part."""
    if any(name.startswith("agent ") for name in changed):
        return calls
    skills = {name.split()[2] for name in changed if name.startswith("skill ")}
    if changed and not skills:  # Only the workflow or the signature has changed.
        return []
    # With no part changed it is the passages, which the last skill reads.
    return calls[next((at for at, call in enumerate(calls) if call.name in skills), -1) :]


def _cost(call: Span, live: list[str]) -> float | None:
    """What a call cost last time is a guide only if it was really made, on a model still in use."""
    if live == [BUILTIN] or (call.model == BUILTIN and BUILTIN in live):
        return 0
    return call.cost if call.model in live and not call.cached else None


def _without_prose(workspace: Workspace, edited: set[str]) -> object:
    """What `builtin` reads of the agents, the evals and the skills in the edited files."""
    words = {"name", "description", "system_prompt", "body", "resource_texts", "playbooks"}
    skills = (skill for skill in workspace.skills.values() if skill.file in edited)
    return (
        [agent.model_dump(exclude=words) for agent in workspace.agents.values()],
        [(s.model_dump(exclude=words), template.blocks(s.body)) for s in skills],
        workspace.evals,
    )
