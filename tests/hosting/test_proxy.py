"""Under a sub-path, and behind a real nginx with the configuration that the docs print."""

import re
import ssl
import subprocess
from contextlib import nullcontext
from pathlib import Path

import pytest

from tests.support.players import HttpPlayer
from tests.support.requirements import need
from tests.support.servers import Server, free_port, wait_for

HOSTING_PAGE = Path(__file__).parents[2] / "docs/hosting.md"
NGINX = """daemon off; master_process off; pid nginx.pid; events {{}}
http {{ access_log off; {temporary}
  server {{ listen 127.0.0.1:{port} ssl; ssl_certificate cert; ssl_certificate_key key;
    {location} }}
}}"""


@pytest.mark.parametrize("options", [(), ("--behind-proxy",)])
def test_forwarded_headers_count_only_behind_a_proxy(server, tmp_path, options):
    headers = {
        "X-Forwarded-Proto": "https, https",
        "X-Forwarded-For": "127.0.0.77",
        "X-Forwarded-Prefix": "/forged",
    }
    with Server(tmp_path, *options) if options else nullcontext(server) as server:
        before = len(server.log)
        reply = HttpPlayer(server.url).request("GET", "/cherries/", headers=headers)
        assert ("Secure" in reply.headers["Set-Cookie"]) == bool(options)
        wait_for(lambda: "GET /cherries/" in server.log[before:])
        assert ("127.0.0.77" in server.log) == bool(options)
        assert b"/forged" not in reply.body


def test_everything_stays_under_the_sub_path(tmp_path):
    root = "/user/a@b.test/8000"
    with Server(tmp_path, "--prefix", "user/a@b.test/8000/") as server:
        player = HttpPlayer(server.url)
        assert server.url.endswith(root)
        assert f"Path={root};" in player.request("GET", f"{root}/cherries/").headers["Set-Cookie"]
        links = {a["href"] for a in player.open(f"{root}/").select("a[href^='/']")}
        pages = [player.open(link) for link in links]
        pages += [player.start(root), player.open(f"{root}/nowhere", 404)]
        tags = [tag for page in pages for tag in page.select("a, link, script, form")]
        addresses = {tag.get("href") or tag.get("src") or tag["action"] for tag in tags}
        for path in (root, f"{root}/cherries", f"{root}/advisor/"):
            addresses.add(player.request("GET", path).headers["Location"])
        assert [a for a in addresses if not a.startswith(("#", f"{root}/", f"{server.url}/"))] == []


@pytest.fixture
def nginx(tmp_path):
    """Put nginx, with TLS, in front of a server. Yield a player who goes through it."""
    program, port = need("nginx", "/usr/sbin"), free_port()
    certificate = "req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=test -addext"
    openssl = [need("openssl"), *certificate.split(), "subjectAltName=IP:127.0.0.1"]
    subprocess.run(openssl, cwd=tmp_path, check=True, capture_output=True)
    with Server(tmp_path / "instance", "--prefix", "/cs101", "--behind-proxy") as server:
        location = re.search(r"```nginx\n(.*?)```", HOSTING_PAGE.read_text(), re.DOTALL)[1]
        location = location.replace("http://127.0.0.1:8000", server.url.removesuffix("/cs101"))
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        temporary = " ".join(f"{kind}_temp_path {kind};" for kind in kinds)
        (tmp_path / "conf").write_text(
            NGINX.format(port=port, location=location, temporary=temporary)
        )
        with subprocess.Popen([program, "-p", tmp_path, "-c", "conf", "-e", "log"]) as process:
            try:
                wait_for((tmp_path / "nginx.pid").exists)
                tls = ssl.create_default_context(cafile=tmp_path / "cert")
                yield HttpPlayer(f"https://127.0.0.1:{port}", tls)
            finally:
                process.terminate()


@pytest.mark.slow
def test_a_game_through_nginx_with_tls(nginx):
    assert "Secure" in nginx.request("GET", "/cs101/cherries/").headers["Set-Cookie"]
    nginx.start("/cs101")
    assert nginx.move("draw").cards("human") == ["7C"]
    slashless = nginx.request("GET", "/cs101/cherries")
    assert slashless.headers["Location"] == f"https://{nginx.address}/cs101/cherries/"
