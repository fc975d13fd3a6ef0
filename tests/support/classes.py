"""A class with every habit and every row of the marking policy, and the sites' ways to pack it."""

import io
import zipfile
from typing import NamedTuple

from tests.support.advisors import (
    BY_LINES,
    END,
    JAVA,
    LOGIC,
    PYTHON,
    RUNNING,
    START,
    STREAMS,
    TEXTBOOK,
    VOID_MAIN,
    WORDING,
    at_level,
    edited,
    textbook,
)
from tests.support.games import answers_in, assignment


class Student(NamedTuple):
    files: dict
    mark: str
    status: str = "marked"
    reason: str = ""


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def nested(depth):
    return zipped({"in.zip": nested(depth - 1)} if depth else {"a.c": TEXTBOOK})


def one(source, mark="100", *more, name="main.c"):
    return Student({name: source}, mark, *more)


def memorised():
    """Return a program that has the functions, but only recites the assignment's dialogue."""
    text = assignment("unlimited")
    lines = [
        f'printf("{line.rpartition(" ")[0]} "); scanf("%d", &num);'
        if answers_in(line)
        else f'puts("{line}");'
        for line in text.splitlines()
    ]
    return textbook(START, "\n".join([*lines, "return 0;"]))


HEAD, BODY = TEXTBOOK.split("int main(void)")
MAIN, FUNCTIONS = BODY.split("int validateCard()\n")
PROJECT = {
    "Project/Main.c": f'#include "Cards.H"\nint main(void){MAIN}',
    "Project/cards.h": HEAD,
    "Project/cards.c": f'#include "cards.h"\nint validateCard()\n{FUNCTIONS}',
    "Project/cmake-build-debug/CMakeFiles/CMakeCCompilerId.c": "int main() { return 0; }",
    "Project/Project.vcxproj": "<Project/>",
    "__MACOSX/Project/._Main.c": b"\0\5\26\7",
}
WINDOWS = '#include "stdafx.h"\n#include <conio.h>\n#include <Windows.h>\n#include <tchar.h>\n'
FULLY_BUFFERED = "int main(void) { setvbuf(stdout, NULL, _IOFBF, 0);"
ACCENTED = "/* \u00e9t\u00e9 */\n" + TEXTBOOK.replace("\n", "\r\n")
CLASS = {
    "Two Cards": one(at_level("2-card"), "60"),
    "Three Cards": one(at_level("3-card"), "80"),
    "Unlimited": one(TEXTBOOK),
    "Void Main": one(textbook(*VOID_MAIN, END, "return;"), name="main.cpp"),
    "Visual Studio": one(
        WINDOWS
        + textbook(
            *("int main(void)", "int _tmain(int argc, _TCHAR* argv[])"),
            *("scanf(", "fflush(stdin); scanf_s(", "printf(", "printf_s("),
            *(START, 'clrscr(); system("CLS"); system("color 0a"); system("Title Cards");'),
            *(END, 'Sleep(9000); _getch(); getch(); system("Pause");'),
        )
    ),
    "Precompiled Header": Student({"a.cpp": '#include "pch.h"\n' + STREAMS, "pch.h": ""}, "100"),
    "Maths": one("#include <math.h>\n" + textbook("? 10 : card", "? 10 : round(pow(card, 1))")),
    "Capital Suffix": one(edited(BY_LINES, "which", "new"), name="MAIN.C"),
    "C++ In Disguise": one(STREAMS),
    "Old Compiler": one(edited(TEXTBOOK, "#include <stdio.h>", "", "int main(void)", "main()")),
    "Byte-order Mark": one(ACCENTED.encode("utf-8-sig")),
    "Wide Characters": one(ACCENTED.encode("utf-16")),
    'Zo\u00eb O\'Accent, "Quoted"': one(
        ACCENTED.encode("cp1252"), name="mon \u00e9t\u00e9, 'v2'.c"
    ),
    "Zipped Project": Student({"project.zip": zipped(PROJECT)}, "100"),
    "Every Level": Student({f"{level}.c": at_level(level) for level in ("2-card", "3-card")}, "80"),
    "One Slip": one(WORDING["no space after prompts"], "95"),
    "Two Slips": one(edited(at_level("2-card"), "WON!!", "WON!", "dealer's", "dealers"), "50"),
    "Reached Too High": Student(
        {"a.c": at_level("3-card"), "b.c": LOGIC["tie loses"]}, "80", "review", "b.c"
    ),
    "Failed Lower": Student(
        {"a.c": edited(at_level("2-card"), '"TIE"', "0"), "b.c": TEXTBOOK}, "100"
    ),
    "Python": one(
        edited(PYTHON, "int(sys.argv[1])", "2"), "60", "review", "Python", name="my advisor.py"
    ),
    "Java": one(JAVA, "60", "review", "Java", name="Advisor (1).java"),
    "Never Flushes": one(
        edited(at_level("2-card"), "int main()\n{", FULLY_BUFFERED), "60", "review", "prompts"
    ),
    "Wrong Logic": one(LOGIC["dealer bust ignored"], "", "review", "YOU WON!!"),
    "Doubtful Wording": one(textbook('"TIE', '"<b>Push'), "", "review", "more than a slip"),
    "Unused Function": one(edited(TEXTBOOK, "endResult", "result"), "", "review", "endResult"),
    "Crash": one(RUNNING["aborts on a tie"], "", "review", "crashed"),
    "Memorised": one(memorised(), "", "review"),
    "Missing Semicolon": one(
        edited(TEXTBOOK, "return card;", "return card"), "", "review", "compile"
    ),
    "No Source": one(b"%PDF", "", "review", "no C", name="screenshot.pdf"),
    "Damaged Zip": one(zipped(PROJECT)[:300], "", "review", "damaged", name="a.zip"),
    "Deep Zip": one(nested(4), "", "review", "deep", name="a.zip"),
    "Escaping Zip": one(zipped({"../../a.c": TEXTBOOK}), "", "review", "outside", name="a.zip"),
    "Huge Source": one(zipped({"a.c": " " * 10**7}), "", "review", "limit", name="a.zip"),
    "=Formula()": one(at_level("2-card"), "60"),
}


def moodle(students, separator="/", ending=""):
    return {
        f"{name}_{number}_assignsubmission_file{ending}{separator}{file}": content
        for number, (name, student) in enumerate(students.items(), 101)
        for file, content in student.files.items()
    }


def canvas(students):
    """Every third is late, and every file is a second version."""
    return {
        f"{''.join(filter(str.isalpha, name.lower()))}_{'LATE_' * (number % 3 == 0)}{number}_"
        f"{9000 + number}_{'-1.'.join(file.rsplit('.', 1))}": content
        for number, (name, student) in enumerate(students.items(), 101)
        for file, content in student.files.items()
    }


def worksheet(names, maximum="100.00"):
    header = [
        "Identifier",
        "Full name",
        "Status",
        "Grade",
        "Maximum Grade",
        "Last modified (grade)",
    ]
    rows = (
        [f"Participant {n}", name, "Submitted", "", maximum, "-"]
        for n, name in enumerate(names, 101)
    )
    return [header, *rows]


def gradebook(names, assignments=("Blackjack (77)",), points="10.00"):
    blanks = [""] * len(assignments)
    return [
        ["Student", "ID", "SIS Login ID", "Section", *assignments, "Current Score"],
        ["    Points Possible", "", "", "", *[points] * len(assignments), "(read only)"],
        *([name, str(n), f"s{n}", "A", *blanks, ""] for n, name in enumerate(names, 101)),
    ]
