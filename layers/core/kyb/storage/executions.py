"""The state machines' executions. Each is named after its run or its pass, so neither can start twice."""

import contextlib
import json

from kyb.storage import aws


def start(run_id: str) -> None:
    _start("KYB_STATE_MACHINE_ARN", run_id, {"run_id": run_id})


def is_running(run_id: str) -> bool:
    return _is_running("KYB_STATE_MACHINE_ARN", run_id)


def start_pass(pass_id: str, kind: str) -> None:
    _start("KYB_MONITOR_ARN", pass_id, {"kind": kind})


def is_pass_running(pass_id: str) -> bool:
    return _is_running("KYB_MONITOR_ARN", pass_id)


def _start(machine: aws.Resource, name: str, given: dict[str, str]) -> None:
    client = aws.step_functions()
    with contextlib.suppress(client.exceptions.ExecutionAlreadyExists):
        client.start_execution(stateMachineArn=aws.resource(machine), name=name, input=json.dumps(given))


def _is_running(machine: aws.Resource, name: str) -> bool:
    client = aws.step_functions()
    executions = aws.resource(machine).replace(":stateMachine:", ":execution:")
    try:
        return client.describe_execution(executionArn=f"{executions}:{name}")["status"] == "RUNNING"
    except client.exceptions.ExecutionDoesNotExist:
        return False
