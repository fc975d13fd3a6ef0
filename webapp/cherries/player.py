"""All that the session holds of one player's cherries, and how a start or a move changes it."""

import time
from dataclasses import replace
from typing import TypeVar

from flask import session

from webapp.cherries import days, earlier_versions, first_try, record, saved_game
from webapp.cherries.first_try import FirstTry
from webapp.cherries.record import MatchRecord
from webapp.cherries.saved_game import SavedGame
from webapp.web import stored_games

# In the session. The first try at today's deal is kept whole, whatever is played after it.
GAME, TODAY, RECORD = "cherries", "cherries-today", "cherries-record"
MAX_FIRST_TRIES = 60

State = TypeVar("State")


class CherriesPlayer:
    """One player, for one request. All its changes are saved together, or not at all."""

    def __init__(self) -> None:
        self._changes: dict[str, object] = {}
        self.game = stored_games.load(GAME, SavedGame)  # The one on the table.
        if self.game and self.game.is_first_try is None:
            self.game, tries = earlier_versions.upgraded(
                self.game, session[GAME], session.get(RECORD)
            )
            self._changes = {first_try.key_of(each.deal): each for each in tries}
            self._keep_if_todays(self.game)

    @property
    def running_game(self) -> SavedGame | None:
        """The game on the table, unless it is over."""
        return self.game if self.game and not self.game.is_over else None

    @property
    def next_link(self) -> dict[str, str]:
        """The link that was left for after the game on the table, if any was."""
        return self.game.next_link if self.game else {}

    @property
    def record(self) -> MatchRecord:
        """The record of matches, which may be empty."""
        return self._load(RECORD, MatchRecord) or MatchRecord()

    @property
    def todays_match(self) -> SavedGame | None:
        """The first try at today's deal, as far as it has been played."""
        kept = self._load(TODAY, SavedGame)
        return kept if kept and kept.deal == days.todays_code() else None

    @property
    def can_resume_today(self) -> bool:
        """Whether the first try at today's deal was begun, and not played to its end."""
        kept = self.todays_match
        is_unfinished = kept is not None and (kept.was_quit or not kept.is_over)
        return is_unfinished and self.first_try_at(days.todays_code()) is not None

    def first_try_at(self, deal: str) -> FirstTry | None:
        """Return the first try at a deal, once the player has made a move in it."""
        found = self._load(first_try.key_of(deal), FirstTry)
        return found if found and found.has_moved else None

    def start(self, game: SavedGame) -> None:
        """Put a game on the table. An unfinished first try at today's deal is taken up again."""
        if (left := self.running_game) and (tried := self._try_of(left)):
            self._changes[first_try.key_of(left.deal)] = replace(tried, is_over=True)
        if game.is_todays_deal and self.can_resume_today and (kept := self.todays_match):
            return self.save(saved_game.taken_up_again(kept))
        game = replace(game, is_first_try=bool(game.deal) and not self.first_try_at(game.deal))
        if game.is_first_try:
            self._make_room_for_a_try()
            begun = first_try.summary_of(game, time.time(), has_moved=False)
            self._changes[first_try.key_of(game.deal)] = begun
        return self._commit(game)

    def save(self, game: SavedGame) -> None:
        """Save the game after a move, with its first try, and the record if it enters that."""
        if tried := self._try_of(game):
            now = first_try.summary_of(game, tried.begun_at)
            self._changes |= {first_try.key_of(game.deal): now} if now != tried else {}
        if record.enters_record(game):
            self._changes[RECORD] = record.with_match(self.record, game)
        self._commit(game)

    def postpone(self, link: dict[str, str]) -> None:
        """Keep a link until the running game is over."""
        if self.running_game:
            self._commit(replace(self.running_game, next_link=link))

    def _commit(self, game: SavedGame) -> None:
        """Write a game and all other changes to disk."""
        self._keep_if_todays(game)
        stored_games.save(self._changes | {GAME: game})

    def _keep_if_todays(self, game: SavedGame) -> None:
        """Keep a copy of the first try at today's deal."""
        if game.is_first_try and game.is_todays_deal:
            self._changes[TODAY] = replace(game, next_link={})

    def _try_of(self, game: SavedGame) -> FirstTry | None:
        """Return what is stored of a game as a first try, if it is one."""
        return self._load(first_try.key_of(game.deal), FirstTry) if game.is_first_try else None

    def _make_room_for_a_try(self) -> None:
        """Drop the oldest tries, first those on random codes, which no class is playing."""
        keys = [key for key in session if key.startswith(first_try.KEY_PREFIX)]
        tries = {key: self._load(key, FirstTry) or FirstTry("") for key in keys}
        keys.sort(key=lambda key: (tries[key].is_random, -tries[key].begun_at))
        self._changes |= dict.fromkeys(keys[MAX_FIRST_TRIES - 1 :])

    def _load(self, key: str, kind: type[State]) -> State | None:
        """Return what a key holds, or is about to."""
        changed = self._changes.get(key)
        return changed if isinstance(changed, kind) else stored_games.load(key, kind)
