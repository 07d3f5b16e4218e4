"""`kyb customers`: the companies that have been checked, over time."""

from datetime import datetime
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from kyb_cli.options import DAY_FORMATS, CustomerId, DemoOnly, Json, LastEntry, Limit, Reason, Search, Stack

if TYPE_CHECKING:
    from kyb.api.client import Client
    from kyb.domain.customer.record import CustomerRecord

customers_app = typer.Typer(no_args_is_help=True, help="List customers, read one's history, or end it.")


@customers_app.command("list")
def list_customers(
    status: Annotated[
        Literal["applicant", "active", "restricted", "rejected", "closed", "erased"] | None,
        typer.Option(case_sensitive=False, help="Only those with this status."),
    ] = None,
    search: Search = None,
    person: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only those in whose records this person appears.")
    ] = None,
    rating: Annotated[
        Literal["low", "medium", "high"] | None,
        typer.Option(case_sensitive=False, help="Only those with this rating."),
    ] = None,
    country: Annotated[str | None, typer.Option(metavar="CC", help="Only those of this country.")] = None,
    review_from: Annotated[
        datetime | None,
        typer.Option(
            metavar="DATE", formats=DAY_FORMATS, help="The next review is due on or after this day."
        ),
    ] = None,
    review_to: Annotated[
        datetime | None,
        typer.Option(metavar="DATE", formats=DAY_FORMATS, help="The next review is due by this day."),
    ] = None,
    limit: Limit = None,
    demo: DemoOnly = False,
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """List the customers."""
    from kyb_cli.connection import connect
    from kyb_cli.output import console, error_console, plain, print_view
    from kyb_cli.views.customers import customers_view

    with connect(stack) as client:
        found = client.customers(
            status=status,
            search=search,
            person=person,
            rating=rating,
            country=country,
            review_from=review_from and review_from.date().isoformat(),
            review_to=review_to and review_to.date().isoformat(),
            demo=world(client, demo),
        )
        customers = list(islice(found, limit))
        listed = client.get("/v1/list-entries", person=person) if person and person.strip() else ()
    print_view(customers, as_json, customers_view, if_empty="No customer was found.")
    for hit in listed:
        found_there = f"Your own list {hit['list']} names {hit['matched_name']} (entry {hit['entry_id']})."
        (error_console if as_json else console).print(plain(found_there), soft_wrap=True)


@customers_app.command()
def show(
    customer: CustomerId,
    as_of: Annotated[
        datetime | None,
        typer.Option(
            metavar="DATE", formats=["%Y-%m-%d"], help="As it was known at the end of that day (UTC)."
        ),
    ] = None,
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """Show a customer, its open case and its timeline."""
    from kyb_cli.connection import connect

    with connect(stack) as client:
        print_customer(client.customer(customer, as_of and as_of.date().isoformat()), as_json)


@customers_app.command()
def close(
    customer: CustomerId,
    reason: Reason,
    last_entry: LastEntry = None,
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """End the relationship: monitoring stops, and retention starts."""
    act_on(customer, "closure", stack, as_json, reason=reason, last_entry=last_entry)


@customers_app.command()
def lift(
    customer: CustomerId,
    reason: Reason,
    last_entry: LastEntry = None,
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """End the restriction that a true match brought. Its hit is open again."""
    act_on(customer, "lifting", stack, as_json, reason=reason, last_entry=last_entry)


@customers_app.command()
def hold(
    customer: CustomerId,
    reason: Reason,
    release: Annotated[bool, typer.Option("--release", help="Lift the hold.")] = False,
    last_entry: LastEntry = None,
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """Place a legal hold, which stops erasure."""
    act_on(customer, "hold", stack, as_json, reason=reason, release=release, last_entry=last_entry)


@customers_app.command()
def rate(
    customer: CustomerId,
    level: Annotated[Literal["low", "medium", "high"], typer.Argument(case_sensitive=False)],
    reason: Reason,
    last_entry: LastEntry = None,
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """Set the risk rating, in place of what its factors give."""
    act_on(customer, "rating", stack, as_json, level=level, reason=reason, last_entry=last_entry)


@customers_app.command()
def move_reference(
    customer: CustomerId,
    to: Annotated[str, typer.Option(metavar="CUSTOMER", help="The id of the customer that is to have it.")],
    reason: Reason,
    last_entry: LastEntry = None,
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """Move a customer's reference to another company."""
    act_on(customer, "reference", stack, as_json, to=to, reason=reason, last_entry=last_entry)


@customers_app.command()
def rebuild(stack: Stack = None, as_json: Json = False) -> None:
    """Write the lists, the queue and the indexes again from the timelines."""
    from kyb_cli.connection import connect
    from kyb_cli.output import print_sentence, warn

    rebuilt, unreadable, cursor = 0, [], None
    with connect(stack) as client:
        while True:
            page = client.post("/v1/rebuilds", cursor=cursor)
            rebuilt += page["customers"]
            unreadable += page["unreadable"]
            if not (cursor := page["next_cursor"]):
                break
    done = {"customers": rebuilt, "unreadable": unreadable}
    print_sentence(done, as_json, f"Customers written again: {rebuilt:,}.")
    if unreadable:
        warn(f"These customers' timelines are damaged: {', '.join(unreadable)}.")
        raise typer.Exit(1)


@customers_app.command()
def note(
    customer: CustomerId,
    text: Annotated[str, typer.Argument(metavar="TEXT")],
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """Put a note on the customer's timeline."""
    act_on(customer, "notes", stack, as_json, text=text)


def act_on(customer: str, route: str, stack: str | None, as_json: bool, **body: object) -> None:
    """Posts to one of the customer's routes, and prints the customer that comes back."""
    from kyb.api.client import path
    from kyb.domain.customer.record import CustomerRecord
    from kyb_cli.connection import connect

    with connect(stack) as client:
        reply = client.post(path("customers", customer, *route.split("/")), **body)
    print_customer(CustomerRecord.model_validate(reply), as_json)


def print_customer(customer: "CustomerRecord", as_json: bool) -> None:
    from kyb_cli.output import print_view
    from kyb_cli.views.customers import customer_view

    print_view(customer, as_json, customer_view)


def world(client: "Client", demo: bool) -> str:
    """Invented customers are listed when asked for, and while there is no real one to take them for."""
    return "only" if demo or not any(client.customers(limit=1)) else "hide"
