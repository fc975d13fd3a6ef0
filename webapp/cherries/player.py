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

# The keys in the session.
GAME = "cherries"  # The game on the table.
TODAYS_TRY = "cherries-today"  # A whole copy of the first game on today's code.
RECORD = "cherries-record"

# How many first tries are kept. No class plays a random code, so fewer of those are needed.
MAX_FIRST_TRIES, MAX_RANDOM_TRIES = 60, 10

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
        kept = self._load(TODAYS_TRY, SavedGame)
        return kept if kept and kept.is_todays_deal else None

    def unfinished_try_at(self, deal: str) -> SavedGame | None:
        """Return the first try at a day's deal, if it was left and can be taken up again."""
        if not (days.day_of(deal) and self.first_try_at(deal)):
            return None
        for game in (self.game, self._load(TODAYS_TRY, SavedGame)):
            if game and game.is_match and game.is_first_try and game.deal == deal:
                return game if game.was_quit or not game.is_over else None
        return None

    def first_try_at(self, deal: str) -> FirstTry | None:
        """Return the first try at a deal, once the player has made a move in it."""
        found = self._load(first_try.key_of(deal), FirstTry)
        return found if found and found.has_moved else None

    def start(self, game: SavedGame) -> None:
        """Put a game on the table. An unfinished first try at a day's deal is taken up again."""
        if (left := self.running_game) and (tried := self._try_of(left)):
            ended = replace(tried, is_over=True) if tried.has_moved else None
            self._changes[first_try.key_of(left.deal)] = ended
        if game.is_match and (unfinished := self.unfinished_try_at(game.deal)):
            self.save_move(saved_game.taken_up_again(unfinished))
            return
        counts = bool(game.deal) and not days.is_still_to_come(game.deal)
        game = replace(game, is_first_try=counts and not self.first_try_at(game.deal))
        if game.is_first_try:
            begun = first_try.summary_of(game, time.time(), has_moved=False)
            self._make_room_for(begun)
            self._changes[first_try.key_of(game.deal)] = begun
        self._commit(game)

    def save_move(self, game: SavedGame) -> None:
        """Save a game, update its first try, and add a finished match to the record."""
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
        if game.is_first_try and game.deal == days.todays_code():
            self._changes[TODAYS_TRY] = replace(game, next_link={})

    def _try_of(self, game: SavedGame) -> FirstTry | None:
        """Return what is stored of a game as a first try, if it is one."""
        return self._load(first_try.key_of(game.deal), FirstTry) if game.is_first_try else None

    def _make_room_for(self, new: FirstTry) -> None:
        """Drop the oldest tries of a new one's kind: on random codes, or on all others."""
        keys = [key for key in session if key.startswith(first_try.KEY_PREFIX)]
        tries = {key: self._load(key, FirstTry) or FirstTry("") for key in keys}
        alike = [key for key in keys if tries[key].is_random == new.is_random]
        alike.sort(key=lambda key: -tries[key].begun_at)
        kept = (MAX_RANDOM_TRIES if new.is_random else MAX_FIRST_TRIES) - 1
        self._changes |= dict.fromkeys(alike[kept:])

    def _load(self, key: str, kind: type[State]) -> State | None:
        """Return what a key holds, or is about to."""
        changed = self._changes.get(key)
        return changed if isinstance(changed, kind) else stored_games.load(key, kind)
