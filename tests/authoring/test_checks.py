"""What `check` finds in files that are well formed, but cannot work."""

import pytest
import yaml

from engine.authoring import checks
from engine.service.lifecycle import reload
from engine.workspace import loader
from tests.conftest import CHECKOUT, Cli
from tests.support import bodies, take

STARTER = loader.read(CHECKOUT / "workspace").workspace.files
DRAFTER, AGENT = "skills/draft-reply/SKILL.md", "agents/support/agent.yaml"
FLOW, PROMPT = "workflows/support-reply/workflow.yaml", "agents/support/system-prompt.md"
EVALS, KNOWLEDGE = "evals/support.yaml", "knowledge/orders.md"
SUMMARISER = "skills/summarize-ticket/SKILL.md"
IN_ORDER, SWAPPED = "summarize_ticket, draft_reply", "draft_reply, summarize_ticket"
TO, BODY = "'{{input.requester_email}}'", "'{{steps.review.output.body}}'"
MERGE = "<<<<<<< HEAD\nOurs\n=======\nTheirs\n>>>>>>> topic\n"
PROSE = "---\nslug: draft_reply\nname: Draft\ndescription: Writes a reply.\n---\nBe brief.\n"
TRUST = "rules:\n  - {action: %s, autoApproveAbove: 0.9, enabled: true}\n"
LLM = {"workspace.yaml": ("model: builtin", "model: ollama/small")}
TOOL = {AGENT: ("name: Support", "name: Support\ntools: [hubspot.update]")}

ROUTER = "slug: support\nname: S\nskills: [draft_reply]\nroutes:\n  - {when: {sender: '%s'}, %s}\n"
SECOND = {"agents/second.yaml": "slug: second\nname: S\nsystemPrompt: Hi.\nskills: [draft_reply]"}
ROUTE = "name: Support\nroutes: [{when: {sender: big.example}, %s}]"
NO_EVALS = {EVALS: "slug: s\nname: S\nagentSlug: support\nitems: [{input: Hi}]"}


def flow(*steps, **keys):
    base = {"slug": "other", "name": "Other", "trigger": {"type": "manual"}, "steps": list(steps)}
    return {"workflows/other.yaml": yaml.safe_dump(base | keys)}


def mail(name="send", **input):
    given = {"to": "jo@example.com", "body": "Hello"} | input
    return {"name": name, "type": "action", "action": "gmail.send", "input": given}


def problems(changes, model=None):
    """A change is a whole text, or a pair of a part and what replaces it."""
    files = dict(STARTER)
    for path, change in changes.items():
        if isinstance(change, tuple):
            assert change[0].encode() in files[path]
            change = files[path].decode().replace(*change, 1)
        files[path] = change if isinstance(change, bytes) else change.encode()
    reading = checks.complete(loader.read_files(files), model)
    assert (reading.workspace is None) == bool(reading.errors)
    return reading.problems, files


