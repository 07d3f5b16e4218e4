"""`kyb dismiss` and `kyb reinstate`: what an analyst does with an adverse finding."""

from typing import Annotated

import typer

from kyb_cli.options import Json, LastEntry, Reason, RunId, Stack

FindingId = Annotated[str, typer.Argument(metavar="FINDING_ID", help="As `kyb show RUN` lists it.")]


def dismiss(
    run_id: RunId,
    finding_id: FindingId,
    reason: Reason,
    last_entry: LastEntry = None,
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """Dismiss an adverse finding for this customer, in later runs, until there is something new in it."""
    from kyb_cli.connection import connect
    from kyb_cli.output import console, plain, print_json

    with connect(stack) as client:
        made = client.dismiss(run_id, finding_id, reason, last_entry)
    if as_json:
        print_json(made)
    else:
        console.print(plain(f"Finding {made.finding_id} is dismissed for this customer, by {made.by}."))
        console.print(
            "This run's result stays as it was. Approve it, or check the company again, to close the case."
        )


def reinstate(
    run_id: RunId,
    finding_id: FindingId,
    reason: Reason,
    last_entry: LastEntry = None,
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """Take a dismissal back. The finding is open again at once."""
    from kyb_cli.connection import connect
    from kyb_cli.output import print_sentence

    with connect(stack) as client:
        made = client.reinstate(run_id, finding_id, reason, last_entry)
    print_sentence(made, as_json, f"Finding {made.finding_id} is reinstated, by {made.by}.")
