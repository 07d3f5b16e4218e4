"""`kyb monitor`: does once what the schedules do."""

from typing import TYPE_CHECKING, Annotated

import typer

from kyb_cli.options import Json, Reason, Stack

if TYPE_CHECKING:
    from kyb.api.client import Client
    from kyb.settings import Settings
    from kyb_cli.monitoring import PassDone

monitor_app = typer.Typer()


@monitor_app.callback(invoke_without_command=True)
def monitor(
    context: typer.Context,
    recheck: Annotated[
        bool, typer.Option("--recheck", help="Read every customer's registers now, past the cache.")
    ] = False,
    refresh: Annotated[bool, typer.Option(help="Download the local stack's sanctions lists first.")] = True,
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """Screen every customer against the lists' changes, and run the rechecks and reviews that are due."""
    if context.invoked_subcommand:
        if recheck or as_json or stack is not None:
            raise typer.BadParameter(f"Put the options after `{context.invoked_subcommand}`.")
        return
    import os

    from kyb.api.client import Client
    from kyb_cli.connection import check_settings, connect, open_local
    from kyb_cli.output import warn

    if stack is not None:
        with connect(stack) as client:
            _require_current_lists(_carry_out(client, "passes", as_json, recheck=recheck))
        return
    settings = check_settings()
    if refresh:
        _refresh_lists(settings)
    with open_local(os.environ) as local:
        done = _carry_out(Client(local.api), "passes", as_json, recheck=recheck)
        retention = local.invoke("retention", {})
    erased, left = retention["erased"], retention["left"]
    if erased or left:
        warn(f"Customers past retention: {erased:,} erased, and {left:,} left to erase.")
    _require_current_lists(done)


@monitor_app.command()
def status(stack: Stack = None, as_json: Json = False) -> None:
    """Show when the book was last screened, the overdue reviews and the held cases."""
    from kyb.api.client import path
    from kyb.domain.book.passes import Monitoring
    from kyb_cli.connection import connect
    from kyb_cli.output import print_view
    from kyb_cli.views.monitoring import monitoring_view

    with connect(stack) as client:
        standing = Monitoring.model_validate(client.get(path("monitoring")))
    print_view(standing, as_json, monitoring_view)


@monitor_app.command()
def release(
    reason: Reason,
    dismiss: Annotated[
        bool, typer.Option("--dismiss", help="Open none, and read those customers again at the next pass.")
    ] = False,
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """Open the cases that are held because so many customers changed at once."""
    from kyb_cli.connection import connect

    with connect(stack) as client:
        _carry_out(client, "releases", as_json, reason=reason, dismiss=dismiss)


def _refresh_lists(settings: "Settings") -> None:
    from kyb_cli import lists
    from kyb_cli.home import home
    from kyb_cli.output import warn

    for name, why in lists.update(home() / "lists", settings.lists, settings).items():
        warn(f"{name} was not refreshed: {why}.")


def _carry_out(client: "Client", route: str, as_json: bool, **body: object) -> "PassDone":
    from kyb.api.client import path
    from kyb.domain.book.passes import Monitoring
    from kyb_cli.monitoring import follow_pass
    from kyb_cli.output import print_view, warn
    from kyb_cli.views.monitoring import pass_view, warnings_of

    done = follow_pass(client, client.post(path("monitoring", route), **body)["pass_id"])
    print_view(done, as_json, pass_view)
    for warning in warnings_of(done, Monitoring.model_validate(client.get(path("monitoring")))):
        warn(warning)
    return done


def _require_current_lists(done: "PassDone") -> None:
    """Cron reads nothing but the exit code."""
    from kyb.domain.errors import KybError
    from kyb_cli.views.monitoring import fault_words

    if faults := [fault_words(used) for used in done.lists if used.status != "current"]:
        raise KybError(f"The pass would have missed a new listing: {'; '.join(faults)}.")
