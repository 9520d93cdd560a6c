"""Which files a run's mail carries. Only the engine and a reviewer can give it any."""

from typing import Any

from engine.domain.attachment import ATTACHMENTS, as_json
from engine.domain.run import Progress, Run, Step
from engine.workspace.templates import as_text, render


def arguments(run: Run, step: Step, progress: Progress | None = None) -> Any:
    """A step's rendered input. The run's first mail gets the plan's attachments."""
    rendered = render(step.input, run.scope(progress))
    if not (step.is_mail and isinstance(rendered, dict)):
        return rendered
    if rendered.get(ATTACHMENTS):  # As text it is refused, so no template can name a stored file.
        return rendered | {ATTACHMENTS: as_text(rendered[ATTACHMENTS])}
    if run.plan.attachments and step == next(each for each in run.plan.steps if each.is_mail):
        return rendered | {ATTACHMENTS: as_json(run.plan.attachments)}
    return rendered
