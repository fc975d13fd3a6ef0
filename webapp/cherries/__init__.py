"""Cherries: its cards, its rules, its coach and its pages. Read the package in this order.

1. The games: `cards.py` and `rules.py` are the assignment's, which `console.py` plays. `match.py`
   is its short form, and `endgames.py` deals the match of each day of `days.py`.
2. The judgement: `coach.py` has the odds, and `review.py` judges a player's rounds by them.
   `coach_wording.py` and `explanation.py` give the reasons.
3. What is stored: `player.py` keeps a `saved_game.py`, each `first_try.py` and a `record.py`.
4. The pages: `views.py` takes the moves, and reads a new game's settings with `start_form.py`. What
   a page shows is worked out in `invitation.py` before a game, in `view_model.py`, `wording.py`,
   `progress.py` and `coaching.py` during it, and in `ending.py` after it.
5. For teaching: `class_page.py` is for the projector, and `shuffle/` checks a student's shuffle.

`earlier_versions.py` opens the games that versions up to 1.1.0 stored.
"""
