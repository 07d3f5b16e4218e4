"""A document set beside the declared people: what it bears out, and what it would put in their place."""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple, Self

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from kyb.domain.customer.attachment import Attachment
from kyb.domain.customer.declaration import is_owner
from kyb.domain.customer.identity import is_same_company
from kyb.domain.customer.reading import DescribedHolder, Holder, Reading, Seen
from kyb.domain.identity.country import country_name, country_of
from kyb.domain.identity.names import compare_company_names, name_keys
from kyb.domain.identity.people import (
    birth_dates_fit,
    fits_initials,
    name_pairs,
    name_words,
    same_person_name,
)
from kyb.domain.run.request import DeclaredParty
from kyb.domain.run.result import Registration
from kyb.domain.value import Value

LARGE_HOLDING_PCT = 25
# A third is often declared as 33.
ROUNDING_PCT = 0.5


class Doubt(NamedTuple):
    """About a document as a whole."""

    kind: Literal["changed", "unproved", "irrelevant"]
    sentence: str


class Mention(Value):
    name: str
    pct: float | None
    """As declared."""
    name_found: bool
    share: Literal["found", "differs", "not_found"] | None
    """None where no share was declared."""
    shares_beside: tuple[float, ...]
    """The percentages that it is said to hold."""

    @classmethod
    def of(cls, entry: DeclaredParty, name_found: bool, shares: Sequence[float]) -> Self:
        pct = float(entry.pct) if entry.pct else None
        share: Literal["found", "differs", "not_found"] | None = "not_found" if pct else None
        if pct and shares:
            share = "differs" if any(_differ(pct, it) for it in shares) else "found"
        beside = tuple(dict.fromkeys(round(it, 2) for it in shares))[:5]
        return cls(name=entry.name, pct=pct, name_found=name_found, share=share, shares_beside=beside)

    @property
    def about_name(self) -> str:
        return "In the text" if self.name_found else "Not in the text"

    @property
    def about_share(self) -> str:
        if self.share is None:
            return ""
        if self.share == "differs":
            return f"{self.pct:g}% was declared, but the text has {self.shares_beside[0]:g}%"
        return f"{self.pct:g}% {'is' if self.share == 'found' else 'is not'} shown for the name"


class ComparedHolder(DescribedHolder):
    declared: bool
    """It is declared as a direct owner."""
    declared_pct: float | None = None
    conflict: str | None = None
    """Why it may be only a namesake of the declared owner."""

    @property
    def differs(self) -> bool:
        return self.pct is not None and self.declared_pct is not None and _differ(self.pct, self.declared_pct)


class CheckedDocument(Attachment):
    mentions: tuple[Mention, ...] = ()
    """One for each declared person. Empty if the document was not searched."""
    holders: tuple[ComparedHolder, ...] = ()
    missing: tuple[Mention, ...] = ()
    """The declared direct owners who are not among the holders, if there are any holders."""
    seen: tuple[Seen, ...] = ()
    model_note: str | None = None
    objections: tuple[str, ...] = ()
    """Why a verification against it needs `despite`."""
    contradicts: bool = False
    """It shows other owners than the declared ones, and does not merely fail to show them."""
    is_relevant: SkipJsonSchema[bool] = Field(True, exclude=True)
    """Nothing shows that it is about another company, or about something else than its holders."""
    contradictions: SkipJsonSchema[tuple[str, ...]] = Field((), exclude=True)
    """The objections, other than to its holders, for which it `contradicts`."""
    names_company: SkipJsonSchema[bool] = Field(False, exclude=True)

    @property
    def differs(self) -> bool:
        """Whether adopting its holders would change the declared owners."""
        unlike = (not it.declared or it.differs or (it.pct and not it.declared_pct) for it in self.holders)
        return bool(self.missing) or any(unlike) or any(it.conflict for it in self.holders)


