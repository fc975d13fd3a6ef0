"""Cherries: its cards, its rules, its coach and its pages. Read the package in this order.

1. The games: `cards.py` and `rules.py` are the assignment's, which `console.py` plays. `match.py`
   is its short form, and `endgames.py` deals the match of each day of `days.py`.
2. The judgement: `coach.py` has the odds, and `review.py` judges a player's rounds by them.
   `coach_wording.py` and `explanation.py` give the reasons.
3. What is stored: `player.py` keeps a `saved_game.py`, each `first_try.py` and a `record.py`.
4. The pages: `views.py` takes the moves and `start_form.py`, and shows `view_model.py` and
   `ending.py`. `class_page.py` is for the projector.

`earlier_versions.py` opens what those stored.
"""
