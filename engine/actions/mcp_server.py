"""One running MCP server, spoken to over its standard input and output."""

import asyncio
import logging
import os
import tempfile
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from engine.domain.call import Risk
from engine.errors import Unavailable, Uncertain, VocionError
from engine.text import Json, dumps, one_line
from engine.workspace.models import ToolServer

if TYPE_CHECKING:
    from mcp import Client
    from mcp.types import CallToolResult, ToolAnnotations

TIMEOUT = 120  # Seconds to start, to list the tools, or to answer a call.
MAX_PAGES = 100
MAX_RESULT = 100_000  # Characters.


@dataclass(frozen=True, slots=True)
class ListedTool:
    description: str
    risk: Risk
    schema: Json


class McpServer:
    def __init__(self, root: Path, spec: ToolServer) -> None:
        self.spec, self._root = spec, root
        self._lock = asyncio.Lock()
        self._running: tuple[Client, asyncio.Task[None], asyncio.Event] | None = None

    async def tools(self) -> dict[str, ListedTool]:
        """What it offers now. This starts it, again if it has died, or raises `Unavailable`."""
        async with self._lock:
            if self._running:
                try:
                    return await _list(self._running[0])
                except Exception:
                    await self.stop()
            return await self._start()

    async def call(self, tool: str, arguments: Json) -> Json:
        from mcp import MCPError
        from mcp.types import INVALID_PARAMS, INVALID_REQUEST, METHOD_NOT_FOUND

        name = f"{self.spec.slug}.{tool}"
        if not self._running:
            raise Unavailable(f"Tool server {self.spec.slug} is restarting.", 1)
        try:
            async with asyncio.timeout(TIMEOUT):
                result = await self._running[0].call_tool(tool, arguments)
        except Exception as error:
            # Only these say that the tool never ran.
            refusals = (INVALID_PARAMS, INVALID_REQUEST, METHOD_NOT_FOUND)
            if isinstance(error, MCPError) and error.code in refusals:
                raise VocionError(f"{name} was refused: {self._reason(error)}") from error
            raise Uncertain(f"{name} gave no result ({self._reason(error)}).") from error
        if result.is_error:
            raise VocionError(f"{name} failed: {one_line(self._hide(_text(result)), 500)}")
        data = result.structured_content
        value: Json = self._hide(data if isinstance(data, dict) else {"text": _text(result)})
        if len(whole := dumps(value)) > MAX_RESULT:
            return {"text": whole[:MAX_RESULT], "clipped": True}
        return value

    async def stop(self) -> None:
        if self._running:
            (_, task, done), self._running = self._running, None
            done.set()
            await asyncio.wait([task])

    async def _start(self) -> dict[str, ListedTool]:
        try:
            await asyncio.to_thread(import_module, "mcp")
        except ImportError as error:
            raise Unavailable(
                f"{self.spec.file} needs the MCP extra. In the project's folder, run"
                ' `pip install ".[mcp]"`.'
            ) from error
        for name in ("mcp", "client"):  # The SDK's loggers would print over the console.
            logging.getLogger(name).setLevel(logging.CRITICAL + 1)
        started: asyncio.Future[tuple[Client, dict[str, ListedTool]]] = asyncio.Future()
        done = asyncio.Event()
        task = asyncio.create_task(self._serve(started, done))
        try:
            client, tools = await started
        except asyncio.CancelledError:
            task.cancel()
            await asyncio.wait([task])
            raise
        self._running = client, task, done
        return tools

    async def _serve(
        self, started: "asyncio.Future[tuple[Client, dict[str, ListedTool]]]", done: asyncio.Event
    ) -> None:
        """The SDK's contexts must be left by the task that entered them, so one task holds them."""
        from mcp import Client, StdioServerParameters, stdio_client

        command, *args = self.spec.command
        env = {name: os.environ[name] for name in self.spec.env if name in os.environ}
        launch = StdioServerParameters(command=command, args=args, env=env, cwd=self._root)
        log: Any
        with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
            try:
                async with (
                    asyncio.timeout(TIMEOUT) as limit,
                    Client(
                        stdio_client(launch, log), cache=None, validate_tool_results=False
                    ) as client,
                ):
                    started.set_result((client, await _list(client)))
                    limit.reschedule(None)
                    await done.wait()
            except Exception as error:
                if not started.done():
                    started.set_exception(self._not_started(error, log))

    def _not_started(self, error: Exception, log: IO[str]) -> Unavailable:
        log.seek(0)
        last_words = one_line(self._hide(log.read(1_000_000)).strip().rpartition("\n")[2])
        unset = ", ".join(name for name in self.spec.env if name not in os.environ)
        return Unavailable(
            f"Tool server {self.spec.slug} did not start ({last_words or self._reason(error)})."
            + (f" Set {unset}, or check" if unset else " Check")
            + f" `command` in {self.spec.file}."
        )

    def _reason(self, error: BaseException) -> str:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, TimeoutError):
            return f"no answer in {TIMEOUT} s"
        return one_line(self._hide(str(error)))

    def _hide(self, value: Any) -> Any:
        """Servers quote their keys in errors, and what they say goes into the store."""
        if isinstance(value, dict):
            return {key: self._hide(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._hide(item) for item in value]
        for name in self.spec.env:
            if isinstance(value, str) and len(secret := os.getenv(name, "")) >= 6:
                value = value.replace(secret, f"${name}")
        return value


async def _list(client: "Client") -> dict[str, ListedTool]:
    tools: dict[str, ListedTool] = {}
    cursor = None
    async with asyncio.timeout(TIMEOUT):
        for _ in range(MAX_PAGES):
            page = await client.list_tools(cursor=cursor)
            for tool in page.tools:
                risk = _risk(tool.annotations)
                tools[tool.name] = ListedTool(tool.description or "", risk, tool.input_schema)
            if not (cursor := page.next_cursor):
                return tools
    raise VocionError(f"its list of tools goes on past {MAX_PAGES} pages")


def _risk(hints: "ToolAnnotations | None") -> Risk:
    if hints and hints.read_only_hint:
        return "read"  # The protocol gives `destructiveHint` no meaning on a read-only tool.
    return "destructive" if hints and hints.destructive_hint else "write"


def _text(result: "CallToolResult") -> str:
    return "\n".join(
        getattr(getattr(part, "resource", part), "text", f"[{part.type}]")
        for part in result.content
    )
