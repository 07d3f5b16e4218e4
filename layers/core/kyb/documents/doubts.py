"""Why a document may prove nothing of a company's owners, although the declared names stand in it."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from kyb.documents.holders import names_company, tells_of_change
from kyb.documents.layout import Line
from kyb.documents.lists import sentences
from kyb.documents.names import describes, ends_in_legal_form, is_name, is_ordinary, phrases, whole_names
from kyb.documents.nominees import held_for_others
from kyb.documents.stored import Contents
from kyb.documents.vocabulary import is_word, says
from kyb.domain.customer.evidence import Doubt
from kyb.domain.customer.reading import MAX_QUOTE
from kyb.domain.customer.state import Customer
from kyb.domain.identity.legal_forms import split_legal_form, words
from kyb.domain.identity.names import compare_company_names
from kyb.domain.identity.people import same_person_name
from kyb.domain.run.kinds import Ending, Role, kind, table
from kyb.domain.run.request import DeclaredParty

_TITLE_LINES = 5
_TRUST_ROLES: tuple[Role, ...] = ("settlor", "trustee", "protector", "beneficiary")
_NEVER_LISTED = frozenset({"gmbh", "ug", "sarl", "srl", "sp_zoo", "sro", "aps", "pty", "pvt", "llp"})
# As a deed defines its parties: `Ann Lee of York (the "Settlor")`.
_DEFINED = re.compile(r"([^()]+)\((?:hereinafter |called )*the \W?([\w ]+)\W?\)", re.IGNORECASE)


def doubts_about(contents: Contents, company: Sequence[str], declared: Customer) -> Iterator[Doubt]:
    """`company` has the names by which the customer goes."""
    lines, holders = contents.lines, contents.reading.holders
    if declared.entity_kind == "sole_trader" and not holders:
        if _is_bill(lines) or not _speaks_of(lines, "sole_trader"):
            yield Doubt("irrelevant", "It says nothing of a sole trader's business, tax or identity.")
        return
    if not any(holder.pct for holder in holders) and tells_of_change(lines):
        yield Doubt("changed", "It tells of shares changing hands, and who holds them now could not be read.")
    yield from _other_people_in_roles(lines, declared.people)
    if kind(declared.entity_kind).has_shares and declared.ends != "listed":
        for said in islice(held_for_others(contents, company, declared.people), 1):
            yield Doubt("changed", f"It says that shares are held for somebody else: “{said[:MAX_QUOTE]}”")
    endings = []
    parties: list[Customer | DeclaredParty] = [declared, *declared.people]
    for party in parties:
        names = company if party is declared else [party.name]
        ending = party.ends or kind(party.entity_kind).ends
        if ending is None:
            continue
        endings.append(ending)
        if ending == "listed" and _is_private(party.name, party.country):
            yield Doubt("unproved", f"The shares of {party.name} cannot be listed, given its legal form.")
        elif not _bears_out(contents, ending, names):
            statement = table().ends[ending].title
            yield Doubt(
                "unproved", f"Nothing in it bears out this statement about {party.name}: {statement}."
            )
    expected = (*company, *(it.name for it in declared.people), *(holder.name for holder in holders))
    if not names_company(contents.text, *company) and (title := _other_company(_title(lines), expected)):
        yield Doubt("irrelevant", f"It is headed “{title}”, and does not name {company[0]}.")
    elif not _is_about_parties(contents, expected, endings):
        yield Doubt("irrelevant", "It says nothing of holders or shares.")


def _is_private(name: str, country: str | None) -> bool:
    """Elsewhere a Ltd may be listed, and so may a GmbH & Co. KGaA."""
    forms = split_legal_form(name)[1]
    return "kgaa" not in forms and bool(forms & _NEVER_LISTED or ("ltd" in forms and country in ("GB", "IE")))


def _bears_out(contents: Contents, ending: Ending, names: Sequence[str]) -> bool:
    """The word must stand in a heading, or in a sentence that names the party and no other company."""
    lines = contents.lines
    if _is_bill(lines):
        return False
    if ending == "dispersed" and (contents.reading.holders or _speaks_of(lines, "settlor")):
        return _speaks_of(lines, ending)
    headings = filter(_is_heading, _title(lines)) if names_company(contents.text, *names) else ()
    naming = (text for text in sentences(lines) if says(text, ending) and names_company(text, *names))
    return any(says(text, ending) and not _other_company([text], names) for text in (*headings, *naming))


def _title(lines: Sequence[Line]) -> list[str]:
    return [line.text for line in lines[:_TITLE_LINES]]


def _is_heading(text: str) -> bool:
    return sum(word.islower() and not is_ordinary(word) for word in text.split()) < 2


def _is_bill(lines: Sequence[Line]) -> bool:
    return _speaks_of(lines[:_TITLE_LINES], "bill")


def _other_people_in_roles(lines: Sequence[Line], people: Sequence[DeclaredParty]) -> Iterator[Doubt]:
    """A charity's trustees may be declared as its directors."""
    named = dict.fromkeys(_in_roles(lines))
    # A payment has a beneficiary too.
    if all(role == "beneficiary" for role, _ in named):
        return
    for role, name in named:
        fitting = {role, "director"} if role == "trustee" else {role}
        holding_it = [entry.name for entry in people if fitting.intersection(entry.roles)]
        if not _is_among(name, holding_it) and not any(same_person_name(name, it) for it in holding_it):
            yield Doubt("changed", f"It names {name} as {role}, who is not declared as one.")


def _in_roles(lines: Sequence[Line]) -> Iterator[tuple[Role, str]]:
    """After a role's label, up to a remark such as an address, or before its definition."""
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        label, _, rest = ":".join(cell.text for cell in line.cells).partition(":")
        labelled = [(label, rest.strip(": ") or (following.text if following else ""))]
        defined = [(found[2], found[1]) for found in _DEFINED.finditer(line.text)]
        for title, text in labelled + defined:
            for role in (it for it in _TRUST_ROLES if is_word(title, it)):
                for part in re.split(r"[;,] | and ", re.split(r" of (?=[A-Z\d])|, \d|\w:", text)[0]):
                    named = [it.text for it in whole_names(part.strip()) if not describes(it.text, "kin")]
                    yield from ((role, name) for name in named[-1:])


def _other_company(texts: Sequence[str], expected: Sequence[str]) -> str | None:
    titled = (phrase.text for text in texts for phrase in phrases(text))
    companies = (title for title in titled if ends_in_legal_form(title) and is_name(title))
    return next((title for title in companies if not _is_among(title, expected)), None)


def _is_about_parties(contents: Contents, names: Sequence[str], endings: Sequence[Ending]) -> bool:
    """It speaks of holding or running something, or has nothing but the names and figures."""
    if _speaks_of(contents.lines, "holder", "shares", "capital", "standing", *endings):
        return True
    others = set(words(contents.text)) - set(words(" ".join(names)))
    return all(word.isdigit() or is_ordinary(word) for word in others)


def _speaks_of(lines: Sequence[Line], *groups: str) -> bool:
    return any(says(line.text, *groups) for line in lines)


def _is_among(title: str, names: Sequence[str]) -> bool:
    is_spelt_alike = any(compare_company_names(title, name) != "different" for name in names)
    return is_spelt_alike or names_company(title, *names)
