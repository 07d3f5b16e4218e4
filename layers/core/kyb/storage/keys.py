"""API keys, which live in SSM as SecureStrings and nowhere else."""

from typing import Any

from aws_lambda_powertools.utilities.parameters import BaseProvider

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
        pages = aws.ssm().get_paginator("describe_parameters")
        return {
            parameter["Name"].removeprefix(f"{path}/"): ""
            for page in pages.paginate(ParameterFilters=[{"Key": "Path", "Values": [path]}])
            for parameter in page["Parameters"]
        }


_keys = _Keys()  # type: ignore[no-untyped-call]


def read_key(source: str) -> str | None:
    return str(_keys.get(f"{aws.resource('KYB_KEYS_PATH')}/{source}") or "") or None


def sources_with_keys() -> frozenset[str]:
    """Holds `model` when the model has a key."""
    return frozenset(_keys.get_multiple(aws.resource("KYB_KEYS_PATH")))
