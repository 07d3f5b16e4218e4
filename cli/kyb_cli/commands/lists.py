"""`kyb lists`: keeps the sanctions lists, and the firm's own."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kyb_cli.home import home
from kyb_cli.options import CopyOnly, Encoding, Json, Stack

if TYPE_CHECKING:
    from kyb.domain.run.screening import ListVersion

lists_app = typer.Typer(help="Keep the sanctions lists, and lists of your own.", no_args_is_help=True)

OwnName = Annotated[str, typer.Argument(metavar="NAME", help="What you call the list, such as deny.")]
Force = Annotated[
    bool, typer.Option("--force", help="Accept a list that is much shorter than the last copy.")
]


@lists_app.command()
def update(
    names: Annotated[list[str] | None, typer.Argument(metavar="LIST", help="Default: all enabled.")] = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Download the lists from their publishers. A list that fails keeps its last good copy."""
    from kyb.domain.errors import KybError
    from kyb.screening.library import list_versions
    from kyb.screening.publishers import list_names
    from kyb.settings import load_settings
    from kyb.storage.lists import FolderStore
    from kyb_cli import lists

    settings = load_settings()
    chosen = list_names(names or (), settings)
    failures = lists.update(home() / "lists", chosen, settings, force=force)
    _show(list_versions(FolderStore(home() / "lists"), chosen), as_json)
    if failures:
        causes = " ".join(f"{name} was not updated: {why}." for name, why in failures.items())
        raise KybError(f"{causes} Any earlier copy stays in use.")


@lists_app.command("import")
def import_(
    name: Annotated[str, typer.Argument(metavar="LIST", help="An official list, such as ofac_sdn.")],
    path: Annotated[Path, typer.Argument(metavar="PATH", help="The published file, or the folder of them.")],
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Load a list from files, on a machine with no network."""
    from kyb.screening.library import list_versions
    from kyb.storage.lists import FolderStore
    from kyb_cli.lists import import_list

    import_list(home() / "lists", name, path, force=force)
    _show(list_versions(FolderStore(home() / "lists"), [name]), as_json)


@lists_app.command()
def add(
    name: OwnName,
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE", help="A spreadsheet of names, FollowTheMoney, or OpenSanctions' simple CSV."
        ),
    ],
    encoding: Encoding = None,
    copy_only: CopyOnly = None,
    force: Force = False,
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """Screen everyone against a list of your own. Adding it again replaces it."""
    from kyb_cli.output import print_json
    from kyb_cli.own_lists import add_list

    added = add_list(name, file, encoding, stack, force=force, copy_only=copy_only or ())
    if as_json:
        print_json(added)
    else:
        _show([added], as_json)


@lists_app.command()
def remove(name: OwnName, stack: Stack = None, as_json: Json = False) -> None:
    """Delete a list of your own, with every edition of it."""
    from kyb_cli.output import print_sentence
    from kyb_cli.own_lists import remove_list

    removed = remove_list(name, stack)
    print_sentence(removed, as_json, f"The list {removed.list} is deleted, with every edition of it.")


@lists_app.command()
def status(stack: Stack = None, as_json: Json = False) -> None:
    """Show the version and age of each list in use."""
    from kyb_cli.own_lists import versions_in_use

    _show(versions_in_use(stack), as_json)


def _show(versions: Sequence["ListVersion"], as_json: bool) -> None:
    from rich.table import Table

    from kyb_cli.output import console, plain, print_json

    if as_json:
        print_json(versions)
        return
    table = Table("List", "Status", "Entries", "Published", "Refreshed", "Version", box=None, pad_edge=False)
    for version in versions:
        table.add_row(
            version.list,
            plain(version.status, "green" if version.status == "current" else "yellow"),
            f"{version.entries:,}" if version.version else "",
            *(f"{day:%Y-%m-%d}" if day else "" for day in (version.published_at, version.refreshed_at)),
            version.version,
        )
    console.print(table if versions else "No sanctions list is enabled in KYB_SOURCES.")