def check(
    document: Attachment,
    reading: Reading,
    described: Sequence[DescribedHolder],
    people: Sequence[DeclaredParty],
    mentions: Sequence[Mention],
    company: Sequence[str],
    doubts: Sequence[Doubt],
    risky_places: Collection[str],
) -> CheckedDocument:
    """`company` has the names by which the customer goes."""
    found = dict(zip(people, mentions, strict=True))
    direct = [entry for entry in people if is_owner(entry) and _holds_in(entry, company)]
    own = [holder for holder in described if not _is_further_up(holder, people, direct)]
    holders = tuple(_compared(holder, direct) for holder in own)
    missing = [entry for entry in direct if holders and not any(_is(entry, holder) for holder in holders)]
    places = list(_undeclared_places(holders, direct, risky_places))
    objections = [f"{document.note}"] if document.legibility != "text" else []
    if document.has_text:
        objections += (*_against_holders(holders), *places, *(doubt.sentence for doubt in doubts))
    kinds = {doubt.kind for doubt in doubts}
    plain = _without_other_forms(holders, missing)
    shows_others = "changed" in kinds or bool(places) or _shows_other_owners(plain, people, direct)
    return CheckedDocument(
        **dict(document),
        mentions=tuple(found.values()) if document.has_text else (),
        holders=holders,
        missing=tuple(found[entry] for entry in missing),
        seen=reading.seen,
        model_note=reading.model_note,
        objections=tuple(objections),
        contradicts=shows_others and "irrelevant" not in kinds,
        is_relevant="irrelevant" not in kinds,
        contradictions=(*places, *(doubt.sentence for doubt in doubts if doubt.kind == "changed")),
    )


def as_owners(
    holders: Sequence[ComparedHolder], people: Sequence[DeclaredParty], company: Sequence[str]
) -> tuple[DeclaredParty, ...]:
    """A holder keeps what was declared of it, such as a date of birth, and whoever stands behind it."""
    owners = []
    for holder in holders:
        namesakes = [entry for entry in people if _is(entry, holder) and not _conflict(entry, holder)]
        is_clear = len({(it.birth_date, it.number) for it in namesakes}) == 1
        is_clear &= sum(_is(namesakes[0], other) for other in holders) == 1 if namesakes else False
        known: dict[str, object] = (
            namesakes[0].model_dump(exclude={"owns"})
            if is_clear
            else {"name": holder.name, "kind": holder.kind}
        )
        rows = set(holder.quote.split(" … "))
        fellows = (it.name for it in holders if it.is_joint and rows.intersection(it.quote.split(" … ")))
        known["joint_holding"] = next(fellows) if holder.is_joint else None
        known["birth_date"] = known.get("birth_date") or holder.birth_date
        if holder.places:
            # A number means nothing without its country.
            known["number"] = known.get("number") or holder.number
            known["country"] = known.get("country") or holder.places[0]
        owners.append(DeclaredParty.model_validate(known | {"roles": ("owner",), "pct": holder.pct or None}))
    replaced = {holder.name.casefold() for holder in holders if holder.conflict}
    above = [it for it in people if not _holds_in(it, company) and str(it.owns).casefold() not in replaced]
    # The list grows as it is walked, and so takes in each layer above.
    for owner in owners:
        owners += [
            it for it in above if str(it.owns).casefold() == owner.name.casefold() and it not in owners
        ]
    return tuple(owners)


def _differ(one_pct: float, other_pct: float) -> bool:
    crosses = (one_pct > LARGE_HOLDING_PCT) != (other_pct > LARGE_HOLDING_PCT)
    return crosses or abs(one_pct - other_pct) > ROUNDING_PCT


def _holds_in(entry: DeclaredParty, company: Sequence[str]) -> bool:
    return entry.owns is None or entry.owns.casefold() in map(str.casefold, company)


@lru_cache(maxsize=20_000)
def keys_of(name: str) -> frozenset[object]:
    """Names that share none of these need not be compared."""
    return frozenset((*name_keys(name), *name_pairs(name), tuple(sorted(name_words(name)))))


def _is(entry: DeclaredParty, holder: Holder) -> bool:
    if keys_of(entry.name).isdisjoint(keys_of(holder.name)):
        return False
    if compare_company_names(entry.name, holder.name) != "different":
        return True
    return entry.kind == holder.kind == "person" and same_person_name(entry.name, holder.name)


def _is_further_up(holder: Holder, people: Sequence[DeclaredParty], direct: Sequence[DeclaredParty]) -> bool:
    """A chart lists each layer's holders, so its shares do not add up and are left unread."""
    leaves_room = 100 - sum(entry.pct or 0 for entry in direct) >= LARGE_HOLDING_PCT
    if holder.pct is not None or leaves_room or any(_is(entry, holder) for entry in direct):
        return False
    return any(entry.pct and _is(entry, holder) for entry in people)


