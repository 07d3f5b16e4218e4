"""`kyb serve`."""

from typing import TYPE_CHECKING, Annotated

import typer

from kyb_cli.options import Stack

if TYPE_CHECKING:
    from kyb.api.client import Client


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="On 127.0.0.1. With 0, any free port.")] = 8400,
    demo: Annotated[
        bool,
        typer.Option("--demo", help="Fill it with the demo's invented companies, and research only those."),
    ] = False,
    stack: Stack = None,
) -> None:
    """Serve the analyst's console and the API, until Ctrl-C."""
    import signal

    from kyb_cli.connection import connect_to_serve
    from kyb_cli.output import console
    from kyb_console import Desk, listen, make_server

    # A service manager's stop then closes the stack as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with listen(port) as listener, connect_to_serve(stack, demo=demo) as client:
        desk = Desk(client, stack=stack, demo_names=_fill_with_demo(client) if demo else ())
        server = make_server(desk, listener)
        address = f"http://127.0.0.1:{server.port}"
        console.print(f"Console  {address}/\nAPI      {address}/v1/runs\nPress Ctrl-C to stop.")
        server.serve_forever()


def _fill_with_demo(client: "Client") -> tuple[str, ...]:
    """Runs the demo's requests that the state folder lacks, and returns the companies' names."""
    from kyb_cli.output import error_console
    from kyb_local.demo import DEMO_REQUESTS

    with error_console.status("Researching the demo's companies"):
        for request in DEMO_REQUESTS:
            if not any(
                run.status in ("completed", "needs_input") for run in client.runs(request["reference"])
            ):
                client.run(request)
    return tuple(request["name"] for request in DEMO_REQUESTS)
