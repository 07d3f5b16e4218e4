"""The `kyb` command. Each command imports what it needs when it runs, so that `--help` stays quick."""

import atexit
import gc
import io
import sys
from collections.abc import Callable
from typing import Annotated, NoReturn

import typer

from kyb import __version__
from kyb.steps.start_up import with_room
from kyb_cli.commands import (
    asking,
    backup,
    batch,
    cases,
    check,
    customers,
    demo,
    doctor,
    evaluate,
    export,
    export_book,
    findings,
    guard,
    investigate,
    invite,
    keys,
    lists,
    mcp,
    monitor,
    owners,
    policy,
    report,
    retention,
    review,
    runs,
    screen,
    serve,
    sources,
    teamwork,
    verify,
    webhooks,
)
from kyb_local.late_import import leave_out_mocking

customers.customers_app.add_typer(asking.asking_app)
customers.customers_app.command()(export_book.export)
customers.customers_app.command()(retention.expired)
customers.customers_app.command()(retention.erase)

_PANELS: dict[str, dict[str, Callable[..., None]]] = {
    "Research": {
        "demo": demo.demo,
        "check": check.check,
        "choose": check.choose,
        "batch": batch.batch,
        "import": batch.import_book,
        "mcp": mcp.mcp,
        "monitor": monitor.monitor_app,
    },
    "Review": {
        "serve": serve.serve,
        "cases": cases.cases,
        "investigate": investigate.investigate,
        "customers": customers.customers_app,
        "runs": runs.runs,
        "show": runs.show,
        "calls": runs.calls,
        "decide": review.decide,
        "clear": review.clear,
        "confirm": review.confirm,
        "withdraw": review.withdraw,
        "dismiss": findings.dismiss,
        "reinstate": findings.reinstate,
        "assign": teamwork.assign,
        "accept": teamwork.accept,
        "proposals": teamwork.proposals_app,
        "export": export.export,
        "report": report.report,
    },
    "Without a run": {
        "screen": screen.screen,
        "owners": owners.owners,
        "guard": guard.guard,
        "verify": verify.verify,
    },
    "Set-up": {
        "doctor": doctor.doctor,
        "sources": sources.sources,
        "invite": invite.invite,
        "eval": evaluate.evaluate,
        "lists": lists.lists_app,
        "policy": policy.policy_app,
        "backup": backup.backup,
        "restore": backup.restore,
        "keys": keys.keys_app,
        "webhooks": webhooks.webhooks_app,
    },
}


def app_for(first_argument: str | None = None) -> typer.Typer:
    """Typer inspects every command that it is given, so it gets only the one that is named, if one is."""
    commands = [(panel, name, run) for panel, named in _PANELS.items() for name, run in named.items()]
    asked_for = [(panel, name, run) for panel, name, run in commands if name == first_argument]
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_kyb)
    for panel, name, run in asked_for or commands:
        if isinstance(run, typer.Typer):
            app.add_typer(run, name=name, rich_help_panel=panel)
        else:
            app.command(name, rich_help_panel=panel)(run)
    return app


def _print_version(asked: bool) -> None:
    if asked:
        print(f"kyb {__version__}")
        raise typer.Exit


def _kyb(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Know-your-business research: registers, owners, sanctions and verified findings."""


def main() -> None:
    """Exits 0 when a result was produced, 2 for bad input, and 1 for any other failure."""
    collect_garbage_rarely()
    _skip_library_extras()
    # A name in another script must not end the command where the output's encoding is not UTF-8.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app = app_for(sys.argv[1] if sys.argv[1:] else None)
        with_room(lambda: app(prog_name="kyb"))
    except Exception as error:
        from kyb.domain.errors import BadInput, KybError

        if isinstance(error, KybError):
            _stop(str(error), 2 if isinstance(error, BadInput) else 1)
        if isinstance(error, OSError):
            _stop(f"{error.filename}: {error.strerror}." if error.filename else str(error), 1)
        raise


def collect_garbage_rarely() -> None:
    """Importing the local stack makes many lasting objects, and walking them again and again is slow."""
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)


def _skip_library_extras() -> None:
    """httpx would load a command line of its own, and moto its mocking."""
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
    leave_out_mocking()


def _stop(message: str, exit_code: int) -> NoReturn:
    from kyb_cli.output import error_console, plain

    error_console.print(plain("Error:", "bold red"), plain(message), soft_wrap=True)
    sys.exit(exit_code)
