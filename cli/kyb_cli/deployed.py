"""A stack on AWS, reached with the caller's own credentials."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from urllib.parse import quote, urlencode

import boto3
import httpx
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.exceptions import BotoCoreError, ClientError, NoCredentialsError

from kyb.domain.errors import BadInput, KybError

# API Gateway itself gives up after 30 seconds.
TIMEOUT_S = 35


class _Signature(httpx.Auth):
    requires_request_body = True

    def __init__(self, session: boto3.Session) -> None:
        self._session = session

    def auth_flow(self, request: httpx.Request) -> Generator[httpx.Request, httpx.Response, None]:
        # Given apart, so that botocore encodes the query as SigV4 asks: a space is %20 there, never +.
        address, params = str(request.url.copy_with(query=None)), request.url.params.multi_items()
        unsigned = AWSRequest(request.method, address, data=request.content, params=dict(params))
        with _aws_errors("The request could not be signed"):
            credentials = self._session.get_credentials()
            if credentials is None:
                raise NoCredentialsError
            frozen = credentials.get_frozen_credentials()
            SigV4Auth(frozen, "execute-api", self._session.region_name).add_auth(unsigned)
        request.url = request.url.copy_with(query=_query(params))
        request.headers.update(dict(unsigned.headers))
        yield request


def _query(params: list[tuple[str, str]]) -> bytes | None:
    return urlencode(params, quote_via=quote).encode() or None


def open_api(stack: str) -> httpx.Client:
    session, outputs = _describe(stack)
    return httpx.Client(base_url=outputs["ApiUrl"], auth=_Signature(session), timeout=TIMEOUT_S)


def store_key(stack: str, source: str, key: str) -> str:
    """Returns the parameter's name."""
    session, outputs = _describe(stack)
    name = f"{outputs['KeysPath']}/{source}"
    with _aws_errors(f"{name} was not stored"):
        session.client("ssm").put_parameter(Name=name, Value=key, Type="SecureString", Overwrite=True)
    return name


def _describe(stack: str) -> tuple[boto3.Session, dict[str, str]]:
    if not stack.strip():
        raise BadInput("--stack: the name is blank.")
    with _aws_errors(f"Stack {stack} could not be read"):
        session = boto3.Session()
        described = session.client("cloudformation").describe_stacks(StackName=stack)["Stacks"][0]
    outputs = {output["OutputKey"]: output["OutputValue"] for output in described.get("Outputs", ())}
    if not {"ApiUrl", "KeysPath"} <= outputs.keys():
        raise BadInput(f"Stack {stack} is not a kyb stack, or has not finished deploying.")
    return session, outputs


@contextmanager
def _aws_errors(what_failed: str) -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        kind = BadInput if error.response["Error"]["Code"] == "ValidationError" else KybError
        raise kind(f"{what_failed}: {error.response['Error']['Message']}") from None
    except BotoCoreError as error:
        raise KybError(f"{what_failed}: {error}") from None
