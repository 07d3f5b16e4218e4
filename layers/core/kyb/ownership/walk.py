"""The walk upward from the company: a pure function of what the registers have answered so far."""

from collections.abc import Iterable

from kyb.domain.customer.verification import Verification
from kyb.domain.lookup import Missing
from kyb.domain.run.company import Company, Officers
from kyb.domain.run.ownership import SUBJECT, Associate, End, Gap, Holding, SeniorManager, holders_by_company
from kyb.domain.run.party import Officer, OwnerAnswers, Party
from kyb.domain.run.report import Reason
from kyb.domain.run.request import Request
from kyb.domain.value import Value
from kyb.ownership import stops
from kyb.ownership.associates import Associates
from kyb.ownership.bodies import as_far_as_filed, with_its_document
from kyb.ownership.climb import Climb
from kyb.ownership.declarations import Declaration
from kyb.ownership.gaps import gap, that_matter
from kyb.ownership.masks import Masks
from kyb.ownership.officers import with_shared_ids
from kyb.ownership.settlement import settle
from kyb.ownership.visit import Visit


class Walk(Value):
    parties: tuple[Party, ...]
    """The company itself first, its owners, and all declared people."""
    officers: tuple[Officer, ...]
    """An officer who is also one of the `parties` has that party's id."""
    board: Officers | Missing | None
    """The answer about its officers, with declared people behind the masks that they fit."""
    declared_managers: tuple[SeniorManager, ...]
    associates: tuple[Associate, ...]
    holdings: tuple[Holding, ...]
    gaps: tuple[Gap, ...]
    ends: tuple[End, ...]
    pending: tuple[Party, ...]
    """Companies that are still to be looked up. Until then, each counts as an outage."""
    flagged_as_sanctioned: tuple[str, ...]
    reasons: tuple[Reason, ...]
    """What the registers' statements and the customer's declaration give cause for."""
    unscreened: tuple[Reason, ...]
    """What the search for associates gives cause for."""
    misdated: tuple[str, ...]
    """Declared names that the register has with another birth date. One of the `reasons` says so."""
    verification: Verification | None
    """None unless it covers this very declaration."""
    notes: tuple[str, ...]
    source_url: str | None


def walk(
    request: Request,
    company: Company | None,
    direct: OwnerAnswers | None,
    visits: Iterable[Visit],
    officers: Officers | Missing | None = None,
    verification: Verification | None = None,
) -> Walk:
    visited = {visit.party: visit for visit in visits}
    declaration = Declaration(request, verification)
    masks = Masks(declaration.people)
    board = masks.officers(as_far_as_filed(officers, company)) if isinstance(officers, Officers) else officers
    named = board if isinstance(board, Officers) else None

    climb = Climb(_subject(request, company), visited, masks)
    if company:
        climb.read(SUBJECT, company, direct, board)
    else:
        climb.stop(gap(SUBJECT, "not_found", "It was not identified, so its owners were not looked up."))
    climb.onward()
    declaration.join(climb, named)

    names = {party.id: party.name for party in climb.roster.parties.values()}
    owed = that_matter(climb.stops, climb.holdings, SUBJECT)
    settled = settle(climb.holdings, owed, names, climb.masked, declaration)
    settled.holdings += climb.boards_that_own(settled.holdings)
    parties = climb.roster.parties
    associates = Associates(climb.roster, visited)
    associates.search(climb.chain, settled.holdings)
    direct_owners = holders_by_company(settled.holdings).get(SUBJECT, ())
    register = stops.register_answer(direct) if direct else None
    return Walk(
        parties=tuple(parties.values()),
        officers=with_shared_ids(named.officers if named else (), climb.roster, direct_owners),
        board=board,
        declared_managers=tuple(declaration.managers),
        associates=tuple(associates.found),
        holdings=tuple(settled.holdings),
        gaps=tuple(with_its_document(stop, parties) for stop in settled.stops if isinstance(stop, Gap)),
        ends=tuple(stop for stop in settled.stops if isinstance(stop, End)),
        pending=tuple({party.id: party for party in (*associates.pending, *climb.pending)}.values()),
        flagged_as_sanctioned=tuple(dict.fromkeys(climb.flagged)),
        reasons=(*climb.reasons, *declaration.reasons, *settled.reasons, *masks.reasons()),
        unscreened=tuple(dict.fromkeys(associates.reasons)),
        misdated=tuple(declaration.misdated),
        verification=declaration.verification,
        notes=tuple(dict.fromkeys((*climb.notes, *associates.notes))),
        source_url=register.provenance.url if register else None,
    )


def _subject(request: Request, company: Company | None) -> Party:
    known = company or request
    names = dict.fromkeys((*(company.names if company else ()), request.name, *request.trading_names))
    return Party(
        id=SUBJECT,
        name=known.name,
        kind="company",
        number=known.number,
        country=known.country,
        lei=known.lei,
        iban=request.iban,
        residence=company.home_country if company else None,
        address_country=company.address_country if company else None,
        entity_kind=company.entity_kind if company else None,
        other_names=tuple(name for name in names if name.casefold() != known.name.casefold()),
    )
