"""The lists in use, and the firm's own."""

from http import HTTPStatus
from typing import Annotated

from aws_lambda_powertools.event_handler import Response
from aws_lambda_powertools.event_handler.openapi.params import Query
from pydantic import Field

from kyb.api.routing import Area, Caller, Id
from kyb.customers import own_lists
from kyb.customers.own_lists import ListState, Loading, NewEdition
from kyb.domain.customer.attachment import Upload
from kyb.domain.run.screening import Hit, ListVersion
from kyb.domain.value import Value

routes = Area()


class EntriesQuery(Value):
    person: str = Field(min_length=1, max_length=500)


@routes.get("/v1/lists")
def list_lists() -> list[ListVersion]:
    """Each list in use, the firm's own included."""
    return list(own_lists.versions_in_use())


@routes.get("/v1/list-entries")
def list_entries(query: Annotated[EntriesQuery, Query()]) -> list[Hit]:
    """The entries on the firm's own lists that may be this person."""
    return list(own_lists.find_on_own_lists(query.person))


@routes.post("/v1/list-uploads")
def add_list_upload(actor: Caller) -> Upload:
    """A form with which to send a list to storage: one entry a line, as JSON, gzipped or not."""
    return own_lists.new_list_upload(actor)


@routes.post("/v1/lists/<name>/editions")
def add_edition(actor: Caller, name: Id, sent: NewEdition) -> Response[Loading]:
    """Starts to load an upload as a list of the firm's own, in place of any list of that name."""
    return Response(HTTPStatus.ACCEPTED.value, "application/json", own_lists.load_edition(actor, name, sent))


@routes.get("/v1/lists/<name>")
def get_list(name: Id) -> ListState:
    """A list of the firm's own, and why an edition of it was last refused."""
    return own_lists.own_list_state(name)


@routes.post("/v1/lists/<name>/removal")
def remove_list(actor: Caller, name: Id) -> ListVersion:
    """Deletes a list of the firm's own, with every edition of it."""
    return own_lists.remove_list(actor, name)
