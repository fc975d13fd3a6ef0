"""Each guard of the sandbox, against files and a loopback server that the test has made."""

import shutil
import socket
import tempfile
from pathlib import Path, PurePosixPath

import pytest

from tests.support.requirements import need_sandbox
from webapp.marking.runner.building import prepare_builder
from webapp.marking.runner.pipe import run_piped
from webapp.marking.runner.projects import projects_in
from webapp.marking.runner.sandbox import Sandbox, working_sandbox

INCLUDES = "".join(
    f"#include <{header}.h>\n" for header in ("stdio", "stdlib", "string", "unistd", "arpa/inet")
)


@pytest.fixture(scope="module")
def yard():
    """A folder that anyone may read, so that only the sandbox stands in the way."""
    need_sandbox()
    folder = Path(tempfile.mkdtemp())
    folder.chmod(0o777)
    (folder / "secret").write_text("#define SECRET 1\n")
    yield folder, prepare_builder(working_sandbox(folder), folder)
    shutil.rmtree(folder)


def build_and_run(builder, source, seconds):
    sources = {PurePosixPath("a.c"): source}
    with tempfile.TemporaryDirectory(dir=builder.compat.parent) as folder:
        build = builder.build(projects_in(sources)[0], sources, Path(folder), {})
        run = build.command and run_piped(build.command, "", seconds)
        return (run.failure or run.all_printed.output.decode()) if run else build.compiler_error


@pytest.fixture
def run(in_worker, yard):
    def run(body, top="", *, confined=True, seconds=5):
        builder = yard[1] if confined else yard[1]._replace(sandbox=Sandbox())
        return in_worker(
            build_and_run, builder, f"{INCLUDES}{top}\nint main() {{ {body} }}", seconds
        )

    return run


def assert_only_possible_outside(run, attempt):
    body = f'printf("%s", ({attempt}) ? "yes" : "no");'
    assert run(body) == "no"
    assert run(body, confined=False) == "yes"


def test_it_cannot_reach_a_server_on_this_machine(run):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"{{AF_INET, htons({server.getsockname()[1]}), {{htonl(INADDR_LOOPBACK)}}}}"
        connect = f"connect(socket(AF_INET, SOCK_STREAM, 0), &(struct sockaddr_in){address}, 16)"
        assert_only_possible_outside(run, f"!{connect}")


@pytest.mark.parametrize(
    ("name", "mode"), [("secret", "r"), ("compat/compat.o", "r"), ("new", "w")]
)
def test_it_can_neither_read_nor_write_the_files_around_it(run, yard, name, mode):
    assert_only_possible_outside(run, f'fopen("{yard[0] / name}", "{mode}")')


def test_it_does_not_see_the_instructors_environment(run):
    assert_only_possible_outside(run, 'getenv("PYTEST_VERSION")')


def test_the_compiler_does_not_see_the_instructors_files_either(run, yard):
    top = f'#define FILE_NAME "{yard[0]}/secret"\n#include FILE_NAME'
    assert "No such file" in run('printf("%d", SECRET);', top)
    assert run('printf("%d", SECRET);', top, confined=False) == "1"


@pytest.mark.parametrize("place", ["/x", "/work/x", "/dev/x", "/usr/x"])
def test_only_its_small_scratch_folder_can_be_written(run, place):
    assert run(f'printf("%d %d", !fopen("{place}", "w"), !fopen("scratch", "w"));') == "1 0"


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("for (int n = 0; n < 99; n++) memset(malloc(1 << 24), 1, 1 << 24); pause();", "512 MB"),
        ("for (int n = 0; n < 7; n++) fork(); pause();", "64 processes"),
        (
            'FILE *f = fopen("x", "w"); for (int n = 999; n--;) fprintf(f, "%99999d", n); pause();',
            "32 MB",
        ),
        ("*(volatile int *)0 = 1;", "Segmentation fault"),
    ],
    ids=["memory", "processes", "disk", "crash"],
)
def test_each_limit_stops_it_with_its_reason(run, body, words):
    assert words in run(body)


def test_its_time_is_limited(run):
    assert "still running" in run("for (;;);", seconds=0.1)
