"""The holders that a document names, each once, with a share only where all that it says agrees."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import combinations, pairwise
from typing import Literal

from kyb.documents.figures import figures, is_whole
from kyb.documents.layout import Line, text_of
from kyb.documents.lists import Stake, stakes
from kyb.documents.names import describes, ends_in_legal_form, is_company, is_ordinary, joint_names, phrases
from kyb.documents.shares import Stated, holdings, shares_of
from kyb.documents.tables import Table, tables
from kyb.documents.vocabulary import is_word, says
from kyb.domain.customer.reading import MAX_QUOTE, Holder
from kyb.domain.identity.legal_forms import split_legal_form, words
from kyb.domain.identity.names import compare_company_names
from kyb.domain.identity.people import same_person_name

# Beyond this, comparing each name with each other one takes too long.
_MOST_COMPARED = 200
_LONGEST_NAME = 200


@dataclass(frozen=True)
class Claim:
    """One row or sentence."""

    name: str
    pct: Decimal | None
    quote: str
    page: int
    birth: str = ""


def read_holders(lines: Sequence[Line], company: str) -> list[Holder]:
    """Each table is one account of who holds the company, and the rest of the text is one more."""
    found, stated = list(tables(lines)), Stated.by(lines)
    in_tables = {at for table in found for at in table.span}
    listed = list(stakes(lines, company, in_tables))
    accounts = [added_up(_of_table(table, stated)) for table in found] + [
        added_up(of_stakes(listed, lines, stated))
    ]
    accounts = [account for account in accounts if account]
    if any(compare_company_names(holder.name, company) == "same" for each in accounts for holder in each):
        # The company holds something here, so some of this is about another one.
        return []
    sure = [account for account in accounts if any(holder.pct for holder in account)]
    end = max((*(table.span.stop for table in found), *(stake.span.start for stake in listed)), default=0)
    is_overtaken = is_of_another(lines, company) or tells_of_change(lines[end:])
    if (
        sure
        and not is_overtaken
        and all(_bears_out(sure[0], other) for other in accounts if other is not sure[0])
    ):
        return sure[0]
    everyone = {name_key(holder.name): holder for account in reversed(accounts) for holder in account}
    return [holder.model_copy(update={"pct": None}) for holder in everyone.values()]


def is_of_another(lines: Sequence[Line], company: str) -> bool:
    """Whether a document that names the company also has a heading such as `Shareholders of Other Ltd`."""
    if not names_company(text_of(lines), company):
        return False
    for line in lines:
        for phrase in phrases(line.text) if says(line.text, "holder") else ():
            written = line.text[: phrase.end].split()
            starts = (at + 2 for at, pair in enumerate(pairwise(written)) if _introduces(*pair))
            other = " ".join(written[next(starts, len(written)) :])
            if ends_in_legal_form(other) and not names_company(other, company):
                return True
    return False


def names_company(text: str, *names: str) -> bool:
    """Whether the text has any of the names, with or without its legal form."""
    written = " ".join(words(text))
    stems = (" ".join(split_legal_form(name)[0]) for name in names)
    return any(stem and stem in written for stem in stems)


def tells_of_change(lines: Sequence[Line]) -> bool:
    changes = (line.text for line in lines if says(line.text, "change"))
    return any(
        figure.unit == "shares" or (figure.unit and says(text, "shares"))
        for text in changes
        for figure in figures(text)
    )


def _introduces(word: str, following: str) -> bool:
    return is_word(word, "holder") and is_word(following, "held_in")


def of_stakes(listed: Sequence[Stake], lines: Sequence[Line], stated: Stated) -> list[Claim]:
    """A unit counts if it is given for every holder, and its figures make up the whole."""
    held = [stake for stake in listed if stake.figure.value]
    names = {name_key(stake.name) for stake in held}
    readings = []
    for unit in ("shares", "money", "percent"):
        own = [stake for stake in held if stake.figure.unit == unit]
        total = sum((stake.figure.value for stake in own), Decimal(0))
        if unit == "percent":
            agrees = is_whole([stake.figure for stake in own])
        else:
            agrees = len(own) > 1 and total in stated.totals and not stated.exceeds([total])
            agrees |= any(figure.value == total for figure in stated.issued) and not stated.exceeds([total])
        if agrees and {name_key(stake.name) for stake in own} == names:
            readings.append([_claim(stake, lines, 100 * stake.figure.value / total) for stake in own])
    if readings and all(_bears_out(added_up(readings[0]), added_up(other)) for other in readings):
        return readings[0]
    return [
        _claim(stake, lines, None)
        for stake in held
        if stake.figure.unit != "money" or says(stake.quote, "stock")
    ]


def added_up(claims: Sequence[Claim], read_by: Literal["code", "model"] = "code") -> list[Holder]:
    rows: dict[tuple[object, ...], list[Claim]] = {}
    joint: set[str] = set()
    for claim in claims:
        names = joint_names(claim.name) if _names_somebody(claim.name) and claim.pct != 0 else []
        for name in names:
            rows.setdefault((name_key(name), claim.birth), []).append(replace(claim, name=name))
        joint.update(names if len(names) > 1 else ())
    firsts = [own[0].name for own in rows.values()]
    # Whether `Ann Lee` and `Ann B. Lee` are one holder cannot be told, so neither has a sure share.
    pairs = combinations([name for name in firsts[:_MOST_COMPARED] if not is_company(name)], 2)
    doubtful = {name for pair in pairs if pair[0] != pair[1] and same_person_name(*pair) for name in pair}
    return [
        Holder(
            name=own[0].name,
            kind="company" if is_company(own[0].name) else "person",
            pct=None
            if own[0].pct is None or own[0].name in doubtful
            else round(float(sum(claim.pct or 0 for claim in own)), 2),
            quote=" … ".join(dict.fromkeys(claim.quote for claim in own))[:MAX_QUOTE],
            page=own[0].page,
            read_by=read_by,
            is_joint=own[0].name in joint,
        )
        for own in rows.values()
    ]


def _of_table(table: Table, stated: Stated) -> list[Claim]:
    rows = holdings(table)
    shares: Sequence[Decimal | None] | None = shares_of(table, rows, stated)
    shares = shares or [None] * len(rows)
    return [
        Claim(row.name, pct, row.text, row.lines[0].page, row.birth)
        for row, pct in zip(rows, shares, strict=True)
        if any(figure.value for own in row.figures.values() for figure in own)
    ]


def _claim(stake: Stake, lines: Sequence[Line], pct: Decimal | None) -> Claim:
    return Claim(stake.name, pct, stake.quote, lines[stake.span.start].page)


def _names_somebody(name: str) -> bool:
    if len(name) > _LONGEST_NAME or not name.isprintable():
        return False
    if ends_in_legal_form(name):
        return True
    return (
        any(map(str.isalpha, name))
        and not describes(name, "crowd")
        and not all(map(is_ordinary, name.split()))
    )


def name_key(name: str) -> tuple[str, ...]:
    return tuple(words(name) if is_company(name) else sorted(words(name)))


def _bears_out(account: list[Holder], other: list[Holder]) -> bool:
    """The other names nobody new, and gives nobody another share."""
    shares = {name_key(holder.name): holder.pct for holder in account}
    for holder in other:
        if name_key(holder.name) not in shares:
            return False
        own = shares[name_key(holder.name)]
        if own is not None and holder.pct is not None and abs(own - holder.pct) > 0.1:
            return False
    return True
