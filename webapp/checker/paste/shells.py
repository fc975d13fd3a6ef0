"""Removes from a paste what the program did not print.

Shells and IDEs add lines of their own, and `blocks_of` splits a paste at those. Some consoles also
change how the answers appear, and `undo_console_effects` reverses that.

No list of shells can be complete, and these patterns need not be. A line around the dialogue that
they do not know is reported as in doubt, and never as a difference.
"""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from webapp.advisor.assignment import QUESTIONS, read_line
from webapp.checker.comparison.report import Failure, LineInDoubt
from webapp.checker.comparison.tokens import Line
from webapp.common.ide_lines import IDE_LINE
from webapp.common.text import whole_number

_MAX_LENGTH = 300  # No more of a line is matched against the patterns below.
# A shell's prompt that names a user or a folder: `me@lab:~$`, `PS C:\cards>` or `C:\cards>`.
_NAMED_PROMPT = r"(?:\[?[\w.-]+@[\w.-]+[: ][^$#%]*[$#%]|PS (?:[A-Z]:\\|/)[^>]*>|[A-Z]:\\[^>]*>)"
# Those, or a bare `$`, `%` or arrow, perhaps after a name such as `(base)`. Then the command.
_SHELL_PROMPT = re.compile(
    rf"(?:\(\S+\) )?(?:{_NAMED_PROMPT}|(?:(?:ba|z)?sh-[\d.]+|[~/]\S*)? ?[$%](?= |$)"
    r"|[\u279c\u276f] +(?:\S+ +(?=\./))?|[\w.-]+:\S+ \w+\$)(?P<command>.*)"
)
# The line above the `$` in Git Bash, MSYS2 and Cygwin, such as `me@PC MINGW64 ~/cards (main)`.
_ABOVE_PROMPT = re.compile(r"[^@:]+@[\w.-]+ (?:[A-Z]+\d* )?[~/].*")
_PROMPT_AFTER_OUTPUT = re.compile(rf"(?<=: )(?={_NAMED_PROMPT})")
# A command that runs one program and nothing else, so that all output after it is the program's.
_LAUNCH = re.compile(r"""(?:\.[/\\]\S+|\S+\.exe|(?:python3?|py|java) [\w./\\-]+)(?: *< *\S+)?""")
# Such a command after any prompt at all, which ends in some sign.
_ANY_LAUNCH = re.compile(r"(?:.*(?:[$%#>]|[^\x00-\x7f]) *)?(?P<command>\.[/\\][\w.-]+)")

_BAD_MEMORY = Failure(
    "memory",
    "It crashed by using memory that is not its own.",
    hint="The usual cause is a missing `&` in `scanf`, or a pointer that points nowhere.",
)
_BAD_ARITHMETIC = Failure("arithmetic", "It crashed, usually by dividing by zero.")
_OTHER_CRASH = Failure("crash", "It crashed.")
# An IDE reports a crash by an exit status. A shell names the signal, perhaps after its own name.
_STATUS = r"(?:.*(?:exit code|returned|return value|with code)[ :=]*)"
_SHELL_NAME = r"(?:\w+: (?:line \d+: +)?|\[\d+\] +)?(?:\d+ )?"
_CRASHES = tuple(
    (re.compile(pattern, re.IGNORECASE), cause)
    for pattern, cause in (
        (rf"{_SHELL_NAME}(?:segmentation fault|bus error)", _BAD_MEMORY),
        (rf"{_STATUS}(?:-1073741819|3221225477|139 \(|139$|-11\b)", _BAD_MEMORY),
        (rf"{_SHELL_NAME}floating point exception", _BAD_ARITHMETIC),
        (rf"{_SHELL_NAME}(?:abort(?:ed|\b)|illegal instruction)|\*\*\* stack smash", _OTHER_CRASH),
        (rf"{_STATUS}(?:-10737\d{{5}}|32212\d{{5}}|13[2-6] \()", _OTHER_CRASH),
        (r"Traceback \(most recent|Exception in thread|terminate called", _OTHER_CRASH),
    )
)

_PROMPTS = tuple({prompt for q in QUESTIONS for prompt in (q.prompt, q.retry_prompt)})
_PROMPT_WITHOUT_SPACE = re.compile(rf" ?({'|'.join(map(re.escape, _PROMPTS))})(\S+)")
_INTERRUPT = re.compile(r"\S*\^[CDZ]$")
_FIRST_WORDS = r"(?:enter |another |total\(s\))"  # Of the dialogue's prompts and totals.
_QUOTED_DIALOGUE = re.compile(rf"""(?i)["'](?:\\n)?{_FIRST_WORDS}""")
_SHOWN_DIALOGUE = re.compile(rf"(?im)^{_FIRST_WORDS}")
_SELFTEST_HEADING = re.compile(r"The functions of the \S+ level, each called alone:")
_SELFTEST_TOTAL = re.compile(r"\d+ passed, \d+ failed")
_NO_SUCH_COMMAND = re.compile(r"\w*sh: (?:(?:line )?\d+: )?\w+: (?:command )?not found")
FROM_SYSTEM = "A shell printed this, probably because it lacks a command that `system` asked for."
ECHOED = (
    "Each answer shows twice. Some consoles do that. If it is your program that prints them, "
    "that is a difference."
)
EXTRA_ENTER = (
    "An answer stands below its prompt, as after an extra Enter. If it is your program that ends "
    "the prompt with a line break, that is a difference."
)


