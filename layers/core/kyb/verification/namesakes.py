"""Which rows of a name search can be the company."""

from collections.abc import Callable, Iterable

from kyb.domain.identity.country import within
from kyb.domain.identity.legal_forms import split_legal_form
from kyb.domain.identity.names import compare_company_names, resemblance
from kyb.domain.run.company import Company, Matches
from kyb.domain.run.request import Request

MAX_CANDIDATES = 10
WORTH_SHOWING = 80


def is_named(name: str, registered: Iterable[str]) -> bool:
    return any(compare_company_names(name, other) != "different" for other in registered)


def fits(request: Request, company: Company) -> bool:
    names = (full_name(company), *company.other_names, *company.former_names)
    return within(company.country, request.country) and is_named(request.name, names)


def full_name(company: Company) -> str:
    """With its legal form, which some registers keep apart from the name."""
    words, forms = split_legal_form(company.legal_form or "")
    stands_apart = len(forms) == 1 and not words and not split_legal_form(company.name)[1]
    return f"{company.name} {company.legal_form}" if stands_apart else company.name


def pick(request: Request, matches: Matches) -> Company | list[Company]:
    """The one company that the name identifies, or else those that an analyst must choose between."""
    unique = {_key(row): row for row in matches.companies}
    rows = [row for row in unique.values() if within(row.country, request.country)]
    fitting = [row for row in rows if fits(request, row)]
    # A company that has given the name up yields to one that trades under it, but not to a dissolved one.
    current = [row for row in fitting if is_named(request.name, (row.name, *row.other_names))]
    best = _prefer(current or fitting, lambda row: row.status != "dissolved")
    best = _prefer(best, lambda row: not row.is_branch)
    if split_legal_form(request.name)[1]:
        best = _prefer(best, lambda row: compare_company_names(request.name, full_name(row)) == "same")
    if all(row.status == "dissolved" for row in best):
        best += [row for row in fitting if row.status != "dissolved"]
    if len(best) == 1 and not matches.may_go_on(lambda row: row in fitting):
        return best[0]
    near = [row for row in rows if resemblance(request.name, row.name) >= WORTH_SHOWING]
    near.sort(key=lambda row: (row.status == "dissolved", -resemblance(request.name, row.name)))
    return list(dict.fromkeys((*best, *fitting) if fitting else near))[:MAX_CANDIDATES]


def _key(row: Company) -> object:
    """A number is not enough: a branch may carry its parent's, and two courts may give out the same one."""
    return row.country, row.number or row.lei or row, row.name.casefold(), row.is_branch


def _prefer(rows: list[Company], wanted: Callable[[Company], bool]) -> list[Company]:
    return [row for row in rows if wanted(row)] or list(rows)
