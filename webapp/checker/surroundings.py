"""Knows the lines that shells and IDEs print, and cuts a paste into blocks between them."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

_LONGEST = 300  # No more of a line is looked at.
_NAMED_PROMPT = r"(?:\[?[\w.-]+@[\w.-]+[: ][^$#%]*[$#%]|PS (?:[A-Z]:\\|/)[^>]*>|[A-Z]:\\[^>]*>)"
_PROMPT = re.compile(
    rf"(?:\(\S+\) )?(?:{_NAMED_PROMPT}|(?:(?:ba|z)?sh-[\d.]+|[~/]\S*)? ?[$%](?= |$)"
    r"|[\u279c\u276f] +(?:\S+ +(?=\./))?|[\w.-]+:\S+ \w+\$)(?P<command>.*)"
)
_PROMPT_AFTER_OUTPUT = re.compile(rf"(?<=: )(?={_NAMED_PROMPT})")
# A command that runs one program and nothing else, so that all output after it is the program's.
_LAUNCH = re.compile(r"""(?:\.[/\\]\S+|\S+\.exe|(?:python3?|py|java) [\w./\\-]+)(?: *< *\S+)?""")
_IDE = re.compile(
    r"""Process\ (?:finished|returned|exited|terminated)\b.* | .*\ \(process\ \d+\)\ exited\ .*
    | Press\ any\ key\ to\ (?:continue|close\ this\ window)[ .]* | To\ automatically\ close\ .*
    | \.\.\.Program\ finished\ with\ exit\ code.* | Press\ ENTER\ to\ exit\ console\.
    | Program\ ended\ with\ exit\ code.* | \[(?:Running|Done|Finished\ in|Process\ completed)\b.*
    | ===\ Code\ Exe.*=== | (?:RUN|BUILD)\ (?:SUCCESSFUL|FINISHED|FAILED)\b.* | -{32} | \*{22}
    | Script\ (?:started|done)\b.* | Last\ login:\ .* | make(?:\[\d+\])?:\ .* | \^[CDZ]
    | Transcript\ (?:started|stopped),\ output\ file\ .* | (?:Windows\ )?PowerShell\ transcript\ .*
    | (?:Start\ time|End\ time|Username|RunAs\ User|Machine|Host\ Application|Process\ ID
        |Configuration\ Name|Platform|OS|PS\w+|\w+Version):.*
    | "?(?:[A-Z]:\\.*\.exe|/\S*/cmake-build-\S*)"?""",
    re.VERBOSE,
)
_BAD_MEMORY = (
    "It crashed by using memory that is not its own. The usual cause is a missing `&` in `scanf`, "
    "or a pointer that points nowhere."
)
_STATUS = r"(?:.*(?:exit code|returned|return value|with code)[ :=]*)"
_REPORTER = r"(?:\w+: (?:line \d+: +)?|\[\d+\] +)?(?:\d+ )?"
_CRASHES = tuple(
    (re.compile(pattern, re.IGNORECASE), cause)
    for pattern, cause in (
        (rf"{_REPORTER}(?:segmentation fault|bus error)", _BAD_MEMORY),
        (rf"{_STATUS}(?:-1073741819|3221225477|139 \(|139$|-11\b)", _BAD_MEMORY),
        (rf"{_REPORTER}floating point exception", "It crashed, usually by dividing by zero."),
        (rf"{_REPORTER}(?:abort(?:ed|\b)|illegal instruction)|\*\*\* stack smash", "It crashed."),
        (rf"{_STATUS}(?:-10737\d{{5}}|32212\d{{5}}|13[2-6] \()", "It crashed."),
        (r"Traceback \(most recent|Exception in thread|terminate called", "It crashed."),
    )
)


class Line(NamedTuple):
    """A line of the paste."""

    number: int  # From 1.
    text: str


@dataclass
class Block:
    """The lines between two that are known to be a shell's or an IDE's."""

    lines: list[Line] = field(default_factory=list)
    follows_launch: bool = False  # Its start is surely a program's output.
    follows_command: bool = False  # Its start may be the output of some other command.
    is_closed: bool = False  # A known line follows, so its end is surely the same program's.
    crash: str | None = None  # What the line after it says of a crash.


def blocks_of(lines: list[str]) -> list[Block]:
    """Cut a paste at the lines that are not a program's. Those lines are left out."""
    blocks = [Block()]
    for number, whole in enumerate(lines, 1):
        # After piped output, the shell's prompt follows the program's on the same line.
        has_prompt = len(whole) < _LONGEST and not _PROMPT.match(whole)
        for text in _PROMPT_AFTER_OUTPUT.split(whole, 1) if has_prompt else [whole]:
            following = _block_after(text[:_LONGEST], blocks[-1])
            if following:
                blocks.append(following)
            else:
                blocks[-1].lines.append(Line(number, text.rstrip()))
    return [block for block in blocks if block.lines]


def _block_after(text: str, block: Block) -> Block | None:
    """If a line is a shell's or an IDE's, close the block and return the next."""
    crash = next((cause for pattern, cause in _CRASHES if pattern.match(text)), None)
    prompt = _PROMPT.match(text)
    if not (crash or prompt or _IDE.fullmatch(text)):
        return None
    block.is_closed, block.crash = True, crash
    command = prompt["command"].strip() if prompt else ""
    is_launch = _LAUNCH.fullmatch(command) is not None
    return Block(follows_launch=is_launch, follows_command=bool(crash or command) and not is_launch)
