"""Small BODS files. Ids that start with P are people, and S is the subject."""

import json

from kyb.ownership.bods_import import analyse_bods

LOW = {"exclusiveMinimum": 25, "maximum": 50}
MIDDLE = {"exclusiveMinimum": 50, "exclusiveMaximum": 75}
HIGH = {"minimum": 75, "maximum": 100}


def statement(record_id, record_type, details, **fields):
    return {"recordId": record_id, "recordType": record_type, "recordDetails": details, **fields}


def party(record_id, **details):
    if record_id.startswith("P"):
        return statement(record_id, "person", {"names": [{"fullName": f"Person {record_id}"}], **details})
    return statement(record_id, "entity", {"name": f"Company {record_id}", **details})


def interest(share=None, kind="shareholding", **fields):
    share = {"exact": share} if isinstance(share, int | float) else share
    return {"type": kind, "directOrIndirect": "direct", **({"share": share} if share else {}), **fields}


def link(owner, owned, *interests, **fields):
    details = {"subject": owned, "interestedParty": owner, "interests": list(interests)}
    return statement(f"{owner}>{owned}", "relationship", details, **fields)


def bods(*rows):
    """A row is a statement, or (owner, owned, share or interest...). Parties not stated are added."""
    statements = [
        row
        if isinstance(row, dict)
        else link(
            *row[:2], *(it if isinstance(it, dict) and "type" in it else interest(it) for it in row[2:])
        )
        for row in rows
    ]
    named = ["S"] + [
        row["recordDetails"].get(key) for row in statements for key in ("subject", "interestedParty")
    ]
    stated = {row["recordId"] for row in statements}
    missing = dict.fromkeys(name for name in named if isinstance(name, str) and name not in stated)
    return json.dumps([*map(party, missing), *statements]).encode()


def analyse(*rows, listed=(), threshold_pct=25):
    return analyse_bods(bods(*rows), "S", listed, threshold_pct)


def verdicts(ownership, regime):
    return {owner.party: owner.verdict for owner in ownership.beneficial_owners[regime]}
