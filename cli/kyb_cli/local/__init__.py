"""The stack of `template.yaml`, run inside this process with no Docker and no AWS account."""

from kyb_cli.local.calls import Call, aws_error
from kyb_cli.local.stack import LocalStack

__all__ = ["Call", "LocalStack", "aws_error"]
