"""API keys, which live in SSM as SecureStrings and nowhere else."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from aws_lambda_powertools.utilities.parameters import BaseProvider, GetParameterError

from kyb.storage import aws


class _Keys(BaseProvider):
    """Powertools supplies the cache. A throttle or a denial raises: only "not found" means no key."""

    def _get(self, name: str, **_: Any) -> str:
        client = aws.ssm()
        try:
            return client.get_parameter(Name=name, WithDecryption=True)["Parameter"]["Value"].strip()
        except client.exceptions.ParameterNotFound:
            return ""

    def _get_multiple(self, path: str, **_: Any) -> dict[str, str]:
        # Describing gives names without values, so a function can learn of a key that it may not read.
        pages = (
            aws.ssm()
            .get_paginator("describe_parameters")
            .paginate(ParameterFilters=[{"Key": "Path", "Values": [path]}], PaginationConfig={"PageSize": 50})
        )
        return {row["Name"].removeprefix(f"{path}/"): "" for page in pages for row in page["Parameters"]}


_keys = _Keys()  # type: ignore[no-untyped-call]


def read_key(source: str) -> str | None:
    with _unwrapped():
        return str(_keys.get(f"{aws.resource('KYB_KEYS_PATH')}/{source}") or "") or None


def sources_with_keys() -> frozenset[str]:
    """Holds `model` when the model has a key."""
    with _unwrapped():
        return frozenset(_keys.get_multiple(aws.resource("KYB_KEYS_PATH")))


@contextmanager
def _unwrapped() -> Iterator[None]:
    """Powertools wraps every error in one of its own, which hides a throttle from the logs and the API."""
    try:
        yield
    except GetParameterError as error:
        raise error.__context__ or error from None
