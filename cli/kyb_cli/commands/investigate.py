"""`kyb investigate`."""

from typing import Annotated

import typer

from kyb_cli.options import CustomerId, Demo, Json, Stack


def investigate(
    customer: CustomerId,
    question: Annotated[str | None, typer.Argument(help="Leave it out for a brief of the case.")] = None,
    demo: Demo = False,
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """Have the case analyst brief a customer's case, or answer a question about it. It only suggests."""
    from kyb_cli.connection import connect_to_investigate
    from kyb_cli.output import error_console, print_json
    from kyb_cli.views.investigation import show_investigation

    with connect_to_investigate(customer, stack, demo=demo) as client, error_console.status("Investigating"):
        investigation = client.investigate(customer, question)
    if as_json:
        print_json(investigation)
    else:
        show_investigation(investigation)
