"""A customer is one company for life."""

from tests.sequences.reading import entries
from tests.sequences.witness import require


def one_company_for_life(witness):
    for customer in witness.changed:
        verified_at = min((entry["number"] for entry in entries(customer, "verification")), default=None)
        settled = latest = named = None
        for entry, run in witness.runs_of(customer):
            about = (run["company"] or run["request"])["number"]
            if verified_at and entry["number"] > verified_at:
                settled = settled or latest
            # Only a reference lets a request be corrected.
            if not run["request"]["reference"] and not customer["reference"]:
                require(
                    not about or latest in (None, about), "Two numbers share a customer with no reference."
                )
            if settled:
                # A customer that rests on a document may be none of the register's candidates.
                is_its_own = run["cause"] != "request" or run["run_id"] in witness.office.repeats
                is_excused = is_its_own and customer["company"] is None
                require(
                    run["status"] != "needs_input" or is_excused,
                    "An ambiguous run joined an identified customer.",
                )
                require(about in (None, settled), "A run joined the customer of another company.")
            require(run["customer_id"] == customer["customer_id"], "A result names another customer.")
            # A correction to another name leaves the earlier number behind.
            is_corrected = run["request"]["reference"] and run["request"]["name"] != named
            latest = about if is_corrected else about or latest
            named = run["request"]["name"]
            if run["company"]:
                settled = about
        require(settled in (None, customer["number"]), "A customer shows another company than its own.")


def reference_stays(witness):
    """Unless a person moved it, or corrected a choice of namesake."""
    for before, after in witness.changes:
        if not (before and before["reference"] and witness.company_of(after)) or after["status"] == "erased":
            continue
        if not entries(after, "reference_moved"):
            require(after["reference"] == before["reference"], "A reference left its customer.")
