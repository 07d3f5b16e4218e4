"""`kyb assign`, `kyb accept` and `kyb proposals`: working as a team."""

from typing import Annotated

import typer

from kyb_cli.commands.customers import act_on, world
from kyb_cli.options import CustomerId, DemoOnly, Json, LastEntry, Reason, Stack

Number = Annotated[int, typer.Argument(metavar="NUMBER", min=1, help="As `kyb proposals list` shows it.")]

proposals_app = typer.Typer(no_args_is_help=True, help="Acts that wait for a second person.")


def assign(
    customer: CustomerId,
    assignee: Annotated[
        str, typer.Argument(metavar="WHO", help="A colleague, `me` to take it, or `none` to release it.")
    ] = "me",
    last_entry: LastEntry = None,
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """Take a customer's open case, give it to a colleague, or release it."""
    from kyb.api.client import path
    from kyb.domain.customer.summary import Case
    from kyb.domain.errors import Conflict
    from kyb_cli.connection import connect
    from kyb_cli.output import console, print_json
    from kyb_cli.views.customers import cases_view

    with connect(stack) as client:
        case_id = client.customer(customer).open_case_id
        if case_id is None:
            raise Conflict(f"Customer {customer} has no open case.")
        reply = client.post(path("cases", case_id, "assignment"), assignee=assignee, last_entry=last_entry)
    if as_json:
        print_json(reply)
    else:
        console.print(cases_view([Case.model_validate(reply)]))


def accept(reason: Reason, demo: DemoOnly = False, stack: Stack = None, as_json: Json = False) -> None:
    """Approve every open case that is clear, where the policy has a person accept each customer."""
    from kyb.domain.customer.sent import MAX_ACCEPTED, Acceptance
    from kyb_cli.connection import connect
    from kyb_cli.output import print_sentence, warn

    approved: list[str] = []
    refused: dict[str, str] = {}
    with connect(stack) as client:
        ids = [case.case_id for case in client.cases(state="open", outcome="clear", demo=world(client, demo))]
        for start in range(0, len(ids), MAX_ACCEPTED):
            reply = client.post("/v1/acceptances", case_ids=ids[start : start + MAX_ACCEPTED], reason=reason)
            approved += reply["approved"]
            refused |= reply["refused"]
    for case_id, why in refused.items():
        warn(f"Case {case_id} was not approved. {why}")
    acceptance = Acceptance(approved=tuple(approved), refused=refused)
    print_sentence(acceptance, as_json, f"Clear cases approved: {len(approved)}.")


@proposals_app.command("list")
def list_proposals(demo: DemoOnly = False, stack: Stack = None, as_json: Json = False) -> None:
    """List what waits for an approver, oldest first."""
    from kyb.domain.customer.summary import CustomerSummary
    from kyb_cli.connection import connect
    from kyb_cli.output import print_view
    from kyb_cli.views.customers import proposals_view

    with connect(stack) as client:
        pages = client.pages("/v1/proposals", demo=world(client, demo))
        customers = [CustomerSummary.model_validate(row) for page in pages for row in page["customers"]]
    print_view(customers, as_json, proposals_view, if_empty="Nothing waits for a second person.")


@proposals_app.command()
def confirm(
    customer: CustomerId, number: Number, reason: Reason, stack: Stack = None, as_json: Json = False
) -> None:
    """Do what a colleague has proposed."""
    act_on(customer, f"proposals/{number}/confirmation", stack, as_json, reason=reason)


@proposals_app.command()
def decline(
    customer: CustomerId, number: Number, reason: Reason, stack: Stack = None, as_json: Json = False
) -> None:
    """Decline a proposal, or take your own back."""
    act_on(customer, f"proposals/{number}/refusal", stack, as_json, reason=reason)
