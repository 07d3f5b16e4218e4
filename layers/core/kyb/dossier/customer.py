"""A customer's page as a file, with what each of its runs concluded."""

from collections.abc import Sequence

from kyb.domain.customer.state import Customer
from kyb.domain.run.result import Result
from kyb.dossier.pages import environment
from kyb.dossier.standing import Standing


def render_customer_dossier(customer: Customer, results: Sequence[tuple[Result, str]]) -> str:
    """Each result comes with its hash. The file loads nothing and runs no script."""
    page = environment().get_template("customer.html")
    return page.render(customer=customer, standing=Standing(customer), as_of=None, results=results)
