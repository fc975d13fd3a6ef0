"""Runs all parts of the benchmark, or those named, and prints each figure beside its target."""

import operator
import os
import sys

from tests.bench import class_page, growth, load, marking, match, odds

PARTS = {
    "throughput": load.throughput,
    "disk": load.slow_disk,
    "crowd": load.crowd,
    "match": match.measure,
    "visitors": load.visitors,
    "neighbours": load.neighbours,
    "checks": load.checks,
    "growth": growth.measure,
    "class": class_page.measure,
    "marking": marking.measure,
    "odds": odds.measure,
}
TESTS = {">=": operator.ge, "<=": operator.le}

for setting in [name for name in os.environ if name.startswith("BLACKJACK_")]:
    del os.environ[setting]  # Never measure on a real server's database.

missed = 0
for part in sys.argv[1:] or PARTS:
    for name, figure, test, target, detail in PARTS[part]():
        is_met = TESTS[test](figure, target)
        missed += not is_met
        verdict = "met" if is_met else "MISSED"
        print(f"{name:<48}{figure:8.2f}  {test} {target:<5} {verdict:<7}{detail}", flush=True)
sys.exit(bool(missed))
