"""Pairs the figures of one clause with the names in it, where there is only one way to."""

import re
from collections.abc import Iterator
from itertools import pairwise

from kyb.documents.figures import Figure, figures
from kyb.documents.names import (
    Phrase,
    ends_in_legal_form,
    has_legal_form,
    whole_names,
)
from kyb.documents.parties import Cast
from kyb.documents.vocabulary import is_word, says
from kyb.domain.identity.names import compare_company_names

_NOT_HELD = ("indirect", "ceased", "not_shares", "other_matter")


def paired(clause: str, company: str) -> Iterator[tuple[str, Figure]]:
    """Names and figures of one unit must take turns, in the one order or the other."""
    counted = [figure for figure in figures(clause) if figure.unit and not _is_nobodys(clause, figure)]
    if not any(figure.unit == "percent" for figure in counted) and (sole := _sole_holder(clause, company)):
        yield sole, Figure("100", "percent")
        return
    if not counted or says(clause, *_NOT_HELD):
        return
    names = [name for name in whole_names(clause) if not _is_held(clause, name, company)]
    for unit in dict.fromkeys(figure.unit for figure in counted):
        own = [figure for figure in counted if figure.unit == unit]
        edges = [0, *(figure.start for figure in own), len(clause)]
        between = [[name for name in names if start <= name.start < end] for start, end in pairwise(edges)]
        if between[0] and not any(_is_party(clause, name) for name in between[-1]):
            holders = [_holder(clause, group) for group in between[:-1]]
            for at in range(1, len(own)):
                # As in `shares of 500 euros and 200 euros`.
                joint = re.sub(r"\(.*?\)|\W|EUR", " ", clause[own[at - 1].end : own[at].start])
                if not between[at] and unit != "percent" and is_word(joint, "conjunction"):
                    holders[at] = holders[at - 1]
        elif not between[0]:
            holders = [
                _holder(clause, group) if group and _is_given_to(clause, group[0]) else None
                for group in between[1:]
            ]
        else:
            continue
        yield from ((holder, figure) for holder, figure in zip(holders, own, strict=True) if holder)


def _sole_holder(clause: str, company: str) -> str | None:
    """The one party besides the company, unless it is the party that is held."""
    if not says(clause, "sole_holder", "wholly_owned") or says(clause, "unsettled", "lapsed", "ceased"):
        return None
    named = Cast({company: company}, clause).parties(re.sub(r"(?<=\w\w)\.$", "", clause))
    others = [party for party in named if party.name != company and not party.is_bystander]
    if len(others) != 1:
        return None
    is_holder = says(others[0].before, "owned") or not (others[0].is_held or says(clause, "owned"))
    return others[0].name if is_holder else None


def _is_nobodys(clause: str, figure: Figure) -> bool:
    """It is the price of a share, or the whole capital."""
    before, after = " ".join(clause[: figure.start].split()[-3:]), clause[figure.end :].split()
    is_price = figure.unit == "money" and says(" ".join(after[:2]), "each")
    return is_price or (figure.unit != "percent" and says(f"{before} {' '.join(after[:3])}", "issued"))


def _is_held(clause: str, name: Phrase, company: str) -> bool:
    before = " ".join(clause[: name.start].split()[-1:])
    return is_word(before, "held_in") and compare_company_names(name.text, company) != "different"


def _is_party(clause: str, name: Phrase) -> bool:
    """Rather than a place or a calling, such as follows a name in brackets or after a comma."""
    before = clause[: name.start].rstrip()
    is_remark = before.count("(") > before.count(")") or re.search(
        r"(?:[,\d]|\b(?:of|in|at|de|à|en|a|te))$", before
    )
    return name.is_titled or has_legal_form(name.text) or not is_remark


def _is_given_to(clause: str, name: Phrase) -> bool:
    before = clause[: name.start].split()
    return (
        not before[-1][-1].isalpha()
        or is_word(before[-1], "held_by")
        or is_word(" ".join(before[-2:]), "held_by")
    )


def _holder(clause: str, names: list[Phrase]) -> str | None:
    parties = names[:1] + [other for other in names[1:] if _is_party(clause, other)]
    if len(parties) == 2:
        between = clause[parties[0].end : parties[1].start]
        if says(between, "represented_by"):
            parties = parties[:1]
        elif says(between, "acting_for"):
            parties = parties[1:]
    if len(parties) != 1:
        return None
    names = parties
    name = (
        re.split(r" (?:of|for) ", names[0].text)[0]
        if not ends_in_legal_form(names[0].text)
        else names[0].text
    )
    words = name.split()
    while is_word(words[0], "holder", "function") and len(words) > 2:
        del words[0]
    return " ".join(words)
