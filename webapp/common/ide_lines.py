"""Recognises the lines in a paste that come from an IDE, and not from the student's program."""

import re

# Lines that IDEs, `script`, `make` and PowerShell's transcripts print around a program.
IDE_LINE = re.compile(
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
