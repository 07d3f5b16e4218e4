"""Why a document may not prove the declared owners. It must affirm them, and leave nothing unexplained."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from kyb.documents.borne_out import affirms_ending, unshown
from kyb.documents.holders import tells_of_change
from kyb.documents.names import is_ordinary, phrases
from kyb.documents.nominees import is_for_another
from kyb.documents.particulars import is_risky, number_in
from kyb.documents.passages import Examined, Passage, examine
from kyb.documents.stored import Contents
from kyb.documents.unaccounted import unaccounted
from kyb.documents.vocabulary import ROLES, is_word, says
from kyb.domain.customer.declaration import is_owner
from kyb.domain.customer.evidence import LARGE_HOLDING_PCT, Doubt
from kyb.domain.customer.reading import MAX_QUOTE, Reading
from kyb.domain.customer.state import Customer
from kyb.domain.identity.country import country_name
from kyb.domain.identity.legal_forms import split_legal_form
from kyb.domain.run.kinds import kind, table
from kyb.domain.run.request import DeclaredParty
from kyb.sources.addresses import places_of

_TITLE_LINES = 5
# Whoever has read so many knows to read the document.
_MOST_UNACCOUNTED = 5
_SERIAL = re.compile(r" \(?(?:No\.? ?)?\d+\)?", re.IGNORECASE)
_OF_ANY_DEED = ("deed", "body", "paper", "heading")
_NEVER_LISTED = frozenset({"gmbh", "ug", "sarl", "srl", "sp_zoo", "sro", "aps", "pty", "pvt", "llp"})


def doubts_about(
    contents: Contents, document: Examined, company: Sequence[str], declared: Customer
) -> Iterator[Doubt]:
    """`document` is the contents as examined, and `company` has the names by which the customer goes."""
    people = declared.people
    is_trade = declared.entity_kind == "sole_trader" and not document.holders
    if any(says(line.text, "bill") for line in contents.lines[:_TITLE_LINES]):
        yield Doubt("unproved", "It is an invoice or a receipt, which bears out nothing about owners.")
    if is_trade and not says(contents.text, "sole_trader"):
        yield Doubt("irrelevant", "It says nothing of a sole trader's business, tax or identity.")
    elif not is_trade:
        yield from _of_subject(document, declared)
    yield from (
        Doubt("unproved", it) for it in (*_of_standing(document, declared), *_of_ends(document, declared))
    )

    # A list of shareholders need not name the directors, unless they are all that is declared.
    for entry in [it for it in people if is_owner(it) or {*it.roles} & {*ROLES}] or people:
        yield from (Doubt("unproved", it) for it in unshown(entry, document, has_shares=not is_trade))
    marked = [line for line in contents.lines if any(cell.mark for cell in line.cells)]
    unseen = examine(Contents(marked, Reading()), company, people)
    for passage in islice((it for entry in people for it in unseen.near(entry.name)), 1):
        yield Doubt("unproved", f"Some of this is struck through or hidden: {passage.quote}")
    if not any(document.holders.values()) and tells_of_change(contents.lines):
        said = "It tells of shares changing hands, and who holds them now could not be read."
        yield Doubt("unproved" if _changes_nothing(document) else "changed", said)
    has_holders = kind(declared.entity_kind).has_shares and declared.ends != "listed"
    nominal = next((it for it in document.passages if has_holders and is_for_another(it, document)), None)
    if nominal:
        yield Doubt("changed", f"It says that shares are held for somebody else: {nominal.quote}")
    others = (doubt for it in document.passages if it is not nominal for doubt in unaccounted(it, document))
    yield from islice(others, _MOST_UNACCOUNTED)


def _changes_nothing(document: Examined) -> bool:
    """Articles only allow a sale, and one to a declared owner is how that owner came by the shares."""
    owners = {entry.name for entry in document.people if is_owner(entry)}

    def is_harmless(passage: Passage) -> bool:
        known = [party for party in passage.parties if party.name in owners]
        if known:
            return all(party.before.endswith((" to ", " an ")) for party in known)
        return says(passage.rest, "rule")

    changes = [passage for passage in document.passages if says(passage.text, "change")]
    return bool(changes) and all(map(is_harmless, changes))


def _of_subject(document: Examined, declared: Customer) -> Iterator[Doubt]:
    name, passages = document.company, document.passages
    title = next((it.about for it in passages if it.about not in document.bodies), None)
    if not title and not kind(declared.entity_kind).has_shares:
        title = next(_trusts_named(document), None)
    if title and not document.naming(name):
        yield Doubt("irrelevant", f"It is headed “{title}”, and does not name {name}.")
    is_apt = any(it.is_of_holding or it.roles or says(it.rest, "office") for it in passages)
    is_apt |= any(it.parties and it.rest.rstrip(" .").endswith("%") for it in passages)
    if not (is_apt or document.holders or declared.ends or kind(declared.entity_kind).ends):
        yield Doubt("irrelevant", "It says nothing of holders or shares.")


def _trusts_named(document: Examined) -> Iterator[str]:
    """Trusts and foundations that are given no role. No legal form marks their names."""
    for passage in document.passages:
        is_party = passage.roles or any(map(passage.names, document.bodies))
        for phrase in () if is_party else phrases(_SERIAL.sub("", passage.text)):
            *others, last = phrase.text.split()
            own = [it for it in others if not is_ordinary(it) and not is_word(it, *_OF_ANY_DEED)]
            if own and is_word(last, "body"):
                yield passage.text[:MAX_QUOTE]


def _of_standing(document: Examined, declared: Customer) -> Iterator[str]:
    """Below the first holder, a number may be somebody else's."""
    name, known = document.company, {*document.holders, *(entry.name for entry in document.people)}
    own = [it for it in document.passages if it.about == name and not it.fields]
    for passage in takewhile(lambda it: not any(map(it.names, known)), document.passages):
        number = re.sub(r"\D", "", number_in(passage.text) or "").lstrip("0")
        if passage.about == name and declared.number and number not in re.sub(r"\D", "", declared.number):
            yield f"The company's number is {declared.number}, but it says: {passage.quote}"
    countries = {declared.country, *(entry.country for entry in document.people)}
    for passage in (it for it in own if not says(it.rest, "birth", "nationality", "denial")):
        # Two capitals may be anything, as in DD/MM.
        places = places_of(re.sub(r":| in |\b[A-Z]{2}\b", ",", passage.rest[:MAX_QUOTE]))
        if place := next((it for it in places if it not in countries and is_risky(it)), None):
            yield f"It names {country_name(place)}, which is not declared and carries a risk: {passage.quote}"
            break
    ended = (it for it in own if says(it.rest, "wound_up") and not says(it.rest, "denial", "nothing", "rule"))
    yield from (f"It says that {name} may have ended: {it.quote}" for it in islice(ended, 1))


def _of_ends(document: Examined, declared: Customer) -> Iterator[str]:
    shares = [pct or 0 for pct in document.holders.values()]
    # A list of several holders is taken to have the largest.
    has_all_large = all(shares) and (len(shares) > 2 or sum(shares) > 100 - LARGE_HOLDING_PCT)
    parties: list[Customer | DeclaredParty] = [declared, *declared.people]
    for party in parties:
        ending = party.ends or kind(party.entity_kind).ends
        if ending is None or (ending == "dispersed" and party is declared and has_all_large):
            continue
        if ending == "listed" and _is_private(party.name, party.country):
            yield f"The shares of {party.name} cannot be listed, given its legal form."
        elif not affirms_ending(document, party.name, ending):
            yield f"Nothing in it bears out this statement about {party.name}: {table().ends[ending].title}."


def _is_private(name: str, country: str | None) -> bool:
    """Elsewhere a Ltd may be listed, and so may a GmbH & Co. KGaA."""
    forms = split_legal_form(name)[1]
    return "kgaa" not in forms and bool(forms & _NEVER_LISTED or ("ltd" in forms and country in ("GB", "IE")))
