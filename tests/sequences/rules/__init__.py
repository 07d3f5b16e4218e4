"""The seven rules for a customer, one file each. They read the API's replies, and call none of kyb's code."""

from tests.sequences.rules import concerns, effects, history, identity, restriction, twins, verdicts, watching

AFTER_EVERY_STEP = (
    identity.one_company_for_life,
    identity.reference_stays,
    concerns.only_a_person_settles_a_finding,
    concerns.case_follows_its_concerns,
    effects.two_people_are_still_needed,
    effects.an_ended_relationship_stays_ended,
    restriction.only_a_lifting_ends_it,
    verdicts.clear_agrees_with_the_timeline,
    history.the_past_stands,
    twins.clear_agrees_with_the_twins,
)
AFTER_A_SWEEP = (
    history.all_that_follows_is_done,
    twins.a_rejection_reaches_the_twins,
    restriction.it_reaches_the_twins,
)
AFTER_A_PASS = (watching.every_listed_party_is_before_a_person,)
AT_THE_END = (history.earlier_days_read_the_same,)
