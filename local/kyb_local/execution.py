"""One execution of a state machine, on moto's engine."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from moto.stepfunctions.parser.api import StateMachineType
from moto.stepfunctions.parser.asl.eval.environment import Environment
from moto.stepfunctions.parser.asl.eval.event.event_manager import EventHistoryContext
from moto.stepfunctions.parser.asl.eval.program_state import ProgramEnded, ProgramStopped, ProgramTimedOut

from kyb_local.intrinsics import name_in
from kyb_local.moto_patches import Host, parse, patch_engine, release_memory

_STATUSES: dict[type, str] = {
    ProgramEnded: "SUCCEEDED",
    ProgramStopped: "ABORTED",
    ProgramTimedOut: "TIMED_OUT",
}


class Execution:
    def __init__(
        self, definition: str, context: Any, invoke: Callable[[str, Any], Any], retry_scale: float
    ) -> None:
        patch_engine()
        self._program = parse(name_in(context["StateMachine"]["Id"]), definition)
        self._environment = Environment(
            aws_execution_details=Host(invoke, retry_scale),  # type: ignore[arg-type]
            execution_type=StateMachineType.STANDARD,
            context=context,
            event_history_context=EventHistoryContext.of_program_start(),
            cloud_watch_logging_session=None,
            activity_store={},
        )

    def run(self) -> None:
        try:
            self._program.eval(self._environment)
        finally:
            release_memory()

    def stop(self) -> None:
        self._environment.set_stop(datetime.now(UTC), cause=None, error=None)

    def status(self) -> str:
        """Once it has ended."""
        return _STATUSES.get(type(self._environment.program_state()), "FAILED")

    def history(self) -> list[dict[str, Any]]:
        return [dict(event) for event in self._environment.event_manager.get_event_history()]
