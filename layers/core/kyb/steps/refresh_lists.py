"""Refreshes the stack's sanctions lists, at deploy and then on a schedule."""

from collections.abc import Sequence

from kyb.domain.errors import BadInput
from kyb.screening.download import refresh
from kyb.screening.failures import note_failure
from kyb.screening.library import reindex
from kyb.screening.own_lists import UPLOADS, add_own_list, unpack
from kyb.screening.pointers import lists_in_use
from kyb.screening.publishers import list_names
from kyb.settings import load_settings
from kyb.steps.telemetry import logger
from kyb.storage import attachments
from kyb.storage.lists import BucketStore


def refresh_lists(names: Sequence[str] | None = None, *, force: bool = False) -> list[str]:
    """Every enabled list, or those named. Returns the ones that failed, whose last good copies stay."""
    settings = load_settings()
    failures = refresh(BucketStore(), list_names(names or (), settings), settings, force=force)
    for name, why in failures.items():
        logger().error("A sanctions list was not refreshed", list=name, why=why)
    # A download has built the others' indexes anew.
    for name in lists_in_use(BucketStore(), failures):
        reindex(BucketStore(), name)
    return list(failures)


def load_own_list(name: str, upload_id: str, *, force: bool) -> None:
    """A refusal is noted beside the list, where its sender looks for it."""
    try:
        add_own_list(BucketStore(), name, unpack(attachments.uploaded(UPLOADS, upload_id)), force=force)
    except BadInput as error:
        note_failure(BucketStore(), name, str(error))
    attachments.discard_upload(UPLOADS, upload_id)
