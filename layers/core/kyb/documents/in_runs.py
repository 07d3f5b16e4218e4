"""Every run screens the names in its customer's documents and own words, against the lists as they stand."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from kyb.documents import stored
from kyb.documents.births import with_listed_birth_date
from kyb.documents.candidates import worth_watching
from kyb.documents.formats import plain
from kyb.documents.screening import OutOfTime, hits_on, not_compared
from kyb.domain.customer.reading import Reading, Typed
from kyb.domain.customer.state import Customer
from kyb.domain.identity.legal_forms import words
from kyb.domain.run.party import party_id
from kyb.domain.run.screening import Hit, Quoted, Screening, hit_id
from kyb.screening.library import open_list
from kyb.screening.screen import gravest_first
from kyb.storage.lists import ListStore

# Half of the time that the step has.
TIME_S = 60


def with_documents(
    screening: Screening, customer: Customer, typed: Mapping[str, stored.Contents], store: ListStore
) -> Screening:
    """A party that the run knows by the same name has its own hit, which is not raised twice."""
    deadline = time.monotonic() + TIME_S
    indexes = {used.list: index for used in screening.lists if (index := open_list(store, used.list)[1])}
    hits, unscreened, uncompared = list(screening.hits), [], list(screening.not_compared)
    loaders: dict[str, Callable[[], stored.Contents]] = {
        it.document_id: partial(stored.load, customer.customer_id, it, customer.name)
        for it in customer.documents
    }
    typed = {named.field: contents_of("") for named in customer.typed} | dict(typed)
    loaders |= {field: partial(typed.__getitem__, field) for field in typed}
    for document_id, load in loaders.items() if indexes else ():
        try:
            if time.monotonic() > deadline:
                raise OutOfTime
            contents = load()
            uncompared += not_compared(contents.reading.holders)
            # A name outlasts the words that it stood in.
            names = [*contents.names, *(it for it in customer.typed if it.field == document_id)]
            for list_name, index in indexes.items():
                for named, hit in hits_on(names, list_name, index, deadline):
                    quoted = Quoted(document_id=document_id, page=named.page, quote=named.quote)
                    dated = with_listed_birth_date(hit, named, contents.lines)
                    if not _is_raised(dated, quoted, hits):
                        hits.append(_placed(dated, quoted, hits))
        except OutOfTime:
            unscreened.append(document_id)
    return screening.model_copy(
        update={
            "hits": gravest_first(hits),
            "unscreened_documents": tuple(unscreened),
            "not_compared": tuple(dict.fromkeys(uncompared)),
        }
    )


def names_typed(typed: Mapping[str, stored.Contents]) -> Iterator[Typed]:
    """Those to watch between runs."""
    for field, contents in typed.items():
        wanted = set(worth_watching(contents.names, contents.lines))
        named = (it for it in contents.names if it.name in wanted and it.standing != "prose")
        yield from (Typed(**dict(it), field=field) for it in named)


def contents_of(text: str) -> stored.Contents:
    return stored.Contents(list(plain.read(text)), Reading())


def _placed(hit: Hit, quoted: Quoted, raised: Sequence[Hit]) -> Hit:
    """A clearance holds for the words that were read, so other words give a hit with an id of its own.

    The first in a document keeps the id by which monitoring knows the name.
    """
    if quoted.typed_in or any(other.id == hit.id for other in raised):
        party = party_id("document", hit.party, quoted.document_id, quoted.quote)
        hit = hit.model_copy(update={"party": party, "id": hit_id(party, hit.list, hit.entry_id)})
    return hit.model_copy(update={"document": quoted})


def _is_raised(hit: Hit, quoted: Quoted, raised: Sequence[Hit]) -> bool:
    name = set(words(hit.party_name))
    same_entry = (other for other in raised if (other.list, other.entry_id) == (hit.list, hit.entry_id))
    namesakes = [
        other
        for other in same_entry
        if name <= set(words(other.party_name)) and _covers(other.document, quoted)
    ]
    # With the listed date it is no longer the namesake whose hit was discounted or cleared.
    return any(map(_has_listed_date, namesakes)) if _has_listed_date(hit) else bool(namesakes)


def _covers(earlier: Quoted | None, later: Quoted) -> bool:
    return earlier is None or earlier.document_id == later.document_id or earlier.quote == later.quote


def _has_listed_date(hit: Hit) -> bool:
    return any(
        row.field == "birth_year" and row.verdict in ("agrees", "within_two_years") for row in hit.comparisons
    )
