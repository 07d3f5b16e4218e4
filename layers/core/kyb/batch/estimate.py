"""The calls that a batch would spend, for companies that are found and are owned by people alone."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from kyb.domain.lookup import Capability
from kyb.domain.run.request import Request
from kyb.domain.value import Value
from kyb.research.checklist import MAX_NAMES, MAX_OWNERS
from kyb.research.vocabulary import local_search_terms
from kyb.settings import RateLimit
from kyb.sources.catalog import CATALOG, REGISTRIES
from kyb.sources.gateway import LONGEST_WAIT_S


class Spending(Value):
    source: str
    calls: int
    limits: tuple[RateLimit, ...]
    wait_s: int
    """For rate limits to pass."""
    over_quota: bool
    """A limit that is too long to wait for would be reached. The rows after that end as outages."""


def estimate(
    requests: Iterable[Request], on: Collection[str], own_limits: Mapping[str, Sequence[RateLimit]]
) -> list[Spending]:
    calls: Counter[str] = Counter()
    for request in requests:
        for source, count in _calls(request, on):
            calls[source] += count
    return [
        _spending(name, calls[name], own_limits.get(name, source.rate_limits))
        for name, source in CATALOG.items()
        if name in on
    ]


def _calls(request: Request, on: Collection[str]) -> Iterator[tuple[str, int]]:
    enabled = [kind for kind in REGISTRIES if kind.source.name in on]
    registers = [kind for kind in enabled if kind.standing != "directory"]
    lookups: list[tuple[Capability, str]] = [
        ("legal_entity_data", request.country),
        ("officers", request.country),
        ("beneficial_owners", request.country),
    ]
    if not (request.number or request.lei):
        lookups.append(("legal_entity_data", request.country))
    if request.vat:
        lookups.append(("vat_status", request.vat[:2]))
    for capability, place in lookups:
        if register := next((kind for kind in registers if kind.covers(place, capability)), None):
            yield register.source.name, register.calls.get(capability, 1)
    # A directory, the web and the watchlists are each asked about every company.
    for name in set(on) - {kind.source.name for kind in registers}:
        yield name, {"tavily": _searches(request), "wikidata": _pep_searches(request)}.get(name, 1)


def _pep_searches(request: Request) -> int:
    """Two for each person. A company that declares nobody is taken to have one."""
    people = [party for party in request.people if party.kind == "person"]
    return 2 * (len(people) or 1)


def _searches(request: Request) -> int:
    """As the checklist makes them. A company that declares no owner is taken to have one."""
    declared_owners = [person for person in request.people if "owner" in person.roles]
    owners = min(len(declared_owners) or 1, MAX_OWNERS)
    names = min(1 + len(request.trading_names), MAX_NAMES)
    in_local_language = 1 + owners if local_search_terms(request.country) else 0
    return names + owners + in_local_language


def _spending(source: str, calls: int, limits: Sequence[RateLimit]) -> Spending:
    reached = [limit for limit in limits if calls > limit.calls]
    waits = [(calls - 1) // it.calls * it.window_s for it in reached if it.window_s <= LONGEST_WAIT_S]
    return Spending(
        source=source,
        calls=calls,
        limits=tuple(limits),
        wait_s=max(waits, default=0),
        over_quota=len(waits) < len(reached),
    )
