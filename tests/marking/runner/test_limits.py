"""Unruly programs are stopped with the reason, and unusual right ones are let be."""

import subprocess
import sys
from contextlib import ExitStack, suppress
from unittest.mock import patch

import psutil
import pytest

from tests.support.advisors import JAVA, PYTHON, TEXTBOOK, compiled
from tests.support.requirements import need
from tests.support.servers import COMMAND, is_gone, wait_for
from webapp.advisor.assignment import Level
from webapp.checker.cases import cases_for
from webapp.marking.advisor.grading import GradingOptions, grade_program
from webapp.marking.advisor.one_case import Remark, judge_piped, judge_typed
from webapp.marking.runner import processes
from webapp.marking.runner.runs import Command, Ending, Run

EITHER_WAY = pytest.mark.parametrize("judge", [judge_typed, judge_piped], ids=["terminal", "pipe"])


def python(source):
    return sys.executable, "-S", "-c", source, "99"


@pytest.fixture
def run(in_worker, tmp_path):
    def run(command, judge=judge_typed, seconds=2, level=Level.UNLIMITED):
        return in_worker(judge, level, cases_for(level)[1], Command(command, tmp_path), seconds)

    return run


@EITHER_WAY
@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("while True: pass", "still running after 0.2 s"),
        ("import time; time.sleep(99)", "still running after 0.2 s"),
        ("while True: print('Enter card: ', end='')", "more than 64 KB"),
        ("while True: print()", "more than 64 KB"),
        ("import sys\nwhile True: print(1, file=sys.stderr)", "more than 64 KB"),
        ("import os; os.kill(os.getpid(), 11)", "Segmentation fault"),
        (PYTHON + "1 / 0", "exit status 1. ZeroDivisionError"),
        ("pass", "stops early"),
    ],
    ids=range(8),
)
def test_an_unruly_program_fails_with_the_reason(run, judge, source, reason):
    assert reason in run(python(source), judge, 0.2 if "still" in reason else 9).reason


@pytest.mark.slow
@EITHER_WAY
@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("kept = []\nwhile True: kept.append(b'x' * 10**7)", "512 MB of memory"),
        ("for n in range(999): open(str(n), 'wb').write(b'x' * 10**6)", "32 MB to files"),
        ("import os, time\nfor _ in range(7): os.fork()\ntime.sleep(99)", "64 processes"),
    ],
    ids=["memory", "disk", "processes"],
)
def test_a_greedy_program_fails_with_the_reason(run, judge, source, reason):
    assert reason in run(python(source), judge, 9).reason


def test_one_file_never_grows_past_the_limit(run, tmp_path):
    result = run(("dd", "if=/dev/zero", "of=big", "bs=40M", "count=25"))
    assert "32 MB to files" in result.reason
    assert (tmp_path / "big").stat().st_size <= 32 * 2**20


def test_a_program_that_hangs_on_everything_is_given_up_on(in_worker):
    options = GradingOptions(time_limit=0.05)
    graded = in_worker(grade_program, Command(python("while True: pass")), Level.UNLIMITED, options)
    assert graded.passed == 0
    assert (
        1 <= sum(result.reason != Run(Ending.SKIPPED).failure for result in graded.all_results) <= 4
    )


def test_time_in_which_others_have_the_processor_is_not_the_programs(run):
    """The program works for 0.06 s, at the lowest priority, on a core that is kept busy."""
    core = f"import os, time; os.sched_setaffinity(0, [{min(psutil.Process().cpu_affinity())}])\n"
    busy = core + "end = time.time() + 0.6\nwhile time.time() < end: pass"
    work = core + "os.nice(19)\nwhile time.process_time() < 0.06: pass\n"
    with subprocess.Popen(python(busy)):
        assert run(python(work + PYTHON), seconds=0.3).reason is None


@EITHER_WAY
def test_an_exit_status_alone_fails_nobody(run, judge):
    assert run(python(PYTHON + "sys.exit(17)"), judge).reason is None


@pytest.mark.parametrize("wrapped", ["./a.out | cat", "cat | ./a.out | cat", "./a.out | sed ''"])
def test_output_that_is_held_back_passes_with_a_note(run, tmp_path, wrapped):
    compiled(TEXTBOOK, tmp_path)
    result = run(("sh", "-c", wrapped))
    assert result.reason is None
    assert result.remark == Remark.BUFFERED


def test_a_program_that_needs_the_end_of_its_input_cannot_be_told_from_a_relay(run):
    reads_all = "import io, sys; sys.stdin = io.StringIO(sys.stdin.read())\n"
    assert run(python(reads_all + PYTHON)).remark == Remark.BUFFERED


@pytest.mark.slow
def test_java_and_a_leaking_sanitizer_build_pass(run, tmp_path):
    (tmp_path / "Advisor.java").write_text(JAVA)
    subprocess.run([need("javac"), "Advisor.java"], cwd=tmp_path, check=True)
    assert run(("java", "Advisor"), level=Level.TWO_CARD).reason is None
    leaking = TEXTBOOK.replace("/* end */", "for (num = 0; num < 9; num++) __builtin_malloc(9);")
    assert run((compiled(leaking, tmp_path, "-fsanitize=address"),)).reason is None


@EITHER_WAY
@pytest.mark.parametrize("then", ["pass", "child.wait()"])
def test_no_process_is_left_behind_even_one_that_hides(run, tmp_path, judge, then):
    source = (
        "import subprocess\n"
        "child = subprocess.Popen(['/bin/sleep', '60'], start_new_session=True, env={})\n"
        f"print(child.pid, file=open('pid', 'w'), flush=True)\n{then}"
    )
    assert run(python(source), judge, 0.3).reason
    assert is_gone(int((tmp_path / "pid").read_text()))


def end_a_program_whose_child_the_first_look_misses():
    """That happens when the program dies during the look, and its child moves to the worker."""
    script, below = "setsid sh -c 'echo $$; exec sleep 60' & wait", processes.descendants
    with ExitStack() as stack:
        program = processes.started(Command(("sh", "-c", script)), 0, subprocess.PIPE, 2)
        with program as process, process.stdout:
            child, looks = int(process.stdout.readline()), iter([[process.pid]])
            stack.enter_context(
                patch.object(processes, "descendants", lambda: next(looks, 0) or below())
            )
    return child


def test_a_child_that_changes_its_parent_during_the_sweep_is_ended_too(in_worker):
    assert is_gone(in_worker(end_a_program_whose_child_the_first_look_misses))


@pytest.mark.parametrize("stop", ["terminate", "kill"])
def test_stopping_the_grader_stops_the_program(stop):
    def sleeping():
        below = psutil.Process(grader.pid).children(recursive=True)
        with suppress(psutil.NoSuchProcess):  # The trial of the sandbox ends at once.
            return [process.name() for process in below].count("sleep") == 2 and below

    program = "sh", "-c", "setsid sleep 60 & exec sleep 60"
    with subprocess.Popen(
        [*COMMAND, "grade", "2-card", "--timeout", "60", "--", *program]
    ) as grader:
        below = wait_for(sleeping)
        getattr(grader, stop)()
    assert wait_for(lambda: all(is_gone(process.pid) for process in below))


def test_a_flood_of_near_prompts_is_reported_and_not_refused(run):
    source = "for n in range(290): print(*(f'{n}.{k}:' for k in range(20)))"
    assert run(python(source), judge_piped).reason


def test_a_long_goodbye_within_the_limit_on_output_is_still_a_difference(run):
    assert run(python(PYTHON + "print('x' * 40_000)")).reason == "Its output differs."
