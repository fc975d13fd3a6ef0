"""Marks a whole class. Start with `pipeline.py`, which calls the other modules in this order.

1. `submissions.py` sorts a download's files by student, and `unpacking.py` reads their sources.
2. `testing.py` builds and tests them. What it finds is kept in the format of `results.py`.
3. `rows.py` applies the roster from `roster.py` and the decisions from `decisions.py`.
4. `state.py` is the one way in which a folder changes. It has `reports.py` make the result files,
   and `folder.py` write them without harm to any others.

`tables.py` reads and writes CSV, and `legacy.py` opens the folders of an earlier version.
"""
