"""A file gives the same text in every encoding that people save it in."""

import pytest

from webapp.common.files import decode

WESTERN = ["\u20ac5", "Tr\u00e8s bien\u00a0!", "It\u2019s fine", "Zo\u00eb"]
OTHERS = ["\u22125 late", "\u3088\u304f\u3000\u6b21\u3082", "\N{CHERRIES}"]
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


@pytest.mark.parametrize("comment", [*WESTERN, *OTHERS], ids=ascii)
def test_a_short_table_is_read_as_it_was_typed(comment):
    text = f"id,mark,comment\n1,80,{comment}\n"
    encodings = [*UNICODE, "cp1252"] if comment in WESTERN else UNICODE
    assert {decode(text.encode(encoding)) for encoding in encodings} == {text}


def test_an_accent_at_the_end_of_a_long_table_is_read():
    text = "1,80,Fine\n" * 30_000 + "2,80,Zo\u00eb\n"
    assert decode(text.encode("cp1252")) == text


def test_output_that_is_full_of_colour_codes_is_text():
    text = "\x1b[32mZo\u00eb\x1b[0m\n" * 9
    assert decode(text.encode()) == text
