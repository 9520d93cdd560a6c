"""Running an agent's skills: in which order, what each is handed, and what it gives."""

from collections.abc import Sequence
from dataclasses import replace

from engine.agents import earlier_mail, wiring
from engine.agents.deciding import parse
from engine.agents.job import Job, SkillResult
from engine.agents.wiring import Operation
from engine.domain.labels import described
from engine.models.builtin.backend import BUILTIN
from engine.models.request import RESULT, OnText, Request, object_schema
from engine.workspace import pipeline
from engine.workspace.models import Agent, Gives
from engine.workspace.pipeline import PREVIOUS, READABLE, Pipeline, Stage

CUES: dict[Gives, str] = {
    "reply": "Now write the reply to the customer.",
    "revision": "Now give the whole reply, revised.",
}


def latest(results: Sequence[SkillResult], *kinds: Gives) -> SkillResult | None:
    return next((each for each in reversed(results) if each.stage.gives in kinds), None)


def in_order(skills: Pipeline, chosen: Sequence[Operation]) -> list[Operation]:
    """A decision's operations, in which the declared skills that write come after the others."""
    writers = [*skills.giving("reply"), *skills.giving("revision")] if skills.is_declared else []
    ranks = {each.skill.slug: 1 if each.gives == "reply" else 2 for each in writers}
    own = sorted(
        (each for each in chosen if each.kind == "skill"), key=lambda o: ranks.get(o.slug, 0)
    )
    return [own.pop(0) if each.kind == "skill" else each for each in chosen]


def writing_specialist(job: Job, skills: Pipeline, chosen: Sequence[Operation]) -> Operation | None:
    """The specialist to whom a decision leaves the reply. Any other is only asked for advice."""
    last = [each for each in chosen if each.kind in ("skill", "agent")][-1:]
    if skills.is_declared:
        drafters = {each.skill.slug for each in skills.giving("reply")}
        if any(each.name in drafters for each in chosen):
            return None
        last = [
            each
            for each in chosen
            if each.kind == "agent"
            and (
                not drafters or pipeline.of(job.workspace, job.workspace.agents[each.slug]).drafter
            )
        ][-1:]
    return next((each for each in last if each.kind == "agent"), None)


def _read_by(stage: Stage, results: Sequence[SkillResult]) -> dict[str, str]:
    """The results that a skill reads, each under the name by which a model knows it."""
    found = {
        "summary": latest(results, "summary"),
        PREVIOUS: latest([each for each in results if not each.stage.skill.gives], "notes"),
        "reply": latest(results, "reply", "revision"),
    }
    texts = {name: each.text for name, each in found.items() if each and name in stage.needs}
    for each in results:
        names = (name for name in stage.reads if name == "labels" or name not in READABLE)
        if any(map(each.stage.answers_to, names)):
            texts[f"{RESULT}{each.stage.skill.slug}"] = each.text
    return texts


def handed(
    job: Job, stage: Stage, model: str, ticket: dict[str, str], results: Sequence[SkillResult]
) -> dict[str, str]:
    """All that a skill reads of a ticket's work. Until there is a summary, the ticket stands in."""
    texts, reads = _read_by(stage, results), set(stage.reads)
    if "summary" in reads and not texts.keys() & {"summary", PREVIOUS}:
        reads |= {"ticket", "history"}
    wanted = {"name": True, "history": "history" in reads}
    own = {name: text for name, text in ticket.items() if wanted.get(name, "ticket" in reads)}
    # A skill that writes is always told what we have said before, so that it keeps our promises.
    if model != BUILTIN and ("history" in reads or stage.is_guided):
        own = earlier_mail.inputs(job.earlier, with_questions="history" in reads) | own
    return own | texts


async def ask(
    job: Job, agent: Agent, stage: Stage, request: Request, query: str, on_text: OnText
) -> SkillResult:
    """`request` has the skill's material, and `query` chooses among the agent's learned rules."""
    skill, model = stage.skill, job.model_for(agent, stage.skill)
    job.used.add(f"skill {agent.slug} {skill.slug} {'full' if stage.is_guided else 'summary'}")
    guidance = wiring.guidance(job.workspace, agent if stage.is_guided else None, skill)
    if stage.is_guided:  # A summary gets no date, so that it stays cached from day to day.
        guidance |= await wiring.preferences(job, agent, query) if model != BUILTIN else {}
        request = replace(request, note=job.note, dates=job.dates)
    request = replace(request, skill=skill, guidance=guidance)
    if stage.gives == "revision":
        request = replace(request, reworks="reply")
    if stage.gives == "labels":
        text, unanswered = await _label(job, agent, stage, request), False
    else:
        answer = await job.ask(agent, request, skill.slug, on_text=on_text)
        text, unanswered = answer.text.strip(), answer.unanswered and "passages" in stage.reads
        job.stated += [agent.system_prompt, skill.body, job.note, *guidance.values()]
    return SkillResult(stage, text, model, unanswered)


async def _label(job: Job, agent: Agent, stage: Stage, request: Request) -> str:
    """Only declared values come through. `builtin` leaves out a label that it has no word for."""
    choices = {name: {"type": "string", "enum": [*v]} for name, v in stage.skill.labels.items()}
    schema = object_schema(**choices)
    answer = await job.ask(agent, replace(request, schema=schema), stage.skill.slug)
    said = parse(answer.text, schema | {"required": []}, "labelling")
    labels = {name: said[name] for name in choices if name in said}
    job.labels |= labels
    return described(labels, "\n")