def _compared(holder: DescribedHolder, direct: Sequence[DeclaredParty]) -> ComparedHolder:
    own = [entry for entry in direct if _is(entry, holder)]
    declared_pct = float(sum(entry.pct or 0 for entry in own)) or None
    conflicts = [_conflict(entry, holder) for entry in own]
    conflict = conflicts[0] if own and all(conflicts) else None
    return ComparedHolder(**dict(holder), declared=bool(own), declared_pct=declared_pct, conflict=conflict)


def _conflict(entry: DeclaredParty, holder: DescribedHolder) -> str | None:
    """People move, so only an organisation is told from its namesake by a country."""
    born, stated = entry.birth_date, holder.birth_date
    if not birth_dates_fit(born, stated):
        return f"It gives {holder.name} the date of birth {stated}, where {born} is declared."
    countries = [country_of(place) for place in holder.places if holder.kind == "company"]
    if entry.country and countries and country_of(entry.country) not in countries:
        declared = country_name(entry.country)
        return f"It puts {holder.name} in {country_name(countries[0])}, where {declared} is declared."
    numbered = (Registration(name=entry.name, country="", number=it.number) for it in (entry, holder))
    if not is_same_company(*numbered):
        return f"It gives {holder.name} the number {holder.number}, where {entry.number} is declared."
    return None


def _undeclared_places(
    holders: Sequence[DescribedHolder], direct: Sequence[DeclaredParty], risky: Collection[str]
) -> Iterator[str]:
    """A run weighs only the countries that are declared."""
    for holder in holders:
        declared = {entry.country for entry in direct if _is(entry, holder)}
        for place in (it for it in holder.places if it in risky and it not in declared):
            yield f"It puts {holder.name} in {country_name(place)}, which is not declared and carries a risk."


def _without_other_forms(
    holders: Sequence[ComparedHolder], missing: Sequence[DeclaredParty]
) -> list[ComparedHolder]:
    """A missing owner may stand under initials or a longer name, which neither proves nor contradicts."""
    kept = [(holder, set(name_words(holder.name))) for holder in holders]
    for entry in (it for it in missing if it.kind == "person"):
        own = set(name_words(entry.name))
        alike = (at for at, (holder, written) in enumerate(kept) if own & written and _may_be(entry, holder))
        if (at := next(alike, None)) is not None:
            del kept[at]
    return [holder for holder, _ in kept]


def _may_be(entry: DeclaredParty, holder: ComparedHolder) -> bool:
    differs = entry.pct and holder.pct and _differ(float(entry.pct), holder.pct)
    if holder.declared or holder.kind != "person" or differs or _conflict(entry, holder):
        return False
    return same_person_name(entry.name, holder.name) or fits_initials(holder.name, entry.name)


def _shows_other_owners(
    holders: Sequence[ComparedHolder], people: Sequence[DeclaredParty], direct: Sequence[DeclaredParty]
) -> bool:
    above = [entry for entry in people if is_owner(entry) and entry not in direct]
    # The list may be that of a declared parent.
    unlike = [holder for holder in holders if not any(_agrees(entry, holder) for entry in above)]
    undeclared = [holder.pct or 0 for holder in unlike if not holder.declared]
    room_pct = 100 - float(sum(entry.pct or 0 for entry in direct))
    if undeclared and (room_pct <= ROUNDING_PCT or sum(undeclared) > room_pct + ROUNDING_PCT):
        return True
    differs = any(holder.differs or holder.conflict for holder in unlike)
    return differs or any(pct >= LARGE_HOLDING_PCT for pct in undeclared)


def _agrees(entry: DeclaredParty, holder: Holder) -> bool:
    gap_pct = abs(float(entry.pct) - holder.pct) if entry.pct and holder.pct else 0
    return _is(entry, holder) and gap_pct <= ROUNDING_PCT


def _against_holders(holders: Sequence[ComparedHolder]) -> Iterator[str]:
    for holder in holders:
        if holder.conflict:
            yield holder.conflict
        if holder.differs:
            yield f"It gives {holder.name} {holder.pct:g}%, where {holder.declared_pct:g}% is declared."
        elif holder.pct is None and not holder.declared:
            yield f"It names {holder.name}, who is not declared, with a share that could not be read."
        elif holder.pct and holder.pct >= LARGE_HOLDING_PCT and not holder.declared:
            yield f"It gives {holder.pct:g}% to {holder.name}, who is not declared as an owner."
