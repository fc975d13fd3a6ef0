"""Compares what a program printed with what the model answer prints for the same answers.

`tokens.py` splits the output into prompts and lines, and recognises each even if it is misspelt.
`alignment.py` pairs them with the model answer's, and fills in a `Report` from `report.py`.
`rules.py` states the rule behind each step, and `wording.py` explains each difference.

Other packages need only the names below. They start with `compare_run` in `recorded.py`.
"""

from webapp.checker.comparison.alignment import detect_level
from webapp.checker.comparison.recorded import RecordedRun, compare_run
from webapp.checker.comparison.report import Difference, Failure, Report, Verdict
from webapp.checker.comparison.tokens import LineKind, guess_line, guess_prompt
from webapp.checker.comparison.wording import Explanation, changed_characters, diff, explain

__all__ = [
    "Difference",
    "Explanation",
    "Failure",
    "LineKind",
    "RecordedRun",
    "Report",
    "Verdict",
    "changed_characters",
    "compare_run",
    "detect_level",
    "diff",
    "explain",
    "guess_line",
    "guess_prompt",
]
