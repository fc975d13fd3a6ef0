"""Opens the games that versions up to 1.1.0 stored. Nothing else needs this file to be read.

Those versions stored no first try by itself. A game could carry one earlier try, and the record
held the latest deal of the day. A player's next move stores them all in today's way.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

import msgspec

from webapp.cherries import first_try, match
from webapp.cherries.cards import Cards
from webapp.cherries.first_try import FirstTry
from webapp.cherries.rules import Phase
from webapp.cherries.saved_game import SavedGame, judged
from webapp.sessions.schema import Lookup

# These find the players of a deal who have not moved since the upgrade.
LOOKUPS = (
    Lookup("blackjack_deals", "cherries", ("state", "deal")),
    Lookup("blackjack_first_tries", "cherries", ("state", "first_try", "tried_deal")),
)


class _CarriedTry(msgspec.Struct):
    """The earlier try that a game carried."""

    tried_deal: str
    first_hand_size: int | None
    gained: int


class _OldGame(msgspec.Struct):
    """The fields of a game that tell of first tries."""

    deal: str
    phase: Phase
    won: int
    lost: int
    tied: int
    human: Cards
    computer: Cards
    first_hand_size: int | None = None
    first_try: _CarriedTry | None = None
    is_daily_replay: bool = False
    is_first_try: bool | None = None  # Only later versions have this.

    def tries(self) -> dict[str, FirstTry]:
        """Return the game's own try and the carried one, by their deals."""
        rounds = self.won + self.lost + self.tied
        # The first version stored no size, so it is known only while that round is on the table.
        size = len(self.human) if rounds == 1 and self.computer else self.first_hand_size
        is_over, gained = self.phase is Phase.GAME_OVER, self.won - self.lost
        own = FirstTry(self.deal, is_over=is_over, first_hand_size=size, gained=gained)
        found = {self.deal: own} if self.deal and not self.is_daily_replay else {}
        if old := self.first_try:
            carried = FirstTry(
                old.tried_deal, first_hand_size=old.first_hand_size, gained=old.gained
            )
            found[old.tried_deal] = carried
        return found


class _StoredOldGame(msgspec.Struct):
    """A game as `web/stored_games.py` stores it."""

    state: _OldGame


class _OldMatchRecord(msgspec.Struct):
    """The fields of a record that tell of a first try."""

    daily_deal: str = ""
    daily_pots: tuple[int, int] | None = None


class _StoredOldRecord(msgspec.Struct):
    """A record as `web/stored_games.py` stores it."""

    state: _OldMatchRecord


def upgraded(
    game: SavedGame, stored_game: object, stored_record: object
) -> tuple[SavedGame, list[FirstTry]]:
    """Return a game with its verdicts, and all the first tries that were stored with it."""
    tries, is_first_try = {}, bool(game.deal)
    with suppress(msgspec.ValidationError):
        record = msgspec.convert(stored_record, _StoredOldRecord).state
        gained = record.daily_pots[0] - match.POT if record.daily_pots else 0
        tries[record.daily_deal] = FirstTry(record.daily_deal, gained=gained)
    with suppress(msgspec.ValidationError):
        old = msgspec.convert(stored_game, _StoredOldGame).state
        tries |= old.tries()
        is_carried = old.first_try is not None and old.first_try.tried_deal == game.deal
        is_first_try &= not (is_carried or old.is_daily_replay)
    game = replace(judged(game) if game.is_match else game, is_first_try=is_first_try)
    if is_first_try and game.deal in tries:
        game = replace(game, first_hand_size=tries[game.deal].first_hand_size)
        dealt = match.dealt_count(game.human) if game.is_match else 0
        has_moved = game.is_over or game.rounds_played > 0 or len(game.human) > dealt
        tries[game.deal] = first_try.summary_of(game, begun_at=0, has_moved=has_moved)
    return game, [each for each in tries.values() if each.deal]


def tries_at(deal: str, stored_games: Iterable[str]) -> Iterator[FirstTry]:
    """Yield the first tries at a deal that some games of those versions tell of."""
    decoder = msgspec.json.Decoder(_StoredOldGame)
    for text in stored_games:
        with suppress(msgspec.DecodeError):  # A damaged game starts afresh.
            old = decoder.decode(text).state
            if old.is_first_try is None and deal in (tries := old.tries()):
                yield tries[deal]
