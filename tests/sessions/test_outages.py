"""A worker logs an outage once a minute, and not for every request."""

from types import SimpleNamespace

from webapp.sessions import store
from webapp.sessions.store import REMINDER_SECONDS, Outage


def test_it_is_logged_again_after_a_minute_and_after_a_recovery(monkeypatch):
    def should_log_at(seconds):
        monkeypatch.setattr(store, "time", SimpleNamespace(monotonic=lambda: seconds))
        return outage.should_log()

    outage = Outage()
    assert should_log_at(0)
    assert not should_log_at(REMINDER_SECONDS - 1)
    assert should_log_at(REMINDER_SECONDS)
    outage.end()
    assert should_log_at(REMINDER_SECONDS + 1)
