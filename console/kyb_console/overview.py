"""The overview's page, and the same figures as a file."""

from collections.abc import Callable
from datetime import date, timedelta
from http import HTTPStatus

from flask import Blueprint
from werkzeug import Response

from kyb.domain.book.overview import Overview
from kyb.domain.value import now
from kyb.dossier.overview import OverviewPage, render_report
from kyb_console.desk import current_desk
from kyb_console.downloads import attachment
from kyb_console.forms import DAY_FAULT
from kyb_console.listing import asked_for, linker, worlds_shown
from kyb_console.pages import page

routes = Blueprint("overview", __name__)

_ENDS = ("from", "to")


@routes.get("/overview")
def overview() -> Response:
    asked = asked_for(_ENDS)
    faults = _faults(asked)
    shown = asked | dict.fromkeys(_ENDS, "") if faults else asked
    return page(
        "overview_page.html",
        HTTPStatus.BAD_REQUEST if faults else HTTPStatus.OK,
        overview=OverviewPage(_figures(shown)),
        asked=asked,
        faults=faults,
        shortcuts=_shortcuts(linker("/overview", asked)),
        download=lambda suffix: linker(f"/overview.{suffix}", shown)(),
    )


@routes.get("/overview.html")
def as_page() -> Response:
    figures = _figures(asked_for(_ENDS))
    return attachment(render_report(figures).encode(), f"kyb-report-{figures.at.date()}.html")


@routes.get("/overview.xlsx")
def as_workbook() -> Response:
    # Imported here, so that no other page waits for openpyxl.
    from kyb_console.workbook import report_workbook

    figures = _figures(asked_for(_ENDS))
    return attachment(report_workbook(figures), f"kyb-report-{figures.at.date()}.xlsx")


def _figures(asked: dict[str, str]) -> Overview:
    return current_desk().client.overview(
        asked["from"] or None, asked["to"] or None, worlds_shown(asked["demo"])
    )


def _faults(asked: dict[str, str]) -> dict[str, str]:
    days = {}
    for name in _ENDS:
        try:
            days[name] = date.fromisoformat(asked[name]) if asked[name] else None
        except ValueError:
            return {name: DAY_FAULT}
    if days["from"] and days["to"] and days["to"] < days["from"]:
        return {"to": "The period ends before it starts."}
    return {}


def _shortcuts(link: Callable[..., str]) -> dict[str, str]:
    today = now().date()
    end_of_last_month = today.replace(day=1) - timedelta(days=1)
    periods = {
        "This month": (today.replace(day=1), ""),
        "Last month": (end_of_last_month.replace(day=1), end_of_last_month),
        "This year": (today.replace(month=1, day=1), ""),
        "All time": ("", ""),
    }
    return {label: link(**{"from": str(first), "to": str(last)}) for label, (first, last) in periods.items()}
