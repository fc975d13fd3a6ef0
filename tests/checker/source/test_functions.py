"""The required functions of C and C++ source."""

import subprocess
import sys

import pytest

from tests.support.advisors import (
    BY_LINES,
    RIGHT,
    STREAMS,
    TEXTBOOK,
    at_level,
    edited,
)
from tests.support.servers import COMMAND, invoke
from webapp.advisor.assignment import Level
from webapp.checker.paste.text import is_source
from webapp.checker.refusals import UncheckableError
from webapp.checker.source.functions import ParsedProgram, check_source

VALUE = "int value(int card)\n{\n    return card > 10 ? 10 : card;\n}"


def faults(source, level=Level.UNLIMITED):
    checks = ParsedProgram([source]).check(level).checks
    return {
        check.signature.split()[1].split("(")[0]: check.usage
        for check in checks
        if check.usage != "right"
    }


def with_macro(macro, head):
    return f"#define {macro}\n{edited(TEXTBOOK, 'int value(int card)', head)}"


@pytest.mark.parametrize("level", Level)
def test_each_level_has_its_own_functions(level):
    assert [other for other in Level if not faults(at_level(level), other)] == [level]


@pytest.mark.parametrize(
    "source",
    [
        *RIGHT.values(),
        edited(STREAMS, "int value(int card)", "using Card = int;\nauto value(Card card) -> int"),
        "//100% version\n" + TEXTBOOK,
        "#define WHOLE int // A comment.\n"
        + TEXTBOOK.replace("int value(int", "WHOLE value(WHOLE"),
        "typedef int Card, Points;\n" + TEXTBOOK.replace("int value(int", "Points value(Card"),
        TEXTBOOK.replace("int *pLost", "int32_t *pLost"),
        with_macro("PRIVATE static", "PRIVATE int value(int card)"),
        with_macro("NUMBER static \\\n int", "NUMBER value(int card)"),
        with_macro("IN\n#ifndef IN\n#endif", "int value(IN int card)"),
        with_macro("LOCAL static\n#define PRIVATE LOCAL", "PRIVATE int value(int card)"),
        "#define BEGIN {\n#define END }\n" + edited(TEXTBOOK, "{", "BEGIN", "}", "END"),
        edited(TEXTBOOK, "int main(void)", "main()", "int value(int card)\n", "value(int card)\n"),
        edited(TEXTBOOK, "int main(void)", "int _tmain(int argc, _TCHAR* argv[])"),
        edited(TEXTBOOK, "int value(int card)\n", "int value(card) int card;\n"),
        edited(
            TEXTBOOK,
            "value(validateCard())",
            "NEXT",
            "<stdio.h>",
            "<stdio.h>\n#define NEXT value(validateCard())",
        ),
        edited(
            TEXTBOOK,
            "endResult(lost, highest);",
            "{ void (*f)(int, int) = endResult; f(lost, highest); }",
        ),
        edited(TEXTBOOK, "int main(void)", "#ifdef X\nvoid\n#else\nint\n#endif\nmain(void)"),
        edited(
            TEXTBOOK,
            "int main(void)\n{",
            "int main() { int play(void); return play(); }\nint play() {",
        ),
        edited(
            STREAMS,
            "int main() {",
            "struct Game { void run(); };\nint main() { Game().run(); }\nvoid Game::run() {",
        ),
    ],
    ids=lambda source: str(len(source)),
)
def test_any_right_way_to_define_and_call_them_is_right(source):
    assert is_source(source)
    assert faults(source) == {}


@pytest.mark.parametrize(
    ("source", "found"),
    [
        (edited(TEXTBOOK, VALUE, ""), {"value": "missing"}),
        (edited(TEXTBOOK, VALUE, f"/* {VALUE} */"), {"value": "missing"}),
        (edited(TEXTBOOK, VALUE, f"#if 0\n{VALUE}\n#endif"), {"value": "missing"}),
        (edited(TEXTBOOK, VALUE, 'char *s = "int value(int card) { }";'), {"value": "missing"}),
        (edited(TEXTBOOK, "endResult", "EndResult"), {"endResult": "missing"}),
        (edited(TEXTBOOK, "int value(int", "float value(int"), {"value": "wrongly declared"}),
        (with_macro("BIG static long", "BIG value(int card)"), {"value": "wrongly declared"}),
        (edited(STREAMS, "int* lost", "int& lost"), {"totals": "wrongly declared"}),
        (edited(BY_LINES, "typedef int", "typedef long"), {"value": "wrongly declared"}),
        (edited(TEXTBOOK, "value(validateCard())", "validateCard()"), {"value": "never called"}),
        (
            edited(
                TEXTBOOK, "endResult(lost, highest);", 'void endResult(int, int); "endResult()";'
            ),
            {"endResult": "never called"},
        ),
        (
            edited(
                TEXTBOOK, "value(validateCard())", "value(num)", "/* start */", "validateCard();"
            ),
            {"validateCard": "never called"},
        ),
        (
            edited(TEXTBOOK, "endResult(lost, highest);", "") + "void no() { endResult(1, 2); }",
            {"endResult": "never called"},
        ),
        (
            edited(TEXTBOOK, "endResult(lost, highest);", "endResult;"),
            {"endResult": "never called"},
        ),
    ],
    ids=range(14),
)
def test_what_is_not_used_is_named(source, found):
    assert faults(source) == found


