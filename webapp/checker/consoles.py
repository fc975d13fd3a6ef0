"""Undoes what a console or a typist added to a run, so that it is not blamed on the program."""

import re
from itertools import pairwise

from webapp.advisor.questions import QUESTIONS, read_line
from webapp.checker.report import Doubt
from webapp.checker.surroundings import Line
from webapp.text.typed import whole_number

_PROMPTS = tuple({prompt for q in QUESTIONS for prompt in (q.prompt, q.retry_prompt)})
_TIGHT = re.compile(rf" ?({'|'.join(map(re.escape, _PROMPTS))})(\S+)")
_INTERRUPT = re.compile(r"\S*\^[CDZ]$")
ECHOED = (
    "Each answer shows twice. Some consoles do that. If it is your program that prints them, "
    "that is a difference."
)
EXTRA_ENTER = (
    "An answer stands below its prompt, as after an extra Enter. If it is your program that ends "
    "the prompt with a line break, that is a difference."
)


def undo_habits(lines: list[Line]) -> tuple[list[Line], list[Doubt]]:
    """Return the lines as a plain terminal would show them, and what that leaves in doubt."""
    *earlier, last = lines
    lines = _with_spaces_restored([*earlier, Line(last.number, _without_interrupt(last.text))])
    lines, echoes = _without_echoes(lines)
    lines, enters = _without_extra_enters(lines)
    return lines, echoes + enters


def _without_interrupt(text: str) -> str:
    """Drop the ^C with which a run was broken off."""
    return _INTERRUPT.sub("", text).rstrip() if text[-2:-1] == "^" and len(text) < 300 else text


def _with_spaces_restored(lines: list[Line]) -> list[Line]:
    """Mend CLion's habit: it holds back each prompt's space, and prints it on the next line."""
    tight = [_TIGHT.fullmatch(line.text) for line in lines]
    following = [after.text for found, after in zip(tight, lines[1:], strict=False) if found]
    is_habit = any(following) and all(text[:1] in ("", " ") for text in following)
    if not is_habit or any(read_line(line.text.lstrip()) for line in lines):
        return lines
    return [
        Line(number, " ".join(found.groups()) if found else text[1:] if previous else text)
        for (number, text), found, previous in zip(lines, tight, [None, *tight], strict=False)
    ]


def _without_echoes(lines: list[Line]) -> tuple[list[Line], list[Doubt]]:
    """Drop the lines that repeat an answer, if every answer has one."""
    asked = [(found[1], after) for it, after in pairwise(lines) if (found := read_line(it.text))]
    if not asked or any(answer.text != after.text for answer, after in asked):
        return lines, []
    echoes = {after for _, after in asked}
    kept = [line for line in lines if line not in echoes]
    return kept, [Doubt(*line, ECHOED) for line in sorted(echoes)]


def _without_extra_enters(lines: list[Line]) -> tuple[list[Line], list[Doubt]]:
    """Move an answer up to its prompt, if that prompt elsewhere has its answer beside it."""
    answered = {found[0] for line in lines if (found := read_line(line.text))}
    usual = {prompt for question in answered for prompt in (question.prompt, question.retry_prompt)}
    kept: list[Line] = []
    doubts, last_written = [], 0
    for line in lines:
        if kept and kept[last_written].text in usual and whole_number(line.text) is not None:
            number, prompt = kept[last_written]
            kept[last_written:] = [Line(number, f"{prompt} {line.text.strip()}")]
            doubts.append(Doubt(*line, EXTRA_ENTER))
        else:
            last_written = len(kept) if line.text else last_written
            kept.append(line)
    return kept, doubts
