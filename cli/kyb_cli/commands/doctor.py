"""`kyb doctor`."""

from typing import TYPE_CHECKING

import typer

from kyb_cli.options import Json, Stack

if TYPE_CHECKING:
    from kyb_cli.doctor import Diagnosis


def doctor(stack: Stack = None, as_json: Json = False) -> None:
    """Check that this installation works, with real calls. Exits 1 if anything does not."""
    from kyb_cli.output import console, plain, print_json
    from kyb_cli.views.layout import table

    found = _locally() if stack is None else _on_stack(stack)
    if as_json:
        print_json(found)
    else:
        rows = (
            (plain("ok", "green") if it.ok else plain("FAILED", "bold red"), it.check, it.detail)
            for it in found
        )
        console.print(table(("", "Check", ""), rows, unbroken=2))
    if not all(diagnosis.ok for diagnosis in found):
        raise typer.Exit(1)


def _locally() -> list["Diagnosis"]:
    import os

    from kyb.api.client import Client
    from kyb.domain.errors import BadSetting
    from kyb_cli.connection import check_settings, open_local
    from kyb_cli.doctor import Diagnosis, Installation, examine

    try:
        check_settings()
        with open_local(os.environ) as local:
            return list(examine(Installation(Client(local.api), None, local.invoke, local.queues.lengths)))
    except BadSetting as error:
        # Nothing else can start without them.
        return [Diagnosis(check="settings", ok=False, detail=str(error))]


def _on_stack(stack: str) -> list["Diagnosis"]:
    from kyb_cli.connection import connect
    from kyb_cli.deployed import Resources
    from kyb_cli.doctor import Installation, examine

    resources = Resources(stack)
    with connect(stack) as client:
        return list(examine(Installation(client, stack, resources.invoke, resources.queue_lengths)))
