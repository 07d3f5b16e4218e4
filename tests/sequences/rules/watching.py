"""Watching only grows."""

from datetime import timedelta

from tests.sequences.reading import HIT_CODES, is_current, open_codes
from tests.sequences.witness import require, suspects_in

NEARLY_24_MONTHS = timedelta(days=725)


def every_listed_party_is_before_a_person(witness):
    office = witness.office
    for customer in filter(is_current, witness.customers.values()):
        since = office.clock.now() - NEARLY_24_MONTHS
        recent = {person for person, at in witness.last_named(customer).items() if at > since}
        ever_hit = witness.ever_hit(customer)
        cleared = set().union(*map(witness.cleared, (customer, *witness.twins_of(customer))))
        for person in ((recent | ever_hit) - cleared) & office.outside.listed.keys():
            require(person in ever_hit, "A listed person who was declared or seen was never screened.")
            # A true match is decided, and so is all that was open when a restricted customer was rejected.
            is_decided = person in suspects_in(customer["true_matches"]) or (
                customer["true_matches"] and customer["rejection"]
            )
            require(
                is_decided or HIT_CODES & open_codes(customer), "A hit that nobody has cleared is in no case."
            )
