"""Passages for an agent, from its own sources alone, and citations of them."""

import re
from collections.abc import Callable

from engine.agents.job import Job
from engine.domain.flag import FlagKind
from engine.domain.knowledge import Passage
from engine.domain.run import Search
from engine.knowledge.choosing import Choice, choose
from engine.knowledge.ranking import Hit, merge
from engine.models.builtin.backend import BUILTIN
from engine.text import digest, one_line
from engine.workspace.models import Agent

MAX_QUERY = 20_000
PASSAGES = 3

_CITATION = re.compile(r"(?<!\w)\[(\d{1,3}(?: *, *\d{1,3})*)\](?!\()")


async def find(job: Job, agent: Agent, query: str, *, verbatim: bool, for_ticket: bool) -> Choice:
    """With `verbatim` the text will be sent as it is, so only a sure passage will do."""
    search = job.toolkit.knowledge.search_for_agent
    rankings = await search(
        job.workspace, agent, query, for_ticket=for_ticket, objects=not verbatim
    )
    return choose(rankings) if verbatim else Choice(merge(rankings, PASSAGES), [], [])


def content_hash(hits: list[Hit]) -> str:
    """A hash of what passages say and of which are mail, whatever their scores."""
    texts = [(hit.passage.title, hit.passage.text) for hit in hits]
    mail = [hit.passage.document for hit in hits if hit.correspondence]
    return digest(texts, *mail)[:16]


def suggested(choice: Choice) -> list[Passage]:
    return [hit.passage for hit in choice.suggestions if not hit.correspondence]


async def retrieve(job: Job, agent: Agent, query: str, model: str) -> list[Passage]:
    query, verbatim = query[:MAX_QUERY], job.drafting and model == BUILTIN
    with job.trace.span("search", "search") as span:
        span.prompt = query
        for_ticket = job.drafting or job.ticket is not None
        choice = await find(job, agent, query, verbatim=verbatim, for_ticket=for_ticket)
        job.searches.append(Search(agent.slug, model, query, content_hash(choice.answers)))
        passages = [hit.passage for hit in choice.answers]
        if verbatim and job.ticket:  # Saying the same again answers no follow-up.
            sent = " ".join(" ".join(m.body for m in job.ticket.messages if m.outgoing).split())
            passages = [each for each in passages if " ".join(each.text.split()) not in sent]
        span.detail = {"passages": passages}
    job.passages += [passage for passage in passages if passage not in job.passages]
    job.suggestions += suggested(choice)
    for question in choice.unanswered if passages else ():  # With none, the whole is flagged.
        job.flag(
            FlagKind.UNANSWERED, question, "No passage of the knowledge answers this question."
        )
    _flag_others_mail(job, [hit for hit in choice.answers if hit.passage in passages])
    return passages


def _flag_others_mail(job: Job, hits: list[Hit]) -> None:
    """A model can reword or translate what it was given, so being given it is enough."""
    customer = job.ticket.customers if job.ticket and not job.ticket.is_shared else []
    for hit in hits:
        if hit.correspondence and not hit.correspondence.belongs_to(customer):
            place = one_line(f"{hit.passage.source}: {hit.passage.document}", 80)
            note = f"This draws on someone else's mail ({place}). Leave out their details."
            job.flag(FlagKind.OTHERS_MAIL, hit.passage.title, note)


def cited(text: str) -> list[int]:
    """The numbers that a text cites, each once."""
    numbers = (int(each) for found in _CITATION.findall(text) for each in found.split(","))
    return list(dict.fromkeys(numbers))


def rewrite_citations(text: str, mark: Callable[[int], str]) -> str:
    """Write each citation anew. One whose mark is empty goes, with the space before it."""

    def anew(found: re.Match[str]) -> str:
        marks = "".join(mark(int(number)) for number in found[2].split(","))
        return found[1] + marks if marks else ""

    return re.sub(f"( ?){_CITATION.pattern}", anew, text)
