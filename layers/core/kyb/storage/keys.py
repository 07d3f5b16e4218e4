"""API keys, which live in SSM as SecureStrings and nowhere else."""

import math
import os
import time

from botocore.exceptions import ClientError

from kyb.storage import aws, shared

_last_read: dict[str, tuple[str | None, float]] = {}


def read_key(source: str) -> str | None:
    name = f"{aws.resource('KYB_KEYS_PATH')}/{source}"
    key, read_at = _last_read.get(name, (None, -math.inf))
    if time.monotonic() - read_at >= _max_age_s():
        key = _fetch(name)
        _last_read[name] = key, time.monotonic()
    return key


def _fetch(name: str) -> str | None:
    """A throttle or a denial raises: only "not found" means no key."""
    client = aws.ssm()
    try:
        return client.get_parameter(Name=name, WithDecryption=True)["Parameter"]["Value"].strip() or None
    except client.exceptions.ParameterNotFound:
        return None


def _max_age_s() -> int:
    return int(os.environ.get("POWERTOOLS_PARAMETERS_MAX_AGE", "300"))


def sources_with_keys() -> frozenset[str]:
    """Holds `model` when the model has a key.

    A whole account may describe its parameters only a few times a second, so all functions share one answer.
    """
    known = shared.key_names()
    max_age_s = _max_age_s()
    # The clock can be set back, and a listing dated in the future is of unknown age.
    if known and 0 <= time.time() - known.listed_at < max_age_s:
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
