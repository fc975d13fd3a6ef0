"""Plays both games on an installed copy: `python -m tests.installed PATH/TO/blackjack-lab`."""

import sys
import tempfile

from tests.support.players import HttpPlayer
from tests.support.servers import Server

with (
    tempfile.TemporaryDirectory() as folder,
    Server(folder, command=(sys.argv[1], "serve"), cwd=folder) as server,
):
    player = HttpPlayer(server.url)
    player.start()
    assert player.move("draw").cards("human") == ["7C"]
    player.open("/advisor/2-card/")
    assert player.answer("11 10 17").words("#result") == "YOU WON!!"
    for asset in player.page.select("link, script"):
        assert player.request("GET", asset.get("href") or asset["src"]).status == 200
print("The installed copy serves both games.")
