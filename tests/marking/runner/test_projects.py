"""Which of a student's files has the `main`."""

from pathlib import PurePosixPath

import pytest

from webapp.marking.runner.projects import projects_in

HELPER = """int main(void); /* int main() { */
const char *text = "int main() {";
void again(void) { main(); }
#if 0
int main() { return 0; }
#endif
"""


def mains_in(files):
    projects = projects_in({PurePosixPath(name): text for name, text in files.items()})
    return [str(project.main) for project in projects]


@pytest.mark.parametrize(
    "source",
    [
        "void main() {}",
        "main() {}",
        "int _tmain(int count, _TCHAR *words[]) {}",
        "int main(count, words) int count; char **words; {}",
        "using namespace std;\nauto main() -> int { std::cout << 1; }",
        "int f() { if (1) {\nint main() { return 0 }",
        "int n\nint main( { puts(1) ",
        "int main() { return " + "(" * 2000,
    ],
    ids=lambda source: source[:20],
)
def test_main_is_found_however_it_is_written_and_even_among_errors(source):
    assert mains_in({"a.c": HELPER, "b.c": HELPER + "}", "z.c": source}) == ["z.c"]


def test_main_is_found_in_java():
    main = "public class Z { public static void main(String[] words) throws Exception {} }"
    helper = "public class A { /* void main() { */ void again() { Z.main(null); } }"
    assert mains_in({"A.java": helper, "Z.java": main}) == ["Z.java"]
