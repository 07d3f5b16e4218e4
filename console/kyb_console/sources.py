"""The sources and lists that a check would use."""

from flask import Blueprint, Response

from kyb_console.desk import current_desk
from kyb_console.pages import page

routes = Blueprint("sources", __name__)


@routes.get("/sources")
def sources() -> Response:
    return page("sources.html", sources=current_desk().client.sources())
