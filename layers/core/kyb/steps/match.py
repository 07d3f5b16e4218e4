"""Puts one of the questions that `screen` planned to a remote matcher."""

from kyb.domain.errors import RateLimited
from kyb.domain.run.screening import Matched
from kyb.domain.value import now
from kyb.screening.background.bans import match_bans
from kyb.screening.background.peps import match_peps
from kyb.screening.remote import MatchQuestion
from kyb.screening.watchlists import match_watchlists
from kyb.sources.source import Asker
from kyb.steps.asking import AskingContext
from kyb.steps.match_plan import MATCHED, PLANNED_QUESTION


def match(context: AskingContext, position: int) -> None:
    planned = context.folder.require(PLANNED_QUESTION, position)
    try:
        context.folder.once(MATCHED, lambda: ask_matcher(planned.question, context.gateway), position)
    except RateLimited:
        if now() < planned.give_up_at:
            raise
    if planned.next_position:
        match(context, planned.next_position)


def ask_matcher(question: MatchQuestion, asker: Asker) -> Matched:
    match question.matcher:
        case "opensanctions":
            return match_watchlists(asker, question.parties)
        case "companies_house" if question.company:
            return match_bans(asker, question.parties[0], question.company)
        case "wikidata":
            return match_peps(asker, question.parties[0])
    raise ValueError(question.matcher)
