"""Screening a name without a run."""

from kyb.api.routing import Area, Caller
from kyb.customers.screen_name import NameToScreen, screen_name
from kyb.domain.run.screening import Screening

routes = Area()


@routes.post("/v1/screenings")
def add_screening(actor: Caller, sent: NameToScreen) -> Screening:
    """Screens one name against the lists, and stores nothing. Read each list's status beside the hits."""
    return screen_name(actor, sent)
