"""Labels in the queue, and the keys that open a skill."""

from tests.agents.starter import BOTH, TOPICS, add_skill, wire


async def test_labels_show_order_and_filter_the_queue(office):
    await office.do(add_skill, "triage", labels=TOPICS)
    await office.do(add_skill, "ps", "{{input}} PS", gives="revision")
    routes = [{"when": {"topic": "billing"}, "priority": "high"}]
    await office.do(wire, skills=[*BOTH, "ps", "triage"], routes=routes)
    await office.tickets(
        {"name": "Ann", "body": "My parcel is late."}, {"name": "Bob", "body": "I want a refund."}
    )
    async with office.open() as ui:
        await ui.see("1 of 2", "DRAFT to bob@example.com", "topic: billing", "route 1")
        await ui.see("billing", "shipping", pane="queue")
        await ui.press("%")
        await ui.see("Show only")
        await ui.press("j", "enter")
        await ui.see("─ topic: shipping ─", "DRAFT to ann@example.com")
        assert "Bob" not in ui.pane("queue")
        await ui.press("escape")
        await ui.see("2 of 2")
        await ui.press("f")
        await ui.see("Write the body of a reply")


async def test_a_bad_route_leaves_the_last_good_version_live(office):
    await office.tickets("Ann")
    async with office.open() as ui:
        version = ui.app.engine.workspace.version
        await office.do(wire, routes=[{"when": {"topic": "billing"}, "priority": "high"}])
        await ui.see("agents/support/agent.yaml:")
        assert ui.app.engine.workspace.version == version
        await ui.see("DRAFT to ann@example.com")
