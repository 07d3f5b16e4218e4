"""Refreshes the stack's sanctions lists, at deploy and then on a schedule."""

from collections.abc import Sequence

from aws_lambda_powertools import Logger

from kyb.screening.download import refresh
from kyb.screening.publishers import list_names
from kyb.settings import load_settings
from kyb.storage.lists import BucketStore


def refresh_lists(names: Sequence[str] | None = None, *, force: bool = False) -> list[str]:
    """Every enabled list, or those named. Returns the ones that failed, whose last good copies stay."""
    settings = load_settings()
    failures = refresh(BucketStore(), list_names(names or (), settings), settings, force=force)
    for name, why in failures.items():
        Logger().error("A sanctions list was not refreshed", list=name, why=why)
    return list(failures)
