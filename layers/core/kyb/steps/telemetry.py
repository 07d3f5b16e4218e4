"""Logs. An exception's text can quote a name or a key, so only its kind and place get out."""

import traceback
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

from botocore.exceptions import ClientError

from kyb.domain.errors import BadSetting, RateLimited, Upgrading
from kyb.storage import aws

# Most calls log nothing, so Powertools is imported when there is something to say.
if TYPE_CHECKING:
    from aws_lambda_powertools import Logger

Event = dict[str, Any]


class StepFailed(Exception):
    pass


@cache
def logger() -> "Logger":
    from aws_lambda_powertools import Logger

    return Logger(service="kyb")


def report_failure(error: Exception, run_id: str | None = None) -> str:
    """Logs and counts it, and returns a description that is safe to pass on."""
    from kyb.steps.metrics import count

    cause = _describe(error)
    behind_it = _describe(error.__cause__) if error.__cause__ else None
    frames = [
        f"{Path(frame.filename).name}:{frame.lineno}" for frame in traceback.extract_tb(error.__traceback__)
    ]
    logger().error("Step failed", cause=cause, caused_by=behind_it, frames=frames, run_id=run_id)
    count(StepFailed=1)
    return cause


def _describe(error: BaseException) -> str:
    if isinstance(error, ClientError):
        return f"{error.response.get('Error', {}).get('Code')} from {error.operation_name}"
    return str(error) if isinstance(error, BadSetting) else type(error).__name__


def lambda_handler(step: Callable[[Event], object]) -> Callable[[Event, object], object]:
    @wraps(step)
    def handler(event: Event, _context: object) -> object:
        try:
            return step(event)
        except (RateLimited, Upgrading):
            raise
        except Exception as error:
            if "run_id" in event and isinstance(error, ClientError) and aws.is_key_store_busy(error):
                raise RateLimited("ssm") from None
            raise StepFailed(report_failure(error, event.get("run_id"))) from None

    return handler
