"""Grades an advisor program.

`grading.py` runs it on the test cases, and `mistakes.py` groups the differences into mistakes. That
is all of `blackjack-lab grade`. For `mark`, `functions.py` calls each function alone, `skills.py`
finds the skill that each mistake costs, and `result.py` holds what was found. `marks.py` gives the
mark, or else takes one from `suggestion.py` for the instructor to review.
"""
