"""The firm's own lists on a stack. `kyb.screening` is imported late, for the API's cold start."""

import json
from datetime import datetime

from pydantic import ConfigDict, Field

from kyb.domain.actor import Actor
from kyb.domain.customer.attachment import Upload
from kyb.domain.run.screening import Hit, ListVersion
from kyb.domain.sources import SourceError
from kyb.domain.value import Value, now
from kyb.settings import load_settings
from kyb.storage import attachments, aws
from kyb.storage.lists import BucketStore


class NewEdition(Value):
    model_config = ConfigDict(extra="forbid")

    upload_id: str = Field(pattern="^[0-9a-f]{32}$")
    force: bool = False
    """Accepts a list that is much shorter than its last edition."""


class Loading(Value):
    since: datetime
    """The list is in use once its `refreshed_at` is later, and was refused if its `last_error` is."""


class ListState(Value):
    version: ListVersion
    last_error: SourceError | None


def versions_in_use() -> tuple[ListVersion, ...]:
    from kyb.screening.library import list_versions
    from kyb.screening.pointers import lists_in_use

    return list_versions(BucketStore(), lists_in_use(BucketStore(), load_settings().lists))


def own_list_state(name: str) -> ListState:
    from kyb.screening.failures import last_failure
    from kyb.screening.library import list_versions
    from kyb.screening.own_lists import own_name

    [version] = list_versions(BucketStore(), [own_name(name)])
    return ListState(version=version, last_error=last_failure(BucketStore(), version.list))


def new_list_upload(actor: Actor) -> Upload:
    from kyb.screening.own_lists import UPLOADS

    actor.require("approver")
    return attachments.new_upload(UPLOADS)


def load_edition(actor: Actor, name: str, sent: NewEdition) -> Loading:
    """By another function, since indexing a long list takes longer than the API may."""
    from kyb.screening.own_lists import own_name

    actor.require("approver")
    loading, event = Loading(since=now()), json.dumps({"own_list": own_name(name), **sent.model_dump()})
    function = aws.resource("KYB_REFRESH_LISTS_FUNCTION")
    aws.functions().invoke(FunctionName=function, InvocationType="Event", Payload=event)
    return loading


def remove_list(actor: Actor, name: str) -> ListVersion:
    from kyb.screening.own_lists import own_name, remove_own_list

    actor.require("approver")
    return remove_own_list(BucketStore(), own_name(name))


def find_on_own_lists(person: str) -> tuple[Hit, ...]:
    from kyb.screening.own_lists import entries_naming

    return entries_naming(BucketStore(), person)