# The changes, a part of the line that is blamed, and a part of the message.
ERRORS = [
    ({DRAFTER: ("Best regards,\n", MERGE)}, "<<<<<<<", "Keep one side"),
    ({DRAFTER: ("Best regards,", "Best regards,\n>>>>>>> 1a2b3c4 (Be brief)")}, ">>>", "conflict"),
    ({DRAFTER: ("name: Draft reply\n", MERGE)}, "<<<<<<<", "conflict"),
    ({PROMPT: "<<<<<<<< HEAD:old.md\nA\n========\nB\n>>>>>>>> x:new.md\n"}, "<<<", "conflict"),
    ({FLOW: (TO, "'${{ input.requester_email }}'")}, "to:", "Remove it"),
    ({AGENT: (IN_ORDER, SWAPPED)}, "skills", "List `summarize_ticket` before `draft_reply`"),
    ({PROMPT: MERGE.replace("\n", "\r\n")}, "<<<<<<<", "conflict"),
    ({KNOWLEDGE: MERGE.encode("utf-16")}, None, "conflict"),
    ({"skills/draft-reply/tone.txt": MERGE}, "<<<<<<<", "conflict"),
    ({AGENT: ("name: Support\n", MERGE)}, "<<<<<<<", "conflict"),
    ({"policy.yaml": MERGE}, "<<<<<<<", "conflict"),
    ({FLOW: (TO, "'{{input.requestor_email}}'")}, "to:", "Did you mean `requester_email`?"),
    ({FLOW: (TO, "'{{input.customer}}'")}, "to:", "requester_email"),
    ({FLOW: (TO, "'{{trigger.from}}'")}, "to:", "no trigger"),
    ({FLOW: (TO, "'{{input.requester_email.address}}'")}, "to:", "is text"),
    ({FLOW: (BODY, "'{{steps.review.output.text}}'")}, "output.text", "no such output"),
    ({FLOW: (BODY, "'{{steps.review.output}}'")}, "review.output", "such as `.body`"),
    ({FLOW: (BODY, "'{{steps.review.output.body}'")}, "review.output", "two braces"),
    ({FLOW: (BODY, "'{{ input.body | trim }}'")}, "trim", "two braces"),
    ({FLOW: ("      subject:", "      subjet:")}, "subjet", "Did you mean `subject`?"),
    ({FLOW: ("required: [", "required: [order, ")}, "inputSchema", "'order' is a required"),
    ({FLOW: ("body: { type: string", "body: { type: object")}, "inputSchema", "no ticket fits"),
    (flow(mail(), mail("next", body="{{steps.send.output.draft_id}}")), "draft_id", "`draftId`"),
    (flow(mail(to="{{input.adress}}"), inputSchema={"required": ["address"]}), "adress", "mean"),
    ({DRAFTER: ("Best regards,\n```", "Best regards,")}, "```template", "never closed"),
    ({DRAFTER: ("regards,\n```", "regards,\n```text\nHi\n```")}, "```template", "never closed"),
    ({DRAFTER: ("reply\n---", "reply")}, "---", "never closed"),
    ({"workspace.yaml": ("model: builtin", "model: sonnet")}, "sonnet", "provider/name"),
    ({AGENT: ("name: Support", "name: Support\nmodel: Builtin")}, "Builtin", "Write builtin"),
    ({DRAFTER: ("name: Draft reply", "name: D\nmodel: inherit")}, "inherit", "Remove the key"),
    ({AGENT: ("skills:", "skill:")}, "skill:", "Did you mean `skills`?"),
    ({AGENT: ("workflows:", "workflow:")}, "workflow:", "Did you mean `workflows`?"),
    ({AGENT: ("[support-reply]", "[]")}, "workflows", "Add `workflows: [support-reply]`"),
    (
        flow(mail(to="{{input.who}}")) | {AGENT: ("name: Support", ROUTE % "workflow: other")},
        "input.who",
        "no such input",
    ),
]
WARNINGS = [
    ({DRAFTER: ("regards,\n", "regards,\n=======\nCheers,\n")}, "=======", "would be mailed"),
    ({DRAFTER: ("Best regards,", "{{subject}}")}, "{{subject}}", "list `ticket` in `reads`"),
    ({DRAFTER: ("Greet them", "Greet {{name}}")} | LLM, "Greet", "only inside the `template`"),
    ({DRAFTER: PROSE + "```template\n```\n"}, "```template", "block is empty"),
    ({"workspace.yaml": ("builtin\n", "anthropic/sonnet\n")}, "sonnet", "the whole name"),
    (
        {DRAFTER: PROSE, SUMMARISER: PROSE.replace("draft_reply", "summarize_ticket")}
        | {AGENT: (IN_ORDER, SWAPPED)}
        | LLM,
        "skills",
        "mailed to the customer",
    ),
    ({KNOWLEDGE: f"# Git\n\n```\n{MERGE}```\n"}, "<<<<<<<", "If it is an example"),
    ({PROMPT: "Be kind.\n\n~~~\nAn example"}, "~~~", "only ~~~"),
    ({KNOWLEDGE: "# Setup\n\n````sh\nrun\n```\n"}, "````sh", "only ````"),
    ({FLOW: ("      draft:", "      cc: '{{input.boss}}'\n      draft:")}, "boss", "declare it"),
    ({FLOW: ("agent: support", "status: draft")}, "status", "no active workflow"),
    ({AGENT: ("name: Support", "name: Support\nactive: false")}, "inbox: support", "inactive"),
    ({"workspace.yaml": ("model: builtin", "model: antropic/x")}, "antropic", "`anthropic`"),
    ({EVALS: ("skill: draft_reply", "skill: draft-reply")}, "draft-reply", "mean `draft_reply`?"),
    ({EVALS: ("skill: draft_reply", "skill: gmail.send")}, "gmail.send", f"List it in {AGENT}"),
    (
        NO_EVALS | {AGENT: ROUTER % ("a.example", "workflow: support-reply")},
        "slug",
        "no route takes",
    ),
    ({DRAFTER: PROSE}, "Be brief", "vocion connect model"),
    ({"trust.yaml": TRUST % "gmail.sned"}, "sned", "Did you mean `gmail.send`?"),
    ({"trust.yaml": TRUST % "gmail.send"} | LLM, "gmail.send", "`approve` step"),
    ({"trust.yaml": TRUST % "hubspot.update"} | TOOL, "hubspot", "gives no confidence"),
    (
        {"trust.yaml": TRUST % "hubspot.update"}
        | {"policy.yaml": "policies: [{match: 'hubspot.*', action: require_approval}]"},
        "hubspot",
        "never apply (policy.yaml, rule 1",
    ),
]
HARMLESS = [
    {DRAFTER: ("Greet them", "The block has `{{name}}`. Greet them")},
    {KNOWLEDGE: "<<<<<<<<<< Important <<<<<<<<<<\n"},
    NO_EVALS | {AGENT: ROUTER % ("*", "workflow: support-reply")},
    SECOND | {AGENT: ("name: Support", ROUTE % "agent: second")},
    {KNOWLEDGE: "Returns\n=======\n\n>>>>>> Thanks\n>>>>>>> Hello\n\n    <<<<<<< HEAD\n"},
    {KNOWLEDGE: "# Setup\n\n- ```sh\n  run\n  ```\n\n````md\n```sh\n```\n````\n\n```a``` is code."},
    {DRAFTER: PROSE} | LLM,
    {FLOW: (BODY, "'{{steps.review.output.summary}} {{input.body}} {curly}'")},
    {"trust.yaml": TRUST % "hubspot.update"} | TOOL | LLM,
    {"workspace.yaml": ("model: builtin", "model: claude-sonnet-4-6")},
    flow(mail(to="{{input.anything}}", body="{{trigger.text}}")),
    flow(mail(), mail("next", body="{{steps.send.output.link}} {{steps.send.output.draftId}}")),
]


