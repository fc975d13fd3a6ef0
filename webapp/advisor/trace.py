"""Records the calls of the assignment's six functions while the model answer runs."""

from collections.abc import Callable
from types import FunctionType
from typing import Any, NamedTuple, cast

from webapp.advisor import program
from webapp.advisor.console import Console

TRACED = ("validate_card", "value", "get_card", "totals", "another_card_or_game", "end_result")


class Call(NamedTuple):
    """One call of a function."""

    name: str  # The function's Python name.
    arguments: tuple[int, ...]  # All but the console.
    result: Any = None  # What it returned.
    is_waiting: bool = False  # Whether it has not returned yet, because an answer is needed.


def traced_main(record: Callable[[Call], None]) -> Callable[[Console, int], None]:
    """Return the model answer's `main`, set up to report each call as it ends.

    The functions get a private copy of their module's names, in which the six are wrapped. So the
    model answer holds no tracing code, and other threads run it undisturbed.
    """
    names = dict(vars(program))
    for name, original in vars(program).items():
        if isinstance(original, FunctionType) and original.__module__ == program.__name__:
            function = FunctionType(original.__code__, names)
            names[name] = _recorded(function, record) if name in TRACED else function
    return cast(Callable[[Console, int], None], names["main"])


def _recorded(function: FunctionType, record: Callable[[Call], None]) -> Callable[..., Any]:
    """Wrap one function."""

    def wrapper(*arguments: Any) -> Any:
        numbers = tuple(int(each) for each in arguments if isinstance(each, int))
        call = Call(function.__name__, numbers, is_waiting=True)
        try:
            call = Call(function.__name__, numbers, function(*arguments))
        finally:
            record(call)
        return call.result

    return wrapper
