"""`kyb sources`."""

import os
from typing import Annotated

import typer

from kyb_cli.options import Json, Stack


def sources(
    probe: Annotated[
        bool, typer.Option("--probe", help="Confirm each source that is on, and the model, with real calls.")
    ] = False,
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """Show each source: on or off, why, what would turn it on, and what it covers in each country."""
    from kyb.domain.errors import BadInput
    from kyb_cli.connection import connect
    from kyb_cli.output import console, print_json
    from kyb_cli.probe import probe as probe_sources
    from kyb_cli.views.sources import sources_view

    if probe and stack is not None:
        raise BadInput("--probe calls from this machine with its own keys, so it does not go with --stack.")
    with connect(stack) as client:
        states = client.sources()
    names = [state.source for state in states if state.on and state.kind == "source"]
    probes = probe_sources(names, os.environ) if probe else {}
    if probe:
        from kyb_cli.model_probe import probe_model

        model, tried = probe_model(os.environ)
        states.append(model)
        if tried:
            probes[model.source] = tried
    if as_json:
        print_json([{**state.model_dump(), "probe": probes.get(state.source)} for state in states])
    else:
        console.print(sources_view(states, probes))
