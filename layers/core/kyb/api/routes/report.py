"""The management figures."""

from typing import Annotated

from aws_lambda_powertools.event_handler.openapi.params import Query

from kyb.api.routing import Area
from kyb.customers.overview import overview
from kyb.domain.book.overview import Overview, OverviewQuery

routes = Area()


@routes.get("/v1/report")
def get_report(query: Annotated[OverviewQuery, Query()]) -> Overview:
    """The book as it stands, and what happened in a period. By default the period is all time."""
    return overview(query)
