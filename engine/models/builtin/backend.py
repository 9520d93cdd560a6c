"""The rule-based back end."""

from engine.context import Context
from engine.domain.attachment import TEXT_INPUT
from engine.domain.problem import Problem
from engine.language.names import first_name
from engine.models.builtin import extract, keywords, template
from engine.models.request import RESULT, Completion, ModelError, OnText, Request
from engine.text import dumps
from engine.workspace.documents import ParsedFile
from engine.workspace.models import Skill

BUILTIN = "builtin"
NEEDS_MODEL = (
    "builtin is rule-based and can only quote. Writing an answer, or using skills, tools,"
    " workflows and other agents from here, needs a language model: run `vocion connect model`."
)


class Builtin:
    def __init__(self, context: Context) -> None:
        self._context = context

    def prompt(self, request: Request) -> str:
        parts = {"task": request.task} | request.inputs
        if request.schema:
            parts["schema"] = dumps(request.schema)
        if request.skill:
            parts["skill"] = request.skill.body
            parts |= {"labels": str(request.skill.labels)} if request.skill.labels else {}
        for number, passage in enumerate(request.passages, 1):
            parts[f"[{number}] {passage.title}"] = passage.text
        return "\n\n".join(f"{name}:\n{text}" for name, text in parts.items())

    async def answer(self, request: Request, on_text: OnText) -> Completion:
        if request.task == "decide" and request.schema:
            fields = request.schema["properties"]
            outcomes, names = fields["outcome"]["enum"], fields["operations"]["items"]["enum"]
            text = _decide(request.inputs, outcomes, names)
        elif request.skill and request.schema:
            text = _label(request.skill, request.inputs)
        elif request.task == "skill" and request.skill:
            text = self._fill(request, request.skill)
        elif request.task == "answer":
            text = _quote(request)
        else:
            raise ModelError("This needs a language model, and builtin is rule-based. Use --model.")
        on_text(text)
        return Completion(text, self.prompt(request), unanswered=not request.passages)

    def _fill(self, request: Request, skill: Skill) -> str:
        try:
            pieces = template.parse(skill.body)
        except template.TemplateError as error:
            file = ParsedFile(skill.file, self._context.workspace.files.get(skill.file, b""))
            raise ModelError(str(_problem(file, skill.body, error))) from error
        inputs, passages = request.inputs, request.passages
        results = "\n\n".join(text for name, text in inputs.items() if name.startswith(RESULT))
        own = (inputs.get(name) for name in ("reply", "previous", "message", "summary"))
        text = next(filter(None, own), results)
        whole = f"{inputs.get('subject', '')}\n\n{text}"
        attached = "\n\n".join(inputs[name] for name in inputs if name.startswith(TEXT_INPUT))
        values = {
            "name": first_name(inputs.get("name", "")),
            "subject": inputs.get("subject", ""),
            "request": extract.request(text),
            "orders": extract.orders(whole) or extract.orders(attached),
            "amounts": extract.amounts(whole) or extract.amounts(attached),
            "input": text,
            "result": results,
            "passage": "\n\n".join(each.text for each in passages),
            "heading": passages[0].title if passages else "",
        }
        if filled := template.fill(pieces, values):
            return filled
        raise ModelError(f"{skill.file}: the template gives no text for this message.")


def typos(skill: ParsedFile) -> list[Problem]:
    """What is wrong in a SKILL.md's `template` block, found before a ticket meets it."""
    try:
        if template.blocks(skill.body):
            template.parse(skill.body)
    except template.TemplateError as error:
        return [_problem(skill, skill.body, error)]
    return []


def _problem(skill: ParsedFile, body: str, error: template.TemplateError) -> Problem:
    """`body` differs from the live file's while an edit is being tried."""
    at = body.find(error.quote, max(0, body.find("```template")))
    line = skill.body_line + body.count("\n", 0, max(at, 0))
    return Problem("warning", skill.file, line, str(error))


def _decide(inputs: dict[str, str], outcomes: list[str], names: list[str]) -> str:
    """Run the skills in their listed order, unless the message only says thanks."""
    said = (inputs.get(name, "") for name in ("subject", "message", "name"))
    if "no_reply" in outcomes and "attachments" not in inputs and extract.only_thanks(*said):
        reason = "a thank-you note that asks for nothing"
        return dumps({"operations": [], "outcome": "no_reply", "reason": reason})
    skills = [name for name in names if not set(name) & set(".:")]
    return dumps({"operations": skills, "outcome": outcomes[0], "reason": ""})


def _label(skill: Skill, inputs: dict[str, str]) -> str:
    """A follow-up that has none of the words keeps to what the thread was about."""
    newest = (text for name, text in inputs.items() if name not in ("name", "history"))
    return dumps(keywords.label(skill, ["\n".join(newest), inputs.get("history", "")]))


def _quote(request: Request) -> str:
    quotes = [f"{p.title} [{number}]\n{p.text}" for number, p in enumerate(request.passages, 1)]
    found = list(filter(None, [request.inputs.get("queue"), *quotes]))
    return "\n\n".join([*(found or ["No passage in this agent's sources matches."]), NEEDS_MODEL])
