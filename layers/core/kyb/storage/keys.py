"""API keys, which live in SSM as SecureStrings and nowhere else."""

import os
import time
from typing import Any

from aws_lambda_powertools.utilities.parameters import BaseProvider, GetParameterError
from botocore.exceptions import ClientError

from kyb.storage import aws, shared


class _Keys(BaseProvider):
    """Powertools supplies the cache. A throttle or a denial raises: only "not found" means no key."""

    def _get(self, name: str, **_: Any) -> str:
        client = aws.ssm()
        try:
            return client.get_parameter(Name=name, WithDecryption=True)["Parameter"]["Value"].strip()
        except client.exceptions.ParameterNotFound:
            return ""

    def _get_multiple(self, path: str, **_: Any) -> dict[str, str]:
        raise NotImplementedError("No function may read every key.")


_keys = _Keys()  # type: ignore[no-untyped-call]


def read_key(source: str) -> str | None:
    try:
        return str(_keys.get(f"{aws.resource('KYB_KEYS_PATH')}/{source}") or "") or None
    except GetParameterError as error:
        # Powertools wraps every error in one of its own, which hides a throttle.
        raise error.__context__ or error from None


def sources_with_keys() -> frozenset[str]:
    """Holds `model` when the model has a key.

    A whole account may describe its parameters only a few times a second, so all functions share one answer.
    """
    known = shared.key_names()
    max_age_s = int(os.environ.get("POWERTOOLS_PARAMETERS_MAX_AGE", "300"))
    if known and time.time() - known.listed_at < max_age_s:
        return known.names
    try:
        names = _describe(aws.resource("KYB_KEYS_PATH"))
    except ClientError as error:
        if known and aws.is_key_store_busy(error):
            return known.names
        raise
    # Where no age is allowed, the time of the listing is never used.
    if max_age_s or not known or known.names != names:
        shared.note_key_names(names)
    return names


def _describe(path: str) -> frozenset[str]:
    """Describing gives names without values, so a function can learn of a key that it may not read."""
    pages = (
        aws.ssm()
        .get_paginator("describe_parameters")
        .paginate(ParameterFilters=[{"Key": "Path", "Values": [path]}], PaginationConfig={"PageSize": 50})
    )
    return frozenset(row["Name"].removeprefix(f"{path}/") for page in pages for row in page["Parameters"])
