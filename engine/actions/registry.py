"""Every action, by name."""

from engine.actions.archive import Archive
from engine.actions.base import Action
from engine.actions.discard import Discard
from engine.actions.gmail_send import GmailSend
from engine.actions.hubspot_update import HubspotUpdate
from engine.actions.mcp_tools import ToolServers
from engine.context import Context
from engine.domain.mail import MAIL_ACTIONS
from engine.errors import NotFound
from engine.mail.mailboxes import Mailboxes
from engine.workspace.version import Workspace


class Actions:
    def __init__(self, context: Context, mailboxes: Mailboxes) -> None:
        self._context, self._servers = context, ToolServers(context)
        self.mailboxes = mailboxes
        self._own: dict[str, Action] = dict.fromkeys(MAIL_ACTIONS, GmailSend(mailboxes))
        self._own[HubspotUpdate.name] = HubspotUpdate(context)
        self._own[Archive.name] = Archive(context, mailboxes)
        self._own[Discard.name] = Discard(context, mailboxes)

    @property
    def workspace(self) -> Workspace:
        return self._context.workspace

    async def ready(self, names: list[str]) -> list[Action]:
        """The actions of these names, `server.*` included, once `get` can answer for them."""
        slugs = {name.partition(".")[0] for name in names if name not in self._own}
        for slug in sorted(slugs & self._context.workspace.tools.keys()):
            await self._servers.start(slug)
        found: list[Action] = []
        for name in names:
            everything = name.endswith(".*") and self._under(name[:-2])
            found += everything.values() if everything else [self.get(name)]
        return list({action.name: action for action in found}.values())

    def get(self, name: str) -> Action:
        """An action, without starting or contacting anything."""
        if name in self._own:
            return self._own[name]
        actions = self._under(name.partition(".")[0])
        if name not in actions:
            servers = (f"{slug}.*" for slug in self._context.workspace.tools)
            known = ", ".join(actions or [*self._own, *servers])
            raise NotFound(f"Unknown action {name!r}. Known: {known}.")
        return actions[name]

    def _under(self, slug: str) -> dict[str, Action]:
        """A server cannot stand in for one of the engine's own actions."""
        tools = self._servers.known(slug) if slug in self._context.workspace.tools else {}
        own = {name: each for name, each in self._own.items() if name.startswith(f"{slug}.")}
        return {tool.name: tool for tool in tools.values()} | own
