"""Why a branch of the walk stops, given what the registers answered."""

from datetime import timedelta

from kyb.domain.identity.people import is_personal
from kyb.domain.lookup import Missing
from kyb.domain.run.company import Company, Officers
from kyb.domain.run.ownership import End, Gap
from kyb.domain.run.party import Owner, OwnerAnswers, Owners, Party
from kyb.domain.run.reasons import Code, Trait
from kyb.domain.run.report import Reason, about
from kyb.ownership.gaps import gap, held_for_others
from kyb.ownership.visit import Visit, confirms
from kyb.sources.declared import registries_among, source_named

_STALE_AFTER = timedelta(days=365)


def register_answer(answers: OwnerAnswers) -> Owners | None:
    """The best answer that says anything of people. Adding a second would count each owner twice."""
    disclosing = [it for it in answers.answers if isinstance(it, Owners) and it.discloses_people]
    telling = (it for it in disclosing if it.owners or it.statements or it.exemption)
    return next(telling, disclosing[0] if disclosing else None)


def is_official(source: str | None) -> bool:
    return any(it.standing == "official" for it in registries_among([source]))


def trouble(party: Party, visit: Visit) -> list[Reason]:
    """The chain goes on above a parent in trouble, but its owners may not be in control for long."""
    record = visit.record
    if not isinstance(record, Company):
        return []
    officers = visit.officers.officers if isinstance(visit.officers, Officers) else ()
    url = record.provenance.url
    if record.status == "insolvent" or any(officer.capacity == "receiver" for officer in officers):
        message = f"{party.name}, a parent company, is in insolvency or liquidation."
        return [Reason(code=Code.ownership_parent_insolvent, about=party.id, message=message, source_url=url)]
    return [
        Reason(
            code=Code.ownership_parent_flagged,
            about=about(party.id, flag.code, flag.sign),
            message=f"{party.name}: {flag.detail}",
            source_url=url,
        )
        for flag in record.red_flags
        if Code(flag.code).has(Trait.GRAVE)
    ]


def flagged(party: str, name: str) -> Reason:
    message = f"The register marks {name} as sanctioned."
    return Reason(code=Code.sanctions_flagged_by_register, about=party, message=message)


def unfinished(party: str) -> Gap:
    return gap(party, "outage", "The lookup of its owners did not finish.")


def as_what_it_is(owner: Owner) -> Owner:
    """An organisation that was filed as an individual must not end a branch."""
    if owner.protected or owner.party.kind != "person" or is_personal(owner.party.name):
        return owner
    return owner.model_copy(update={"party": owner.party.model_copy(update={"kind": "other"})})


def non_compliance(name: str, register: Owners) -> list[Reason]:
    url = register.provenance.url
    return [
        Reason(
            code=Code.ownership_non_compliance,
            about=about(url, statement.text),
            message=f"{name}: {statement.text}",
            source_url=url,
        )
        for statement in register.statements
        if statement.kind == "non_compliance"
    ]


def at_owner(party: str, owner: Owner) -> Gap | None:
    if owner.protected:
        return gap(party, "undisclosed", "The register protects this owner's identity.")
    via = next((interest.via for interest in owner.interests if interest.via), None)
    return held_for_others(party, via) if via else None


def without_identifier(party: Party) -> Gap:
    if party.kind == "other":
        return gap(party.id, "not_covered", "It is neither a person nor a company in a register of owners.")
    reason = "It has no number in a register that can be read, and a name alone is not followed."
    return gap(party.id, "not_covered", reason)


def at_record(party: Party, visit: Visit) -> Gap | None:
    record = visit.record
    if isinstance(record, Missing):
        return _missing(party.id, record)
    if not confirms(record, party):
        return gap(party.id, "unconfirmed", f"The number filed for it belongs to {record.name}.")
    if record.status == "dissolved":
        return gap(party.id, "dissolved", "It is dissolved, so the chain of ownership is broken here.")
    return None


def at_answers(party: str, answers: OwnerAnswers) -> list[Gap | End]:
    register = register_answer(answers)
    if register is None:
        return [_without_register(party, answers)]
    stops: list[Gap | End] = [
        gap(party, "undisclosed", f"The register says: {statement.text}")
        for statement in register.statements
        if statement.kind in ("unidentified", "non_compliance")
    ]
    # A copy of the register may lack whoever has bought in since.
    stops += [
        gap(party, "outage", answer.detail)
        for answer in answers.answers
        if isinstance(answer, Missing) and answer.status == "unavailable" and is_official(answer.source)
    ]
    if register.failure and register.failure.status == "unavailable":
        stops.append(gap(party, "outage", register.failure.detail))
    elif not register.complete:
        stops.append(gap(party, "bound", "The register lists more owners than were read."))
    refreshed_at = register.provenance.refreshed_at
    if refreshed_at and register.provenance.retrieved_at - refreshed_at > _STALE_AFTER:
        stops.append(gap(party, "no_data", f"The source last read its owners on {refreshed_at.date()}."))
    if register.exemption:
        stops.append(End(party=party, cause="listed", reason=register.exemption))
    if stops or register.owners:
        return stops
    if nobody := next((it for it in register.statements if it.kind == "no_owner"), None):
        return [End(party=party, cause="no_owner", reason=nobody.text)]
    if not is_official(register.provenance.source):
        title = source_named(register.provenance.source).title
        return [gap(party, "not_found", f"No register of its owners can be read, and {title} names none.")]
    said = " ".join(statement.text for statement in register.statements)
    return [gap(party, "no_data", f"The register names no current owner and no exemption. {said}".strip())]


def _without_register(party: str, answers: OwnerAnswers) -> Gap:
    misses = [answer for answer in answers.answers if isinstance(answer, Missing)]
    if outage := next((miss for miss in misses if miss.status == "unavailable"), None):
        return _missing(party, outage)
    if misses and len(misses) == len(answers.answers):
        return _missing(party, misses[-1])
    return gap(party, "not_found", "No source names its owners; at most its accounting parents are known.")


def _missing(party: str, missing: Missing) -> Gap:
    if missing.status == "unavailable":
        return gap(party, "outage", missing.detail)
    if missing.status == "not_covered":
        return gap(party, "not_covered", missing.detail)
    # Only a company's own register can show that a record does not exist.
    if is_official(missing.source):
        return gap(party, "unconfirmed", missing.detail)
    return gap(party, "not_found", f"No register of its owners could be read. {missing.detail}")
