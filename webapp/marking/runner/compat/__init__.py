"""Lets a program that is right for Visual Studio, Dev-C++, Turbo C or Xcode build and run here.

Every C program is linked with `compat.c`, and finds stand-ins for those compilers' headers. Their
other extras are defined only when our compiler reports one as missing, because many students write
their own `gotoxy` or `clrscr`.
"""

import re
from collections.abc import Iterable
from pathlib import Path
from types import MappingProxyType

FOLDER = Path(__file__).parent
_CONIO, _WINDOWS = '#include "conio.h"\n', '#include "windows.h"\n'
_OLD_STREAMS = "#include <iomanip>\n#include <iostream>\nusing namespace std;\n"
# What each stand-in holds, apart from conio.h and windows.h, which are files of their own.
HEADERS = MappingProxyType(
    {
        **dict.fromkeys(("dos.h", "process.h", "io.h", "direct.h", "crtdbg.h"), _CONIO),
        **dict.fromkeys(("tchar.h", "synchapi.h", "wincon.h"), _WINDOWS),
        **dict.fromkeys(("stdafx.h", "pch.h"), "#include <stdio.h>\n#include <stdlib.h>\n"),
        **dict.fromkeys(("targetver.h", "sdkddkver.h"), ""),
        **dict.fromkeys(("iostream.h", "iomanip.h"), _OLD_STREAMS),
    }
)  # fmt: skip

_DOES_NOTHING = (
    "clreol delay sound nosound textcolor textbackground textattr textmode highvideo lowvideo "
    "normvideo _setcursortype _sleep _setmode _set_printf_count_output _CrtDumpMemoryLeaks"
)
_COLOURS = (
    "BLACK BLUE GREEN CYAN RED MAGENTA BROWN LIGHTGRAY DARKGRAY LIGHTBLUE LIGHTGREEN LIGHTCYAN "
    "LIGHTRED LIGHTMAGENTA YELLOW WHITE BLINK"
)
_OTHER_NAMES = {
    "printf_s _cprintf cprintf": "printf",
    "fprintf_s": "fprintf",
    "_cscanf cscanf": "scanf",
    "_putch putch": "putchar",
    "_stricmp stricmp strcmpi _strcmpi": "strcasecmp",
    "_strnicmp strnicmp": "strncasecmp",
    "_strdup": "strdup",
    "_snprintf": "snprintf",
    "_fileno": "fileno",
    "errno_t": "int",
    "__int64": "long long",
    "TCHAR _TCHAR": "char",
    "CLK_TCK": "CLOCKS_PER_SEC",
}
# The macro for each extra. Microsoft's C++ lets the size for a `_s` function be left out.
_MACROS = (
    *(f"{name}(...) ((void)0)" for name in _DOES_NOTHING.split()),
    *(f"{name} {number}" for number, name in enumerate(_COLOURS.split())),
    *(f"{name} {ours}" for names, ours in _OTHER_NAMES.items() for name in names.split()),
    *(f"{name}(...) compat_drop_line()" for name in ("fpurge", "flushall", "_flushall")),
    "scanf_s(...) compat_scan(0, __VA_ARGS__)",
    "sscanf_s(text, ...) compat_scan(text, __VA_ARGS__)",
    "fscanf_s(f, ...) ((f) == stdin ? compat_scan(0, __VA_ARGS__) : fscanf(f, __VA_ARGS__))",
    "gets(line) compat_gets(line, 4096)",
    "gets_s(line, ...) compat_gets(line, COMPAT_LAST(sizeof(line), ##__VA_ARGS__))",
    "strcpy_s(to, ...) (strcpy(to, COMPAT_LAST(__VA_ARGS__)), 0)",
    "strcat_s(to, ...) (strcat(to, COMPAT_LAST(__VA_ARGS__)), 0)",
    "strncpy_s(to, size, from, count) (snprintf(to, size, \"%.*s\", (int)(count), from), 0)",
    "sprintf_s compat_sprintf",
    "strtok_s strtok_r",
    "strnlen_s strnlen",
    "memcpy_s(to, size, from, count) (memcpy(to, from, count), 0)",
    "fopen_s(file, name, mode) (!(*(file) = fopen(name, mode)))",
    "localtime_s(to, from) (!localtime_r(from, to))",
    *(f'{name}(n, to, ...) (sprintf(to, "%d", n), to)' for name in ("itoa", "_itoa", "_itoa_s")),
    *(f"{name}(text) compat_map(text, toupper)" for name in ("strupr", "_strupr")),
    *(f"{name}(text) compat_map(text, tolower)" for name in ("strlwr", "_strlwr")),
    *(f"{name}(a, b) ((a) > (b) ? (a) : (b))" for name in ("max", "__max")),
    *(f"{name}(a, b) ((a) < (b) ? (a) : (b))" for name in ("min", "__min")),
    "_countof(array) (sizeof(array) / sizeof *(array))",
    'clrscr() fputs("\\033[H\\033[2J", stdout)',
    'gotoxy(x, y) printf("\\033[%d;%dH", y, x)',
    "cputs(text) fputs(text, stdout)",
    "randomize() srand(time(0))",
    "arc4random_uniform(n) (compat_random() % (n))",
    "arc4random() compat_random()",
    "sranddev() srand(time(0))",
)  # fmt: skip
_EXTRAS = MappingProxyType({re.split(r"[( ]", macro)[0]: macro for macro in _MACROS})

