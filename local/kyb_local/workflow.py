"""Step Functions: moto's engine runs the real definition, each execution in a thread."""

import json
import threading
from collections import deque
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from moto.stepfunctions.parser.api import StateMachineType
from moto.stepfunctions.parser.asl.eval.environment import Environment
from moto.stepfunctions.parser.asl.eval.event.event_manager import EventHistoryContext
from moto.stepfunctions.parser.asl.eval.program_state import ProgramEnded, ProgramStopped, ProgramTimedOut

from kyb_local.calls import aws_error
from kyb_local.moto_patches import Host, parse, patch_engine, release_memory

HISTORIES_KEPT = 20

_STATUSES: dict[type, str] = {
    ProgramEnded: "SUCCEEDED",
    ProgramStopped: "ABORTED",
    ProgramTimedOut: "TIMED_OUT",
}


class Workflow:
    """Executions are known to this process alone; what a run has done is in its case file."""

    def __init__(
        self, definition: str, invoke: Callable[[str, Any], Any], on_failure: Callable[[dict[str, Any]], Any]
    ) -> None:
        patch_engine()
        self.retry_scale = 1.0
        """Multiplies the waits of `Retry`."""
        self._definition = definition
        self._invoke = invoke
        self._on_failure = on_failure
        self._changed = threading.Condition()
        self._descriptions: dict[str, dict[str, Any]] = {}
        self._running: dict[str, Environment] = {}
        self._recent: deque[tuple[str, Environment]] = deque(maxlen=HISTORIES_KEPT)

    def start_execution(self, params: dict[str, Any]) -> dict[str, Any]:
        name = params["name"]
        arn = f"{params['stateMachineArn'].replace(':stateMachine:', ':execution:')}:{name}"
        with self._changed:
            if name not in self._descriptions:
                started = {"executionArn": arn, "status": "RUNNING", "startDate": datetime.now(UTC)}
                self._descriptions[name] = params | started
                self._start(name)
            known = self._descriptions[name]
            if (known["status"], known["input"]) != ("RUNNING", params["input"]):
                raise aws_error("ExecutionAlreadyExists", arn)
        return {"executionArn": arn, "startDate": known["startDate"]}

    def describe_execution(self, params: dict[str, Any]) -> dict[str, Any]:
        name = params["executionArn"].rpartition(":")[2]
        if name not in self._descriptions:
            raise aws_error("ExecutionDoesNotExist", params["executionArn"])
        return dict(self._descriptions[name])

    def history(self, name: str) -> list[dict[str, Any]]:
        """The events of a running or recent execution, shaped as `GetExecutionHistory` gives them."""
        with self._changed:
            environment = (dict(self._recent) | self._running)[name]
        return [dict(event) for event in environment.event_manager.get_event_history()]

    def wait(self, timeout_s: float | None = None) -> bool:
        """Whether every execution ended in that time."""
        with self._changed:
            return self._changed.wait_for(lambda: not self._running, timeout_s)

    def abort(self) -> None:
        """Stops every execution. As on AWS, a function that is under way runs on."""
        with self._changed:
            running = dict(self._running)
        for name, environment in running.items():
            environment.set_stop(datetime.now(UTC), cause=None, error=None)
            self._end(name, environment)
        self.wait()

    def _start(self, name: str) -> None:
        program = parse(self._definition)
        execution = self._descriptions[name]
        context: Any = {
            "Execution": {
                "Id": execution["executionArn"],
                "Name": name,
                "Input": json.loads(execution["input"]),
            },
            "StateMachine": {"Id": execution["stateMachineArn"]},
        }
        environment = Environment(
            aws_execution_details=Host(self._invoke, self.retry_scale),  # type: ignore[arg-type]
            execution_type=StateMachineType.STANDARD,
            context=context,
            event_history_context=EventHistoryContext.of_program_start(),
            cloud_watch_logging_session=None,
            activity_store={},
        )

        def execute() -> None:
            try:
                program.eval(environment)
            finally:
                self._end(name, environment)

        self._running[name] = environment
        threading.Thread(target=execute, daemon=True).start()

    def _end(self, name: str, environment: Environment) -> None:
        execution = self._descriptions[name]
        with self._changed:
            if execution["status"] != "RUNNING":
                return
            execution["status"] = _STATUSES.get(type(environment.program_state()), "FAILED")
        try:
            if execution["status"] != "SUCCEEDED":
                self._on_failure(execution | {"startDate": int(execution["startDate"].timestamp() * 1000)})
        finally:
            release_memory()
            with self._changed:
                self._recent.append((name, self._running.pop(name)))
                self._changed.notify_all()
