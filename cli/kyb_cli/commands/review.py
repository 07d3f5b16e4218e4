"""`kyb decide`, `kyb clear`, `kyb confirm` and `kyb withdraw`: what an analyst appends to a run."""

from typing import Annotated, Literal

import typer

from kyb_cli.commands.customers import print_customer
from kyb_cli.options import Json, LastEntry, Reason, RunId, Stack

HitId = Annotated[str, typer.Argument(metavar="HIT_ID", help="As `kyb show RUN` lists it.")]


def decide(
    run_id: RunId,
    decision: Annotated[Literal["approve", "reject", "escalate"], typer.Argument(case_sensitive=False)],
    reason: Reason,
    last_entry: LastEntry = None,
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """Record a decision on a run. Exits 1 with the cause if it can have no effect."""
    from kyb.domain.errors import Conflict, KybError
    from kyb_cli.connection import connect
    from kyb_cli.output import console, plain, print_json, warn
    from kyb_cli.views.report import brief_view

    with connect(stack) as client:
        try:
            made = client.decide(run_id, decision, reason, last_entry=last_entry)
        except Conflict as refusal:
            # A stale `--last-entry` is the caller's input. Any other refusal is the customer's state.
            raise (refusal if str(refusal).startswith("last_entry:") else KybError(str(refusal))) from None
        if made.warning:
            warn(made.warning)
        if as_json:
            print_json(made)
            return
        console.print(brief_view(client.result(run_id)))
        console.print(plain(f"Recorded on {made.run_id}: {made.decision}, by {made.by}."))


def clear(
    run_id: RunId,
    hit_ids: Annotated[list[str], typer.Argument(metavar="HIT_ID...", help="As `kyb show RUN` lists them.")],
    reason: Reason,
    last_entry: LastEntry = None,
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """Clear false hits for this customer, in later runs, until their list entries change."""
    from kyb_cli.connection import connect
    from kyb_cli.output import console, plain, print_json, warn

    with connect(stack) as client:
        if len(hit_ids) == 1:
            made = [client.clear(run_id, hit_ids[0], reason, last_entry)]
        else:
            made = client.clear_all(run_id, hit_ids, reason, last_entry)
        cleared = {clearance.hit_id for clearance in made}
        hits = [hit for hit in client.result(run_id).screening.hits if hit.id in cleared]
    for name in dict.fromkeys(hit.party_name for hit in hits if hit.status == "confirmed"):
        warn(f"{name} has the listed party's registration number. The next run will go to review.")
    if as_json:
        print_json(made[0] if len(hit_ids) == 1 else made)
        return
    for hit in hits:
        console.print(
            plain(f"Hit {hit.id} on {hit.party_name} is cleared for this customer, by {made[0].by}.")
        )
    console.print(
        "This run's result stays as it was. Approve it, or check the company again, to close the case."
    )


def confirm(
    run_id: RunId,
    hit_id: HitId,
    reason: Reason,
    last_entry: LastEntry = None,
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """Record that a hit is a true match. The customer is restricted, and stays watched."""
    from kyb.api.client import path
    from kyb_cli.connection import connect

    with connect(stack) as client:
        sent = {"hit_id": hit_id, "reason": reason, "last_entry": last_entry}
        restricted = client.post(path("runs", run_id, "true-matches"), **sent)
        print_customer(client.customer(restricted["customer_id"]), as_json)


def withdraw(
    run_id: RunId,
    hit_id: HitId,
    reason: Reason,
    last_entry: LastEntry = None,
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """Take a clearance back. The hit is open again at once."""
    from kyb_cli.connection import connect
    from kyb_cli.output import print_sentence

    with connect(stack) as client:
        made = client.withdraw(run_id, hit_id, reason, last_entry)
    print_sentence(made, as_json, f"The clearance of hit {made.hit_id} is withdrawn, by {made.by}.")
