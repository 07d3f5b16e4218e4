"""`kyb runs`, `kyb show` and `kyb calls`: reading what is stored."""

from itertools import islice
from typing import Annotated

import typer

from kyb_cli.options import Json, Limit, RunId, Stack


def runs(
    reference: Annotated[str | None, typer.Option(help="Only this customer's runs.")] = None,
    limit: Limit = None,
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """List the stored runs, newest first."""
    from kyb_cli.connection import connect
    from kyb_cli.output import print_view
    from kyb_cli.views.runs import runs_view

    with connect(stack) as client:
        summaries = list(islice(client.runs(reference), limit))
    print_view(summaries, as_json, runs_view, if_empty="No runs. `kyb check` or `kyb demo` starts one.")


def show(run_id: RunId, stack: Stack = None, as_json: Json = False) -> None:
    """Show a run's result, and the decisions made on it."""
    from kyb_cli.connection import connect
    from kyb_cli.views.report import print_result

    with connect(stack) as client:
        result, review = client.result(run_id), None if as_json else client.review(run_id)
    print_result(result, as_json, review)


def calls(run_id: RunId, stack: Stack = None, as_json: Json = False) -> None:
    """Show a run's provider calls, tool calls and guard rejections. --json has the replies in full."""
    from kyb_cli.connection import connect
    from kyb_cli.output import print_view
    from kyb_cli.views.calls import calls_view

    with connect(stack) as client:
        logs = client.calls(run_id)
    print_view(logs, as_json, calls_view)
