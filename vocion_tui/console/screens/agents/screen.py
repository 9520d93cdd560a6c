"""The screen, and starting a mission from it."""

from collections.abc import Iterator

from rich.text import Text
from textual import work
from textual.worker import Worker

from engine.agents.missions import run_mission
from engine.errors import VocionError
from engine.events import Reloaded
from engine.text import plural
from engine.workspace.models import Agent, Automation, Mission
from vocion_tui.console import outside
from vocion_tui.console.app import Console
from vocion_tui.console.bindings import bind, in_turn
from vocion_tui.console.main.listing import TICK_SECONDS
from vocion_tui.console.screens.agents import pages, tree
from vocion_tui.console.screens.browser import MOVING, Browser
from vocion_tui.console.screens.dialogs import Prompt
from vocion_tui.console.text import Page, clickable, keyed, line

NONE = "This workspace has no agents. `vocion new agent NAME` writes one."


class AgentsScreen(Browser):
    NAME, MENU = "Agents", tree.AgentTree
    KEYS = {
        NAME: [
            bind("c,enter", "chat", "Chat with the agent", "chat"),
            bind("x", "stop", "Stop a mission that you started", "stop"),
            bind("r", "open_report", "Go to its report, which waits as a review", "report"),
            bind(
                "m,enter",
                "start",
                "Start the mission, with an optional note. It goes on if you leave the screen",
                "start mission",
            ),
            bind("],tab,right", "step_tab(1)", "Next tab", "next tab"),
            bind("[,shift+tab,left", "step_tab(-1)", "Previous tab"),
            bind("E", "edit", "Edit the file in $EDITOR", "$EDITOR"),
        ],
        "Moving": MOVING,
    }

    def __init__(self) -> None:
        super().__init__("Agents")
        self._subjects: dict[str, tree.Subject] = {}
        self._tab, self._tab_of, self.tab_count = 0, "", 1

    @property
    def subject(self) -> tree.Subject | None:
        return self._subjects.get(self.menu.key)

    @property
    def file(self) -> str:
        return pages.own_file(self.engine.workspace, self.subject) if self.subject else ""

    @property
    def mission(self) -> Mission | None:
        """The selected one, or the one that the selected automation starts, if it is active."""
        found = self.subject
        if isinstance(found, Automation):
            found = self.engine.workspace.missions.get(found.do.check_mission or "")
        return found if isinstance(found, Mission) and found.status == "active" else None

    @property
    def mission_worker(self) -> Worker[None] | None:
        return self.background_work("mission").get(self.mission.slug) if self.mission else None

    @property
    def report(self) -> int | None:
        return self.app.session.mission_reports.get(self.mission.slug) if self.mission else None

    def headline(self) -> Text:
        workspace = self.engine.workspace
        counted = {"agent": workspace.agents, "team": workspace.teams}
        said = ", ".join(plural(len(each), noun) for noun, each in counted.items() if each)
        return line((said, "muted"), "  ", (workspace.manifest.extends or "", "info"))

    async def begin(self) -> None:
        await self.relist()
        self.set_interval(TICK_SECONDS, self.relist)

    async def reloaded(self, event: Reloaded) -> None:
        await self.relist()

    async def relist(self) -> None:
        self._subjects = tree.subjects(self.engine.workspace)
        await self.fill(tree.rows(self.engine.workspace, self.background_work("mission")))

    async def describe(self, key: str) -> tuple[str, Page]:
        if not (subject := self.subject):
            return "No agents", lambda _: [Text(), keyed(NONE, "muted")]
        tabs = pages.tabs(self.engine, subject)
        chosen = self._tab = self._tab % len(tabs) if key == self._tab_of else 0
        self._tab_of, self.tab_count = key, len(tabs)

        def page(width: int) -> Iterator[Text]:
            names = line()
            for at, (name, _) in enumerate(tabs):
                tab = line((f" {name} ", "tab" if at == chosen else "muted"))
                names.append_text(clickable(tab, f"screen.step_tab({at - chosen})"))
            yield from (names, Text(), *tabs[chosen][1](width))

        return subject.name or subject.slug, page

    @in_turn(lambda screen: screen.tab_count > 1)
    async def action_step_tab(self, step: int) -> None:
        self._tab += step
        self.page.top = 0
        await self.draw_page()

    @in_turn(lambda screen: screen.file)
    async def action_edit(self) -> None:
        await outside.edit_file(self.app, self.engine.root / self.file)

    @in_turn(lambda screen: isinstance(screen.subject, Agent) and screen.subject.active)
    async def action_chat(self) -> None:
        from vocion_tui.console.screens.chat.screen import open_chat

        assert self.subject
        await open_chat(self.app, self.subject.slug)

    @in_turn(lambda screen: screen.mission and not screen.mission_worker)
    async def action_start(self) -> None:
        mission, subject = self.mission, self.subject
        assert mission
        said = f"{mission.agent} works on it now, and its report waits for your review."
        asked = Prompt(mission.name, "What to look at this time (optional)", "start", said)
        if (note := await self.app.ask(asked)) is not None:
            usual = subject.do.prompt if isinstance(subject, Automation) else ""
            self.app.session.mission_reports.pop(mission.slug, None)
            _run(self.app, mission, f"{usual}\n\n{note}".strip()).name = mission.slug
            await self.relist()

    @in_turn(lambda screen: screen.mission_worker)
    async def action_stop(self) -> None:
        if self.mission_worker:
            self.mission_worker.cancel()
            self.say("The mission was stopped, and has no report.")
        await self.relist()

    @in_turn(lambda screen: screen.report)
    async def action_open_report(self) -> None:
        assert self.report
        await self.app.main.visit(self.report)


@work(group="mission")
async def _run(app: Console, mission: Mission, prompt: str) -> None:
    """This outlasts the screen that started it, so it advises keys only on an agents screen."""
    try:
        run = await run_mission(app.engine.toolkit, mission.slug, prompt=prompt)
    except (VocionError, OSError) as error:
        said, style, advice = f"{mission.name}: {error}", "bad", "`m` tries again."
    else:
        assert run.progress.review_id
        review = app.session.mission_reports[mission.slug] = run.progress.review_id
        said = f"The report of {mission.slug} waits as review {review}."
        style, advice = "good", "`r` opens it."
    app.say(said, style, advice if isinstance(app.front, AgentsScreen) else "")
    for screen in app.screen_stack:
        if isinstance(screen, AgentsScreen):
            screen.call_later(screen.relist)
