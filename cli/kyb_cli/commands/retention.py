"""`kyb customers erase` and `kyb customers expired`."""

from kyb_cli.commands.customers import act_on
from kyb_cli.options import CustomerId, DemoOnly, Json, LastEntry, Reason, Stack


def erase(
    customer: CustomerId,
    reason: Reason,
    last_entry: LastEntry = None,
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """Erase all of a customer's records for good. Exits 1 with the ground and the date if they must stay."""
    from kyb.domain.errors import Conflict, KybError

    try:
        act_on(customer, "erasure", stack, as_json, reason=reason, last_entry=last_entry)
    except Conflict as refusal:
        raise KybError(str(refusal)) from None


def expired(demo: DemoOnly = False, stack: Stack = None, as_json: Json = False) -> None:
    """List the customers whose retention has ended."""
    from kyb.api.client import path
    from kyb.domain.customer.summary import CustomerSummary
    from kyb_cli.commands.customers import world
    from kyb_cli.connection import connect
    from kyb_cli.output import console, print_json
    from kyb_cli.views.layout import table

    with connect(stack) as client:
        pages = client.pages(path("retention"), demo=world(client, demo))
        customers = [CustomerSummary.model_validate(row) for page in pages for row in page["customers"]]
    rows = [
        (each.reference or each.customer_id, each.name, each.retain_until, "held" if each.on_hold else None)
        for each in customers
    ]
    if as_json:
        print_json(customers)
    elif rows:
        console.print(table(("Customer", "Company", "Kept until", "Legal hold"), rows))
    else:
        console.print("No customer is past its retention.")
