"""A made-up MCP server, whose schemas are hard for a model's server to enforce.

It only lists its tools, and does so without the SDK, which is slow to import.
"""

import json
import sys

FIELDS = {"type": "object", "additionalProperties": {"type": "string"}}
ORDER = {"type": "string", "pattern": r"^\d{4}$"}
NOTE = {"type": "string", "pattern": "^(?!TODO).*$", "maxLength": 9, "default": ""}


def tool(name, description, required, **properties):
    schema = {"type": "object", "properties": properties, "required": [required]}
    return {"name": name, "description": description, "inputSchema": schema}


TOOLS = [
    tool("annotate", "Add any fields to the customer's record.", "fields", fields=FIELDS),
    tool("mark", "Mark an order as late.", "order", order=ORDER, note=NOTE),
]


def answer(method, params):
    if method == "initialize":
        about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "notes", "version": "1"}}
        return {"result": about | {"protocolVersion": params["protocolVersion"]}}
    if method == "tools/list":
        return {"result": {"tools": TOOLS}}
    return {"error": {"code": -32601, "message": "Method not found"}}


for request in map(json.loads, sys.stdin):
    if "id" in request:
        reply = answer(request["method"], request.get("params"))
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"]} | reply), flush=True)
