"""AWS clients, and the names of the stack's resources."""

import json
import os
import threading
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, cast

from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from botocore.loaders import JSONFileLoader, Loader, instance_cache
from botocore.session import Session

if TYPE_CHECKING:
    from mypy_boto3_cognito_idp import CognitoIdentityProviderClient
    from mypy_boto3_dynamodb import DynamoDBClient
    from mypy_boto3_events import EventBridgeClient
    from mypy_boto3_lambda import LambdaClient
    from mypy_boto3_s3 import S3Client
    from mypy_boto3_secretsmanager import SecretsManagerClient
    from mypy_boto3_sqs import SQSClient
    from mypy_boto3_ssm import SSMClient
    from mypy_boto3_stepfunctions import SFNClient

Resource = Literal[
    "KYB_RUNS_TABLE",
    "KYB_CUSTOMERS_TABLE",
    "KYB_SHARED_TABLE",
    "KYB_BODIES_BUCKET",
    "KYB_LISTS_BUCKET",
    "KYB_KEYS_PATH",
    "KYB_API_FUNCTION",
    "KYB_DOCUMENTS_FUNCTION",
    "KYB_PROBE_FUNCTION",
    "KYB_REFRESH_LISTS_FUNCTION",
    "KYB_STACK_NAME",
    "KYB_RETENTION_FUNCTION",
    "KYB_SESSION_SECRET",
    "KYB_STATE_MACHINE_ARN",
    "KYB_MONITOR_ARN",
    "KYB_EVENT_BUS",
    "KYB_WEBHOOK_QUEUE",
    "KYB_WEBHOOK_DEAD_LETTERS",
]

ERRORS = (BotoCoreError, ClientError)
"""What a call to AWS raises. A later try may well succeed."""

# botocore's own timeouts of 60 s would outlast the functions.
_CONFIG = Config(
    connect_timeout=2,
    read_timeout=5,
    retries={"mode": "standard", "total_max_attempts": 3},
    signature_version="v4",
    max_pool_connections=20,
)
# A session is not thread-safe, and locally all functions share one process.
_creating = threading.Lock()
# Outside us-east-1, a new bucket's global host answers with a redirect, which breaks a presigned address.
_S3_CONFIG = Config(
    signature_version="s3v4", s3={"addressing_style": "virtual", "us_east_1_regional_endpoint": "regional"}
)
# DynamoDB checks each call itself, and a run makes hundreds.
_DYNAMODB_CONFIG = Config(parameter_validation=False)
# A call to the API can take as long as its function may, and is not safe to repeat.
_LAMBDA_CONFIG = Config(read_timeout=27, retries={"mode": "standard", "total_max_attempts": 1})


class _FileLoader(JSONFileLoader):
    def _load_file(self, full_path: str, open_method: Any) -> Any:
        """botocore's own makes each object an `OrderedDict`, which takes twice as long."""
        if not Path(full_path).is_file():
            return None
        with open_method(full_path, "rb") as file:
            return json.load(file)


class _Loader(Loader):
    FILE_LOADER_CLASS = _FileLoader

    @instance_cache
    def list_available_services(self, type_name: str) -> list[str]:
        """botocore's own looks into the folders of 400 services, twice, before it makes the first client."""
        return [folder.name for folder in Path(self.BUILTIN_DATA_PATH).iterdir()]


class EventNotSent(Exception):
    pass


def resource(name: Resource) -> str:
    """Raises `KeyError` when the template did not give this function the resource."""
    return os.environ[name]


def is_throttle(error: ClientError) -> bool:
    return error.response.get("Error", {}).get("Code") == "ThrottlingException"


def is_key_store_busy(error: ClientError) -> bool:
    """SSM's rates are the whole account's, so another program can use them up for minutes."""
    return is_throttle(error) and error.operation_name in ("DescribeParameters", "GetParameter")


def dynamodb() -> "DynamoDBClient":
    return cast("DynamoDBClient", _client("dynamodb"))


def query(**params: Any) -> Iterator[dict[str, Any]]:
    """The items of every page, each page fetched when its turn comes. `Limit` is a page's size."""
    while True:
        page = dynamodb().query(**params)
        yield from page["Items"]
        if "LastEvaluatedKey" not in page:
            return
        params["ExclusiveStartKey"] = page["LastEvaluatedKey"]


def s3() -> "S3Client":
    return cast("S3Client", _client("s3"))


def sqs() -> "SQSClient":
    return cast("SQSClient", _client("sqs"))


def ssm() -> "SSMClient":
    return cast("SSMClient", _client("ssm"))


def events() -> "EventBridgeClient":
    return cast("EventBridgeClient", _client("events"))


def step_functions() -> "SFNClient":
    return cast("SFNClient", _client("stepfunctions"))


def functions() -> "LambdaClient":
    return cast("LambdaClient", _client("lambda"))


def secrets_manager() -> "SecretsManagerClient":
    return cast("SecretsManagerClient", _client("secretsmanager"))


def cognito() -> "CognitoIdentityProviderClient":
    return cast("CognitoIdentityProviderClient", _client("cognito-idp"))


@cache
def _client(service: Any) -> Any:
    own = {"dynamodb": _DYNAMODB_CONFIG, "s3": _S3_CONFIG, "lambda": _LAMBDA_CONFIG}
    config = _CONFIG.merge(own.get(service, Config()))
    with _creating:
        return _session().create_client(service, config=config)


@cache
def _session() -> Session:
    """Not boto3's, which makes the same clients but also imports its resources and its file transfers."""
    session = Session()
    session.register_component("data_loader", _Loader())
    return session
