"""Having the language model word a proposed answer. It sees no ticket."""

import re
from itertools import product

from engine.agents.job import Toolkit
from engine.authoring.answers import proposals, saved, statements
from engine.authoring.answers.figures import figures, names, reverses, tokens
from engine.authoring.answers.statements import subject
from engine.authoring.replay import SEED, TEMPERATURE
from engine.domain.proposal import ProposedAnswer
from engine.domain.trace import Trace
from engine.errors import Conflict
from engine.language.sentences import sentences
from engine.language.words import telling
from engine.models.builtin.backend import BUILTIN
from engine.models.request import ModelError, Request

REWORDED_WORDS = 3  # Two sentences that differ in no more words are one statement.

_WORD_IT = (
    "Below is a saved reply of a support desk, with a rough title. On the first line, write a title"
    " of at most eight words: the question that the reply answers. On the lines after it, write the"
    " reply so that it stands alone and suits any customer. Keep its language, its voice, and every"
    " fact, figure and name. Add no fact, no greeting and no sign-off."
)
_LABEL = re.compile(r"^[#*\s]*(?:(?:title|reply|answer|text)\**:)?[*\s]*", re.I)


def model_of(toolkit: Toolkit) -> str | None:
    """The language model that would word an answer, if one is connected."""
    model = toolkit.models.name_for(saved.agent_of(toolkit.context.workspace))
    return None if model == BUILTIN else model


def question(toolkit: Toolkit) -> str | None:
    """What to ask a person first. A model on their own hardware needs no asking."""
    if (model := model_of(toolkit)) is None or toolkit.models.is_local(model):
        return None
    return f"{model} is hosted. Send it the proposed wording, without any customer's mail?"


async def reworded(toolkit: Toolkit, proposal: ProposedAnswer) -> ProposedAnswer:
    """Raises `ModelError` for a wording that changes the facts or brings in anything personal."""
    if (model := model_of(toolkit)) is None:
        raise Conflict("builtin is rule-based, and cannot reword an answer. Word it yourself.")
    asked = {"title": proposal.title, "reply": proposal.text}
    request = Request("propose", model, _WORD_IT, inputs=asked, temperature=TEMPERATURE, seed=SEED)
    trace = Trace(toolkit.context.workspace.version)
    answer = await toolkit.models.ask(request, trace, check=lambda text: _read(proposal, text))
    return proposals.worded(proposal, *_read(proposal, answer.text))


def _read(proposal: ProposedAnswer, answer: str) -> tuple[str, str]:
    title, _, text = answer.strip().partition("\n")
    title, text = _LABEL.sub("", title).strip('*"“” '), _LABEL.sub("", text).strip()
    if fault := _fault(proposal, title, text):
        raise ModelError(f"The model's wording {fault}, so it was not taken.")
    return title, text


def _fault(proposal: ProposedAnswer, title: str, text: str) -> str:
    if (
        not (title and text)
        or len(title) > saved.MAX_TITLE
        or len(text) > 2 * len(proposal.text) + 200
    ):
        return "is not a short title and a reply"
    known = tokens(f"{proposal.title} {proposal.text}")
    if figures(f"{title}\n{text}").keys() - figures(proposal.text).keys():
        return "has a figure of its own"
    if figures(proposal.text).keys() - figures(text).keys():
        return "leaves out a figure"
    # A title may have a capital on every word, so there only a customer's own words tell.
    asked = [names(f"{each.question} {each.person}") for each in proposal.evidence]
    theirs = {name for some in asked for name in some if sum(name in o for o in asked) < 3}
    own = names(text) | names(title.lower()) | theirs.intersection(telling(title))
    if own - known or statements.is_personal(text):
        return "has a name, a code or a favour in it"
    for old, new in product(sentences(proposal.text), sentences(text)):
        if len(subject(old) ^ subject(new)) <= REWORDED_WORDS and reverses(old, new):
            return "reverses a statement"
    return ""
