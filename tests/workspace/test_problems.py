"""Each fault gives one problem, with its file, line and cure."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.workspace.documents import ParsedFile
from engine.workspace.loader import build
from tests.workspace.minimal import (
    AGENT,
    FILES,
    FLOW,
    MANIFEST,
    SKILL,
    add,
    files,
    only_problem,
    source,
    swap,
)

MISSION = "slug: m\nname: M\ngoal: Win\nagent: helper\n"
AUTOMATION = "slug: a\nwhen: {schedule: '0 9 * * 1', timezone: UTC}\ndo: {workflow: reply}\n"
TYPE = {
    "objects/plan/type.yaml": "slug: plan\nlabel: Plan\nschema: {properties: {n: {type: number}}}"
}
RECORDS = "objects/plan/records/all.yaml"
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(25))
TOWER = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(40))


def automation(old, new):
    return {"automations/a.yaml": AUTOMATION.replace(old, new)}


ERRORS = [
    ({"workspace.yaml": None}, "workspace.yaml:1", "vocion init"),
    ({"workspace.yml": MANIFEST}, "workspace.yml:1", "Keep one"),
    (add("workspace.yaml", "lead: helpr"), "workspace.yaml:4", "Did you mean `helper`?"),
    (swap("workspace.yaml", "orgId", "org_id"), "workspace.yaml:2", "Did you mean `orgId`?"),
    ({"operations/x/prompt.md": "", SKILL: None}, "operations/x/prompt.md:1", "skills/NAME/"),
    (swap(AGENT, "skills", "skillSlugs"), f"{AGENT}:4", "Rename it to `skills`"),
    (add(AGENT, "workflowSlugs: []"), f"{AGENT}:5", "Rename it to `workflows`"),
    (swap(AGENT, "draft_reply", "draft-reply"), f"{AGENT}:4", "Did you mean `draft_reply`?"),
    (swap(AGENT, "[draft_reply]", "draft_reply"), f"{AGENT}:4", "must be a list"),
    (swap(AGENT, "[draft_reply]", "[draft_reply"), f"{AGENT}:4", "brackets"),
    (swap(AGENT, "systemPrompt: Help.\n", ""), f"{AGENT}:1", "system-prompt.md"),
    (add(AGENT, "systemPromptFile: ../../secret.md"), f"{AGENT}:5", "leaves the workspace"),
    (add(AGENT, "systemPromptFile: 'C:\\secret.md'"), f"{AGENT}:5", "leaves the workspace"),
    (add(AGENT, "systemPromptFile: gone.md"), f"{AGENT}:5", "Create agents/gone.md"),
    (add(AGENT, "name: Again"), f"{AGENT}:5", "already set on line 2"),
    (add(AGENT, "harness:\n\tx: 1"), f"{AGENT}:6", "spaces, not tabs"),
    (add(AGENT, "---\nslug: other"), f"{AGENT}:5", "file of its own"),
    (add(AGENT, "model: !!python/name:os.getcwd"), f"{AGENT}:5", "tags are not read"),
    (add(AGENT, "model: a\x00b"), f"{AGENT}:5", "control character"),
    ({AGENT: f"```yaml\n{FILES[AGENT]}```"}, f"{AGENT}:1", "Remove the ```"),
    (swap(AGENT, "slug: ", "slug:\xa0"), f"{AGENT}:1", "no-break space"),
    (add(AGENT, "parent: helper"), f"{AGENT}:5", "helper → helper"),
    (add(AGENT, "role: specialist"), f"{AGENT}:5", "`parent`"),
    (add(AGENT, "tools: [billing.*]"), f"{AGENT}:5", "unknown action"),
    (add(AGENT, "team: b") | {"teams/a.yaml": "name: A"}, f"{AGENT}:5", "unknown team"),
    (add(AGENT, "extends: core"), f"{AGENT}:5", "extends: core@1.0.0"),
    ({"agents/twin.yaml": FILES[AGENT]}, "agents/twin.yaml:1", f"{AGENT} already defines"),
    ({AGENT: BOMB}, f"{AGENT}:16", "200,000 values"),
    ({AGENT: TOWER}, f"{AGENT}:32", "32 levels"),
    ({AGENT: "a: &a [*a]"}, f"{AGENT}:1", "no earlier, whole value"),
    ({AGENT: "a: " + "[" * 500_000}, f"{AGENT}:1", "32 levels"),
    ({AGENT: "#" * 2_000_001}, f"{AGENT}:1", "over 2 MB"),
    ({SKILL: b"\x89PNG\r\n\x1a\n\0\0\0"}, f"{SKILL}:1", "is not text"),
    ({SKILL: ""}, f"{SKILL}:1", "no frontmatter"),
    (swap(SKILL, "Be brief.", ""), f"{SKILL}:5", "no instructions"),
    (swap(SKILL, "Writes", "Use when: a"), f"{SKILL}:4", "description: 'Use when: a replies'"),
    (swap(SKILL, "draft_reply", "true"), f"{SKILL}:2", "`slug` must be text"),
    (swap(SKILL, "draft_reply", "Draft Reply"), f"{SKILL}:2", "is not a slug"),
    (swap(SKILL, "name:", "resources: [../../../x]\nname:"), f"{SKILL}:3", "leaves the"),
    (swap(FLOW, "type: ask", "type: skill"), f"{FLOW}:5", "no `skill` step"),
    (swap(FLOW, "gmail.send", "gmail.sned"), f"{FLOW}:9", "Did you mean `gmail.send`?"),
    (swap(FLOW, "the-text.output", "send.output"), f"{FLOW}:12", "no earlier step"),
    (swap(FLOW, "the-text.output", "text.output.body"), f"{FLOW}:12", "bare text"),
    (swap(FLOW, "the-text.output", "review.body"), f"{FLOW}:12", "steps.review.output"),
    (swap(FLOW, "input.to", "to"), f"{FLOW}:11", "`input.`"),
    (swap(FLOW, "'{{input.to}}'", "{{input.to}}"), f"{FLOW}:11", "Quote a template"),
    (swap(FLOW, "reviews: text", "reviews: send"), f"{FLOW}:6", "no earlier step"),
    (swap(FLOW, "reviews:", "review:"), f"{FLOW}:6", "Did you mean `reviews`?"),
    (swap(FLOW, "name: send", "name: review"), f"{FLOW}:7", "Rename one"),
    (swap(FLOW, "    action: gmail.send\n", ""), f"{FLOW}:7", "`steps[2].action` is missing"),
    *[
        (swap(FLOW, "draft: true", f"draft: {value}"), f"{FLOW}:13", "plain true or false")
        for value in ("no", "'false'", "0", "", "'{{input.draft}}'")
    ],
    (swap(FLOW, "manual", "schedule"), f"{FLOW}:3", "needs `cron`"),
    (add(FLOW, "inputSchema: {type: thing}"), f"{FLOW}:14", "not a JSON Schema"),
    (source("s", "{}", kind="zendesk"), "sources/s.yaml:3", "'file-import'"),
    (swap("workspace.yaml", "version: 1\n", ""), "workspace.yaml:1", "as in `version: 1`"),
    (source("s", "{}"), "sources/s.yaml:4", "`config.directory` is missing"),
    (source("s", "{directory: ../docs}"), "sources/s.yaml:4", "leaves the workspace"),
    (source("s", "{directory: in}", "inbox: nobody"), "sources/s.yaml:5", "unknown agent"),
    ({"missions/m.yaml": MISSION + "schedule: daily"}, "missions/m.yaml:5", "bad cron line"),
    (automation("0 9", "0 25"), "automations/a.yaml:2", "bad cron line"),
    (automation("UTC", "Mars/Base"), "automations/a.yaml:2", "unknown timezone"),
    (automation("timezone: UTC", "event: x"), "automations/a.yaml:2", "just one"),
    (automation("workflow", "job"), "automations/a.yaml:3", "no jobs"),
    (automation("workflow", "checkMission"), "automations/a.yaml:3", "unknown mission"),
    ({"tools/t.yaml": "slug: gmail\nname: G\ncommand: [x]"}, "tools/t.yaml:1", "another slug"),
    ({"evals/e.yaml": "slug: e\nname: E\nitems: [{input: x}]"}, "evals/e.yaml:1", "`agentSlug`"),
    (TYPE | {RECORDS: "- n: 1\n- id: b\n  n: many"}, f"{RECORDS}:3", "not of type 'number'"),
    (TYPE | {RECORDS: "- id: 7\n- id: '7'"}, f"{RECORDS}:2", "another record"),
    ({"policy.yml": ""}, "policy.yml:1", "policy.yaml"),
    ({"policy.yaml": "policy: {}\npolices: []"}, "policy.yaml:2", "`policies`"),
]
WARNINGS = [
    (add(AGENT, "playbook: []"), f"{AGENT}:5", "Did you mean `playbooks`?"),
    (add(AGENT, "file: elsewhere"), f"{AGENT}:5", "unknown key `file`"),
    (swap(SKILL, "name:", "requiresApproval: true\nname:"), f"{SKILL}:3", "does nothing"),
    (swap(SKILL, "Writes", "Refund #1"), f"{SKILL}:4", "in quotes"),
    (swap(SKILL, "slug: draft_reply\nname: Draft", "name: draft_reply"), f"{SKILL}:2", "no `slug`"),
    ({"skills/loose.md": "Hello"}, "skills/loose.md:1", "skills/NAME/SKILL.md"),
    (source("s", "{directory: typo}"), "sources/s.yaml:4", "has no text, PDF"),
    (add("workspace.yaml", "use: all"), "workspace.yaml:4", "extends"),
]
CASES = [("error", *case) for case in ERRORS] + [("warning", *case) for case in WARNINGS]


@pytest.mark.parametrize("severity, changes, place, words", CASES, ids=[c[3] for c in CASES])
def test_one_fault_is_one_problem(severity, changes, place, words):
    problem = only_problem(changes, severity)
    assert problem.startswith(f"{place}: ")
    assert words in problem


def test_one_fault_hides_no_other():
    flow = FILES[FLOW].replace("type: ask", "type: skill").replace("gmail.send", "fax.send")
    changes = {FLOW: flow + "agent: nobody"} | add(AGENT, "active: perhaps\nplaybooks: [gone]")
    places = [(problem.file, problem.line) for problem in build(files(changes))[1]]
    assert places == [(AGENT, 5), (AGENT, 6), (FLOW, 5), (FLOW, 9), (FLOW, 14)]


def test_a_cycle_of_parents_is_reported_once():
    parents = {"a": "b", "b": "c", "c": "a", "d": "a"}
    agents = {
        f"agents/{slug}.yaml": f"slug: {slug}\nname: X\nsystemPrompt: X\nparent: {parent}"
        for slug, parent in parents.items()
    }
    assert "agents/a.yaml:4: the parents form a cycle: a → b → c → a" in only_problem(agents)


EVERY_KIND = files(
    {
        "workspace.yaml": MANIFEST + "extends: core\nuse: {agents: [proposal-writer]}",
        "agents/p.yaml": "slug: proposal-writer\nextends: core\nskills: {$append: [draft_reply]}",
        "workflows/p.yaml": "slug: proposal_review\nextends: core\nsteps: {$remove: [send]}",
        "agents/helper.evals.yaml": "items: [{input: x, calls: [{skill: draft_reply}]}]",
        "missions/m.yaml": MISSION + "schedule: 0 9 * * *",
        "automations/a.yaml": AUTOMATION,
        "teams/t.yaml": "name: T\nlead: helper",
        "tools/t.yaml": "slug: t\nname: T\ncommand: [x]",
        "objects/old/type.yaml": "slug: old\nlabel: O\nschema: {fields: {n: {type: number}}}",
        "objects/old/records/a.yaml": "n: 1",
        RECORDS: "id: a\nn: 1",
        "docs/a.md": "Hello",
    }
    | TYPE
    | source("docs", "{directory: docs, extensions: [.md]}", "schedule: 0 9 * * *")
)
ODD = [
    None,
    True,
    0,
    -1.5,
    "",
    "core",
    "all",
    "../x",
    "a\0",
    "{{x",
    [],
    [[]],
    [{}],
    {},
    {"type": []},
]


def places(value):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(item, dict | list):
            yield from places(item)


@settings(max_examples=300)
@given(st.data())
def test_any_value_anywhere_loads_or_is_explained(data):
    path = data.draw(st.sampled_from([path for path in EVERY_KIND if path.endswith(".yaml")]))
    value = ParsedFile(path, EVERY_KIND[path]).value
    parent, key = data.draw(st.sampled_from(list(places(value))))
    parent[key] = data.draw(st.sampled_from(ODD))
    workspace, problems = build(EVERY_KIND | {path: json.dumps(value).encode()})
    assert (workspace is None) == any(problem.severity == "error" for problem in problems)


@pytest.mark.parametrize("path", [SKILL, FLOW, "agents/p.yaml"])
def test_a_half_typed_file_loads_or_is_blamed(path):
    assert build(EVERY_KIND)[1] == []
    for end in range(len(EVERY_KIND[path])):
        workspace, problems = build(EVERY_KIND | {path: EVERY_KIND[path][:end]})
        assert workspace or path in {problem.file for problem in problems}
