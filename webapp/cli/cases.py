"""`blackjack-lab cases`."""

from pathlib import Path

import click

from webapp.advisor.levels import Level
from webapp.checker.cases import cases_for, files_of
from webapp.cli.common import CouldNotError, level_argument, seed_option


@click.command()
@level_argument
@seed_option
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="The folder to write to.",
)
def cases(level: Level, seed: int | None, out: Path) -> None:
    """Write the test cases as plain files."""
    listed = cases_for(level, seed)
    files = {out / name: text.encode() for name, text in files_of(listed).items()}
    try:
        _refuse_to_overwrite(files)
        out.mkdir(parents=True, exist_ok=True)
        for path, data in files.items():
            path.write_bytes(data)
    except OSError as error:
        raise CouldNotError(f"Cannot write to {out} ({error.strerror}).") from error
    click.echo(f"Wrote {len(listed)} cases to {out}")


def _refuse_to_overwrite(files: dict[Path, bytes]) -> None:
    """Keep the user's own files, and keep the cases of two levels or seeds from mixing."""
    for path, data in files.items():
        if path.exists() and path.read_bytes() != data:
            raise CouldNotError(f"{path} exists, with other content. Choose a new folder.")
