"""The API's routes, one file an area. A route only translates HTTP: what it does is in `kyb.customers`."""

from collections.abc import Iterator
from importlib import import_module

from kyb.api.routing import Area

# What each area's paths begin with after `/v1/`, so that a call imports few areas besides its own.
_AREAS = {
    "runs": ("runs",),
    "review": ("runs",),
    "findings": ("runs",),
    "customers": ("customers", "rebuilds"),
    "true_matches": ("runs", "customers"),
    "imports": ("imports",),
    "investigations": ("customers",),
    "asking": ("customers",),
    "link": ("link",),
    "cases": ("cases", "acceptances"),
    "proposals": ("proposals", "customers"),
    "records": ("customers", "retention"),
    "screenings": ("screenings",),
    "lists": ("lists", "list-entries", "list-uploads"),
    "monitoring": ("monitoring",),
    "policy": ("policy",),
    "report": ("report",),
    "sources": ("sources", "conditions"),
}


def all_areas() -> list[Area]:
    return [_load(name) for name in _AREAS]


def areas_near(path: str) -> Iterator[Area]:
    """Those that may have the path's route. Each is imported when its turn comes."""
    resource = path.removeprefix("/v1/").partition("/")[0]
    return (_load(name) for name, resources in _AREAS.items() if resource in resources)


def _load(name: str) -> Area:
    area: Area = import_module(f"kyb.api.routes.{name}").routes
    return area
