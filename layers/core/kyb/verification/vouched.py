"""What a person's verification settles beyond the owners, where no register can say."""

from kyb.domain.identity.people import is_personal
from kyb.domain.run.ownership import SUBJECT
from kyb.domain.run.reasons import Code, Trait
from kyb.domain.run.report import Checked, Reason
from kyb.domain.run.result import Identity
from kyb.ownership.stops import is_official
from kyb.ownership.walk import Walk


def registration_by_document(registration: Checked, identity: Identity) -> Checked:
    """An official register's own doubt stands, and so does every outage and every finding."""
    if identity.company and is_official(identity.company.provenance.source):
        return registration
    standing = tuple(reason for reason in registration.reasons if not reason.kind.has(Trait.STANDING_UNKNOWN))
    if standing == registration.reasons:
        return registration
    message = "No register confirms that the company is active. That rests on the verified document."
    status = registration.check.status if standing else "warning"
    summary = f"{registration.check.summary} {message}"
    return Checked(
        check=registration.check.model_copy(update={"status": status, "summary": summary}),
        reasons=(*standing, Reason(code=Code.registration_by_document, about=SUBJECT, message=message)),
    )


def names_who_runs_it(walk: Walk) -> bool:
    """A corporate trustee or general partner will do, since it is traced like an owner."""
    roles = {holding.role for holding in walk.holdings if holding.owned == SUBJECT}
    has_manager = any(is_personal(manager.name) for manager in walk.declared_managers)
    return has_manager or bool(roles & {"trustee", "general_partner"})
