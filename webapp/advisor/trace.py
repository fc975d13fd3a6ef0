"""Records the model answer's calls as it runs, and describes them as a C programmer sees them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from types import FunctionType
from typing import Any, NamedTuple, cast

from webapp.advisor import program
from webapp.advisor.assignment import REQUIRED_FUNCTIONS, Level, RequiredFunction
from webapp.advisor.console import Console
from webapp.advisor.program import FOR_CARD

TRACED = frozenset(function.python_name for function in REQUIRED_FUNCTIONS)
UNSET, UNUSED = "unset", "unused"  # What a variable shows in place of a number.
FIRST_BOX, BOX_HEIGHT = 3.1, 3.7  # In lines. The first is the middle of the top variable's box.


@dataclass
class Call:
    """One call of a function. Time is counted in turns: turn 3 follows the third answer."""

    name: str  # The function's Python name.
    arguments: tuple[int, ...]  # All but the console.
    caller: "Call | None"  # None if `main` made it.
    made_in: int
    returned_in: int | None = None  # None while it waits for an answer.
    result: Any = None


class Recorder:
    """Lists the calls of the required functions, in the order in which they are made."""

    def __init__(self, current_turn: Callable[[], int]) -> None:
        self.calls: list[Call] = []
        self._current_turn = current_turn
        self._running: Call | None = None

    def traced_main(self) -> Callable[[Console, int], None]:
        """Return the model answer's `main`, set up to report its calls to this recorder.

        Each function is cloned with a copy of the module's globals, in which the required
        functions are replaced by wrappers that record their calls. So the
        model answer holds no tracing code, and other threads run it undisturbed.
        """
        names = dict(vars(program))
        for name, original in vars(program).items():
            if isinstance(original, FunctionType) and original.__module__ == program.__name__:
                function = FunctionType(original.__code__, names)
                names[name] = self._recorded(function) if name in TRACED else function
        return cast(Callable[[Console, int], None], names["main"])

    def _recorded(self, function: FunctionType) -> Callable[..., Any]:
        """Wrap one function."""

        def wrapper(*arguments: Any) -> Any:
            numbers = tuple(int(each) for each in arguments if isinstance(each, int))
            call = self._running = Call(
                function.__name__, numbers, self._running, self._current_turn()
            )
            self.calls.append(call)
            call.result = function(*arguments)
            call.returned_in, self._running = self._current_turn(), call.caller
            return call.result

        return wrapper


class Variable(NamedTuple):
    """One of `main`'s variables, before and after the last answer."""

    name: str
    old: int | str
    new: int | str
    marks: str  # The classes of its box.


class CallInC(NamedTuple):
    """One call, with the calls that it made."""

    name: str
    values: list[int | str]  # The arguments that are passed by value.
    pointers: list[str]  # The variables whose addresses follow them.
    outcome: str  # Such as "returned 6".
    calls: list["CallInC"]


class Arrow(NamedTuple):
    """Leads from an argument such as `&total` to its variable. Heights are in lines."""

    start: float
    end: float


class Trace(NamedTuple):
    """What the last answer made the program do."""

    calls: list[CallInC]
    variables: list[Variable]
    arrows: list[Arrow]


def trace_of(calls: Sequence[Call], turn: int, level: Level) -> Trace:
    """Describe a run's last turn, with the functions and the variables that a level has."""
    shown = [*_made_by(None, [call for call in calls if call.returned_in in (None, turn)], level)]
    pointers = [*_pointer_on_each_line(shown)]
    old, new = _values_after(calls, max(0, turn - 1)), _values_after(calls, turn)
    names = [name for name in new if name != "lost" or level is not Level.TWO_CARD]
    variables = [_variable(name, old[name], new[name], name in pointers) for name in names]
    arrows = [
        Arrow(line + 0.5, round(FIRST_BOX + BOX_HEIGHT * names.index(pointer), 1))
        for line, pointer in enumerate(pointers)
        if pointer
    ]
    return Trace(shown, variables, arrows)


def _variable(name: str, old: int | str, new: int | str, is_pointed_at: bool) -> Variable:
    """Describe one variable's box."""
    marks = {"has-changed": old != new, "is-pointed-at": is_pointed_at}
    return Variable(name, old, new, " ".join(mark for mark in marks if marks[mark]))


def _values_after(calls: Sequence[Call], turn: int) -> dict[str, int | str]:
    """Read the variables off the arguments and the results of the calls up to a turn."""
    values: dict[str, int | str] = {}
    for call in (call for call in calls if call.made_in <= turn):
        has_returned = call.returned_in is not None and call.returned_in <= turn
        if call.name == "get_card":
            if call.arguments[0] == 1:  # A new hand, for which `totals` has not run yet.
                values = dict.fromkeys(("total", "numAces", "lost", "highestTotal"), UNSET)
            _, values["total"], values["numAces"] = call.result if has_returned else call.arguments
        elif call.name == "totals":
            lost, highest = call.result
            values |= {"lost": int(lost), "highestTotal": UNUSED if lost else highest}
    return values


def _made_by(caller: Call | None, calls: list[Call], level: Level) -> Iterator[CallInC]:
    """Describe one caller's calls. If the level lacks a function, its own calls take its place."""
    for call in (call for call in calls if call.caller is caller):
        inner = [*_made_by(call, calls, level)]
        function = next(
            (function for function in level.functions if function.python_name == call.name), None
        )
        if function is None or (function.name == "anotherCard" and call.arguments != (FOR_CARD,)):
            yield from inner
        else:
            values = _passed_by_value(call, function)
            yield CallInC(function.name, values, function.pointers, _outcome(call), inner)


def _passed_by_value(call: Call, function: RequiredFunction) -> list[int | str]:
    """Pick those of the model answer's arguments that the C function takes by value."""
    count = len(function.parameters) - len(function.pointers)
    if call.name != "end_result":
        return [*call.arguments[:count]]
    lost, highest = call.arguments
    both: list[int | str] = [lost, UNUSED if lost else highest]
    return both[-count:]  # The 2-card level's `endResult` has no `Lost`.


def _outcome(call: Call) -> str:
    """Say what a call has come to."""
    if call.returned_in is None:
        return "is waiting for an answer"
    if call.name == "totals":
        lost, _ = call.result
        return "set lost" if lost else "set both variables"
    if call.name == "end_result":
        return "printed the result"
    return f"returned {call.result[0] if call.name == 'get_card' else call.result}"


def _pointer_on_each_line(calls: list[CallInC]) -> Iterator[str | None]:
    """Go through the lines of some calls. Each takes a line, one for each pointer, and one more."""
    for call in calls:
        yield from (None, *call.pointers, None)
        yield from _pointer_on_each_line(call.calls)
