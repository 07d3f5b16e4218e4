"""The `sanctions` check in full: the lists' hits, what ownership makes of them, and who went unscreened."""

from collections.abc import Sequence

from kyb.domain.lookup import Missing
from kyb.domain.run.company import Officers
from kyb.domain.run.reasons import Code, Trait
from kyb.domain.run.report import Checked, Reason
from kyb.domain.run.screening import Screened
from kyb.ownership.walk import Walk
from kyb.screening.check import sanctions_check
from kyb.verification.reasons import outage

_UNSCREENED = Trait.OUTAGE | Trait.DIRECTORS_UNKNOWN | Trait.UNREAD


def without_distant_peps(screened: Screened, walk: Walk) -> Screened:
    """The rules on exposed persons reach a customer's own people, and not the board of its listed parent."""
    distant = _connections(walk)
    hits = tuple(hit for hit in screened.screening.hits if hit.topic != "pep" or hit.party not in distant)
    return screened.model_copy(update={"screening": screened.screening.model_copy(update={"hits": hits})})


def full_check(screened: Screened, walk: Walk, further: Sequence[Reason], *, owners_unknown: bool) -> Checked:
    on_lists = sanctions_check(_with_connections(screened, walk))
    sentences = [on_lists.check.summary, *(reason.message for reason in further)]
    if owners_unknown:
        sentences.append("Owners who could not be traced were not screened.")
    codes = {reason.kind for reason in further}
    status = on_lists.check.status
    if Code.blocked_by_ownership in codes:
        status = "fail"
    elif status in ("pass", "warning") and (owners_unknown or any(code.has(_UNSCREENED) for code in codes)):
        status = "inconclusive"
    elif status == "pass" and further:
        status = "warning"
    check = on_lists.check.model_copy(update={"status": status, "summary": " ".join(sentences)})
    return Checked(check=check, reasons=(*on_lists.reasons, *further))


def unscreened_officers(board: Officers | Missing | None) -> list[Reason]:
    if board is None or (isinstance(board, Officers) and board.complete):
        return []
    failure = board.failure if isinstance(board, Officers) else board
    if failure and failure.status == "unavailable":
        return [outage(failure)]
    if isinstance(board, Missing):
        message = f"No officer was screened. {board.detail}"
        return [Reason(code=Code.officers_incomplete, about="none", message=message)]
    if board.cut_short:
        message = "The register lists more officers than were read, so the rest were not screened."
    elif board.masked:
        message = "The register holds officers whose names could not be read, so they were not screened."
    else:
        message = "The source does not name the whole board, so only those whom it names were screened."
    about = "cut short" if board.cut_short else "unreadable"
    return [
        Reason(code=Code.officers_incomplete, about=about, message=message, source_url=board.provenance.url)
    ]


def _connections(walk: Walk) -> dict[str, str]:
    """How each party that is no owner or officer comes into it. A present role goes before a former one."""
    own = {party.id for party in (*walk.parties, *walk.officers)}
    connections: dict[str, str] = {}
    for associate in sorted(walk.associates, key=lambda associate: associate.former):
        if associate.id not in own:
            connections.setdefault(associate.id, associate.connection)
    return connections


def _with_connections(screened: Screened, walk: Walk) -> Screened:
    """For the wording of the reasons alone."""
    connections = _connections(walk)
    hits = tuple(
        hit.model_copy(update={"party_name": f"{hit.party_name} ({connections[hit.party]})"})
        if hit.party in connections
        else hit
        for hit in screened.screening.hits
    )
    return screened.model_copy(update={"screening": screened.screening.model_copy(update={"hits": hits})})
