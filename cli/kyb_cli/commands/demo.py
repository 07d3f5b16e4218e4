"""`kyb demo`."""

from functools import partial
from typing import Annotated

import typer

from kyb_cli.options import Json


def demo(
    model: Annotated[
        bool, typer.Option("--model", help="Use the configured model, not the checklist researcher.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Research a world of invented companies. It needs no key and no network."""
    from kyb.api.client import Client
    from kyb_cli.connection import open_demo
    from kyb_cli.late_listing import play_late_listing
    from kyb_cli.output import console, print_json
    from kyb_cli.progress import follow
    from kyb_cli.views.investigation import show_investigation
    from kyb_cli.views.report import brief_view
    from kyb_local.demo import DEMO_REQUESTS
    from kyb_local.demo.asking import answer_and_verify, must_be_asked

    results = []
    with open_demo(model=model) as (local, publish):
        client = Client(local.api)
        for request in DEMO_REQUESTS:
            results.append(follow(client, client.start(request), request["name"]))
            if not as_json:
                console.print(brief_view(results[-1]), "")
            if must_be_asked(results[-1]):
                results[-1] = answer_and_verify(
                    client, request["reference"], partial(follow, client, label=request["name"])
                )
                if not as_json:
                    console.print(
                        "It answered through a link, and its owners were verified against its document:"
                    )
                    console.print(brief_view(results[-1]), "")
        approved, *listed = play_late_listing(client, publish)
        brief = None if as_json else client.investigate("demo-blocked-by-owners")
    if brief is None:
        print_json([*results, approved, *listed])
        return
    console.print(brief_view(approved), "")
    for result in listed:
        console.print("It was approved. Then the sanctions list changed, and monitoring opened a case:\n")
        console.print(brief_view(result), "")
    console.print("The case analyst briefs Northvane Metals, as `kyb investigate` does for any customer:")
    show_investigation(brief)
    console.print("\nEvery company here is invented; every result was computed. Next:")
    console.print("  kyb show RUN       a whole report, with the ownership tree and the evidence")
    console.print("  kyb serve --demo   the same world in the analyst's console")
