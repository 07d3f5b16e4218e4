"""`kyb lists`: keeps the local copies of the sanctions lists."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from kyb_cli.home import home
from kyb_cli.options import Json

lists_app = typer.Typer(help="Download, import and inspect the sanctions lists.", no_args_is_help=True)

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
    from kyb.screening.publishers import list_names
    from kyb.settings import load_settings
    from kyb_cli import lists

    settings = load_settings()
    chosen = list_names(names or (), settings)
    failures = lists.update(home() / "lists", chosen, settings, force=force)
    _show(chosen, as_json)
    if failures:
        causes = " ".join(f"{name} was not updated: {why}." for name, why in failures.items())
        raise KybError(f"{causes} Any earlier copy stays in use.")


@lists_app.command("import")
def import_(
    name: Annotated[str, typer.Argument(metavar="LIST", help="ofac_sdn, ofac_non_sdn, un, eu or uk.")],
    path: Annotated[Path, typer.Argument(metavar="PATH", help="The published file, or the folder of them.")],
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Load a list from files, on a machine with no network."""
    from kyb_cli.lists import import_list

    import_list(home() / "lists", name, path, force=force)
    _show([name], as_json)


@lists_app.command()
def status(as_json: Json = False) -> None:
    """Show each enabled list's version and age."""
    from kyb.settings import load_settings

    _show(load_settings().lists, as_json)


def _show(names: Sequence[str], as_json: bool) -> None:
    from rich.table import Table

    from kyb.screening.library import list_versions
    from kyb.storage.lists import FolderStore
    from kyb_cli.output import console, plain, print_json

    versions = list_versions(FolderStore(home() / "lists"), names)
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
