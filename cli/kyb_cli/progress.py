"""Live progress of a run, on standard error."""

from kyb.api.client import Client
from kyb.domain.run.result import Result
from kyb_cli.output import error_console, plain


def follow(client: Client, run_id: str, label: str) -> Result:
    with error_console.status(plain(label)) as status:
        return client.wait(run_id, lambda stage: status.update(plain(f"{label}: {stage}")))
