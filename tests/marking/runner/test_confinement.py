"""What `grade` and `referee` let a program do, with files and listeners that the test has made."""

import shutil
import socket
import sys

import pytest

from tests.support.advisors import PYTHON, at_level, compiled, edited
from tests.support.requirements import need_sandbox
from tests.support.servers import invoke
from webapp.marking.runner.confinement import confined
from webapp.marking.runner.pipe import run_piped
from webapp.marking.runner.runs import Command


@pytest.fixture
def home(tmp_path, monkeypatch):
    need_sandbox()
    folder = tmp_path / "home"
    (folder / "notes").mkdir(parents=True)
    for path in (folder / "mine", folder / "notes/mine", tmp_path / "mine"):
        path.write_text("kept")
    monkeypatch.chdir(folder)
    return folder


def output_of(script, home, workspace, runs):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(home)
        patch.setenv("GREETING", "hello")
        arguments = sys.executable, "-S", "-c", f"import os, socket\n{script}"
        command = confined(arguments, workspace) if workspace else Command(arguments)
        return b"".join(b"".join(run_piped(command, "", 9).all_printed) for _ in range(runs))


@pytest.fixture
def run(in_worker, home, tmp_path_factory):
    def run(script, *, is_confined=True, runs=1):
        workspace = is_confined and tmp_path_factory.mktemp("workspace")
        return in_worker(output_of, script, home, workspace, runs).decode()

    return run


def test_it_reads_the_users_files_and_environment(run, home):
    paths = ["mine", "notes/mine", "../mine", str(home / "mine")]
    script = f"print(os.environ['GREETING'], os.getcwd(), *(open(p).read() for p in {paths}))"
    assert run(script) == f"hello {home} kept kept kept kept\n"


@pytest.mark.parametrize("name", ["new", "mine", "../mine"])
def test_it_writes_scratch_files_that_the_user_never_gets(run, home, name):
    assert run(f"open('{name}', 'w').write('scratch'); print(open('{name}').read())") == "scratch\n"
    assert {path.read_text() for path in home.parent.rglob("mine")} == {"kept"}
    assert not (home / "new").exists()


def test_a_script_may_write_beside_itself(home):
    solution = f"open(__file__ + '.log', 'w').close()\n{PYTHON}"
    (home / "notes/a.py").write_text(solution)
    assert invoke("grade", "2-card", "--pipe", "--", sys.executable, "-S", "notes/a.py", 2)[0] == 0
    assert not (home / "notes/a.py.log").exists()


def test_other_folders_are_read_only(run):
    assert "Read-only file system" in run("os.remove('notes/mine')")


@pytest.mark.parametrize("family", ["AF_INET", "AF_UNIX"])
def test_it_reaches_no_listener(run, family):
    address = ("127.0.0.1", 0) if family == "AF_INET" else "notes/socket"
    with socket.create_server(address, family=getattr(socket, family)) as server:
        script = f"socket.socket(socket.{family}).connect({server.getsockname()!r}); print('in')"
        assert "Error" in run(script)
        assert run(script, is_confined=False) == "in\n"


def test_each_run_has_a_new_process_id_to_seed_a_shuffle_with(run):
    assert len(set(run("print(os.getpid())", runs=2).split())) == 2


@pytest.mark.parametrize(
    ("words", "status"), [(("grade", "2-card"), 0), (("referee",), 2)], ids=["grade", "referee"]
)
@pytest.mark.slow_except("grade")
def test_a_file_that_the_program_removes_stays_unless_asked(home, words, status):
    compiled(edited(at_level("2-card"), "int main()\n{", 'int main()\n{ remove("mine");'), home)
    assert invoke(*words, "--", "./a.out")[0] == status
    assert (home / "mine").exists()
    assert invoke(*words, "--no-sandbox", "--", "./a.out")[0] == status
    assert not (home / "mine").exists()


@pytest.mark.parametrize("bwrap", ["missing", "broken"])
def test_without_bubblewrap_it_runs_and_says_so(home, monkeypatch, bwrap):
    compiled(at_level("2-card"), home)
    if bwrap == "broken":
        shutil.copy(shutil.which("false"), home / "bwrap")
    monkeypatch.setenv("PATH", str(home))
    status, _, stderr = invoke("grade", "2-card", "--pipe", "--", "./a.out")
    assert status == 0
    assert stderr.startswith("Nothing confines the program, since bubblewrap")


@pytest.mark.parametrize(
    ("mode", "cause"), [(0o644, "Permission denied"), (0o755, "Exec format error")]
)
def test_a_source_is_not_taken_for_a_program(home, mode, cause):
    (home / "mine").chmod(mode)
    status, _, stderr = invoke("grade", "2-card", "--", "./mine")
    assert status == 2
    assert f"Cannot run './mine' ({cause})" in stderr
