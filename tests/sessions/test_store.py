"""The store and the life of a session, on SQLite and on PostgreSQL."""

import time
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import psycopg
import pytest

from tests.support.players import ClientPlayer
from webapp import create_app
from webapp.sessions import session
from webapp.sessions.database import ConflictError
from webapp.sessions.schema import entries, players
from webapp.sessions.store import Entry

DAY = 24 * 3600


@pytest.fixture
def store(database, app):
    return app.extensions["store"]


def rows(store, table):
    with store.database.engine.connect() as connection:
        return connection.execute(table.select()).all()


@pytest.mark.parametrize("database", ["postgres"], indirect=True)
@pytest.mark.slow
def test_a_commit_in_postgres_waits_for_the_disk(store):
    with store.database.engine.connect() as connection:
        assert connection.exec_driver_sql("SHOW synchronous_commit").scalar() == "on"


def test_a_save_changes_only_its_own_entry(store):
    store.create("p", 7, {"a": Entry(1, "1"), "b": Entry(1, "2")})
    store.save("p", {"a": Entry(2, "3")})
    assert store.load("p") == (7, {"a": (2, "3"), "b": (1, "2")})
    assert store.load("q") is None


@pytest.mark.parametrize("version", [1, 3])
def test_a_conflict_writes_nothing_at_all(store, version):
    store.create("p", 7, {"a": Entry(1, "1")})
    with pytest.raises(ConflictError):
        store.save("p", {"b": Entry(1, "2"), "a": Entry(version, "3")})
    assert store.load("p").entries == {"a": (1, "1")}


def test_a_late_move_does_not_bring_a_deleted_player_back(store):
    store.create("p", 7, {"a": Entry(1, "1")})
    store.delete("p")
    with pytest.raises(ConflictError):
        store.save("p", {"b": Entry(1, "2")})
    assert rows(store, entries) == []


def test_of_racing_saves_from_separate_stores_exactly_one_counts(store, app):
    store.create("p", 7, {})
    rivals, barrier = (
        [create_app(app.instance_path).extensions["store"] for _ in range(4)],
        Barrier(4),
    )

    def race(number, version):
        barrier.wait()
        try:
            rivals[number].save("p", {"a": Entry(version, str(number))})
        except ConflictError:
            return None
        return str(number)

    with ThreadPoolExecutor(4) as pool:
        for version in range(1, 31):
            winners = list(filter(None, pool.map(race, range(4), [version] * 4)))
            assert winners == [store.load("p").entries["a"].json]


def test_the_database_holds_no_cookie(store, player):
    player.start()
    (cookie,) = player.cookies.values()
    assert cookie not in str(rows(store, players) + rows(store, entries))


def test_any_text_can_be_stored(store, player):
    player.start(deal="\x00'; --🍒")
    assert len(player.move("draw").cards("human")) == 1


def test_idle_players_are_deleted_and_visitors_are_kept(store, app, monkeypatch):
    idle, visitor, began = ClientPlayer(app), ClientPlayer(app), time.time()
    idle.start()
    visitor.start()
    for days in (20, 40):
        monkeypatch.setattr(time, "time", lambda days=days: began + days * DAY)
        assert "Max-Age" in visitor.request("GET", "/cherries/").headers["Set-Cookie"]
    assert len(rows(store, players)) == 1
    assert len({row.player for row in rows(store, entries)}) == 1
    assert "draw" in visitor.open("/cherries/").moves()
    assert idle.open("/cherries/").moves() == ["start"]


def test_a_backlog_of_idle_players_goes_in_batches(store, player, monkeypatch):
    monkeypatch.setattr(session, "SWEEP_BATCH", 2)
    for name in "abcde":
        store.create(name, 0, {})
    left = [player.open("/cherries/") and len(rows(store, players)) for _ in range(3)]
    assert left == [3, 1, 0]


def test_servers_with_one_postgres_and_one_key_share_players(postgres, tmp_path, monkeypatch):
    monkeypatch.setenv("BLACKJACK_DATABASE_URL", postgres.new_database())
    monkeypatch.setenv("BLACKJACK_SECRET_KEY", "shared")
    one, other = (ClientPlayer(create_app(tmp_path / name)) for name in "ab")
    one.start()
    one.joined_by(other).move("draw")
    assert other.joined_by(one).move("draw").cards("human") == ["7C", "3D"]


@pytest.mark.parametrize("has_index", [True, False])
@pytest.mark.slow_except("True")
def test_a_start_holds_up_no_server_on_a_busy_postgres(postgres, tmp_path, monkeypatch, has_index):
    usable = "SELECT indisvalid FROM pg_index WHERE indexrelid = to_regclass('blackjack_deals')"
    blocking = "SELECT count(*) FROM pg_locks WHERE mode = 'ShareLock' AND locktype = 'relation'"
    url = postgres.new_database()
    monkeypatch.setenv("BLACKJACK_DATABASE_URL", url)
    running = create_app(tmp_path).extensions["store"]
    with ThreadPoolExecutor(1) as pool, psycopg.connect(url) as busy:
        if not has_index:
            busy.execute("DROP INDEX blackjack_deals")
            busy.commit()
        busy.execute("UPDATE blackjack_entries SET version = 1")
        starting = pool.submit(create_app, tmp_path)
        while not starting.done():
            assert busy.execute(blocking).fetchone() == (0,)
            running.ping()
        starting.result()
    create_app(tmp_path)
    with psycopg.connect(url) as connection:
        assert connection.execute(usable).fetchone() == (True,)
