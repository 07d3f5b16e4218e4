"""Every run screens the names in its customer's documents and own words, against the lists as they stand."""

import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from kyb.documents import stored
from kyb.documents.births import with_listed_birth_date
from kyb.documents.formats import plain
from kyb.documents.screening import OutOfTime, hits_on
from kyb.domain.customer.reading import Reading
from kyb.domain.customer.state import Customer
from kyb.domain.identity.legal_forms import words
from kyb.domain.run.screening import Hit, Quoted, Screening
from kyb.screening.library import open_list
from kyb.screening.screen import gravest_first
from kyb.storage.lists import ListStore

# Half of the time that the step has.
TIME_S = 60


def with_documents(
    screening: Screening, customer: Customer, typed: Mapping[str, str], store: ListStore
) -> Screening:
    """A party that the run knows by the same name has its own hit, which is not raised twice."""
    deadline = time.monotonic() + TIME_S
    indexes = {used.list: index for used in screening.lists if (index := open_list(store, used.list)[1])}
    hits, unscreened = list(screening.hits), []
    loaders: dict[str, Callable[[], stored.Contents]] = {
        field: partial(_contents_of, text) for field, text in typed.items()
    }
    for document in customer.documents:
        loaders[document.document_id] = partial(stored.load, customer.customer_id, document, customer.name)
    for document_id, load in loaders.items() if indexes else ():
        try:
            if time.monotonic() > deadline:
                raise OutOfTime
            contents = load()
            for list_name, index in indexes.items():
                for named, hit in hits_on(contents.names, list_name, index, deadline):
                    quoted = Quoted(document_id=document_id, page=named.page, quote=named.quote)
                    dated = with_listed_birth_date(hit, named, contents.lines)
                    if not _is_raised(dated, hits):
                        # It takes the place of an earlier document's hit that had no date.
                        hits = [other for other in hits if other.id != hit.id]
                        hits.append(dated.model_copy(update={"document": quoted}))
        except OutOfTime:
            unscreened.append(document_id)
    return screening.model_copy(
        update={"hits": gravest_first(hits), "unscreened_documents": tuple(unscreened)}
    )


def _contents_of(text: str) -> stored.Contents:
    return stored.Contents(list(plain.read(text)), Reading())


def _is_raised(hit: Hit, raised: Sequence[Hit]) -> bool:
    name = set(words(hit.party_name))
    same_entry = (other for other in raised if (other.list, other.entry_id) == (hit.list, hit.entry_id))
    namesakes = [other for other in same_entry if name <= set(words(other.party_name))]
    # With the listed date it is no longer the namesake whose hit was discounted or cleared.
    return any(map(_has_listed_date, namesakes)) if _has_listed_date(hit) else bool(namesakes)


def _has_listed_date(hit: Hit) -> bool:
    return any(
        row.field == "birth_year" and row.verdict in ("agrees", "within_two_years") for row in hit.comparisons
    )
