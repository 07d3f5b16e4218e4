"""A call to an AWS service, and the permission that it needs."""

from dataclasses import dataclass
from typing import Any

from botocore.exceptions import ClientError

from kyb_local.intrinsics import PLACE, name_in

# Where S3 names the permission otherwise than the operation.
_S3_ACTIONS = {
    "HeadObject": "GetObject",
    "ListObjectsV2": "ListBucket",
    "ListObjectVersions": "ListBucketVersions",
}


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
        params = self.params
        match self.service, self.operation:
            case "dynamodb", "TransactWriteItems":
                return [needed for write in self.writes() for needed in write.permissions()]
            case "dynamodb", operation:
                index = f"/index/{params['IndexName']}" if "IndexName" in params else ""
                tables = params.get("RequestItems") or [params.get("TableName", "*")]
                arns = (f"arn:aws:dynamodb:{PLACE}:table/{table}{index}" for table in tables)
                return [(f"dynamodb:{operation}", arn) for arn in arns]
            case "s3", operation:
                return _s3_permissions(operation, params)
            case "ssm", "GetParameter":
                return [("ssm:GetParameter", f"arn:aws:ssm:{PLACE}:parameter{params['Name']}")]
            case "events", "PutEvents":
                buses = (entry.get("EventBusName", "default") for entry in params["Entries"])
                return [("events:PutEvents", f"arn:aws:events:{PLACE}:event-bus/{bus}") for bus in buses]
            case "stepfunctions", operation:
                return [(f"states:{operation}", params.get("executionArn") or params["stateMachineArn"])]
            case "sqs", operation if "QueueUrl" in params:
                return [(f"sqs:{operation}", f"arn:aws:sqs:{PLACE}:{name_in(params['QueueUrl'])}")]
            case "lambda", "Invoke":
                function = name_in(params["FunctionName"])
                return [("lambda:InvokeFunction", f"arn:aws:lambda:{PLACE}:function:{function}")]
            case "cognito-idp", operation if "UserPoolId" in params:
                return [(f"cognito-idp:{operation}", f"arn:aws:cognito:{PLACE}:{params['UserPoolId']}")]
            case "secretsmanager", "GetSecretValue":
                return [("secretsmanager:GetSecretValue", params["SecretId"])]
        return [(f"{self.service}:{self.operation}", "*")]

    def writes(self) -> list["Call"]:
        """Of a transaction."""
        parts = (part for each in self.params["TransactItems"] for part in each.items())
        return [Call(self.caller, self.service, f"{kind}Item", params) for kind, params in parts]


def _s3_permissions(operation: str, params: dict[str, Any]) -> list[tuple[str, str]]:
    bucket = f"arn:aws:s3:::{params.get('Bucket', '*')}"
    if operation.startswith("DeleteObject"):
        doomed = params["Delete"]["Objects"] if "Delete" in params else [params]
        return [
            (
                "s3:DeleteObjectVersion" if "VersionId" in each else "s3:DeleteObject",
                f"{bucket}/{each['Key']}",
            )
            for each in doomed
        ]
    action = _S3_ACTIONS.get(operation, operation)
    return [(f"s3:{action}", f"{bucket}/{params['Key']}" if "Key" in params else bucket)]


def aws_error(code: str, message: str = "") -> ClientError:
    """Reaches the caller as its own client's exception for that code."""
    return ClientError({"Error": {"Code": code, "Message": message}}, "")