# How gcc, clang and their linkers name something that is not declared or not defined.
_MISSING_NAME = re.compile(
    r"""(?: undefined\ reference\ to | undeclared\ identifier | unknown\ type\ name
          | no\ (?:member|template|type)\ named )\ [`'](?:std::)?(\w+)
        | '(\w+)'\ (?: undeclared | was\ not\ declared | does\ not\ name
                     | is\ not\ a\ member\ of\ 'std | has\ not\ been\ declared )""",
    re.VERBOSE,
)
_MISSING_HEADER = re.compile(r"fatal error: '?([^:'\n]+)'?(?:: No such file| file not found)")
_STAND_INS = "|".join(["conio.h", "windows.h", *HEADERS])
_STAND_IN = re.compile(rf'(?i)#\s*include\s*[<"](?:{_STAND_INS})')
# What C23 has added, as a source shows it. `c23.h` cannot always supply the first group.
_C23_SYNTAX = r"\b(?:constexpr|_BitInt|nullptr_t)\b|#\s*embed\b|\benum\b[\w\s]{0,60}:|\d'\d"
_C23_WORDS = (
    r"\b(?:bool|true|false|nullptr|static_assert|alignas|alignof|thread_local|typeof_unqual)\b"
    r"|\bauto\s+\w+\s*=|\[\["
)
_OWN_BOOL = r"\bbool\s*;|#\s*define\s+bool\b|\b(?:int\s+|enum\b[^;]{0,60}\b)(?:true|false)\b"


def seems_to_be_c23(source: str) -> bool:
    """Say whether to try C23 first. It is the default of gcc 15, but forbids one's own `bool`.

    >>> seems_to_be_c23("bool lost = false;"), seems_to_be_c23("typedef enum {false, true} bool;")
    (True, False)
    """
    uses_c23 = re.search(f"{_C23_SYNTAX}|{_C23_WORDS}", source)
    return bool(uses_c23) and not re.search(_OWN_BOOL, source)


def missing_names(compiler_error: str) -> set[str]:
    """Return the names that a compiler could not find.

    >>> missing_names("a.c:(.text+0x9): undefined reference to `strcpy_s'")
    {'strcpy_s'}
    """
    plain = compiler_error.replace("\u2018", "'").replace("\u2019", "'")
    return {first or second for first, second in _MISSING_NAME.findall(plain)}


def extras_header(names: Iterable[str]) -> str:
    """Return a header with the standard headers that other compilers include unasked.

    It also defines a macro for each of `names` that is in `_EXTRAS`.
    """
    macros = "".join(f"#define {_EXTRAS[name]}\n" for name in sorted(names) if name in _EXTRAS)
    return f'#include "extras.h"\n{macros}'


def may_compile_elsewhere(compiler_error: str, sources: Iterable[str]) -> bool:
    """Say whether a program may compile with the student's own compiler, though not with ours."""
    text, names = "\n".join(sources), missing_names(compiler_error)
    if any(f"<{header}>" in text.lower() for header in _MISSING_HEADER.findall(compiler_error)):
        return True
    looks_like_an_extra = any(
        re.fullmatch(r"_\w+|\w+_s|\w+_np", name) or name in _EXTRAS for name in names
    )
    return looks_like_an_extra or bool(
        re.search(_C23_SYNTAX, text) or (names and _STAND_IN.search(text))
    )
