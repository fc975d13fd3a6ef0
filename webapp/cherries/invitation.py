"""What a page offers when no game is running: the ways to start, and the deals of the last week."""

import math
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from flask import url_for

from webapp.cherries import days
from webapp.cherries.ending import marks_of
from webapp.cherries.first_try import FirstTry
from webapp.cherries.player import CherriesPlayer
from webapp.cherries.start_form import StartForm
from webapp.common.text import counted

DAYS_SHOWN = 7


class StartButton(NamedTuple):
    """One way to start."""

    kind: str
    name: str
    value: str
    key: str
    label: str
    detail: str


@dataclass(frozen=True)
class Invitation:
    """The start form, with its buttons."""

    form: StartForm
    address: str  # Where the form goes. It holds the link, which outlasts a form that fails.
    buttons: list[StartButton]  # The full game is first, since Enter in a box presses that one.
    gold: StartButton
    is_for_link: bool  # Whether the gold button stands alone, and the others are folded.
    day: str  # The day that the link is for, in words.
    remark: str  # On an earlier try at the link's deal.


class Day(NamedTuple):
    """One day's deal."""

    name: str
    address: str
    marks: str  # Of the first try, if there was one.
    result: str


def invitation_for(player: CherriesPlayer, form: StartForm) -> Invitation:
    """Offer the three ways to start. The gold one is what a link asks for, or else a new deal."""
    today = days.todays_code()
    is_done_today = player.first_try_at(today) and not player.unfinished_try_at(today)
    on_deal = "Ten rounds, on this deal" if form.code else "Ten rounds, two minutes"
    daily_label = "Today again" if is_done_today else "Today\u2019s deal"
    match_label = "Your link" if form.is_match and form.code and not form.errors else "Play a match"
    full, short, daily = buttons = [
        StartButton("start", "action", "start", "N", "Full game", "The one that students write"),
        StartButton("match", "match", "new", "M", match_label, on_deal),
        StartButton("daily", "match", "daily", "T", daily_label, _about_today(player)),
    ]
    if form.link:
        gold = short if form.is_match else full
    elif player.game and not player.game.is_match:
        gold = full
    else:
        gold = short if is_done_today else daily
    day = days.day_of(form.code) if form.is_match else None
    return Invitation(
        form,
        url_for("cherries.page", **form.link),  # type: ignore[arg-type]
        buttons,
        gold,
        is_for_link=bool(form.link) and not form.errors,
        day=_name_of(day) if day else "",
        remark=_about_earlier_try(player, form),
    )


def _about_today(player: CherriesPlayer) -> str:
    """Say what the button for today's deal does."""
    if player.unfinished_try_at(days.todays_code()):
        return "Go on where you left it"
    return "Again, for practice" if player.first_try_at(days.todays_code()) else "Ten puzzles"


def _about_earlier_try(player: CherriesPlayer, form: StartForm) -> str:
    """Say what it means that the player has been on a deal before, if they have."""
    if form.is_match and player.unfinished_try_at(form.code):
        return "You have begun this deal, and will go on where you left it."
    if form.code and player.first_try_at(form.code):
        return "You have played on this deal before, so this try is only for practice."
    return ""


def last_days(player: CherriesPlayer) -> list[Day]:
    """List the latest days, today first, with how the first try at each went."""
    listed = []
    for day in (days.today() - timedelta(days=ago) for ago in range(DAYS_SHOWN)):
        tried = player.first_try_at(code := days.code_of(day))
        marks = marks_of(tried.rounds_right) if tried and tried.rounds_right else ""
        address = url_for("cherries.page", deal=code, match=1)
        listed.append(Day(_name_of(day), address, marks, _result_of(tried)))
    return listed


def _result_of(tried: FirstTry | None) -> str:
    """Sum up a first try. A full game has no verdicts, so its cherries are given."""
    if tried is None:
        return "Not played"
    if tried.rounds_right:
        return f"{sum(tried.rounds_right)} of {len(tried.rounds_right)} right"
    return f"Tried, {tried.gained:+} in cherries" if tried.gained else "Tried"


def time_until_next_deal() -> str:
    """Say how many hours today's deal lasts."""
    hours = days.seconds_until_tomorrow() / 3600
    return (
        "less than an hour" if hours < 1 else f"about {counted(math.floor(hours + 1 / 2), 'hour')}"
    )


def _name_of(day: date) -> str:
    """Name a day, such as "Monday 1 March"."""
    year = "" if day.year == days.today().year else f" {day.year}"
    return "Today" if day == days.today() else f"{day:%A} {day.day} {day:%B}{year}"
