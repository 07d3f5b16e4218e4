"""The state machines' executions. Each is named after its run or its pass, so neither can start twice.

Describing one is eventually consistent and has a low rate: one that has just started may not exist yet.
"""

import contextlib
import json
from datetime import datetime, timedelta

from botocore.exceptions import ClientError

from kyb.domain.value import now
from kyb.storage import aws

LAG = timedelta(minutes=2)


def start(run_id: str) -> None:
    _start("KYB_STATE_MACHINE_ARN", run_id, {"run_id": run_id})


def start_investigation(investigation_id: str) -> None:
    """It enters the runs' state machine at the model's first turn."""
    _start("KYB_STATE_MACHINE_ARN", investigation_id, {"run_id": investigation_id, "turn": 0})


def is_running(run_id: str) -> bool:
    """For a run that was accepted longer ago than `LAG`."""
    return _status("KYB_STATE_MACHINE_ARN", run_id) == "RUNNING"


def has_stopped(run_id: str) -> bool:
    """For a run that is known to have started."""
    return _has_stopped("KYB_STATE_MACHINE_ARN", run_id, may_lag=True)


def start_pass(pass_id: str, kind: str) -> None:
    _start("KYB_MONITOR_ARN", pass_id, {"kind": kind})


def has_pass_stopped(pass_id: str, ordered_at: datetime) -> bool:
    """True too for one that never started."""
    return _has_stopped("KYB_MONITOR_ARN", pass_id, may_lag=now() - ordered_at < LAG)


def _start(machine: aws.Resource, name: str, given: dict[str, object]) -> None:
    client = aws.step_functions()
    with contextlib.suppress(client.exceptions.ExecutionAlreadyExists):
        client.start_execution(stateMachineArn=aws.resource(machine), name=name, input=json.dumps(given))


def _has_stopped(machine: aws.Resource, name: str, *, may_lag: bool) -> bool:
    """A throttle tells nothing, and the caller will ask again."""
    try:
        status = _status(machine, name)
    except ClientError as error:
        if aws.is_throttle(error):
            return False
        raise
    if status is None:
        return not may_lag
    return status != "RUNNING"


def _status(machine: aws.Resource, name: str) -> str | None:
    client = aws.step_functions()
    executions = aws.resource(machine).replace(":stateMachine:", ":execution:")
    try:
        return client.describe_execution(executionArn=f"{executions}:{name}")["status"]
    except client.exceptions.ExecutionDoesNotExist:
        return None