@dataclass
class Block:
    """The lines of a paste between two lines that are known to be a shell's or an IDE's."""

    lines: list[Line] = field(default_factory=list)
    follows_launch: bool = False  # It follows a line like `$ ./a.out`, so its start is a program's.
    follows_command: bool = False  # It follows some other command, whose output it may be.
    crash: Failure | None = None  # What the line after it says of a crash.


def blocks_of(lines: list[str]) -> list[Block]:
    """Split a paste at the lines that are not a program's. Those lines are left out.

    >>> [block.lines for block in blocks_of(["$ ./a.out", "TIE", "$"])]
    [[Line(number=2, text='TIE')]]
    """
    blocks = [Block()]
    for number, whole in enumerate(lines, 1):
        # After piped output, the shell's prompt follows the program's on the same line.
        may_hold_prompt = len(whole) < _MAX_LENGTH and not _SHELL_PROMPT.match(whole)
        for text in _PROMPT_AFTER_OUTPUT.split(whole, 1) if may_hold_prompt else [whole]:
            following = _block_after(text[:_MAX_LENGTH], blocks[-1])
            if following:
                blocks.append(following)
            else:
                blocks[-1].lines.append(Line(number, text.rstrip()))
    return [block for block in blocks if block.lines and not _is_no_run(block)]


def only_quotes_dialogue(text: str) -> bool:
    """Say whether the dialogue's words come after quotation marks, and never begin a line."""
    return bool(_QUOTED_DIALOGUE.search(text)) and not _SHOWN_DIALOGUE.search(text)


def _is_no_run(block: Block) -> bool:
    """Say whether a block is a listing, a compiler's warning or the self-test's report."""
    texts = [line.text for line in block.lines if line.text] or [""]
    is_listing = block.follows_command and any(text.startswith("#include") for text in texts)
    is_report = bool(_SELFTEST_HEADING.fullmatch(texts[0]) and _SELFTEST_TOTAL.match(texts[-1]))
    return is_listing or is_report or only_quotes_dialogue("\n".join(texts))


def _block_after(text: str, block: Block) -> Block | None:
    """If a line is a shell's or an IDE's, close the block and return the next."""
    crash = next((cause for pattern, cause in _CRASHES if pattern.match(text)), None)
    prompt = _SHELL_PROMPT.match(text) or _ANY_LAUNCH.fullmatch(text)
    if not (crash or prompt or IDE_LINE.fullmatch(text) or _ABOVE_PROMPT.fullmatch(text)):
        return None
    block.crash = crash
    command = prompt["command"].strip() if prompt else ""
    is_launch = _LAUNCH.fullmatch(command) is not None
    return Block(follows_launch=is_launch, follows_command=bool(crash or command) and not is_launch)


def undo_console_effects(lines: list[Line]) -> tuple[list[Line], list[LineInDoubt]]:
    """Return the lines as a plain terminal would show them, and the changes that are unsure."""
    *earlier, last = lines
    lines = _with_spaces_restored([*earlier, Line(last.number, _without_interrupt(last.text))])
    complaints = [line for line in lines if _NO_SUCH_COMMAND.fullmatch(line.text)]
    lines, echoes = _without_echoes([line for line in lines if line not in complaints])
    lines, enters = _without_extra_enters(lines)
    return lines, [*(LineInDoubt(*line, FROM_SYSTEM) for line in complaints), *echoes, *enters]


def _without_interrupt(text: str) -> str:
    """Drop the ^C with which a run was broken off."""
    is_broken_off = text[-2:-1] == "^" and len(text) < _MAX_LENGTH
    return _INTERRUPT.sub("", text).rstrip() if is_broken_off else text


def _with_spaces_restored(lines: list[Line]) -> list[Line]:
    """Move each prompt's space back, if CLion has shown it at the start of the next line."""
    unspaced = [_PROMPT_WITHOUT_SPACE.fullmatch(line.text) for line in lines]
    following = [after.text for found, after in zip(unspaced, lines[1:], strict=False) if found]
    is_clion = any(following) and all(text[:1] in ("", " ") for text in following)
    if not is_clion or any(read_line(line.text.lstrip()) for line in lines):
        return lines
    return [
        Line(number, " ".join(found.groups()) if found else text[1:] if previous else text)
        for (number, text), found, previous in zip(lines, unspaced, [None, *unspaced], strict=False)
    ]


def _without_echoes(lines: list[Line]) -> tuple[list[Line], list[LineInDoubt]]:
    """Drop the lines that repeat an answer, if every answer has one."""
    asked = [
        (found[1], after) for line, after in pairwise(lines) if (found := read_line(line.text))
    ]
    if not asked or any(answer.text != after.text for answer, after in asked):
        return lines, []
    echoes = {after for _, after in asked}
    kept = [line for line in lines if line not in echoes]
    return kept, [LineInDoubt(*line, ECHOED) for line in sorted(echoes)]


def _without_extra_enters(lines: list[Line]) -> tuple[list[Line], list[LineInDoubt]]:
    """Move an answer up to its prompt, if that prompt elsewhere has its answer beside it."""
    answered = [line.text for line in lines if read_line(line.text)]
    usual = {prompt for prompt in _PROMPTS if any(text.startswith(prompt) for text in answered)}
    kept: list[Line] = []
    doubts, last_written = [], 0
    for line in lines:
        if kept and kept[last_written].text in usual and whole_number(line.text) is not None:
            number, prompt = kept[last_written]
            kept[last_written:] = [Line(number, f"{prompt} {line.text.strip()}")]
            doubts.append(LineInDoubt(*line, EXTRA_ENTER))
        else:
            last_written = len(kept) if line.text else last_written
            kept.append(line)
    return kept, doubts
