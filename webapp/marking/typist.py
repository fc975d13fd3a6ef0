"""Types one test case into a program on a terminal, and keeps what came before each answer."""

from collections.abc import Callable
from typing import NamedTuple

from webapp.checker.cases import Case
from webapp.marking import limits
from webapp.marking.processes import Command
from webapp.marking.terminal import QUIET_SECONDS, Printed, Terminal, joined, on_terminal

# What a person tries on a program that is done but keeps its window open. The last is Ctrl-D.
LAST_KEYS = ("\n", "\n", "0\n", "\x04")


class TypedRun(NamedTuple):
    """What a program did."""

    printed: list[Printed]  # Before each answer that was typed, and after the last.
    failure: str | None
    exit_status: int
    is_blind: bool  # Its output did not come as it was printed, so only its whole can be compared.
    waited_out: float  # As in `Meter`.


def type_case(command: Command, case: Case, seconds: float) -> TypedRun:
    """Give each answer when the program waits for it."""
    printed: list[Printed] = []
    with on_terminal(command) as terminal:
        is_blind = False
        for expected, answer in zip(case.parts, case.answers, strict=True):
            is_enough = (lambda _: True) if is_blind else _ends_like(expected)
            printed.append(terminal.read(seconds, is_enough))
            if terminal.is_over:
                break
            is_silent = not (printed[-1].output or printed[-1].errors.rpartition(b"\n")[2])
            is_blind |= is_silent and (len(printed) == 1 or not terminal.is_surely_waiting)
            terminal.type(f"{answer}\n")
        else:
            has_stalled = is_silent and not is_blind  # It never asked, so it is not done either.
            printed.append(
                terminal.read(seconds) if has_stalled else _to_the_end(terminal, seconds, is_blind)
            )
        status, waited_out = terminal.exit_status or 0, _waited_out(terminal, is_blind)
        return TypedRun(printed, terminal.failure, status, is_blind, waited_out)


def _waited_out(terminal: Terminal, is_blind: bool) -> float:
    """If a run's end was waited for in vain, return how long all its waits take."""
    is_in_vain = terminal.waited_out or (is_blind and not terminal.is_over)
    return terminal.waited_out + terminal.silences * QUIET_SECONDS if is_in_vain else 0


def _ends_like(expected: str) -> Callable[[bytes], bool]:
    """Return a test for whether the expected prompt has appeared."""
    prompt = expected.rpartition("\n")[2].encode()
    return lambda output: output.endswith(prompt)


def _to_the_end(terminal: Terminal, seconds: float, is_blind: bool) -> Printed:
    """Read what follows the last answer. A wait for a key, or a pause, is no mistake there."""
    parts = [terminal.read(seconds)]
    for keys in LAST_KEYS:
        if terminal.is_over or (not is_blind and b":" in parts[-1].output):  # It asks again.
            break
        terminal.type(keys)
        parts.append(terminal.read(seconds))
    # Held-back output comes only when the program ends, so that is waited for.
    for _ in range(int(seconds / limits.SLEEP_WEIGHT / QUIET_SECONDS) if is_blind else 0):
        parts.append(terminal.read(seconds))
    if terminal.was_asleep and terminal.waited_out:
        terminal.failure = None
    return joined(parts)
