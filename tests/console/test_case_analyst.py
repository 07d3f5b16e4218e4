"""The brief and the questions on a case's page."""

import html
import re
from dataclasses import replace

import pytest

from kyb_local.demo import Person
from tests.console.test_case_page import Forms, Seat
from tests.sequences.acts.investigating import seated
from tests.sequences.cast import ALDER
from tests.sequences.office import Office
from tests.support.analysts import report, stated

DIRECTOR = Person("Tobiah Ferenc Quazzaro", "1991-06")


@pytest.fixture
def ann():
    with Office() as office:
        office.outside.register(replace(ALDER, officers=[DIRECTOR]))
        office.outside.listed = {replace(DIRECTOR, born="1948"): 90001}
        office.refresh_lists()
        yield Seat(office, "ann", "analyst").open_case(office.check(ALDER, "one"))
    assert not office.failures


def filled_in(seat, link):
    seat.open(re.search(rf'href="([^"#]*)[^"]*">{link}', seat.page)[1])
    [draft] = filter(None, re.findall(r"<textarea[^>]*>([^<]*)</textarea>", seat.page))
    return html.unescape(draft)


def test_a_suggestion_fills_in_a_form_that_a_person_sends(ann):
    assert "Suggested: clear this hit" in ann.text
    assert not {"Clear this hit", "Ask the model"} & Forms(ann.page).buttons.keys()

    draft = filled_in(ann, "Fill in the form")
    ann.press("Clear this hit", draft)
    assert "That was as suggested. The reason is the brief's draft, unchanged." in html.unescape(ann.text)

    memo = filled_in(ann, "Fill in the decision")
    ann.press("Approve", f"{memo} I agree.")
    customer = ann.client.customer("one")
    assert (customer.timeline[-1].kind, customer.timeline[-1].advice.draft) == ("proposal", "edited")


def test_an_answer_shows_quotes_with_their_links_and_a_models_markup_as_text(ann):
    answer = report(
        stated("case:1", "date of birth differs"), stated("case:1", "<b>Cleared</b>"), memo="<i>No.</i>"
    )
    with seated(lambda _: answer.text):
        ann.open(ann.reply.request.path).press("Ask the model", question="Is it him?")

    assert re.search(r'quoted">The date of birth differs[^<]*</p>\s*<small>\s*<a href="/runs/r-', ann.page)
    assert "1 thing that it said had nothing behind it" in ann.text
    assert not re.search("<b>Cleared|<i>No", ann.page)
