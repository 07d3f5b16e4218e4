"""What a passage says of holdings and roles that the declaration does not account for."""

import re
from collections.abc import Iterator

from kyb.documents.borne_out import has_role
from kyb.documents.figures import figures
from kyb.documents.names import ends_in_legal_form, is_ordinary
from kyb.documents.passages import Examined, Passage
from kyb.documents.vocabulary import is_word, says
from kyb.domain.customer.declaration import is_owner
from kyb.domain.customer.evidence import LARGE_HOLDING_PCT, ROUNDING_PCT, Doubt
from kyb.domain.identity.legal_forms import words
from kyb.domain.run.kinds import table

# Options make a fully diluted share differ a little.
_DILUTION_PCT = 5
# Whatever the words before it mean, they give a part to the party that follows.
_TOWARDS = re.compile(
    r"(?:(?<![Nn]ame):|[a-z] (?:to|of|for|in|with|by|is|ist|est|an|für|von|à|pour))(?: the| M\w+\.?)? $"
)
# Whole sentences, in plain words. WE stands for the company, and THEY for other companies.
_OF_SUBSIDIARY = re.compile(
    r"(?:WE (?:has|owns) |its |WEs? )?(?:(?!of )\w+ ){0,3}subsidiar(?:y|ies) (?:of WE )?(?:is |are )?THEY"
    r"(?: \d+| which (?:it|WE) (?:wholly )?owns| which is \w+(?: owned)?)?"
    r"|THEY (?:is|are) (?:\w+ ){0,3}subsidiar(?:y|ies) of WE"
    r"|WE (?:holds|owns) (?:\d+ |all )+(?:of )?(?:the (?:issued )?(?:shares|share capital) (?:in|of) )?THEY"
)


def unaccounted(passage: Passage, document: Examined) -> Iterator[Doubt]:
    if _is_of_subsidiary(passage, document):
        return
    yield from _strangers(passage, document)
    named = {party.name for party in passage.parties}
    owners = [entry for entry in document.people if entry.name in named and is_owner(entry)]
    if owners and (says(passage.rest, "lapsed") or _has_remark(passage)):
        yield Doubt("unproved", f"It says more of {owners[0].name} than a plain holding: {passage.quote}")
    highest, known = passage.highest, float(sum(entry.pct or 0 for entry in owners))
    if not passage.parties and passage.is_of_holding and not says(passage.rest, "denial", "total"):
        room_pct = 100 - sum(entry.pct or 0 for entry in document.people if not entry.owns)
        stated = (it.value for it in figures(passage.text) if it.unit == "percent" and it.value <= room_pct)
        highest = float(max(stated, default=highest))
    if not known and any(party.name in document.holders for party in passage.parties):
        known = passage.share or highest
    leeway_pct = _DILUTION_PCT if known >= LARGE_HOLDING_PCT else ROUNDING_PCT
    if highest >= max(LARGE_HOLDING_PCT, known + leeway_pct):
        yield Doubt("unproved", f"It has a share of {highest:g}% that is not declared: {passage.quote}")


def _is_of_subsidiary(passage: Passage, document: Examined) -> bool:
    """What the company holds has no bearing on who holds it."""
    if passage.fields or not passage.parties or passage.about in document.bodies - {document.company}:
        return False
    said = words(passage.parties[0].before)
    for party in passage.parties:
        other = "THEY" if ends_in_legal_form(party.name) else "?"
        said += ["WE" if party.name == document.company else other, *words(party.after)]
    shape = re.sub(r"THEY(?: (?:and )?THEY)+", "THEY", " ".join(said).replace("the company", "WE"))
    return bool(_OF_SUBSIDIARY.fullmatch(shape))


def _strangers(passage: Passage, document: Examined) -> Iterator[Doubt]:
    """A holder that was read is compared elsewhere, and may be too small to matter."""
    for party in passage.parties:
        entries = [entry for entry in document.people if entry.name == party.name]
        is_declared = any(is_owner(it) or any(has_role(it, role) for role in passage.roles) for it in entries)
        if is_declared and passage.roles and says(party.after, "lapsed"):
            yield Doubt("unproved", f"The role of {party.name} may have ended: {passage.quote}")
        if is_declared or party.name in document.bodies or party.is_bystander:
            continue
        is_holder = party.name in document.holders or (passage.fields and not party.before)
        acts = party.before[-2:] in ("", ", ") and re.match(r" [a-z]{3}", party.after)
        has_a_part = (acts or _TOWARDS.search(party.before)) and not says(party.name, "paper")
        if passage.roles:
            role = min(passage.roles, key=lambda role: not says(party.after, role))
            # A payment has a beneficiary too, so only a trust's own papers contradict it.
            is_sure = role != "beneficiary" and any("settlor" in entry.roles for entry in document.people)
            said = f"It names {party.name} as {table().roles[role].lower()}, who is not declared as one"
            yield Doubt("changed" if is_sure else "unproved", f"{said}: {passage.quote}")
        elif not is_holder and (passage.is_of_holding or (has_a_part and not entries)):
            yield Doubt("unproved", f"It names {party.name}, whose part is not declared: {passage.quote}")


def _has_remark(passage: Passage) -> bool:
    """In brackets beside a holder's name, only a date, a number, a place or an office is plain."""
    if any(
        says(label, "remark") and words(value) and not is_word(value, "nothing", "denial")
        for label, value in passage.fields
    ):
        return True
    remark = re.match(r"\W*\(([^()\d]+)\)", passage.rest) if passage.fields else None
    small = filter(str.islower, remark[1].split()) if remark else ()
    return any(not is_ordinary(word) and not is_word(word, "paper", "office", "birth") for word in small)
