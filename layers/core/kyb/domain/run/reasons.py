"""The catalogue of reason codes: each one's nature, and what other rules need to know of it.

What follows from a code, its outcome and its risk, is the policy's to say.
"""

from enum import Flag, StrEnum, auto
from typing import Literal, Self

Nature = Literal["unknown", "found", "happening", "note"]
"""A later run can settle what is `unknown`, and only a person what is `found`. Each `happening` is new."""


class Trait(Flag):
    NONE = 0
    OUTAGE = auto()
    """The run was cut short, so what it does not show may still be there."""
    PASSING = auto()
    """It should be over in a few days, like an outage."""
    SILENCE = auto()
    """A register that has gone silent can give it, although it counts as found."""
    NEVER_CLEAR = auto()
    """No policy can make it a note: the run did not complete."""
    URGENT = auto()
    """Monitoring never holds its case back."""
    RESEARCH = auto()
    """Pages drop in and out of a search's results, so its absence from one run ends nothing."""
    HISTORY = auto()
    """It comes from a customer's past, and so is not passed on to another customer."""
    BY_REQUEST = auto()
    """It is passed on all the same, since another request for the company could leave out what gave it."""
    HIT = auto()
    """It is about one hit, and falls when that is cleared."""
    THROUGH_OWNERS = auto()
    """It rests on the sanctions hits of the owners."""
    UNREAD = auto()
    """A limit left something unread."""
    UNIDENTIFIED = auto()
    """A register answered, and did not show the one company that was asked for."""
    UNSCREENED = auto()
    """Somebody may not have been compared with the lists."""
    GAP = auto()
    """Some owners are not known."""
    FAILS = auto()
    """It fails the `registration` check."""
    DOUBTS = auto()
    """It leaves the `registration` check inconclusive."""
    GRAVE = auto()
    """At a parent, it also bears on the company below, as late accounts or a past insolvency do not."""
    STANDING_UNKNOWN = auto()
    """A verified document can stand in for the register."""
    DIRECTORS_UNKNOWN = auto()
    """Some directors were not screened. A verified declaration can name them."""
    # What a customer is asked for. To hint at anything that was found would tip the customer off.
    ASK_OWNERS = auto()
    ASK_DIRECTORS = auto()
    ASK_PROOF = auto()
    ASK_EXTRACT = auto()
    ASK_CONTROLLERS = auto()
    ASK_AUTHORITY = auto()
    ASKS = ASK_OWNERS | ASK_DIRECTORS | ASK_PROOF | ASK_EXTRACT | ASK_CONTROLLERS | ASK_AUTHORITY


_ASK_ALL = Trait.ASK_OWNERS | Trait.ASK_DIRECTORS | Trait.ASK_PROOF | Trait.ASK_EXTRACT


