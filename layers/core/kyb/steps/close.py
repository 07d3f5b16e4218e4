"""Ends the runs that their own execution could not."""

from datetime import datetime

from kyb.steps.telemetry import report_failure
from kyb.storage import executions, run_list, upgrade
from kyb.storage.documents import RUN
from kyb.storage.folder import Folder, is_investigation


def close(run_id: str, execution_status: str) -> None:
    _close(run_id, f"The run's execution ended as {execution_status}.")


def sweep(before: datetime) -> dict[str, int]:
    """Status events are best effort, and a run that never started has none."""
    closed = 0
    for run_id in run_list.open_since(before):
        try:
            if executions.is_running(run_id):
                continue
            if _close(run_id, "The run never started, or was stopped before it ended."):
                closed += 1
        except Exception as error:
            # One run that cannot be closed must not hold up the rest; the next sweep tries it again.
            report_failure(error, run_id)
    return {"closed": closed}


def _close(run_id: str, failure: str) -> bool:
    # The sweep's index lags, and a status event can come twice.
    if not run_list.is_open(run_id):
        return False
    # The first sweep after the upgrade comes back for it.
    if not upgrade.is_done():
        return False
    # Most sweeps find nothing to close.
    from kyb.steps.conclude import conclude
    from kyb.steps.conclude_investigation import conclude_investigation

    if is_investigation(run_id):
        conclude_investigation(run_id, failure)
        return True
    # Intake may have failed before it listed the run.
    run_list.add(Folder(run_id).require(RUN))
    conclude(run_id, failure)
    return True
