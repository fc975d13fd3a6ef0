"""The three results are written in one place, so an instructor can change them there."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.advisors import TEXTBOOK, edited
from tests.support.requirements import need

ROOT = Path(__file__).parents[2]
OTHER_WORDS = ('"YOU WON!!', '"Victory!', '"TIE', '"Push', '"YOU LOST!!', '"The house wins.')
PRINT_PAGES = """
from webapp import create_app
from webapp.cli import main
client = create_app("instance").test_client()
for page in ("/handout/", "/cases/", "/check/"):
    print(client.get(page).text, "\\f")
main(["handout", "unlimited", "--out", "handout"])
"""


@pytest.mark.slow
def test_other_words_change_the_pages_the_task_the_cases_and_the_self_test(tmp_path):
    for folder in ("webapp", "templates", "static"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("*.pyc"))
    program = tmp_path / "webapp/advisor/program.py"
    program.write_text(edited(program.read_text(), *OTHER_WORDS))
    printed = subprocess.check_output([sys.executable, "-c", PRINT_PAGES], cwd=tmp_path, text=True)
    handout = tmp_path / "handout"
    files = [(handout / name).read_text() for name in ("task.html", "selftest.c")]
    for text in (*printed.split("\f")[:-1], *files):
        assert "Victory!" in text
        assert not [old for old in OTHER_WORDS[::2] if old.strip('"') in text]

    def passes(source):
        (handout / "advisor.c").write_text(source)
        subprocess.run([need("cc"), "selftest.c"], cwd=handout, check=True)
        return subprocess.run(["./a.out"], cwd=handout, capture_output=True).returncode == 0

    assert passes(edited(TEXTBOOK, *OTHER_WORDS))
    assert not passes(TEXTBOOK)
