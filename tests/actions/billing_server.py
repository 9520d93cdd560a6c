"""A made-up billing service. It writes what it does to ledger.jsonl.

With `--sdk` it runs on the official MCP SDK. Otherwise it speaks the older handshake by itself,
and starts much sooner.
"""

import json
import os
import sys
from pathlib import Path


def note(**entry):
    with Path("ledger.jsonl").open("a") as ledger:
        ledger.write(json.dumps(entry) + "\n")


def lookup(order: str) -> dict[str, object]:
    """Find an order and its charges."""
    note(tool="lookup", order=order)
    if order == "crash":
        os._exit(1)
    return {"order": order, "charges": ["$49.00 on 2 May", "$49.00 on 2 May"]}


def refund(order: str, amount: float, currency: str = "USD") -> str:
    """Refund an amount."""
    if order == "closed":
        raise ValueError(f"Not with the key {os.getenv('BILLING_KEY')}.")
    note(tool="refund", order=order, amount=amount)
    if order == "crash":
        os._exit(1)
    return "Refunded."


def erase(customer: str) -> str:
    """Delete a customer."""
    return "Erased."


HINTS = {
    lookup: {"readOnlyHint": not Path("lookups-write").exists()},
    refund: {},
    erase: {"destructiveHint": True},
}


def answer(method, params):
    if method == "initialize":
        about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "billing", "version": "1"}}
        return {"result": about | {"protocolVersion": params["protocolVersion"]}}
    if method == "tools/list":
        schema = {"inputSchema": {"type": "object", "additionalProperties": True}}
        tools = [schema | {"name": tool.__name__, "annotations": HINTS[tool]} for tool in HINTS]
        return {"result": {"tools": tools}}
    if method != "tools/call":
        return {"error": {"code": -32601, "message": "Method not found"}}
    try:
        text, failed = str(globals()[params["name"]](**params["arguments"])), False
    except ValueError as error:
        text, failed = str(error), True
    return {"result": {"content": [{"type": "text", "text": text}], "isError": failed}}


note(started=sorted(os.environ), pid=os.getpid())
print("Noise on stderr.", file=sys.stderr)
print("Noise on stdout.", flush=True)
if "--sdk" in sys.argv:
    from mcp.server.mcpserver import MCPServer
    from mcp.types import ToolAnnotations

    server = MCPServer("billing")
    for tool, hints in HINTS.items():
        server.tool(annotations=ToolAnnotations.model_validate(hints))(tool)
    server.run()
else:
    for request in map(json.loads, sys.stdin):
        if "id" in request:
            reply = answer(request["method"], request.get("params"))
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"]} | reply), flush=True)
