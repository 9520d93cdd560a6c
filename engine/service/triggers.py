"""Schedules and events, which start workflows and missions exactly once."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

from engine import cron, log
from engine.agents.missions import run_mission
from engine.domain.run import Run
from engine.errors import Unavailable, VocionError
from engine.events import Notice
from engine.runs import plans
from engine.service.engine import Engine
from engine.store import firings, runs
from engine.text import Json, iso
from engine.workspace.models import AutomationTask, AutomationTrigger
from engine.workspace.version import Workspace

CLOCK_SET_BACK = 3 * 3600  # As with cron, a longer step back is a correction of the clock.


@dataclass(frozen=True, slots=True)
class ActiveTrigger:
    name: str
    on: AutomationTrigger
    task: AutomationTask

    @property
    def target(self) -> str:
        return self.task.workflow or self.task.check_mission or ""


def triggers(workspace: Workspace) -> Iterator[ActiveTrigger]:
    """Automations, and the triggers that workflows and missions carry themselves."""
    automated = set()
    for slug, automation in workspace.automations.items():
        if automation.status == "active":
            automated.add((automation.do.check_mission, automation.when.schedule))
            yield ActiveTrigger(f"automation {slug}", automation.when, automation.do)
    for slug, workflow in workspace.workflows.items():
        own = workflow.trigger
        if workflow.status == "active" and own.type != "manual":
            at, event = (own.cron, None) if own.type == "schedule" else (None, own.event)
            on = AutomationTrigger(
                schedule=at, timezone=own.timezone, event=event, filter=own.filter
            )
            task = AutomationTask(workflow=slug, input=own.input)
            yield ActiveTrigger(f"workflow {slug}", on, task)
    for slug, mission in workspace.missions.items():
        is_automated = (slug, mission.schedule) in automated
        if mission.schedule and mission.status == "active" and not is_automated:
            on = AutomationTrigger(schedule=mission.schedule, timezone=mission.timezone)
            task = AutomationTask.model_validate({"checkMission": slug})
            yield ActiveTrigger(f"mission {slug}", on, task)


async def fire_due(engine: Engine) -> None:
    """Fire each schedule whose time has come. However many times it missed, it fires once."""
    for trigger in triggers(engine.workspace):
        if not (line := trigger.on.schedule):
            continue
        key, zone = f"{trigger.name} {line} {trigger.on.timezone}", trigger.on.timezone
        last = await engine.store.read(firings.last, key)
        if last is None or last > time.time() + CLOCK_SET_BACK:
            await engine.store.write(firings.record, key, time.time())
        elif (due := cron.next_time(line, last, zone)) <= time.time():
            try:
                async with engine.locks.work(wait=0):
                    await _fire(engine, trigger, {}, {"scheduledAt": iso(due)}, f"{key} {due}")
            except Unavailable:
                continue  # It stays due.
            except VocionError as error:
                log.failed("schedule", error)
                engine.events.emit(Notice(f"{trigger.name}: {error}", error=True))
            await engine.store.write(firings.record, key, time.time())


async def send_event(engine: Engine, name: str, payload: Json, key: str) -> tuple[bool, list[Run]]:
    """Start what listens for an event. Returns whether `key` was seen before, and the new runs."""
    plans.check_value(payload, "payload")
    seen = f"event {name} {key}"
    if await engine.store.read(firings.last, seen) is not None:
        return True, []
    listeners = [
        trigger
        for trigger in triggers(engine.workspace)
        if trigger.on.event == name
        and all(payload.get(field) == value for field, value in trigger.on.filter.items())
    ]
    for trigger in listeners:  # A payload that one workflow refuses starts none.
        if trigger.task.workflow:
            plans.of_workflow(engine.workspace, trigger.task.workflow, payload | trigger.task.input)
    context = payload | {"type": name, "payload": payload}
    started = [await _fire(engine, t, payload, context, f"{seen} {t.name}") for t in listeners]
    await engine.store.write(firings.record, seen, time.time())
    return False, started


async def _fire(
    engine: Engine, trigger: ActiveTrigger, payload: Json, context: Json, once: str
) -> Run:
    if earlier := await engine.store.read(runs.started_once, once):
        return earlier
    if trigger.task.check_mission:
        return await run_mission(
            engine.toolkit, trigger.target, prompt=trigger.task.prompt, once=once
        )
    input = payload | trigger.task.input
    plan = plans.of_workflow(engine.workspace, trigger.target, input)
    return await engine.delivery.start(replace(plan, trigger=context), once)
