"""Every command and endpoint on a small and a large workspace, and how import scales."""

import json
import time
from statistics import median

from tests.api.test_api import decide, serving
from tests.bench import console, workspaces
from tests.support import REPLY

COMMANDS = (
    "check",
    "tickets list --json",
    "reviews list --json",
    "reviews show {id}",
    "reviews approve {id}",
    "run support-reply --input {input}",
    "search refund",
    "chat -m refund",
    "work --once",
    "stats",
    "audit --format jsonl",
    "audit verify",
    "eval",
    "replay",
    "learn",
    "versions",
    "doctor",
)


def each(root):
    """Milliseconds, as the median of three."""
    pending, found = workspaces.pending(root), {}
    for line in COMMANDS:
        words = [
            [word.format(id=pending[turn], input=json.dumps(REPLY)) for word in line.split()]
            for turn in range(3)
        ]
        name = line.split(" {")[0].split(" --input")[0]
        found[f"`{name}`"] = median(workspaces.run(root, *each) for each in words) * 1e3
    with serving(root) as api:
        time.sleep(3)
        requests = {
            "GET /reviews": lambda _: api.get("/reviews"),
            "GET one review": lambda review: api.get(f"/reviews/workflow/{review}"),
            "POST /workflows": lambda _: api.post(
                "/workflows/support-reply", json={"input": REPLY}
            ),
            "POST /reviews/decide": lambda review: decide(api, review),
        }
        for name, request in requests.items():
            answers = [request(review).raise_for_status() for review in pending[3:8]]
            found[name] = median(answer.elapsed.total_seconds() for answer in answers) * 1e3
    return found | console.screens(root)


def compare(folder, *histories):
    found = [each(workspaces.filled(folder / f"history{n}", 200, decided=n)) for n in histories]
    for name in found[0]:
        yield name, " | ".join(f"{timings[name]:,.0f}" for timings in found), "ms"


def scaling(folder):
    for count in (1000, 10_000):
        root = workspaces.new_workspace(folder / f"import{count}")
        file = workspaces.tickets(folder / f"{count}.jsonl", count)
        yield f"Import and draft {count:,} tickets", workspaces.run(root, "import", file), "s"
    for count in (1000, 10_000):
        root = workspaces.new_workspace(folder / f"knowledge{count}")
        for number in range(count):
            (root / f"knowledge/{number}.md").write_text(workspaces.article(number))
        yield f"Index and search {count:,} articles", workspaces.run(root, "search", "office"), "s"
