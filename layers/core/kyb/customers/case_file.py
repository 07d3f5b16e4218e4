"""What a model is allowed to know of a customer. No document's words are in it until the policy says so."""

from kyb.domain.brief.concerns import Results, open_hits
from kyb.domain.brief.writing import UNVERIFIED
from kyb.domain.customer.acts.asking import Verified
from kyb.domain.customer.acts.monitoring import Flagged
from kyb.domain.customer.any_entry import AnyEntry
from kyb.domain.customer.investigation import CaseFile, Investigation
from kyb.domain.customer.state import Customer
from kyb.domain.run.reasons import Code
from kyb.storage import timeline
from kyb.storage.policies import current_policy

TIMELINE_ENTRIES, TIMELINE_BYTES = 30, 1_000_000
_MAY_QUOTE_A_DOCUMENT = (Code.document_names_listed_party, Code.earlier_finding_open, Code.open_at_import)


def case_file(customer: Customer, brief: Investigation, results: Results) -> CaseFile:
    shows_documents = current_policy().documents.model
    hidden = UNVERIFIED if shows_documents else (*UNVERIFIED, *_MAY_QUOTE_A_DOCUMENT)
    shown = [concern for concern in customer.unresolved if concern.code not in hidden]
    entries = timeline.newest(customer.customer_id, customer.last_entry, TIMELINE_ENTRIES, TIMELINE_BYTES)
    hides_quotes = bool(customer.documents) and not shows_documents
    return CaseFile(
        brief=brief,
        hidden_codes=hidden,
        hits={hit.id: hit for concern in shown for hit, _ in open_hits(concern, customer, results)},
        timeline=tuple(_line(entry, hides_quotes) for entry in entries),
        documents=tuple(it for it in customer.documents if it.has_text and shows_documents),
    )


def _line(entry: AnyEntry, hides_quotes: bool) -> str:
    may_quote = isinstance(entry, Verified | Flagged) or bool(entry.advice and entry.advice.draft)
    said = f" They wrote: {entry.said}" if entry.said else ""
    words = entry.kind if may_quote and hides_quotes else entry.sentence() + said
    return f"{entry.at.date()}, entry {entry.number}: {words}"
