"""Marks a whole class. Start with `pipeline.py`. The work is done in this order.

| the question                                  | the module                         |
| --------------------------------------------- | ---------------------------------- |
| Which files are whose, and what is in them?   | `submissions.py`, `unpacking.py`   |
| Do they replace earlier files?                | `late_work.py`                     |
| What do the tests find, and how is it stored? | `findings.py`, `results.py`        |
| Which students do they belong to?             | `roster.py`, `owners.py`           |
| Who gets a row?                               | `matching.py`                      |
| Which decision counts?                        | `decisions.py`, `history.py`       |
| Whose mark wins?                              | `rows.py`                          |
| What goes to the site?                        | `gradebook.py`, `feedback.py`      |
| What is the instructor told?                  | `reports.py`, `notes.py`           |

`state.py` puts these answers together, for the review pages too, and `folder.py` writes the files
without harm to any others. `tables.py` reads and writes CSV, `templates.py` makes HTML, and
`legacy.py` and `legacy_result.py` open the folders of earlier versions.
"""
