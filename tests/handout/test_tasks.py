"""The tasks, and the settings that make them an instructor's own."""

import io
import zipfile

import pytest
from bs4 import BeautifulSoup

from tests.support.players import ClientPlayer
from tests.support.servers import invoke
from webapp import create_app
from webapp.common.errors import SetupError
from webapp.handout.tasks import REFEREE_RULES, TASK_NAMES
from webapp.hosting.settings import load_settings

COURSE = '''
COURSE = "CS <b>101</b> & {{ 7 * 7 }}"
STARTING_CHERRIES = 5
ADVISOR_NOTE = "Due on Monday."
CHERRIES_NOTE = """
Due on Friday, café rules.
Late work loses 5 <i>points</i>.
 \t
Ask in the lab."""
'''


def site_with(folder, config):
    (folder / "config.toml").write_text(config, encoding="utf-8", newline="\r\n")
    return ClientPlayer(create_app(folder))


def test_the_instructors_words_and_pot_are_on_the_page_and_in_the_file_as_text(tmp_path):
    player, out = site_with(tmp_path, COURSE), tmp_path / "out"
    assert invoke("handout", "cherries", "--out", out, "--instance", tmp_path)[0] == 0
    (file,) = out.iterdir()
    archive = zipfile.ZipFile(io.BytesIO(player.request("GET", "/handout/cherries.zip").body))
    assert archive.read("cherries/task.html") == file.read_bytes()
    saved = BeautifulSoup(file.read_bytes(), "html.parser")
    for task in (saved, player.open("/handout/?level=cherries")):
        assert task.select_one("#course").text == "CS <b>101</b> & {{ 7 * 7 }}"
        assert [paragraph.text for paragraph in task.select("#task-note p")] == [
            "Due on Friday, café rules.\nLate work loses 5 <i>points</i>.",
            "Ask in the lab.",
        ]
        assert "starts with 5 cherries" in task.text
        assert "Human: 6 (cherries)     Computer: 4 (cherries)" in task.text
    assert saved.select("a") == []
    assert player.open("/handout/?level=2-card").words("#task-note") == "Due on Monday."
    assert "CS <b>101</b>" in player.open("/").words(".tools-heading")


def test_without_settings_every_task_leads_on_to_pages_that_exist(player):
    assert player.open("/").find("a", string="Task")["href"] == "/handout/"
    for name in TASK_NAMES:
        page = player.open(f"/handout/?level={name}")
        assert page.select("#course, #task-note, .error") == []
        assert page.words("header [aria-current]") == "Task"
        assert page.select_one("#marking")
        onward = [link["href"] for link in page.select("article > p a")]
        assert onward == (
            ["/cherries/?cherries=10", "/shuffle/"]
            if name == "cherries"
            else [f"/advisor/{name}/", f"/check/?level={name}"]
        )
        for address in onward:
            player.open(address)


def test_the_tasks_say_what_the_assignments_and_the_referee_demand(player):
    cherries = player.open("/handout/?level=cherries").words("article")
    for demand in ("top-down", "array of 52 integers", "Clear the screen", *REFEREE_RULES.values()):
        assert demand in cherries
    assert "it sets *pLost to 0" in player.open("/handout/?level=3-card").words("article")


@pytest.mark.parametrize(
    ("chosen", "shown", "hidden", "hidden_zip"),
    [
        ("cherries", "cherries", "3-card", "advisor-3-card"),
        ("advisor", "unlimited", "cherries", "cherries"),
    ],
)
def test_only_the_chosen_tasks_are_offered_and_no_game_is_taken_away(
    tmp_path, chosen, shown, hidden, hidden_zip
):
    player = site_with(tmp_path, f'TASKS = ["{chosen}"]')
    page = player.open("/handout/")
    assert shown in page.words("h1")
    assert not [link for link in page.select("article a") if hidden in link["href"]]
    page = player.open(f"/handout/?level={hidden}")
    assert (shown in page.words("h1"), "not set" in page.words(".error")) == (True, True)
    player.open(f"/handout/{hidden_zip}.zip", 404)
    assert len(player.open("/").select("main a[href^='/handout/']")) == 1
    assert player.start().value("#human-pot") == "10"
    assert player.open("/advisor/3-card/").select_one("#ask")


@pytest.mark.parametrize("written", ["cherries, Advisor", '["advisor","cherries"]'])
def test_the_environment_can_list_the_tasks(tmp_path, monkeypatch, written):
    (tmp_path / "config.toml").write_text('TASKS = ["advisor"]')
    monkeypatch.setenv("BLACKJACK_TASKS", written)
    assert load_settings(tmp_path).tasks == ("advisor", "cherries")


@pytest.mark.parametrize(
    "line",
    ['TASKS = ["poker"]', "TASKS = []", "TASKS = 1", "COURSE = 101", "ADVISOR_NOTE = 2027-03-12"],
)
def test_a_wrong_setting_is_named_at_the_start_and_by_the_handout_command(tmp_path, line):
    name, out = line.split()[0], tmp_path / "out"
    with pytest.raises(SetupError, match=f"^{name} in "):
        site_with(tmp_path, line)
    status, _, stderr = invoke("handout", "2-card", "--out", out, "--instance", tmp_path)
    assert (status, name in stderr, out.exists()) == (2, True, False)


def test_a_mistyped_instance_folder_gives_no_task_without_the_note(tmp_path):
    status, _, stderr = invoke(
        "handout", "cherries", "--out", tmp_path, "--instance", tmp_path / "x"
    )
    assert (status, "no instance folder" in stderr, [*tmp_path.iterdir()]) == (2, True, [])
