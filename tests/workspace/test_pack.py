import pytest

from engine.workspace.loader import build
from tests.workspace.minimal import AGENT, FILES, MANIFEST, SKILL, add, good, only_problem

WRITER = "slug: proposal-writer\nextends: core\n"
REVIEW = "slug: proposal_review\nextends: core\n"
SEND = "{name: early, type: action, action: gmail.send, input: {to: a@example.com, body: x}}"


def using(use="{agents: [proposal-writer]}", more="", pack="core@1.0.0"):
    return {"workspace.yaml": f"{MANIFEST}extends: {pack}\nuse: {use}\n{more}"}


def test_without_extends_nothing_changes():
    assert good().core == ()
    assert set(good(using("")).agents) == {"helper"}


def test_an_agent_brings_what_it_needs():
    workspace = good(using())
    assert set(workspace.skills) == {"draft_reply", "summarize_deal", "draft_proposal"}
    assert set(workspace.playbooks) == {"sales_writing"}
    assert set(workspace.workflows) == {"reply", "proposal_review"}
    assert set(workspace.objects) == {"account", "deal", "proposal"}
    assert workspace.agents["proposal-writer"].parent is None
    agents = {each.slug: each.active for each in workspace.core if each.kind == "agents"}
    assert agents == {"proposal-writer": True, "revenue-director": False}
    assert build(workspace.files)[0].version == workspace.version


def test_disable_beats_use():
    workspace = good(using("all", "disable: {skills: [summarize_deal]}"))
    assert "summarize_deal" not in workspace.skills
    assert workspace.agents["proposal-writer"].skills == ["draft_proposal"]
    assert workspace.agents["proposal-writer"].parent == "revenue-director"


def test_an_override_replaces_patches_and_inherits():
    patch = "{$remove: [summarize_deal], $append: [draft_proposal, search_everything]}"
    workspace = good(using() | {"agents/w.yaml": f"{WRITER}name: Bids\nskills: {patch}"})
    agent = workspace.agents["proposal-writer"]
    assert (agent.name, agent.skills) == ("Bids", ["draft_proposal", "search_everything"])
    assert agent.system_prompt.startswith("You write proposals")
    core = next(each for each in workspace.core if each.slug == "proposal-writer")
    assert core.override == agent.file == "agents/w.yaml"
    assert "name: Proposal Writer" in core.text


def test_own_prompts_skills_and_records_join_the_core():
    workspace = good(
        using()
        | {
            "agents/w/agent.yaml": WRITER,
            "agents/w/system-prompt.md": "Ours.",
            "skills/p/SKILL.md": FILES[SKILL].replace("draft_reply", "draft_proposal"),
            "objects/deal/records/big.yaml": "name: Big\nstage: won",
        }
    )
    assert workspace.agents["proposal-writer"].system_prompt == "Ours."
    assert workspace.skills["draft_proposal"].body == "Be brief."
    assert workspace.objects["deal"].records == [{"id": "big", "name": "Big", "stage": "won"}]


@pytest.mark.parametrize(
    "changes, expected",
    [
        (using(pack="core@9.0.0"), "workspace.yaml:4: unknown pack"),
        (using("{agents: [writer]}"), "workspace.yaml:5: core@1.0.0 has no agent"),
        (using("{agents: proposal-writer}"), "workspace.yaml:5: `use.agents` must be a list"),
        (using("any") | {"agents/w.yaml": WRITER}, "workspace.yaml:5: `use` cannot be `any`"),
        (using("{}") | {"agents/w.yaml": WRITER}, "w.yaml:2: the core's `proposal-writer` is not"),
        ({"agents/w.yaml": "slug: proposal-writer\nname: W\nsystemPrompt: x"}, "`extends: core`"),
        (
            {"agents/w.yaml": WRITER + "skills:\n  $remove:\n    - x"},
            "w.yaml:5: the core's `skills`",
        ),
        ({"agents/w.yaml": WRITER + "skills: {$remove: x}"}, "w.yaml:3: `$remove` must be a list"),
        ({"agents/w.yaml": WRITER + "skills: {$add: [x]}"}, "w.yaml:3: unknown key `$add`"),
        ({"agents/w.yaml": WRITER + "name: {$append: [x]}"}, "w.yaml:3: `name` is no list"),
        ({"workflows/p.yaml": REVIEW + f"steps: [{SEND}]"}, "p.yaml:3: a core approval"),
        (
            {
                "workflows/p.yaml": REVIEW
                + "steps: {$remove: [review, send], $append: ["
                + SEND
                + "]}"
            },
            "p.yaml:3: a core approval",
        ),
        (
            {
                "workflows/p.yaml": REVIEW
                + f"steps: [{SEND}, {{name: review, type: approve, prompt: x}}]"
            },
            "p.yaml:3: a core approval",
        ),
        (add(AGENT, "workflows: [discovery_followup]"), "activate it under `use`"),
    ],
)
def test_faults(changes, expected):
    assert expected in only_problem(using() | changes)


@pytest.mark.parametrize("lead", ["revenue-director", "proposal-writer"])
def test_builtin_drafts_with_each_core_agent(vocion, lead):
    vocion.write("workspace.yaml", using("all", f"lead: {lead}")["workspace.yaml"])
    mail = "From: Ada Byron <ada@example.com>\nSubject: Quote\n\nWhat would 40 seats cost us?\n"
    assert vocion.json("check")["problems"] == []
    vocion("import", vocion.write("lead.eml", mail))
    [review] = vocion.json("reviews", "list")
    [call] = vocion.json("reviews", "show", review["id"])["calls"]
    assert call["input"]["body"].startswith("Hi Ada,\n\nThank you for")
