"""Register facts as short lines of text, which a researcher can quote."""

from collections.abc import Iterable

from kyb.domain.run.company import Company
from kyb.domain.run.party import Interest
from kyb.research.transcript import Citable


def line(*parts: object) -> str:
    return "; ".join(str(part) for part in parts if part)


def company_line(company: Company) -> str:
    status_differs = company.status_text and company.status_text.lower() != company.status
    return line(
        company.name,
        f"{company.country} number {company.number or 'unknown'}",
        company.legal_form,
        f"status {company.status}" + (f" ({company.status_text})" if status_differs else ""),
        company.incorporated_on and f"incorporated {company.incorporated_on}",
        company.dissolved_on and f"dissolved {company.dissolved_on}",
        company.is_branch and "a branch",
        company.address,
    )


def company_lines(company: Company) -> list[str]:
    return [
        company_line(company),
        *(f"Former name: {name}" for name in company.former_names),
        *(f"Other name: {name}" for name in company.other_names),
        *(flag.detail for flag in company.red_flags),
    ]


def company_entries(
    company: Company, lines: Iterable[str], *, concerns_subject: bool = True
) -> list[Citable]:
    source, url = company.provenance.source, company.provenance.url
    return [Citable(source=source, url=url, text=text, concerns_subject=concerns_subject) for text in lines]


def interests_text(interests: Iterable[Interest]) -> str:
    return ", ".join(dict.fromkeys(map(_interest_text, interests)))


def _interest_text(interest: Interest) -> str:
    if interest.min_pct is None or interest.max_pct is None:
        return (interest.control or interest.interest).replace("_", " ")
    ends = dict.fromkeys(f"{float(end):g}" for end in (interest.min_pct, interest.max_pct))
    return f"{'-'.join(ends)}% of {interest.interest}"
