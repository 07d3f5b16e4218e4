"""Ends the runs that their own execution could not."""

from datetime import timedelta

from kyb.domain.value import now
from kyb.steps.conclude import conclude
from kyb.steps.telemetry import report_failure
from kyb.storage import executions, queue


def close(run_id: str, execution_status: str) -> None:
    if queue.is_open(run_id):
        conclude(run_id, f"The run's execution ended as {execution_status}.")


def sweep(older_than_s: float) -> dict[str, int]:
    """Status events are best effort, and a run that never started has none."""
    closed = 0
    for run_id in queue.open_since(now() - timedelta(seconds=older_than_s)):
        try:
            if not executions.is_running(run_id):
                conclude(run_id, "The run never started, or was stopped before it ended.")
                closed += 1
        except Exception as error:
            # One run that cannot be closed must not hold up the rest; the next sweep tries it again.
            report_failure(error, run_id)
    return {"closed": closed}