class Code(StrEnum):
    nature: Nature
    traits: Trait

    def __new__(cls, name: str, nature: Nature = "found", traits: Trait = Trait.NONE) -> Self:
        code = str.__new__(cls, name)
        code._value_, code.nature, code.traits = name, nature, traits
        return code

    @classmethod
    def _missing_(cls, value: object) -> "Code":
        return cls.unlisted_reason

    def has(self, traits: Trait) -> bool:
        """Any of them."""
        return bool(self.traits & traits)

    @property
    def asks_customer(self) -> bool:
        return self.has(_ASK_ALL | Trait.ASK_CONTROLLERS | Trait.ASK_AUTHORITY)

    # Identity
    company_not_found = auto(), "unknown", Trait.UNIDENTIFIED | Trait.ASK_EXTRACT
    company_ambiguous = auto(), "unknown", Trait.UNIDENTIFIED | Trait.NEVER_CLEAR | Trait.ASK_EXTRACT
    registration_not_covered = auto(), "unknown", Trait.STANDING_UNKNOWN | _ASK_ALL
    registration_by_document = auto(), "note"
    registration_stale = auto(), "unknown", Trait.DOUBTS | Trait.STANDING_UNKNOWN | Trait.ASK_EXTRACT
    status_unknown = auto(), "unknown", Trait.DOUBTS | Trait.STANDING_UNKNOWN | Trait.ASK_EXTRACT
    company_dissolved = auto(), "found", Trait.FAILS
    company_insolvent = auto(), "found", Trait.FAILS
    company_is_branch = auto(), "unknown"
    identifiers_conflict = auto(), "found", Trait.FAILS
    lei_not_found = auto(), "unknown", Trait.DOUBTS
    lei_not_covered = auto(), "unknown"
    name_mismatch = auto(), "unknown", Trait.UNIDENTIFIED
    name_former = auto(), "note"
    name_variant = auto(), "note"

    # Red flags that registers state
    insolvency_history = auto(), "found"
    strike_off_proposed = auto(), "found", Trait.GRAVE
    filings_overdue = auto(), "found"
    address_default = auto(), "found", Trait.GRAVE
    address_disputed = auto(), "found"
    receiver_in_office = auto(), "found"
    no_director = auto(), "found", Trait.SILENCE
    register_warning = auto(), "found", Trait.GRAVE
    recently_incorporated = auto(), "note"
    sources_disagree = auto(), "found"

    # People, VAT and bank account
    officers_incomplete = auto(), "unknown", Trait.DIRECTORS_UNKNOWN | Trait.ASK_DIRECTORS
    controller_unknown = auto(), "unknown", Trait.DIRECTORS_UNKNOWN | Trait.ASK_CONTROLLERS
    representative_not_found = auto(), "found"
    representative_not_covered = auto(), "unknown", Trait.ASK_AUTHORITY
    vat_invalid = auto(), "found"
    vat_name_mismatch = auto(), "found"
    vat_name_withheld = auto(), "note"
    vat_not_covered = auto(), "unknown"
    bank_account_mismatch = auto(), "found"
    bank_account_not_covered = auto(), "unknown"

    # Ownership
    ownership_not_covered = auto(), "unknown", Trait.GAP | Trait.ASK_OWNERS | Trait.ASK_PROOF
    ownership_gap = auto(), "unknown", Trait.GAP | Trait.ASK_OWNERS | Trait.ASK_PROOF
    ownership_chain_broken = auto(), "found"
    ownership_parent_insolvent = auto(), "found"
    ownership_parent_flagged = auto(), "found"
    ownership_non_compliance = auto(), "found"
    ownership_declared_only = auto(), "unknown", Trait.ASK_PROOF
    ownership_small_holder = auto(), "note"
    ownership_corroborated = auto(), "note"
    ownership_discrepancy = auto(), "found"
    ownership_inconsistent = auto(), "found"
    ownership_loop = auto(), "found"
    ownership_no_beneficial_owner = auto(), "note"

    # The business and its countries
    restricted_activity = auto(), "found"
    rating_high = auto(), "found", Trait.HISTORY | Trait.BY_REQUEST
    country_high_risk = auto(), "found"
    country_mentioned = auto(), "found"
    country_elevated_risk = auto(), "note"
    country_monitored = auto(), "note"

    # Screening
    sanctions_confirmed = auto(), "found", Trait.HIT | Trait.URGENT
    sanctions_potential = auto(), "found", Trait.HIT | Trait.URGENT
    sanctions_cleared_despite_number = auto(), "found"
    sanctions_flagged_by_register = auto(), "found", Trait.URGENT
    blocked_by_ownership = auto(), "found", Trait.THROUGH_OWNERS | Trait.URGENT
    possibly_blocked_by_ownership = auto(), "found", Trait.THROUGH_OWNERS | Trait.URGENT
    pep_potential = auto(), "found", Trait.HIT
    pep_namesake = auto(), "note"
    pep_distant = auto(), "note"
    pep_search_incomplete = auto(), "note"
    director_disqualified = auto(), "found", Trait.HIT
    disqualification_namesake = auto(), "note"
    disqualification_ended = auto(), "note"
    disqualification_permitted = auto(), "note"
    export_control_potential = auto(), "found", Trait.HIT | Trait.URGENT
    own_list_potential = auto(), "found", Trait.HIT | Trait.URGENT
    document_names_listed_party = auto(), "found", Trait.HIT | Trait.URGENT
    watchlist_potential = auto(), "found", Trait.HIT
    sanctions_list_unavailable = auto(), "unknown", Trait.UNSCREENED | Trait.PASSING
    sanctions_list_doubtful = auto(), "found"
    sanctions_not_covered = auto(), "unknown", Trait.UNSCREENED
    name_not_compared = auto(), "unknown", Trait.UNSCREENED
    party_not_screened = auto(), "unknown", Trait.NEVER_CLEAR | Trait.PASSING

    # Research
    adverse_finding = auto(), "found", Trait.RESEARCH
    website_activity = auto(), "found", Trait.RESEARCH
    website_not_read = auto(), "note"
    finding_dismissed = auto(), "note"
    ungrounded_finding = auto(), "found", Trait.RESEARCH
    low_confidence_finding = auto(), "found", Trait.RESEARCH
    page_not_read = auto(), "found", Trait.RESEARCH
    guard_rejection = auto(), "found", Trait.RESEARCH
    research_incomplete = auto(), "unknown", Trait.RESEARCH
    research_not_repeated = auto(), "note"

    # The customer's history
    earlier_finding_open = auto(), "unknown", Trait.HISTORY
    previously_rejected = auto(), "found", Trait.HISTORY
    true_match = auto(), "found", Trait.HISTORY | Trait.NEVER_CLEAR | Trait.URGENT
    true_match_delisted = auto(), "found", Trait.HISTORY | Trait.NEVER_CLEAR | Trait.URGENT
    linked_to_rejected = auto(), "found", Trait.HISTORY | Trait.BY_REQUEST
    loosely_linked_to_rejected = auto(), "note", Trait.HISTORY
    companies_mixed = auto(), "found", Trait.HISTORY
    open_at_import = auto(), "found"
    owners_changed = auto(), "happening"
    reference_reused = auto(), "happening"
    periodic_review_due = auto(), "happening"
    message_not_read = auto(), "happening"

    # The run itself
    source_unavailable = auto(), "unknown", Trait.OUTAGE | Trait.PASSING | Trait.DOUBTS
    run_failed = auto(), "unknown", Trait.OUTAGE | Trait.PASSING | Trait.NEVER_CLEAR
    document_not_read = auto(), "unknown", Trait.UNREAD
    limit_reached = auto(), "unknown", Trait.UNREAD
    unlisted_reason = auto(), "found"
