"""Lambda: a function's real handler, called with the environment that the template gives it."""

import importlib.util
import json
import threading
import time
import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from kyb_local.calls import Call
from kyb_local.interception import Scope, in_thread
from kyb_local.template import NO_ACCOUNT, Function

MAX_PAYLOAD_BYTES = 6 * 1024 * 1024

RUNTIME_VARIABLES = NO_ACCOUNT | {
    # Standard output belongs to the command, and a changed key counts at once.
    "POWERTOOLS_LOG_LEVEL": "CRITICAL",
    "POWERTOOLS_METRICS_DISABLED": "true",
    "POWERTOOLS_PARAMETERS_MAX_AGE": "0",
}

# Handlers import the same modules, and imports that race can see one half made.
_importing = threading.Lock()


class ResponseSizeTooLarge(Exception):
    pass


@dataclass(frozen=True)
class _Context:
    function_name: str
    invoked_function_arn: str
    memory_limit_in_mb: int
    deadline: float
    aws_request_id: str = field(default_factory=lambda: str(uuid.uuid4()))

    def get_remaining_time_in_millis(self) -> int:
        return int((self.deadline - time.monotonic()) * 1000)


def host_variables(environ: Mapping[str, str]) -> dict[str, str]:
    """What a function keeps of this machine's environment: proxies and certificates, say."""
    ours = ("AWS_", "KYB_", "OPENAI_", "POWERTOOLS_")
    return {name: value for name, value in environ.items() if not name.startswith(ours)}


def run_function(
    function: Function, event: Any, environ: dict[str, str], serve: Callable[[Call], Any]
) -> Any:
    context = _Context(function.name, function.arn, function.memory_mb, time.monotonic() + function.timeout_s)
    with in_thread(Scope(function.name, environ | dict(function.variables), serve)):
        with _importing:
            handler = _handler(function.code)
        reply = json.dumps(handler(json.loads(json.dumps(event)), context))
    if len(reply) > MAX_PAYLOAD_BYTES:
        raise ResponseSizeTooLarge(f"{function.name} answered with {len(reply)} bytes")
    return json.loads(reply)


@cache
def _handler(code: Path) -> Any:
    spec = importlib.util.spec_from_file_location(f"functions.{code.parent.name}.app", code)
    assert spec
    assert spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.handler
