"""Amazon Bedrock, signed with AWS credentials: Claude in its own format, and other models in OpenAI's."""

import json
import os
from functools import partial
from typing import Any

import boto3
from botocore.config import Config
from botocore.exceptions import (
    BotoCoreError,
    ClientError,
    ConnectionError,
    HTTPClientError,
    IncompleteReadError,
    NoCredentialsError,
    NoRegionError,
    ReadTimeoutError,
)

from kyb.model.endpoint import CONNECT_TIMEOUT_S, Endpoint, Json, NoReply, TooSlow, http_error, retries
from kyb.model.formats import chat, messages, responses
from kyb.settings import Settings


def connect(settings: Settings, _key: str | None) -> Endpoint:
    # An id names its maker, as in `eu.anthropic.claude-opus-5-5`. One that names none is taken for Claude.
    if "anthropic." in settings.model or "." not in settings.model:
        # Bedrock refuses enforced schemas for several Claude models.
        return Endpoint(partial(messages.write, strict=False), partial(send, settings, None), messages.read)
    wire = responses if settings.model_api == "responses" else chat
    return Endpoint(wire.write, partial(send, settings, wire.PATH), wire.read)


def send(settings: Settings, openai_path: str | None, request: Json) -> bytes:
    """Credentials are found and used within this call alone. The local stack runs it as the user."""
    try:
        # boto3 does not read AWS_REGION by itself.
        session = boto3.Session(region_name=os.environ.get("AWS_REGION") or None)
        client = _client(session, settings.model_timeout_s)
        if openai_path:
            return _post_as_openai(session, client.meta, settings, openai_path, request)
        body = json.dumps({"anthropic_version": messages.VERSION, **request})
        reply = client.invoke_model(modelId=settings.model, contentType="application/json", body=body)
        return bytes(reply["body"].read())
    except ClientError as error:
        status = error.response["ResponseMetadata"]["HTTPStatusCode"]
        raise http_error(status, error.response["Error"].get("Code")) from None
    except ReadTimeoutError:
        raise TooSlow from None
    except NoRegionError:
        raise NoReply("Bedrock needs a region: set AWS_REGION.") from None
    except (ConnectionError, HTTPClientError, IncompleteReadError):
        raise NoReply("The model's server did not answer.") from None
    except BotoCoreError as error:
        raise NoReply(
            f"Check the AWS credentials and settings for Bedrock ({type(error).__name__})."
        ) from None


def _client(session: boto3.Session, timeout_s: int) -> Any:
    config = Config(
        connect_timeout=CONNECT_TIMEOUT_S,
        read_timeout=timeout_s,
        retries={"mode": "standard", "max_attempts": retries(timeout_s)},
    )
    client = session.client("bedrock-runtime", config=config)
    client.meta.events.register_first("needs-retry.bedrock-runtime", _give_up_after_timeout)
    return client


def _give_up_after_timeout(caught_exception: Exception | None, **_: Any) -> None:
    if isinstance(caught_exception, ReadTimeoutError):
        raise caught_exception


def _post_as_openai(session: boto3.Session, meta: Any, settings: Settings, path: str, request: Json) -> bytes:
    # Imported here, since Claude has no need of the SDK.
    import openai
    from openai.providers import bedrock

    from kyb.model.providers.openai import post, with_limits

    credentials = session.get_credentials()
    if credentials is None:
        raise NoCredentialsError
    frozen = credentials.get_frozen_credentials()
    provider = bedrock(
        endpoint="runtime",
        region=meta.region_name,
        base_url=f"{meta.endpoint_url.rstrip('/')}/openai/v1",
        access_key_id=frozen.access_key,
        secret_access_key=frozen.secret_key,
        session_token=frozen.token,
    )
    with with_limits(openai.OpenAI(provider=provider), settings.model_timeout_s) as client:
        return post(client, path, {"model": settings.model, **request})
