"""The agents screen."""

import threading

from tests.agents.starter import add_agent, decision
from tests.fake_model import MODEL, Reply

MISSION = "slug: sweep\nname: Sweep\ngoal: Find the late orders.\nagent: support\n"
DAILY = "slug: daily\nwhen: {schedule: '0 9 * * *'}\ndo: {checkMission: sweep, prompt: Be brief.}\n"


async def test_the_starter_shows_only_what_it_uses(office):
    async with office.open(size=(80, 24)) as ui:
        await ui.press("@")
        await ui.see("Skills      summarize_ticket", "Sources     knowledge")
        assert not any(word in ui.text for word in ("Mission", "mission", "Automations", "Core"))
        await ui.press("c")
        await ui.see("Conversation")


async def test_guidance_lists_the_rules_that_have_a_topic(office):
    rule = "{id: money, text: Name the bank., topic: refunds}"
    office.write("learnings/r.yaml", f"name: r\ntitle: Learned\ndescription: A.\nrules: [{rule}]\n")
    async with office.open() as ui:
        await ui.press("@")
        await ui.see("Guidance    Learned (on refunds)")


async def test_teams_and_parents_make_a_tree_that_follows_the_files(office):
    office.write("teams/money.yaml", "name: Money\nlead: chief\n")
    await office.do(add_agent, "chief", team="money")
    await office.do(add_agent, "clerk", team="money", active=False, name="[/b]\x1b clerk")
    async with office.open() as ui:
        await ui.press("@", "G")
        await ui.see(" └ chief", "Money", "  └ [/b]<U+001B> clerk", "inactive", "active: true")
        await ui.until(lambda: "c chat" not in ui.text)
        await office.do(add_agent, "junior", parent="chief", connectorSources=[])
        await ui.see("├ [/b]", "└ junior")
        await ui.press("G")
        await ui.see("Sources     none")
        await office.do(add_agent, "junior", parent="nobody")
        await ui.see("agents/junior.yaml:", "last good version")


async def test_the_core_stands_beside_its_override_and_the_rest_is_not_activated(office):
    manifest = (office.root / "workspace.yaml").read_text("utf-8")
    use = "\nextends: core@1.0.0\nuse: {agents: [proposal-writer]}\n"
    office.write("workspace.yaml", manifest + use)
    office.write("agents/ours.yaml", "slug: proposal-writer\nextends: core\nname: Ours\n")
    async with office.open() as ui:
        await ui.press("@", "j", "]", "]")
        await ui.see("Override  Core", "name: Ours", "Core · not activated", "Revenue Director")
        await ui.press("]")
        await ui.see("Read-only", "name: Proposal Writer")
        await ui.press("G")
        await ui.see("To activate it", "use.workflows")
        await ui.until(lambda: "$EDITOR" not in ui.text)


async def test_a_mission_starts_by_hand_and_its_report_opens(office, fake_model):
    office.write("missions/sweep.yaml", MISSION)
    office.write("automations/daily.yaml", DAILY)
    async with office.open(model=MODEL) as ui:
        await ui.press("@", "j")
        await ui.see("Next run", "0 9 * * * UTC", "Find the late orders.")
        fake_model.say(Reply("no", status=401))
        await ui.press("m", "enter")
        await ui.see("tries again")
        fake_model.say(decision(outcome="answer"), Reply("Never done", hold=threading.Event()))
        await ui.press("m", "enter")
        await ui.until(lambda: not fake_model.answers)
        await ui.press("escape", "@", "j")
        await ui.see("● running")
        await ui.press("x")
        await ui.see("m start mission")
        fake_model.say(decision(outcome="answer"), "None is late.")
        await ui.press("j", "m", *"Only today", "enter")
        await ui.see("waits as review 1", "r report")
        assert "Be brief.\n\nOnly today" in fake_model.requests[-1].prompt
        await ui.press("r")
        await ui.see("None is late.", pane="reply")
        assert "Find the late orders." in ui.pane("ticket")
        assert "None is late." not in ui.pane("ticket")
