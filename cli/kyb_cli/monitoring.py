"""Waits for one of monitoring's passes, with a progress bar."""

from rich.progress import BarColumn, MofNCompleteColumn

from kyb.api.client import Client, path
from kyb.api.polling import polls
from kyb.domain.book.passes import Pass, PassRun
from kyb.domain.errors import KybError
from kyb_cli.progress import progress_bars


class PassDone(Pass):
    run_ids: tuple[str, ...]
    case_ids: tuple[str, ...]
    """The cases that were opened or joined."""


def follow_pass(client: Client, pass_id: str) -> PassDone:
    address = path("monitoring", "passes", pass_id)
    with progress_bars("{task.description}", BarColumn(), MofNCompleteColumn()) as bar:
        task = bar.add_task("Screening the customers", total=None)
        for _ in polls():
            seen = Pass.model_validate(client.get(address))
            if seen.status != "running":
                break
            if seen.runs:
                bar.update(task, description="Running checks", total=seen.runs, completed=seen.runs_ended)
    if seen.status == "failed":
        raise KybError(f"Pass {pass_id} failed, and the next one will do its work.")
    runs = [PassRun(**run) for page in client.pages(f"{address}/runs", limit=500) for run in page["runs"]]
    return PassDone(
        **dict(seen),
        run_ids=tuple(dict.fromkeys(run.run_id for run in runs if not run.reassessed)),
        case_ids=tuple(dict.fromkeys(run.case_id for run in runs if run.case_id)),
    )
