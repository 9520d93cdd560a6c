"""Five-field cron lines."""

from datetime import datetime

from engine.errors import BadInput


def next_time(cron: str, after: float, timezone: str = "UTC") -> float:
    """The first time after `after` at which the line fires."""
    # These are imported late, because most workspaces have no schedule.
    from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

    from cronsim import CronSim, CronSimError

    try:
        zone = ZoneInfo(timezone)
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise BadInput(f"unknown timezone {timezone!r}. Use a name like Europe/Paris.") from error
    try:
        if len(cron.split()) != 5:
            raise CronSimError("it needs five fields")
        return next(CronSim(cron, datetime.fromtimestamp(after, zone))).timestamp()
    except (CronSimError, StopIteration) as error:
        why = str(error).lower() or "it never fires"
        raise BadInput(f"bad cron line {cron!r}: {why}. An example is '0 9 * * 1-5'.") from error
