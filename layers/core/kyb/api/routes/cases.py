"""Cases: the work that waits for a person."""

from typing import Annotated

from aws_lambda_powertools.event_handler.openapi.params import Query

from kyb.api.paging import PageQuery
from kyb.api.routing import Area, Caller, Id
from kyb.customers.accept import accept
from kyb.customers.find import find_cases, stored_case
from kyb.customers.teamwork import assign
from kyb.domain.book.filters import CaseFilter
from kyb.domain.customer.sent import Acceptance, NewAcceptance, NewAssignment
from kyb.domain.customer.summary import Case
from kyb.domain.value import Value

routes = Area()


class CasesQuery(CaseFilter, PageQuery):
    pass


class CasesPage(Value):
    cases: tuple[Case, ...]
    next_cursor: str | None


@routes.get("/v1/cases")
def list_cases(actor: Caller, query: Annotated[CasesQuery, Query()]) -> CasesPage:
    """The queue: escalated cases first, then the worst, then those that have waited longest."""
    cases, cursor = query.page(find_cases(actor, query, query.after, max(query.limit + 1, 51)))
    return CasesPage(cases=cases, next_cursor=cursor)


@routes.get("/v1/cases/<id>")
def get_case(id: Id) -> Case:
    """One case, open or closed. Its customer has the reasons in full."""
    return stored_case(id)


@routes.post("/v1/cases/<id>/assignment")
def assign_case(actor: Caller, id: Id, sent: NewAssignment) -> Case:
    """Takes an open case, gives it to a colleague, or releases it."""
    return assign(actor, stored_case(id), sent)


@routes.post("/v1/acceptances")
def accept_cases(actor: Caller, sent: NewAcceptance) -> Acceptance:
    """Approves each of these cases that is open and clear, and says why it left any other."""
    return accept(actor, sent)
