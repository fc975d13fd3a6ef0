"""The deal code of each day. The day turns at the server's midnight."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta

_CODE = re.compile(r"day-([0-9]{4}-[0-9]{2}-[0-9]{2})")


def today() -> date:
    """Return the server's date."""
    return datetime.now().date()


def code_of(day: date) -> str:
    """Return a day's deal code."""
    return f"day-{day.isoformat()}"


def todays_code() -> str:
    """Return the code of today's deal."""
    return code_of(today())


def day_of(code: str) -> date | None:
    """Return the day that a deal code stands for, if it does.

    >>> day_of("day-2027-03-01"), day_of("day-2027-02-30"), day_of("week3")
    (datetime.date(2027, 3, 1), None, None)
    """
    with suppress(ValueError):
        return date.fromisoformat(found[1]) if (found := _CODE.fullmatch(code)) else None
    return None


def is_still_to_come(code: str) -> bool:
    """Say whether a deal code stands for a day after today."""
    day = day_of(code)
    return day is not None and day > today()


def seconds_until_tomorrow() -> float:
    """Return how long today's deal lasts. A day on which the clocks change has 23 or 25 hours."""
    midnight = datetime.combine(today() + timedelta(days=1), time())
    return midnight.timestamp() - datetime.now().timestamp()
