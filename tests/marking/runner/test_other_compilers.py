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
    # A variable named `new` keeps these from compiling as C++.
    "C23": (
        "a.c",
        "constexpr int LIMIT = 1'000;\nstatic_assert(sizeof(bool) == 1);\nthread_local bool new;",
        """[[maybe_unused]] alignas(8) int *none = nullptr; auto text = "a"; new = true != false;
        typeof_unqual(LIMIT) copy = alignof(int); if (*text != 'a') return 1;""",
    ),
    "C23's bool with Turbo C's clrscr": ("a.c", "bool new = true;", "clrscr();"),
    "its own bool": ("a.c", "typedef enum { false, true } bool;\nbool new = true;", ""),
    "its own true": ("a.c", "enum answer { false, true } new = true;", ""),
    "its own gotoxy": ("a.c", "#include <conio.h>\nvoid gotoxy(int x, int y) {}", "gotoxy(1, 1);"),
}


def with_habit(top, start):
    return edited(TWO_CARDS, "int main()\n{", f"{top}\nint main()\n{{ {start}")


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.slow_except("Visual Studio", "C23", "its own bool")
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
        ("_BitInt(7) new = unknown;", "", True),
    ],
)
@pytest.mark.slow_except("#include <graphics.h>--True")
def test_a_rare_habit_goes_to_review_and_never_gets_the_default(assess, top, start, may_be_ours):
    found = assess(with_habit(top, start))
    assert found.status == "review"
    assert found.may_be_our_fault == may_be_ours


@pytest.mark.slow
@pytest.mark.parametrize("top", ["bool new;", "typedef int bool;"])
def test_an_error_beside_either_kind_of_bool_is_the_only_one_shown(assess, top):
    error = assess(with_habit(top, "int a b;")).programs[0].compiler_error
    assert "int a b;" in error
    assert "bool" not in error


def test_an_error_in_cpp_is_shown_without_any_word_of_our_flags(assess):
    error = (
        assess(with_habit("#include <iostream>", "int a b;"), "a.cpp").programs[0].compiler_error
    )
    assert "int a b;" in error
    assert "command-line option" not in error
