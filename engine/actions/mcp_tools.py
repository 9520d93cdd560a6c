"""The tools of the servers in tools/*.yaml, as actions."""

import asyncio
from dataclasses import dataclass

from engine import schemas
from engine.actions.mcp_server import ListedTool, McpServer
from engine.context import Context
from engine.domain.call import Call, Risk
from engine.errors import BadInput, NotFound, Unavailable, Uncertain, VocionError
from engine.policy import grants
from engine.text import Json
from engine.workspace.models import ToolServer

# Keywords by which a schema admits more arguments than its `properties` name.
OPEN = {"additionalProperties", "patternProperties", "allOf", "anyOf", "oneOf", "$ref", "if"}


@dataclass(frozen=True, slots=True)
class _ToolList:
    of: str  # What the server was allowed to run when it gave this list.
    tools: dict[str, ListedTool]


class ToolServers:
    """Each server's last list of tools is kept in the user's folder, where no workspace can write.

    So a held call can be shown, edited and judged without starting anything.
    """

    def __init__(self, context: Context) -> None:
        self._context = context
        self._servers: dict[str, McpServer] = {}

    def known(self, slug: str) -> dict[str, "McpTool"]:
        spec = self._granted(slug, NotFound)
        if (last := self._last(spec)) is None:
            raise NotFound(
                f"Tool server {slug} has not listed its tools since its command changed."
            )
        return {
            name: McpTool(self, f"{slug}.{name}", tool.description, tool.risk, tool.schema)
            for name, tool in last.items()
        }

    async def start(self, slug: str) -> McpServer:
        """The running server, with `known` brought up to date."""
        spec = self._granted(slug, Unavailable)
        old = server = self._servers.get(slug)
        if not server or (server.spec.command, server.spec.env) != (spec.command, spec.env):
            server = self._servers[slug] = McpServer(self._context.root, spec)
            self._context.exits.push_async_callback(server.stop)
            if old:
                await old.stop()
        tools = await server.tools()
        if tools != self._last(spec):
            listed = _ToolList(grants.reach(self._context.root, spec), tools)
            await asyncio.to_thread(self._context.config.write, f"tools-{slug}", listed)
        return server

    def _last(self, spec: ToolServer) -> dict[str, ListedTool] | None:
        last = self._context.config.read_as(_ToolList, f"tools-{spec.slug}")
        return last.tools if last and last.of == grants.reach(self._context.root, spec) else None

    def _granted(self, slug: str, refusal: type[VocionError]) -> ToolServer:
        spec = self._context.workspace.tools.get(slug)
        if spec is None:
            raise NotFound(f"There is no tool server {slug!r}. Add it under tools/.")
        if not grants.granted(self._context, spec):
            raise refusal(f"{spec.file} runs a program. Read it, then accept it: `vocion apply`.")
        return spec


@dataclass
class McpTool:
    servers: ToolServers
    name: str
    description: str
    risk: Risk
    schema: Json

    def prepare(self, arguments: Json, *, reply: bool) -> Json:
        try:
            schemas.check_schema(self.schema)
        except BadInput as error:
            raise BadInput(f"The server's schema for {self.name} is {error}") from error
        # A server ignores a misspelt `ammount`, and the reviewer's edit with it.
        closed = {} if OPEN & self.schema.keys() else {"additionalProperties": False}
        # The reviewer and the policy must see what the server would fill in.
        defaults = {
            k: v for k, v in schemas.with_defaults({}, self.schema).items() if v is not None
        }
        arguments = defaults | arguments
        schemas.validate(arguments, self.schema | closed, "input")
        return arguments

    async def perform(self, call: Call) -> Json:
        slug, _, tool = self.name.partition(".")
        server = await self.servers.start(slug)
        now = self.servers.known(slug).get(tool)
        if now is None or now.risk != self.risk:
            raise Unavailable(f"{self.name} has changed, so the gate will judge it again.", 1)
        try:
            return await server.call(tool, call.input)
        except Uncertain as error:
            if self.risk == "read":
                raise VocionError(str(error)) from error
            raise

    async def recover(self, call: Call) -> Json | None:
        if self.risk == "read":
            return None
        raise Uncertain(f"{self.name} gave no result, and may have happened. Check, then choose.")
