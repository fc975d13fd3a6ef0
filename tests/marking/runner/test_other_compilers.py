"""Programs that are right for another compiler are right here too, or else go to review."""

import pytest

from tests.support.advisors import edited
from tests.support.marks import TWO_CARDS

HABITS = {
    "Visual Studio": (
        "a.c",
        "#include <windows.h>\n#include <string.h>",
        """HANDLE console = GetStdHandle(STD_OUTPUT_HANDLE); COORD home = {0, 0}; char name[20];
        SetConsoleTextAttribute(console, FOREGROUND_GREEN | FOREGROUND_INTENSITY);
        SetConsoleCursorPosition(console, home); SetConsoleTitle(TEXT("Cards")); Beep(440, 900);
        strcpy_s(name, sizeof name, "a"); sprintf_s(name, sizeof name, "%d", max(1, 2));
        errno_t same = _stricmp(name, "2"); _flushall();""",
    ),
    "Turbo C": (
        "a.c",
        "#include <conio.h>\n#include <dos.h>",
        "clrscr(); textcolor(LIGHTGREEN); gotoxy(1, 1); randomize(); delay(9000);",
    ),
    "Xcode": ("a.c", "", "fpurge(stdin); rewind(stdin); arc4random_uniform(5);"),
    "headers that come unasked, and no return": (
        "a.cpp",
        "#include <iostream>\nusing namespace std;\nint nothing() {}",
        'nothing(); system("cls"); vector<int> cards(max(1, INT_MAX % 2)); strlen("");',
    ),
    "a delay by the clock": (
        "a.c",
        "#include <time.h>",
        "clock_t began = clock(); while (clock() < began + 9 * CLOCKS_PER_SEC);",
    ),
    "a thread that sleeps": (
        "a.cpp",
        "#include <chrono>\n#include <thread>",
        "std::this_thread::sleep_for(std::chrono::seconds(9));",
    ),
    "its own gotoxy": ("a.c", "#include <conio.h>\nvoid gotoxy(int x, int y) {}", "gotoxy(1, 1);"),
}


def with_habit(top, start):
    return edited(TWO_CARDS, "int main()\n{", f"{top}\nint main()\n{{ {start}")


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.slow_except("Visual Studio")
def test_a_common_habit_costs_nothing(assess, habit):
    name, *parts = HABITS[habit]
    found = assess(with_habit(*parts), name)
    assert found.mark == 60, found.programs[0].compiler_error
    assert found.status == "marked", found.programs[0].compiler_error


@pytest.mark.parametrize(
    ("top", "start", "may_be_ours"),
    [
        ("#include <graphics.h>", "", True),
        ("#include <windows.h>", "FlashWindow(0, 0);", True),
        ("", "wcsncat_s(0);", True),
        ("", "mistyped();", False),
    ],
)
@pytest.mark.slow_except("#include <graphics.h>--True")
def test_a_rare_habit_goes_to_review_and_never_gets_the_default(assess, top, start, may_be_ours):
    found = assess(with_habit(top, start))
    assert found.status == "review"
    assert found.may_be_our_fault == may_be_ours


def test_an_error_in_cpp_is_shown_without_any_word_of_our_flags(assess):
    error = (
        assess(with_habit("#include <iostream>", "int a b;"), "a.cpp").programs[0].compiler_error
    )
    assert "int a b;" in error
    assert "command-line option" not in error
