"""The loop that waits on waitress's connections, in place of waitress's own.

That one asks every connection what it wants on every turn, and turns without pause while a worker
thread is sending. Both keep the interpreter lock from the workers: beside 1,000 idle connections,
a move took seconds. This one asks only the connections that are in the middle of something.
"""

import selectors
import time
from selectors import EVENT_READ, EVENT_WRITE
from typing import Any

from waitress import wasyncore
from waitress.channel import HTTPChannel

ROLL_CALL_SECONDS = 1  # How often all connections are asked, so that timed-out ones get closed.


class Loop:
    """Passes events to the members of waitress's socket map: listener, trigger and connections."""

    def __init__(self, members: dict[int, Any]) -> None:
        self._members = members
        self._selector = selectors.DefaultSelector()
        self._watched: dict[int, int] = {}  # The events that the selector waits for, by socket.

    def run(self) -> None:
        """Turn until an exception, such as `SystemExit`, ends it."""
        restless: set[int] = set()
        next_roll_call = 0.0
        while True:
            if time.monotonic() >= next_roll_call:
                restless, next_roll_call = set(self._members), time.monotonic() + ROLL_CALL_SECONDS
            # One that only waits to read stays that way until it has an event. A worker that
            # changes any other pulls the trigger, which ends the wait below.
            restless = {
                fd for fd in restless if fd in self._members and self._watch(fd) != EVENT_READ
            }
            for key, events in self._selector.select(ROLL_CALL_SECONDS):
                restless |= self._handle(key.fd, events)

    def _handle(self, fd: int, events: int) -> set[int]:
        """Pass on an event, and return the sockets whose wishes may have changed."""
        member = self._members[fd]
        if events & EVENT_READ:
            wasyncore.read(member)
        if events & EVENT_WRITE and fd in self._members:
            wasyncore.write(member)
        self._watch(fd)  # At once, since a closed socket's number may go to the next connection.
        return {fd} | (self._members.keys() - self._watched.keys() if member.accepting else set())

    def _watch(self, fd: int) -> int:
        """Make the selector wait for what a socket wants now, and return that."""
        wanted = _wishes(self._members[fd]) if fd in self._members else 0
        if wanted != self._watched.get(fd, 0):
            if self._watched.pop(fd, 0):
                self._selector.unregister(fd)
            if wanted:
                self._selector.register(fd, wanted)
                self._watched[fd] = wanted
        return wanted


def _wishes(member: Any) -> int:
    """Return the events that a member can act on."""
    is_being_served = isinstance(member, HTTPChannel) and member.requests
    if is_being_served and member.total_outbufs_len <= member.adj.outbuf_high_watermark:
        return 0  # Its worker does the sending, and needs help only past that mark.
    return (EVENT_READ if member.readable() else 0) | (EVENT_WRITE if member.writable() else 0)