@pytest.mark.parametrize(
    ("severity", "changes", "line", "said"),
    [("error", *each) for each in ERRORS] + [("warning", *each) for each in WARNINGS],
)
def test_a_fault_has_a_file_a_line_and_a_cure(severity, changes, line, said):
    [problem], files = problems(changes)
    assert problem.severity == severity
    assert said in problem.message
    assert line is None or line in files[problem.file].decode().splitlines()[problem.line - 1]


@pytest.mark.parametrize("changes", HARMLESS)
def test_what_only_looks_like_a_fault_is_left_alone(changes):
    assert problems(changes)[0] == []


def test_what_another_use_would_make_harmless_is_no_error():
    second = flow(mail(to="{{input.requester_email}}", body="{{input.amount}}"))
    second[AGENT] = ("[support-reply]", "[support-reply, other]")
    assert [each.severity for each in problems(second)[0]] == ["warning"]
    overridden = {"workspace.yaml": ("model: builtin", "model: sonnet")}
    overridden[DRAFTER] = ("regards,\n```", "regards,")
    assert [each.severity for each in problems(overridden, "ollama/small")[0]] == ["warning"] * 2


def test_one_fault_hides_no_other():
    changes = {
        PROMPT: MERGE,
        FLOW: (TO, "'{{input.requestor_email}}'"),
        EVALS: ("skill: draft_reply", "skill: drafter"),
        "workspace.yaml": ("model: builtin", "model: sonnet"),
        "trust.yaml": TRUST % "mail.send",
    }
    assert {each.file for each in problems(changes)[0]} == changes.keys()


async def test_the_last_good_version_stays_live(engine, vocion):
    good = engine.workspace.version
    vocion.write(FLOW, STARTER[FLOW].replace(b"{{input.requester_", b"{{input.requestor_"))
    await reload(engine)
    assert (engine.workspace.version, [each.file for each in engine.problems]) == (good, [FLOW])


GUIDE_STEPS = """\
- name: review
  type: approve
  prompt: Review the reply.
- name: send
  type: action
  action: gmail.send
  input:
    to: '{{input.requester_email}}'
    subject: '{{input.ticket_subject}}'
    body: '{{steps.review.output.body}}'
    draft: true
"""


def test_check_leads_from_two_skills_and_two_steps_to_a_draft(tmp_path):
    """Guides to the format show only these parts, and leave the rest to the reader."""
    vocion = Cli(tmp_path / "own")
    summariser = "skills/first/SKILL.md"

    def told(code):
        return " ".join(each["message"] for each in vocion.json("check", code=code)["problems"])

    vocion.write("workspace.yml", "version: 1\norgId: own\nname: Own\n")
    vocion.write(summariser, PROSE.replace("draft_reply", "summarize_ticket"))
    vocion.write(DRAFTER, PROSE)
    vocion.write(FLOW, GUIDE_STEPS)
    assert "Put it under `steps:`" in told(2)
    vocion.write(FLOW, f"slug: triage\nname: T\ntrigger: {{type: manual}}\nsteps:\n{GUIDE_STEPS}")
    assert "there is no agent" in told(0)
    agent = "slug: desk\nname: Desk\nsystemPrompt: Help.\n"
    vocion.write(AGENT, agent)
    assert "Add `skills: [summarize_ticket, draft_reply]`" in told(0)
    vocion.write(AGENT, agent := agent + "skills: [summarize_ticket, draft_reply]\n")
    assert "Add `workflows: [triage]`" in told(0)
    assert told(0).count("no `template` block") == 2
    vocion.write(AGENT, agent + "workflows: [triage]\n")
    for path, text in ((summariser, "{{request}}"), (DRAFTER, "Hello {{name}}")):
        vocion.write(path, (vocion.root / path).read_text() + f"```template\n{text}\n```\n")
    other = vocion.write("agents/sales.yaml", "slug: sales\nname: Sales\nsystemPrompt: Sell.\n")
    assert "as `lead` in workspace.yaml" in told(0)
    other.unlink()
    assert told(0) == ""
    [review] = take(vocion)
    vocion("reviews", "approve", review["id"])
    assert bodies(vocion.root) == ["Hello Jo"]
    vocion.write(FLOW, (vocion.root / FLOW).read_text().replace("requester_", "requestor_"))
    assert "Did you mean `requester_email`?" in vocion("work", "--once", code=2).stderr
