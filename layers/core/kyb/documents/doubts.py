"""Why a document may prove nothing of a company's owners, although the declared names stand in it."""

from collections.abc import Iterator, Sequence

from kyb.documents.holders import names_company, tells_of_change
from kyb.documents.names import ends_in_legal_form, is_name, is_ordinary, phrases
from kyb.documents.stored import Contents
from kyb.documents.vocabulary import says
from kyb.domain.customer.evidence import Doubt
from kyb.domain.identity.legal_forms import words
from kyb.domain.identity.names import compare_company_names

_TITLE_LINES = 5


def doubts_about(contents: Contents, company: Sequence[str], declared: Sequence[str]) -> Iterator[Doubt]:
    """`company` has the names by which the customer goes."""
    lines, holders, text = contents.lines, contents.reading.holders, contents.text
    if not any(holder.pct for holder in holders) and tells_of_change(lines):
        yield Doubt(
            "changed_hands", "It tells of shares changing hands, and who holds them now could not be read."
        )
    if names_company(text, *company):
        return
    expected = (*company, *declared, *(holder.name for holder in holders))
    titled = (phrase.text for line in lines[:_TITLE_LINES] for phrase in phrases(line.text))
    for title in titled:
        is_a_company = ends_in_legal_form(title) and is_name(title)
        if is_a_company and not _is_among(title, expected):
            yield Doubt("irrelevant", f"It is headed “{title}”, and does not name {company[0]}.")
            return
    if not _is_about_parties(contents, declared):
        yield Doubt("irrelevant", f"It does not name {company[0]}, and says nothing of holders or shares.")


def _is_about_parties(contents: Contents, declared: Sequence[str]) -> bool:
    """It speaks of holding or running something, or has nothing but their names and figures."""
    if any(says(line.text, "holder", "shares", "capital", "standing") for line in contents.lines):
        return True
    others = set(words(contents.text)) - set(words(" ".join(declared)))
    return all(word.isdigit() or is_ordinary(word) for word in others)


def _is_among(title: str, names: Sequence[str]) -> bool:
    is_spelt_alike = any(compare_company_names(title, name) != "different" for name in names)
    return is_spelt_alike or names_company(title, *names)
