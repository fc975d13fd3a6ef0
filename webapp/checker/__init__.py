"""Checks a student's advisor from a pasted run or from its source. It never runs a program.

A paste becomes a verdict in three steps, which `views.py` and `blackjack-lab check` both take:

1. `paste/text.py` turns the file or the paste into plain text, and says whether it is C source.
2. For a run, `paste/runs.py` leaves out what shells and IDEs printed, and finds each run of the
   program. `comparison/` then compares each run with the model answer, and returns a `Report`.
   For source code, `source/functions.py` checks the required functions.
3. `comparison/wording.py` turns a report into sentences.

`cases.py` has the test cases, and `refusals.py` the errors for a text that cannot be checked,
such as one from cherries.
"""
