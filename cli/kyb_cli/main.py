"""The `kyb` command. Each command imports what it needs when it runs, so that `--help` stays quick."""

import atexit
import gc
import io
import sys
from typing import Annotated, NoReturn

import typer

from kyb import __version__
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

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

_RESEARCH, _REVIEW, _ALONE, _SET_UP = "Research", "Review", "Without a run", "Set-up"

app.command(rich_help_panel=_RESEARCH)(demo.demo)
app.command(rich_help_panel=_RESEARCH)(check.check)
app.command(rich_help_panel=_RESEARCH)(check.choose)
app.command(rich_help_panel=_RESEARCH)(batch.batch)
app.command("import", rich_help_panel=_RESEARCH)(batch.import_book)
app.command(rich_help_panel=_RESEARCH)(mcp.mcp)
app.add_typer(monitor.monitor_app, name="monitor", rich_help_panel=_RESEARCH)
app.command(rich_help_panel=_REVIEW)(serve.serve)
app.command(rich_help_panel=_REVIEW)(cases.cases)
app.command(rich_help_panel=_REVIEW)(investigate.investigate)
customers.customers_app.add_typer(asking.asking_app)
customers.customers_app.command()(export_book.export)
customers.customers_app.command()(retention.expired)
customers.customers_app.command()(retention.erase)
app.add_typer(customers.customers_app, name="customers", rich_help_panel=_REVIEW)
app.command(rich_help_panel=_REVIEW)(runs.runs)
app.command(rich_help_panel=_REVIEW)(runs.show)
app.command(rich_help_panel=_REVIEW)(runs.calls)
app.command(rich_help_panel=_REVIEW)(review.decide)
app.command(rich_help_panel=_REVIEW)(review.clear)
app.command(rich_help_panel=_REVIEW)(review.confirm)
app.command(rich_help_panel=_REVIEW)(review.withdraw)
app.command(rich_help_panel=_REVIEW)(findings.dismiss)
app.command(rich_help_panel=_REVIEW)(findings.reinstate)
app.command(rich_help_panel=_REVIEW)(teamwork.assign)
app.command(rich_help_panel=_REVIEW)(teamwork.accept)
app.add_typer(teamwork.proposals_app, name="proposals", rich_help_panel=_REVIEW)
app.command(rich_help_panel=_REVIEW)(export.export)
app.command(rich_help_panel=_REVIEW)(report.report)
app.command(rich_help_panel=_ALONE)(screen.screen)
app.command(rich_help_panel=_ALONE)(owners.owners)
app.command(rich_help_panel=_ALONE)(guard.guard)
app.command(rich_help_panel=_ALONE)(verify.verify)
app.command(rich_help_panel=_SET_UP)(doctor.doctor)
app.command(rich_help_panel=_SET_UP)(sources.sources)
app.command(rich_help_panel=_SET_UP)(invite.invite)
app.command("eval", rich_help_panel=_SET_UP)(evaluate.evaluate)
app.add_typer(lists.lists_app, name="lists", rich_help_panel=_SET_UP)
app.add_typer(policy.policy_app, name="policy", rich_help_panel=_SET_UP)
app.command(rich_help_panel=_SET_UP)(backup.backup)
app.command(rich_help_panel=_SET_UP)(backup.restore)
app.add_typer(keys.keys_app, name="keys", rich_help_panel=_SET_UP)
app.add_typer(webhooks.webhooks_app, name="webhooks", rich_help_panel=_SET_UP)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"kyb {__version__}")
        raise typer.Exit


@app.callback()
def _kyb(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Know-your-business research: registers, owners, sanctions and verified findings."""


def main() -> None:
    """Exits 0 when a result was produced, 2 for bad input, and 1 for any other failure."""
    collect_garbage_rarely()
    # A name in another script must not end the command where the output's encoding is not UTF-8.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="kyb")
    except Exception as error:
        from kyb.domain.errors import BadInput, KybError

        if isinstance(error, KybError):
            _stop(str(error), 2 if isinstance(error, BadInput) else 1)
        if isinstance(error, OSError):
            _stop(f"{error.filename}: {error.strerror}." if error.filename else str(error), 1)
        raise


def collect_garbage_rarely() -> None:
    """Importing the local stack makes many lasting objects, and walking them again and again is slow."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def _stop(message: str, exit_code: int) -> NoReturn:
    from kyb_cli.output import error_console, plain

    error_console.print(plain("Error:", "bold red"), plain(message), soft_wrap=True)
    sys.exit(exit_code)
