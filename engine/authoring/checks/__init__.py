"""What cannot work in files that are well formed, as only the code that runs them can tell.

A fault is an error if it is sure to harm a mail or to stop an inbox. It is a warning if the files
may be used in some way in which it does no harm, such as through the API or with `--model`.
"""

from dataclasses import replace

from engine.authoring.checks import agents, models, references, skills, trust
from engine.authoring.checks.subject import Subject
from engine.workspace.documents import failed
from engine.workspace.loader import Reading, in_order


def complete(reading: Reading, model: str | None) -> Reading:
    """The reading with these faults too. `model` is the one that overrides the files."""
    if reading.so_far is None:
        return reading
    subject = Subject(reading, reading.so_far, model)
    found = [
        each for part in (agents, models, references, skills, trust) for each in part.check(subject)
    ]
    # The loader may have warned of something that proves to be an error.
    graver = {replace(each, severity="warning") for each in found if each.severity == "error"}
    problems = in_order([each for each in (*reading.problems, *found) if each not in graver])
    workspace = None if failed(problems) else reading.workspace
    return replace(reading, workspace=workspace, problems=problems)
