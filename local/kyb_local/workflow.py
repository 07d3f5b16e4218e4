"""Step Functions: moto's engine runs the real definitions, each execution in a thread."""

import json
import threading
import time
import uuid
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from kyb.domain.errors import KybError
from kyb_local.calls import aws_error
from kyb_local.database import Database
from kyb_local.intrinsics import name_in
from kyb_local.late_import import importing_moto, leave_out
from kyb_local.presence import Presence

if TYPE_CHECKING:
    from kyb_local.execution import Execution

HISTORIES_KEPT = 20
# As long as AWS keeps an execution's name from being used again.
NAMES_KEPT_S = 90 * 24 * 3600


class Workflow:
    """Every process knows of every execution, but only the one that started it can carry it on."""

    def __init__(
        self,
        definition: Callable[[str], str],
        invoke: Callable[[str, Any], Any],
        on_end: Callable[[dict[str, Any]], Any],
    ) -> None:
        """`definition` takes a state machine's name, and `on_end` the detail of a status event."""
        self.retry_scale = 1.0
        """Multiplies every wait before a retry."""
        self._definition = definition
        self._invoke = invoke
        self._on_end = on_end
        self._changed = threading.Condition()
        self._running: dict[str, Execution] = {}
        self._ending: set[str] = set()
        self._recent: deque[tuple[str, Execution]] = deque(maxlen=HISTORIES_KEPT)

    def open(self, database: Database, presence: Presence) -> None:
        self._database, self._presence = database, presence
        with database.writing() as db:
            columns = "arn TEXT PRIMARY KEY, input TEXT, started_at REAL, status TEXT, process TEXT"
            db.execute(f"CREATE TABLE IF NOT EXISTS executions ({columns})")
            db.execute("CREATE INDEX IF NOT EXISTS executions_status ON executions (status, started_at)")
            ended = "status IN ('SUCCEEDED', 'FAILED', 'ABORTED', 'TIMED_OUT')"
            db.execute(
                f"DELETE FROM executions WHERE {ended} AND started_at < ?", [time.time() - NAMES_KEPT_S]
            )

    def start_execution(self, params: dict[str, Any]) -> dict[str, Any]:
        machine, name = params["stateMachineArn"], params.get("name") or str(uuid.uuid4())
        arn = f"{machine.replace(':stateMachine:', ':execution:')}:{name}"
        given = params.get("input", "{}")
        with self._changed:
            execution = self._prepare(arn, given)
            with self._database.writing() as db:
                row = [arn, given, time.time(), self._presence.id]
                is_new = db.execute(
                    "INSERT OR IGNORE INTO executions VALUES (?, ?, ?, 'RUNNING', ?)", row
                ).rowcount
            if is_new:
                self._start(arn, execution)
            known = self.describe_execution({"executionArn": arn})
        if (known["status"], known["input"]) != ("RUNNING", given):
            raise aws_error("ExecutionAlreadyExists", arn)
        return {"executionArn": arn, "startDate": known["startDate"]}

    def describe_execution(self, params: dict[str, Any]) -> dict[str, Any]:
        arn = params["executionArn"]
        with self._changed, self._database.reading() as db:
            columns = "input, started_at, status, process"
            row = db.execute(f"SELECT {columns} FROM executions WHERE arn = ?", [arn]).fetchone()
            if row is None:
                raise aws_error("ExecutionDoesNotExist", arn)
            given, started_at, status, process = row
            if status == "RUNNING" and self._is_abandoned(arn, process):
                status = "ABORTED"
        return _identity(arn) | {
            "input": given,
            "status": status,
            "startDate": datetime.fromtimestamp(started_at, UTC),
        }

    def end_abandoned(self) -> None:
        """Reports as aborted each execution whose process has died."""
        with self._changed, self._database.reading() as db:
            running = db.execute("SELECT arn, process FROM executions WHERE status = 'RUNNING'").fetchall()
            abandoned = [arn for arn, process in running if self._is_abandoned(arn, process)]
        for arn in abandoned:
            self._report(arn, "ABORTED")

    def history(self, name: str) -> list[dict[str, Any]]:
        """The events of a running or recent execution, shaped as `GetExecutionHistory` gives them."""
        with self._changed:
            by_name = {name_in(arn): each for arn, each in (*self._recent, *self._running.items())}
        return by_name[name].history()

    def running(self) -> list[str]:
        """The names of this process's executions."""
        with self._changed:
            return [name_in(arn) for arn in self._running]

    def wait(self, timeout_s: float | None = None) -> bool:
        """Whether every execution of this process ended in that time."""
        with self._changed:
            return self._changed.wait_for(lambda: not self._running, timeout_s)

    def abort(self) -> None:
        """Stops every execution of this process. As on AWS, a function that is under way runs on."""
        while not self.wait(0):
            with self._changed:
                running = dict(self._running)
            for arn, execution in running.items():
                execution.stop()
                self._end(arn, execution)
            self.wait(0.05)

    def _is_abandoned(self, arn: str, process: str) -> bool:
        if process == self._presence.id:
            # A full disk can keep an execution's end from being written.
            return arn not in self._running
        return not self._presence.is_alive(process)

    def _prepare(self, arn: str, given: str) -> "Execution":
        identity = _identity(arn)
        machine = identity["stateMachineArn"]
        context = {
            "Execution": {"Id": arn, "Name": identity["name"], "Input": json.loads(given)},
            "StateMachine": {"Id": machine},
        }
        with importing_moto:
            # No execution logs to CloudWatch, for which moto would import three more services.
            leave_out("moto.stepfunctions.parser.asl.eval.event.logging")
            from kyb_local.execution import Execution

            return Execution(self._definition(name_in(machine)), context, self._invoke, self.retry_scale)

    def _start(self, arn: str, execution: "Execution") -> None:
        def execute() -> None:
            try:
                execution.run()
            finally:
                self._end(arn, execution)

        self._running[arn] = execution
        threading.Thread(target=execute, daemon=True).start()

    def _end(self, arn: str, execution: "Execution") -> None:
        with self._changed:
            if arn not in self._running or arn in self._ending:
                return
            self._ending.add(arn)
        try:
            # If this cannot be written, `end_abandoned` comes back to it.
            with suppress(KybError):
                self._report(arn, execution.status())
        finally:
            with self._changed:
                self._recent.append((arn, self._running.pop(arn)))
                self._ending.remove(arn)
                self._changed.notify_all()

    def _report(self, arn: str, status: str) -> None:
        with self._database.writing() as db:
            update = "UPDATE executions SET status = ? WHERE arn = ? AND status = 'RUNNING'"
            is_news = db.execute(update, [status, arn]).rowcount
        if is_news:
            self._on_end(_identity(arn) | {"status": status})


def _identity(arn: str) -> dict[str, Any]:
    machine, _, name = arn.replace(":execution:", ":stateMachine:").rpartition(":")
    return {"executionArn": arn, "stateMachineArn": machine, "name": name}
