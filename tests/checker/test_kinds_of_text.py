"""Whether a text is C, other source code, a run of the advisor, or from cherries."""

from pathlib import Path

import pytest

from tests.support.advisors import JAVA, PYTHON, TEXTBOOK, edited
from tests.support.games import assignment
from tests.support.servers import invoke

RUN = assignment("unlimited")
CHERRIES = Path(__file__).parents[1] / "programs/cherries"
MAIN = "int main(void)"


def check(text):
    status, printed, errors = invoke("check", "unlimited", "-", given=text.encode())
    return status, printed + errors


@pytest.mark.parametrize(
    "source",
    [
        edited(TEXTBOOK, MAIN, f"int input()\n{{\n    return 0;\n}}\n{MAIN}"),
        edited(TEXTBOOK, MAIN, f"// checks the input(s)\n{MAIN}"),
        edited(TEXTBOOK, MAIN, f"/* Like System.out.print in public static void main */\n{MAIN}"),
        "// By Ann Cherry, who likes cherries.\n" + edited(TEXTBOOK, "r's", "r\\'s"),
        edited(TEXTBOOK, "/* start */", 'puts("By Team Cherries");', "r's", "r\\'s"),
        edited(TEXTBOOK, "#include <stdio.h>", "", MAIN, "main()"),
        edited(TEXTBOOK, "#include <stdio.h>", "", "return card;", "return card", "= 1;", "= 1"),
        f"/* A run:\n{RUN}*/\n{TEXTBOOK}",
        f"Ann Lee, lab 3\n\n{TEXTBOOK}",
    ],
    ids=range(9),
)
def test_c_gets_the_report_on_its_functions(source):
    status, printed = check(source)
    assert status == 0
    assert "All 6 functions of the unlimited level are declared and called." in printed


@pytest.mark.parametrize(
    "before",
    [
        f"$ cat a.c\n{TEXTBOOK}$ ./a.out\n",
        'a.c:3:1: warning: x\n    3 | int main() {\n    4 | printf("Enter card");\n$ ./a.out\n',
        "me@lab:~/cherries$ ./a.out\n",
        "Made by Team Cherries\n",
    ],
    ids=["a listing", "a warning", "a folder", "a greeting"],
)
def test_a_run_stays_a_run_whatever_comes_before_it(before):
    status, printed = check(before + RUN)
    assert status == 0
    assert "the unlimited dialogue" in printed


@pytest.mark.parametrize(
    "source",
    [
        PYTHON,
        "# include the aces\n" + PYTHON.replace('"', "'") * 9,
        JAVA,
        JAVA.replace("static int", "int"),
        'void main() {\n    System.out.print("Enter card (1-13): ");\n}\n',
        'function main() {\n  const card = prompt("Enter card (1-13): ");\n}\n',
    ],
    ids=["Python", "long Python", "Java", "plain methods", "Java without a class", "JavaScript"],
)
def test_source_in_another_language_is_asked_for_its_run(source):
    status, printed = check(source)
    assert status == 2
    assert "cannot be read as a C or C++ file" in printed
    assert "Run your program" in printed


@pytest.mark.parametrize(
    "text",
    [
        invoke("cherries", "--deal", "a", given="y\ny\nn\nn\nn\n")[1],
        "Mensch 4H TS (14 Punkte)\nAnother card? n\nRechner 9D KC (19 Punkte)\n",
        "Human: 10 (cherries)\nAnother card (1:Yes/0:No): 0\nDealer's total: 19\n",
        (CHERRIES / "columns.c").read_text(),
        (CHERRIES / "scanf_style.c").read_text(),
    ],
    ids=["our run", "only its cards", "an advisor's words", "a source", "another source"],
)
def test_cherries_is_named_and_sent_to_its_task_and_the_shuffle(text):
    status, printed = check(text)
    assert status == 2
    assert "a cherries program" in printed
    assert "/handout/?level=cherries" in printed
    assert "/shuffle/" in printed
