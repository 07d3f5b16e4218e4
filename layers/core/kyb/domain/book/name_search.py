"""What a search for a customer or a person finds."""

from collections.abc import Sequence

from kyb.domain.customer.timeline import RunEnded
from kyb.domain.identity.legal_forms import split_legal_form, words
from kyb.domain.identity.people import same_person_name
from kyb.domain.run.request import Request
from kyb.domain.run.result import Registration

_FILLERS = ("the", "and")


def searched_names(request: Request, company: Registration | None) -> list[str]:
    registered = (company.name, *company.other_names, company.number) if company else ()
    return [name for name in (request.name, *request.trading_names, request.number, *registered) if name]


def people_in(run: RunEnded) -> set[str]:
    """Under every name that a register or the request gave them."""
    found = {name for it in run.parties if it.kind != "company" for name in (it.name, *it.other_names)}
    declared = {party.name for party in run.request.people if party.kind != "company"}
    return found | declared | set(run.also_named)


def search_words(text: str) -> list[str]:
    """Without the legal form, so that `Limited` finds `Ltd`, unless the text holds nothing else."""
    return [word for word in split_legal_form(text)[0] if word not in _FILLERS] or words(text)


def mentions(name: str, wanted: Sequence[str]) -> bool:
    """Each wanted word starts a word of the name. A single letter or digit must be a word by itself."""
    own = words(name)
    return all(word in own or (len(word) > 1 and any(it.startswith(word) for it in own)) for word in wanted)


def is_that_person(name: str, wanted: str) -> bool:
    return set(words(wanted)) <= set(words(name)) or same_person_name(name, wanted)
