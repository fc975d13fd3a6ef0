"""Facts about a program's design and comments."""

import pytest

from webapp.marking.referee.source_facts import facts_of

SOURCE = """#include <stdio.h>
const int LIMIT = 21;  // The highest score.
int deck[52], *top = 0;
int explained(int n);  /* At its prototype. */
int bare(void)
{
    int plain;
    int beside;  // Beside it.
    /* Above it. */
    int above;
    for (int i = 0; i < 3; i++) { }
    return 0;
}
int explained(int n) { return n; }
// Above it.

int main()
{
    return 0;
}
"""


def test_each_fact_comes_with_its_line():
    facts = facts_of("a.c", SOURCE)
    assert facts.longest_functions == [("bare", 5, 9), ("main", 17, 4), ("explained", 14, 1)]
    assert facts.global_variables == [("deck", 3, 1), ("top", 3, 1)]
    assert facts.uncommented_functions == [("bare", 5, 9)]
    assert [variable[:2] for variable in facts.uncommented_variables] == [
        ("deck", 3),
        ("top", 3),
        ("plain", 7),
    ]


@pytest.mark.parametrize(
    ("top", "is_there"),
    [("", False), ("/* Cherries */\n", True), ("#include <a.h>\n// Cherries\n\n", True)],
)
def test_a_header_comment_may_follow_the_includes(top, is_there):
    assert facts_of("a.c", top + SOURCE).has_header_comment == is_there
