"""Starts and stops real servers on loopback."""

import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from click.testing import CliRunner

from webapp.cli import main

COMMAND = (sys.executable, "-m", "webapp")


def command(*arguments, given=b""):
    """Run `blackjack-lab`. Return its exit status, its output and its errors."""
    ended = subprocess.run([*COMMAND, *arguments], input=given, capture_output=True, timeout=120)
    return ended.returncode, ended.stdout.decode(), ended.stderr.decode()


def invoke(*arguments, given=b""):
    """Like `command`, but in this process, which is much quicker."""
    ended = CliRunner().invoke(main, [*map(str, arguments)], given, catch_exceptions=False)
    return ended.exit_code, ended.stdout, ended.stderr


def is_gone(pid):
    """A process shows as a zombie before its last thread has ended and let go of its files."""
    try:
        process = psutil.Process(pid)
        return process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1
    except psutil.NoSuchProcess:
        return True


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return result


def press_ctrl_c(program):
    """Interrupt a program once it waits. Python can miss a signal that comes just before a read."""
    wait_for(lambda: psutil.Process(program.pid).status() == psutil.STATUS_SLEEPING)
    program.send_signal(signal.SIGINT)


class Server:
    """`blackjack-lab serve` in a process of its own."""

    def __init__(self, instance, *options, env=None, command=(*COMMAND, "serve"), **popen):
        self.instance = instance
        self._log = tempfile.NamedTemporaryFile(delete=False, suffix=".log")  # noqa: SIM115
        self.process = subprocess.Popen(
            [*command, "--port", "0", "--instance", str(instance), *options],
            stdout=self._log,
            stderr=self._log,
            env=os.environ | (env or {}),
            **popen,
        )

    @property
    def log(self):
        return Path(self._log.name).read_text()

    @property
    def url(self):
        def printed_address():
            assert self.process.poll() is None, self.log
            return re.search(r"(http://\S+)/\n", self.log)

        return wait_for(printed_address)[1]

    @property
    def workers(self):
        return wait_for(psutil.Process(self.process.pid).children)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        workers = psutil.Process(self.process.pid).children() if self.process.poll() is None else []
        self.process.kill()
        self.process.wait()
        wait_for(lambda: all(is_gone(worker.pid) for worker in workers))
        self._log.close()
        Path(self._log.name).unlink()
