"""A made-up MCP server, whose schemas are hard for a model's server to enforce."""

from typing import Annotated

from mcp.server.mcpserver import MCPServer
from pydantic import Field

server = MCPServer("notes")


@server.tool()
def annotate(fields: dict[str, str]) -> str:
    """Add any fields to the customer's record."""
    return "Added."


@server.tool()
def mark(
    order: Annotated[str, Field(pattern=r"^\d{4}$")],
    note: Annotated[str, Field(json_schema_extra={"pattern": r"^(?!TODO).*$"}, max_length=9)] = "",
) -> str:
    """Mark an order as late."""
    return "Marked."


server.run()
