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
    import os
    import signal

    from kyb.domain.errors import BadInput
    from kyb_cli.connection import connect_to_serve
    from kyb_cli.home import remember_console_address
    from kyb_cli.output import console, plain
    from kyb_console.desk import Desk
    from kyb_console.server import listen, make_server
    from kyb_console.signin.settings import load_sign_in

    # A service manager's stop then closes the stack as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with listen(port) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        sign_in = load_sign_in(os.environ, address)
        if sign_in and stack is not None:
            raise BadInput(
                "--stack acts under your AWS identity, so it cannot sign others in. "
                "Unset the KYB_OIDC_ settings, or deploy the stack with Console=on."
            )
        with connect_to_serve(stack, demo=demo) as client:
            desk = Desk(client, stack, _fill_with_demo(client) if demo else (), sign_in)
            server = make_server(desk, listener)
            address = sign_in.address if sign_in else address
            if stack is None:
                remember_console_address(address)
            console.print(f"Console  {address}/\nAPI      {address}/v1/runs", soft_wrap=True)
            if sign_in:
                console.print(
                    plain(f"Sign-in  {sign_in.issuer}, returning to {sign_in.callback}"), soft_wrap=True
                )
            console.print("Press Ctrl-C to stop.")
            server.serve_forever()


def _fill_with_demo(client: "Client") -> tuple[str, ...]:
    """Runs the demo's requests that the state folder lacks, and returns the companies' names."""
    from kyb_cli.output import error_console
    from kyb_local.demo import DEMO_REQUESTS
    from kyb_local.demo.asking import answer_and_verify, must_be_asked
    from kyb_local.demo.companies import LATE_REQUEST

    with error_console.status("Researching the demo's companies"):
        for request in DEMO_REQUESTS:
            earlier = client.runs(request["reference"])
            if any(run.status in ("completed", "needs_input") for run in earlier):
                continue
            if must_be_asked(client.run(request)):
                answer_and_verify(client, request["reference"], client.wait)
    return tuple(request["name"] for request in (*DEMO_REQUESTS, LATE_REQUEST))
