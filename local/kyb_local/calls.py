"""A call to an AWS service, and the permission that it needs."""

from dataclasses import dataclass
from typing import Any

from botocore.exceptions import ClientError

from kyb_local.template import ACCOUNT, REGION


@dataclass(frozen=True)
class Call:
    """An invocation is a call too: its service is `lambda`, its operation the function's name."""

    caller: str | None
    """The function that calls, if one does."""
    service: str
    operation: str
    params: dict[str, Any]

    def permissions(self) -> list[tuple[str, str]]:
        """Pairs of an IAM action and a resource."""
        params, place = self.params, f"{REGION}:{ACCOUNT}"
        match self.service, self.operation:
            case "dynamodb", operation:
                index = f"/index/{params['IndexName']}" if "IndexName" in params else ""
                table = f"arn:aws:dynamodb:{place}:table/{params['TableName']}"
                return [(f"dynamodb:{operation}", table + index)]
            case "s3", "ListObjectsV2":
                return [("s3:ListBucket", f"arn:aws:s3:::{params['Bucket']}")]
            case "s3", operation:
                action = "GetObject" if operation == "HeadObject" else operation
                return [(f"s3:{action}", f"arn:aws:s3:::{params['Bucket']}/{params['Key']}")]
            case "ssm", "GetParameter":
                return [("ssm:GetParameter", f"arn:aws:ssm:{place}:parameter{params['Name']}")]
            case "events", "PutEvents":
                buses = (entry.get("EventBusName", "default") for entry in params["Entries"])
                return [("events:PutEvents", f"arn:aws:events:{place}:event-bus/{bus}") for bus in buses]
            case "stepfunctions", operation:
                return [(f"states:{operation}", params.get("executionArn") or params["stateMachineArn"])]
        return [(f"{self.service}:{self.operation}", "*")]


def aws_error(code: str, message: str = "") -> ClientError:
    """Reaches the caller as its own client's exception for that code."""
    return ClientError({"Error": {"Code": code, "Message": message}}, "")
