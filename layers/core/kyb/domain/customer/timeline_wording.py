"""A timeline's entry as a sentence, the same in a terminal, in the console and in a dossier."""

from kyb.domain.customer.timeline import (
    Answered,
    AnyEntry,
    Asked,
    Assigned,
    Attached,
    Chosen,
    Cleared,
    Closed,
    Decided,
    Declined,
    Dismissed,
    Erased,
    Held,
    LinkRevoked,
    Noted,
    Proposal,
    Rated,
    Redacted,
    Reinstated,
    Released,
    RunEnded,
    VerificationWithdrawn,
    Verified,
    Withdrawn,
)
from kyb.domain.run.verdict import verdict_of

_DECIDED = {"approve": "Approved", "reject": "Rejected", "escalate": "Escalated"}


def sentence(entry: AnyEntry) -> str:  # noqa: C901 - one flat case for each kind
    match entry:
        case RunEnded():
            verdict = verdict_of(entry.status, entry.outcome).label.lower()
            return f"Run {entry.run_id} ({entry.cause.replace('_', ' ')}) ended: {verdict}."
        case Chosen():
            return f"Chose {entry.company.title if entry.company else entry.candidate_id}."
        case Decided():
            warning = f" ({entry.warning})" if entry.warning else ""
            return (
                f"{_DECIDED[entry.decision]} run {entry.run_id}{_as_proposed(entry)}: {entry.reason}{warning}"
            )
        case Cleared():
            return f"Cleared hit {entry.hit_id}{_as_proposed(entry)}: {entry.reason}"
        case Withdrawn():
            return f"Withdrew the clearance of hit {entry.hit_id}: {entry.reason}"
        case Dismissed():
            return f"Dismissed finding {entry.finding_id}{_as_proposed(entry)}: {entry.reason}"
        case Reinstated():
            return f"Reinstated finding {entry.finding_id}: {entry.reason}"
        case Closed():
            return f"Ended the relationship: {entry.reason}"
        case Held():
            return f"{'Released the' if entry.released else 'Placed a'} legal hold: {entry.reason}"
        case Assigned():
            return f"Assigned the case to {entry.assignee_name}." if entry.assignee else "Released the case."
        case Erased():
            return f"Erased the customer{_as_proposed(entry)}: {entry.reason}"
        case Redacted():
            return "This entry was erased."
        case Noted():
            return f"Noted: {entry.text}"
        case Rated():
            return f"Set the rating to {entry.level}: {entry.reason}"
        case Released():
            verb = "Dismissed" if entry.dismissed else "Opened"
            return f"{verb} the case that monitoring held: {entry.reason}"
        case Proposal():
            about = entry.hit_id or entry.finding_id or entry.run_id or "the customer"
            return f"Proposed to {entry.act} {about}: {entry.reason}"
        case Declined():
            return f"Declined proposal {entry.proposal}: {entry.reason}"
        case Attached():
            unreadable = f" {entry.note}" if entry.is_unreadable else ""
            return f"Attached {entry.name} as {entry.document_id}.{unreadable}"
        case Asked():
            return f"Made a link for the customer, which works until {entry.expires_at:%Y-%m-%d}."
        case LinkRevoked():
            return f"Revoked the link: {entry.reason}"
        case Answered():
            left_out = f" It leaves out {', '.join(entry.left_out)}." if entry.left_out else ""
            said = f" It says: {entry.message}" if entry.message else ""
            return f"Gave the customer's answer.{left_out}{said}"
        case Verified():
            return f"Verified the declared people against {entry.document_id}: {entry.reason}"
        case VerificationWithdrawn():
            return f"Withdrew the verification: {entry.reason}"


def _as_proposed(entry: Decided | Cleared | Erased | Dismissed) -> str:
    return f", as {entry.proposed_by_name} proposed" if entry.proposed_by else ""
