"""A customer's page as a file, with what each of its runs concluded."""

from collections.abc import Sequence

from kyb.domain.customer.record import CustomerRecord
from kyb.domain.run.result import Result
from kyb.domain.value import now
from kyb.dossier.pages import environment
from kyb.dossier.standing import Standing


def render_customer_dossier(customer: CustomerRecord, results: Sequence[tuple[Result, str]]) -> str:
    """Each result comes with its hash. The file loads nothing and runs no script."""
    page = environment().get_template("customer.html")
    latest = next((result for result, _ in results if result.run_id == customer.latest_run_id), None)
    return page.render(
        customer=customer,
        standing=Standing(customer),
        as_of=None,
        results=results,
        latest=latest,
        made_at=now(),
    )