@pytest.mark.parametrize(
    ("macro", "head"),
    [
        ("RULE(name) int name(int card)", "RULE(value)"),
        ("LOCAL(type) static type", "LOCAL(int) value(int card)"),
        ("TAKES(list) list", "int value TAKES((int card))"),
    ],
)
def test_a_function_behind_a_macro_with_parameters_is_never_called_a_mistake(macro, head):
    assert faults(with_macro(macro, head)) == {"value": "unknown"}
    with pytest.raises(UncheckableError, match="the limit is ours"):
        check_source(Level.UNLIMITED, with_macro(macro, head))


def test_a_missing_brace_never_makes_a_function_missing():
    assert set(faults(edited(TEXTBOOK, "    return card;\n}", "    return card;\n")).values()) <= {
        "unknown"
    }


@pytest.mark.parametrize(
    ("source", "status", "words"),
    [
        (TEXTBOOK, 0, "The program was not run. All 6 functions"),
        (TEXTBOOK, 0, "does not show that it compiles"),
        (edited(TEXTBOOK, "return card;", "return card"), 0, "Line 40 could not be parsed"),
        (edited(TEXTBOOK, "    return card;\n}", "    return card;\n"), 2, "failed at line 43"),
        (at_level("2-card"), 1, "all the functions of the 2-card level"),
        (edited(TEXTBOOK, "highestTotal);", "highestTotal)"), 2, "Is a `;` missing just above it?"),
        (edited(TEXTBOOK, "int value(int card)\n", "\x1bc value(int card)\n"), 1, "value(int)"),
    ],
    ids=range(7),
)
def test_the_command_claims_only_what_reading_shows_and_names_the_real_cause(source, status, words):
    ended, *printed = invoke("check", "unlimited", "-", given=source.encode())
    assert ended == status
    assert words in "".join(printed)
    assert "\x1b" not in printed[0]


def test_deep_source_is_read_and_long_source_refused():
    assert len(faults("int main() { " + "(" * 990 + "1" + ")" * 990 + "; }")) == 6
    with pytest.raises(UncheckableError, match="200 KB"):
        check_source(Level.UNLIMITED, TEXTBOOK * 200)


@pytest.mark.parametrize(
    "flat",
    [
        "/*" + "*" * 5000 + "*/",
        "// :(\n" * 2000,
        "char *art = " + '"(*" ' * 2000 + ";",
        "void art() { std::cout" + ' << "*" << endl' * 500 + "; }",
        "int table[] = {" + "-1, " * 2000 + "};",
        "".join(f"#define C{n} ({n} *\\\n 2)\n" for n in range(1000)),
        "void f(int a) { if (a) {}" + " else if (a == '(') { a++; }" * 300 + "}",
    ],
    ids=range(7),
)
def test_long_but_flat_source_is_not_taken_for_deep(flat):
    assert faults(f"{flat}\n{TEXTBOOK}") == {}


def limit_memory_and_time():
    import resource  # Windows has none.

    resource.setrlimit(resource.RLIMIT_AS, (200 * 2**20,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


@pytest.mark.parametrize("unit", ["a(\n", "*", "a(;", "{", "if(a)", "a.", "/*;", '"\\'])
@pytest.mark.slow_except("{")
@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such limits")
def test_deep_nesting_is_refused_under_a_cap_on_memory_and_time(unit):
    source = "int main() {" + unit * (190_000 // len(unit))
    ended = subprocess.run(
        [*COMMAND, "check", "unlimited", "-"],
        input=source.encode("utf-8-sig"),
        capture_output=True,
        preexec_fn=limit_memory_and_time,
    )
    assert ended.returncode == 2
    assert b"The limit is 1,000" in ended.stderr


def test_blanks_at_the_end_of_a_directive_hide_nothing():
    source = edited(TEXTBOOK, VALUE, f"#define QUIET\n{VALUE}").replace("\n", " \n")
    report = check_source(Level.UNLIMITED, source)
    assert (report.wrong, report.remarks) == ([], ())


def test_int_signed_is_an_int():
    assert faults(TEXTBOOK.replace("int card)", "int signed card)")) == {}


@pytest.mark.parametrize("prototype", ["long value(int card);", "int value(int card, int more);"])
def test_a_prototype_that_contradicts_its_definition_is_named(prototype):
    report = check_source(Level.UNLIMITED, TEXTBOOK.replace("int value(int card);", prototype))
    assert ["prototype on line 5" in check.detail for check in report.wrong] == [True]
    assert report.remarks == ()  # No other level is suggested.


def test_a_source_that_cannot_be_parsed_is_told_that_the_limit_may_be_ours():
    branches = "#ifdef OLD\nif (Lost == 1) {\n#else\nif (Lost) {\n#endif"
    with pytest.raises(UncheckableError, match="the limit is ours"):
        check_source(Level.UNLIMITED, TEXTBOOK.replace("    if (Lost) {", branches))
