"""`kyb backup` and `kyb restore`."""

from pathlib import Path
from typing import Annotated

import typer

from kyb_cli.options import Json

BackupFile = Annotated[Path, typer.Argument(metavar="FILE", help="A zip file. It is not encrypted.")]


def backup(file: BackupFile, as_json: Json = False) -> None:
    """Copy the local state folder to one file. Other commands may be running."""
    from kyb_cli.home import home
    from kyb_local.backup import back_up

    back_up(home(), file)
    _tell(f"Backed up {home()} to {file}.", file, as_json)


def restore(file: BackupFile, as_json: Json = False) -> None:
    """Fill an empty state folder from a backup."""
    from kyb_cli.home import home
    from kyb_local import backup

    backup.restore(file, home())
    _tell(f"Restored {file} to {home()}.", file, as_json)


def _tell(sentence: str, file: Path, as_json: bool) -> None:
    from kyb_cli.home import home
    from kyb_cli.output import print_sentence

    print_sentence({"file": file, "folder": home()}, as_json, sentence, soft_wrap=True)
