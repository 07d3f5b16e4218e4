"""What follows from an organisation's kind, where it is no plain company."""

from collections.abc import Mapping

from kyb.domain.lookup import Missing
from kyb.domain.run.company import Company, Officers
from kyb.domain.run.kinds import kind, table
from kyb.domain.run.ownership import End, Gap
from kyb.domain.run.party import Officer, Party
from kyb.ownership.gaps import UNTRACED
from kyb.ownership.stops import is_official


def end_by_legal_form(party: str, record: Company, board: Officers | Missing | None) -> End | None:
    """Nobody owns an association or a public body, so its register has no owner to name."""
    its_kind = kind(record.entity_kind)
    if not (its_kind.register_ends and its_kind.ends and is_official(record.provenance.source)):
        return None
    is_board_known = isinstance(board, Officers) and board.complete and bool(directors(board))
    if its_kind.needs and not is_board_known:
        return None
    reason = f"{table().ends[its_kind.ends].title}: its legal form is {record.legal_form}."
    return End(party=party, cause="state" if its_kind.ends == "public_body" else "no_owner", reason=reason)


def directors(board: Officers | Missing | None) -> list[Officer]:
    officers = board.officers if isinstance(board, Officers) else ()
    return [it for it in officers if it.kind == "person" and it.capacity in (None, "director")]


def as_far_as_filed(board: Officers, record: Company | None) -> Officers:
    """A company register may hold a society or a limited partnership, and none of its officers."""
    is_unfiled = record and record.entity_kind and not (board.officers or board.masked)
    return board.model_copy(update={"complete": False}) if is_unfiled else board


def with_its_document(gap: Gap, parties: Mapping[str, Party]) -> Gap:
    entity_kind = parties[gap.party].entity_kind
    if entity_kind and gap.cause in UNTRACED:
        return gap.model_copy(update={"ask_for": kind(entity_kind).document})
    return gap
