"""Opening the other screens, and the drafter's SKILL.md. Each is imported when it is first used."""

from typing import TYPE_CHECKING, cast

from vocion_tui.console.bindings import in_turn
from vocion_tui.console.main.editing import Editing
from vocion_tui.console.main.looking import NO_TICKET, NOTHING_SELECTED
from vocion_tui.console.main.state import Mode

if TYPE_CHECKING:
    from vocion_tui.console.screens.file_editor import FileEditor

NO_SKILL = "Select a ticket that a skill drafted."
NO_CHANGE = "No change to policy, trust or access is waiting."


class Tools(Editing):
    @in_turn()
    async def action_stats(self) -> None:
        from vocion_tui.console.screens.stats import open_stats

        await open_stats(self.app)

    @in_turn()
    async def action_chat(self) -> None:
        from vocion_tui.console.screens.chat.screen import open_chat

        await open_chat(self.app)

    @in_turn(lambda screen: screen.state.ticket, NO_TICKET)
    async def action_chat_about_ticket(self) -> None:
        from vocion_tui.console.screens.chat.screen import open_chat_about

        await open_chat_about(self.app, self.ticket)

    @in_turn()
    async def action_agents(self) -> None:
        from vocion_tui.console.screens.agents.screen import AgentsScreen

        await self.app.push_screen(AgentsScreen())

    @in_turn()
    async def action_sources(self) -> None:
        from vocion_tui.console.screens.sources import SourcesScreen

        await self.app.push_screen(SourcesScreen())

    @in_turn()
    async def action_workspace(self) -> None:
        from vocion_tui.console.screens.workspace.screen import WorkspaceScreen

        await self.app.push_screen(WorkspaceScreen())

    @in_turn()
    async def action_replay(self) -> None:
        from vocion_tui.console.screens.replay import ReplayScreen

        await self.app.push_screen(ReplayScreen())

    @in_turn()
    async def action_evals(self) -> None:
        from vocion_tui.console.screens.evals import EvalsScreen

        await self.app.push_screen(EvalsScreen())

    @in_turn()
    async def action_tune(self) -> None:
        from vocion_tui.console.screens.tuning import TuningScreen

        await self.app.push_screen(TuningScreen("".join(self.state.skill_files[-1:])))

    @in_turn()
    async def action_learnings(self) -> None:
        from vocion_tui.console.screens.learnings.screen import LearningsScreen

        await self.app.push_screen(LearningsScreen())

    @in_turn()
    async def action_versions(self) -> None:
        from vocion_tui.console.screens.versions import VersionsScreen

        await self.app.push_screen(VersionsScreen())

    @in_turn(lambda screen: screen.state.skill_files, NO_SKILL)
    async def action_prompts(self) -> None:
        from vocion_tui.console.screens.versions import open_prompts

        await open_prompts(self.app, self.item)

    @in_turn(lambda screen: screen.state.item, NOTHING_SELECTED)
    async def action_make_case(self) -> None:
        from vocion_tui.console.screens.case import open_case

        if self.item.review:
            await open_case(self.app, self.review.id)
        else:
            self.say("This ticket has no reviewed reply to make a case of.")

    @in_turn(lambda screen: screen.state.changes, NO_CHANGE)
    async def action_review_changes(self) -> None:
        from vocion_tui.console.screens.policy_changes import review_changes

        await review_changes(self.app)

    @in_turn()
    async def action_problems(self) -> None:
        from vocion_tui.console.screens.problems import open_problems

        await open_problems(self.app)

    @in_turn()
    async def action_reload(self) -> None:
        from engine.service.lifecycle import reload

        self.app.free_keys()
        await reload(self.engine)
        self.say(f"Read the files again: version {self.engine.workspace.version[:7]} is live.")
        await self.engine.syncs.sync_due(poll=True)

    @in_turn(lambda screen: screen.state.skill_files, NO_SKILL)
    async def action_edit_skill_outside(self) -> None:
        from vocion_tui.console.screens.file_editor import edit_outside

        await edit_outside(self.app, self.state.skill_files[-1])

    @in_turn(lambda screen: screen.state.skill_files, NO_SKILL)
    async def action_edit_skill(self) -> None:
        from vocion_tui.console.screens.file_editor import FileEditor

        pane = await FileEditor.open(self.app, self.state.skill_files[-1])
        await self.open_editor_pane(pane, Mode.FILE)

    @property
    def _skill(self) -> "FileEditor":
        return cast("FileEditor", self.editor_pane)

    def _is_editing_skill(self) -> bool:
        return self.state.mode is Mode.FILE

    @in_turn(_is_editing_skill, while_typing=True)
    async def action_save_skill(self) -> None:
        await self._skill.save()

    @in_turn(_is_editing_skill, while_typing=True)
    async def action_discard_skill(self) -> None:
        await self._skill.discard(self.close_editor_pane)

    @in_turn(_is_editing_skill, while_typing=True)
    async def action_close_skill(self) -> None:
        await self.close_skill()

    async def close_skill(self) -> None:
        if await self._skill.save():
            await self.close_editor_pane()
