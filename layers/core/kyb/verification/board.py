"""What a company's officers say of its standing."""

from kyb.domain.run.company import Company, Officers
from kyb.domain.run.ownership import SUBJECT
from kyb.domain.run.reasons import Code
from kyb.domain.run.report import Reason


def board_doubts(company: Company, board: Officers) -> list[Reason]:
    """Left unsaid where the company's status already says more."""
    if company.status in ("dissolved", "insolvent"):
        return []
    url = board.provenance.url
    in_office = (*board.officers, *board.masked)
    if receivers := [officer for officer in in_office if officer.capacity == "receiver"]:
        message = f"{receivers[0].name} is in office as {receivers[0].role}."
        return [Reason(code=Code.receiver_in_office, about=receivers[0].id, message=message, source_url=url)]
    if board.complete and all(officer.capacity == "auxiliary" for officer in in_office):
        message = "The company has no director in office."
        return [Reason(code=Code.no_director, about=SUBJECT, message=message, source_url=url)]
    return []
