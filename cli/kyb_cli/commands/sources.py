"""`kyb sources`."""

import os
from typing import Annotated

import typer

from kyb_cli.options import Json, Stack


def sources(
    probe: Annotated[
        bool,
        typer.Option(
            "--probe", help="Confirm each source that is on, and locally the model, with real calls."
        ),
    ] = False,
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """Show each source: on or off, why, its last success and error, and what it covers in each country."""
    from kyb_cli.connection import connect
    from kyb_cli.output import print_view
    from kyb_cli.views.sources import sources_view

    with connect(stack) as client:
        states = client.probe_sources(stack=stack) if probe else client.sources(stack)
    # A model's two turns can take longer than a deployed API may.
    if probe and stack is None:
        from kyb_cli.model_probe import probe_model

        states.append(probe_model(os.environ))
    print_view(states, as_json, sources_view)
