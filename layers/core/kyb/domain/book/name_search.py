"""What a search for a customer or a person finds."""

import re
from collections.abc import Iterable, Sequence

from kyb.domain.customer.run_ended import RunEnded
from kyb.domain.identity.legal_forms import split_legal_form, words
from kyb.domain.identity.names import spellings
from kyb.domain.identity.people import same_person_name
from kyb.domain.run.request import Request
from kyb.domain.run.result import Registration

LEFT_OUT = "[erased]"
_FILLERS = ("the", "and")
_MOST_HANDLE_PARTS = 4


def searched_names(request: Request, company: Registration | None) -> list[str]:
    registered = (company.name, *company.other_names, company.number) if company else ()
    return [name for name in (request.name, *request.trading_names, request.number, *registered) if name]


def people_in(run: RunEnded) -> set[str]:
    """Under every name that a register or the request gave them."""
    found = {name for it in run.parties if it.kind != "company" for name in (it.name, *it.other_names)}
    declared = {party.name for party in run.request.people if party.kind != "company"}
    return found | declared | set(run.also_named)


def as_typed(names: Iterable[str]) -> set[str]:
    """Each name, and `Mueller` beside `Müller`."""
    return {typed for name in names for typed in (name, name if name.isascii() else spellings(name)[1])}


def handle(text: str) -> str:
    """A number or a reference, without its spacing, punctuation and case."""
    return "".join(words(text))


def handles(reference: str | None, country: str, number: str | None) -> set[str]:
    """From each part to the end, so that `CUST-1042` is found by `1042`, and a number with its country."""
    found = set()
    for text in (reference or "", f"{country} {number}" if number else ""):
        parts = words(text)
        found |= {"".join(parts[start:]) for start in range(len(parts))[:_MOST_HANDLE_PARTS]}
    return found


def search_words(text: str) -> list[str]:
    """Without the legal form, so that `Limited` finds `Ltd`, unless the text holds nothing else."""
    return [word for word in split_legal_form(text)[0] if word not in _FILLERS] or words(text)


def mentions(name: str, wanted: Sequence[str]) -> bool:
    """Each wanted word starts a word of the name. A single letter or digit must be a word by itself."""
    own = words(name)
    return all(word in own or (len(word) > 1 and any(it.startswith(word) for it in own)) for word in wanted)


def is_that_person(name: str, wanted: str) -> bool:
    return mentions(name, words(wanted)) or same_person_name(name, wanted)


def without_names(text: str, runs: Sequence[RunEnded]) -> str:
    """The reason for an erasure is kept, and people write in it who asked."""
    companies = {name for run in runs for name in searched_names(run.request, run.company)}
    companies |= {party.name for run in runs for party in run.parties if party.kind == "company"}
    people = {name for run in runs for name in people_in(run)}
    references = {run.request.reference for run in runs if run.request.reference}
    # Whole names first, since some scripts leave no space around a word.
    for name in sorted({*companies, *people, *references}, key=len, reverse=True):
        if len(name) > 3 or not name.isascii():
            text = re.sub(re.escape(name), LEFT_OUT, text, flags=re.IGNORECASE)
    telling = {word for name in companies for word in search_words(name)}
    telling |= {word for name in people for word in words(name)}

    def hide(found: re.Match[str]) -> str:
        return LEFT_OUT if any(len(word) > 1 and word in telling for word in words(found[0])) else found[0]

    return re.sub(r"[^\W_]+", hide, text)
