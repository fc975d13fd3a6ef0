"""Settings, the instance folder, and the one line that a bad start-up prints."""

import os
import re
import signal
import socket
import sys
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from tests.support.players import ClientPlayer
from tests.support.servers import free_port, invoke
from webapp import create_app
from webapp.common.errors import SetupError
from webapp.hosting import listener, settings
from webapp.hosting.settings import load_settings
from webapp.sessions import schema


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(schema, "SETUP_SECONDS", 0)
    monkeypatch.setattr(signal, "signal", lambda *_: None)  # The command runs in this process.


def refusal(folder, *options):
    status, printed, stderr = invoke("serve", "--port", "0", "--instance", folder, *options)
    assert status == 1, stderr
    assert printed == "", stderr
    assert stderr.count("\n") == 1, stderr
    return stderr


def test_the_defaults_and_a_private_secret_that_lasts(tmp_path):
    settings = load_settings(tmp_path)
    assert settings.starting_cherries == 10
    assert settings.decks == 6
    assert settings.session_days == 30
    assert load_settings(tmp_path).secret_key == settings.secret_key
    assert (tmp_path / "secret_key").stat().st_mode & 0o777 == 0o600


def test_a_new_database_is_private(tmp_path):
    create_app(tmp_path)
    assert (tmp_path / "blackjack.sqlite3").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_file_is_read_as_people_save_it(tmp_path, encoding):
    text = '# café\r\ndecks\u00a0= 2\r\nStarting_Cherries = "4"'
    (tmp_path / "config.toml").write_bytes(text.encode(encoding))
    assert load_settings(tmp_path).decks == 2
    assert ClientPlayer(create_app(tmp_path)).start().value("#human-pot") == "4"


def test_options_override_the_environment_which_overrides_the_file(tmp_path, monkeypatch):
    (tmp_path / "config.toml").write_text("DECKS = 2\nSESSION_DAYS = 7")
    monkeypatch.setenv("BLACKJACK_DECKS", "3")
    monkeypatch.setenv("BLACKJACK_INSTANCE", str(tmp_path))
    assert load_settings().decks == 3
    assert load_settings().session_days == 7
    assert load_settings(tmp_path / "other").session_days == 30


def test_every_line_of_the_example_is_a_valid_setting(tmp_path):
    example = (Path(__file__).parents[2] / "instance/config.example.toml").read_text()
    (tmp_path / "config.toml").write_text(re.sub(r"# ([A-Z_]+ = )", r"\1", example))
    assert load_settings(tmp_path).secret_key == "a long random text"


def test_the_instance_folder_is_never_in_the_virtual_environment(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    with pytest.raises(SetupError, match="virtual environment"):
        settings.prepare_folder(tmp_path / "data")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("DECKS = 9", "DECKS in .* is 9; make it a whole number from 1 to 8"),
        ("DECKS = true", "whole number"),
        ("STARTING_CHERRIES = 2.5", "from 1 to 999"),
        ("DEKS = 2", "'DEKS'.* did you mean DECKS"),
        ("[server]\nport = 1", "'server'.* use only"),
        ("decks = 1\nDECKS = 2", "set twice"),
        ("DECKS: 2", "not valid TOML.*line 1"),
        pytest.param("DECKS = " + "[" * 5000, "not valid TOML", id="deep"),
        ("SECRET_KEY = 5", "SECRET_KEY .* text in quotes"),
        ('DATABASE_URL = "nonsense"', "DATABASE_URL cannot be read"),
        ('DATABASE_URL = "sqlite://"', "neither PostgreSQL nor an SQLite file"),
    ],
)
def test_a_wrong_setting_stops_start_up_with_one_line(tmp_path, text, expected):
    (tmp_path / "config.toml").write_text(text)
    assert re.search(expected, refusal(tmp_path))


@pytest.mark.parametrize("option", [("--port", "x"), ("--port", "70000"), ("--prefix", "/a b")])
def test_a_wrong_option_is_named(tmp_path, option):
    assert f"{option[0]} '{option[1]}'" in refusal(tmp_path, *option)


def test_a_busy_port_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = str(busy.getsockname()[1])
        assert f"Port {port} is already in use" in refusal(tmp_path, "--port", port)


def test_an_unwritable_folder_is_named(tmp_path):
    (tmp_path / "file").touch()
    assert "Cannot write to the instance folder" in refusal(tmp_path / "file/instance")


def test_a_damaged_database_is_named_and_left_alone(tmp_path):
    (tmp_path / "blackjack.sqlite3").write_text("precious" * 99)
    assert "restore it from a backup" in refusal(tmp_path)
    assert (tmp_path / "blackjack.sqlite3").read_text() == "precious" * 99


def test_an_absent_postgres_is_named_without_its_password(tmp_path, monkeypatch):
    monkeypatch.setenv("BLACKJACK_DATABASE_URL", f"postgres://u:hunter2@127.0.0.1:{free_port()}/d")
    line = refusal(tmp_path)
    assert "PostgreSQL is running" in line
    assert "hunter2" not in line


@pytest.mark.parametrize(
    ("variable", "advice"),
    [
        ("BLACKJACK_DEKCS", "did you mean BLACKJACK_DECKS?"),
        ("blackjack_decks", "did you mean BLACKJACK_DECKS?"),
        ("BLACKJACK_PORT", "use only BLACKJACK_STARTING_CHERRIES, "),
    ],
)
def test_a_mistyped_variable_gets_a_warning(tmp_path, monkeypatch, caplog, variable, advice):
    monkeypatch.setenv(variable, "3")
    monkeypatch.setenv("BLACKJACK_INSTANCE", str(tmp_path))
    assert load_settings().decks == 6
    (warning,) = caplog.messages
    assert f"{variable!r} in the environment is ignored; {advice}" in warning


def test_a_first_start_needs_no_hard_links(tmp_path, monkeypatch):
    monkeypatch.delattr(os, "link")
    assert ClientPlayer(create_app(tmp_path)).start().value("#human-pot") == "10"


@pytest.mark.parametrize(
    ("host", "expected"), [("0.0.0.0", ["http://192.168.1.20:8000/cs101/"]), ("127.0.0.1", [])]
)
def test_a_server_for_the_network_knows_its_addresses_there(monkeypatch, host, expected):
    interfaces = {
        "lo": "127.0.0.1",
        "wifi": "192.168.1.20",
        "idle": "169.254.0.9",
        "off": "10.0.0.2",
    }
    addresses = {
        name: [SimpleNamespace(family=socket.AF_INET, address=number)]
        for name, number in interfaces.items()
    }
    states = {name: SimpleNamespace(isup=name != "off") for name in interfaces}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    listening = SimpleNamespace(family=socket.AF_INET, getsockname=lambda: (host, 8000))
    assert listener.network_addresses(listening, "/cs101") == expected


def test_the_command_and_every_page_show_the_version(player):
    assert invoke("--version")[1] == "blackjack-lab, version 1.2.0\n"
    assert player.open("/rules/").words("footer #version") == "Blackjack Lab 1.2.0"
