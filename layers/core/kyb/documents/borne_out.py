"""Whether a document affirms what is declared. Whatever code cannot read as affirmed is a doubt."""

import re
from collections.abc import Iterator

from kyb.documents.figures import figures
from kyb.documents.names import ends_in_legal_form, is_ordinary, is_prose
from kyb.documents.parties import Party
from kyb.documents.passages import Examined, Passage
from kyb.documents.vocabulary import ROLES, is_word, says
from kyb.domain.customer.declaration import is_owner
from kyb.domain.customer.evidence import Mention
from kyb.domain.identity.legal_forms import words
from kyb.domain.run.kinds import Ending, Role, table
from kyb.domain.run.request import DeclaredParty

_NONE_LARGE = re.compile(r"\b(?:no|none|nobody|kein\w*|aucun\w*|ningun\w*|geen)\b(?! other).* 25\b")
_PLAIN = (
    "holds",
    "owned",
    "birth",
    "particle",
    "office",
    "address",
    "paper",
    "heading",
    "body",
    "plain",
    "each",
    *ROLES,
)
# A charity's trustees may be declared as its directors.
_ALIKE = {"trustee": "director", "founder": "settlor", "settlor": "founder"}


def has_role(entry: DeclaredParty, role: Role) -> bool:
    return role in entry.roles or _ALIKE.get(role) in entry.roles


def mention(entry: DeclaredParty, document: Examined) -> Mention:
    """A share counts where it is said to be held now, in the body that is declared."""
    body, own = document.body_of(entry), document.naming(entry.name)
    holding = [it for it in own if _is_holding(it, entry.name, body)]
    shares = [share for it in holding for share in _shares(it, entry.name, body)]
    # A record's share stands on another line than its name, which may itself run over several.
    is_record = not own or any("%" not in it.text for it in holding)
    if (read_pct := document.holders.get(entry.name)) and body == document.company and (shares or is_record):
        shares = [read_pct]
    return Mention.of(entry, bool(read_pct or document.near(entry.name)), shares)


def unshown(entry: DeclaredParty, document: Examined, has_shares: bool) -> Iterator[str]:
    found = mention(entry, document)
    if not found.name_found:
        yield f"It does not name {entry.name}."
        return
    near = sorted(document.near(entry.name), key=lambda it: not it.is_of_holding)
    quote = near[0].quote if near else ""
    said = {role for it in document.naming(entry.name) for role in it.roles}
    for role in entry.roles:
        if role in ROLES and role not in said and _ALIKE.get(role) not in said:
            yield f"It does not show {entry.name} as {table().roles[role].lower()}: {quote}"
    if has_shares and is_owner(entry) and not entry.pct and not document.holders.get(entry.name):
        # Until the shares add up, nothing shows that no holder was overlooked.
        yield f"The share of {entry.name} is not declared, and could not be read: {quote}"
    elif has_shares and is_owner(entry) and not found.shares_beside:
        yield f"It does not show that {entry.name} now holds a share of {document.body_of(entry)}: {quote}"
    elif found.share == "differs" and not (document.holders.get(entry.name) and not entry.owns):
        yield f"It does not show that {entry.name} holds {found.pct:g}%: {quote}"


def _is_holding(passage: Passage, name: str, body: str) -> bool:
    """A row, or a plain sentence, that is about that body."""
    held = [party.name for party in passage.parties if party.is_held]
    is_of_body = body in held if held else body == passage.about or passage.names(body)
    if not is_of_body or says(passage.heading, "unsettled", "lapsed"):
        return False
    if passage.fields:
        return Party(name) in passage.parties
    party = next(party for party in passage.parties if party.name == name)
    return is_plain(party) and not says(passage.rest.partition("%")[0], "unsettled")


def is_plain(party: Party) -> bool:
    """Only plain words of the present join it to its figure, or follow its name."""
    if figure := next((it for it in figures(party.after) if it.unit), None):
        joint = re.split(r"[,)|]", party.after[: figure.start])[-1]
    else:
        lead = " ".join(re.split(r"[,:|]", party.before)[-1].split()[-4:])
        joint = f"{re.split(r'[,(|]', party.after)[0]} {party.before.partition('%')[2] or lead}"
    return not joint.startswith(" held") and _has_plain_words(joint)


def _has_plain_words(text: str) -> bool:
    return not is_prose(text) or all(
        is_ordinary(it) or is_word(it, *_PLAIN) for it in text.split() if it.isalpha()
    )


def _shares(passage: Passage, name: str, body: str) -> list[float]:
    """Names and percentages go together in their order. One of a class, or of what is paid, is none."""
    if passage.fields:
        return [passage.share] if passage.share else []
    text = passage.text
    stated = [it for it in figures(text) if it.unit == "percent"]
    found = [float(it.value) for it in stated if not says(text[it.end : it.end + 25], "one_class", "paid")]
    if not stated and says(passage.rest, "sole_holder", "wholly_owned") and not says(passage.rest, "signed"):
        found = [100]
    holders = [
        it.name for it in passage.parties if it.name == name or not (it.name == body or it.is_bystander)
    ]
    if set(holders) == {name} or says(passage.rest, "each"):
        return found
    return [found[holders.index(name)]] if name in holders and len(found) == len(holders) else []


def affirms_ending(document: Examined, name: str, ending: Ending) -> bool:
    """It must be said of that party, where no other company could be meant."""
    for passage in document.passages:
        others = [party.name for party in passage.parties if party.name != name]
        around = (f"{it.before} {''.join(it.after.split()[:1])}" for it in passage.parties if it.name == name)
        is_subject = any(map(_has_plain_words, around))
        # Otherwise it is a heading, or begins with words such as `The Company is`.
        opening = re.match(r".*? (?:is|are) ", passage.text)
        is_under_it = passage.about == name and not any(map(passage.names, document.bodies))
        is_of_it = is_subject or (is_under_it and _has_plain_words(opening[0] if opening else ""))
        if is_of_it and not any(map(ends_in_legal_form, others)) and _affirms(passage, name, ending):
            return True
    return False


def _affirms(passage: Passage, name: str, ending: Ending) -> bool:
    said = " ".join(words(passage.text.replace(name, ""))).replace("not for profit", "nonprofit")
    if ending == "dispersed" and (_NONE_LARGE.search(said) or says(said, "kin")):
        return passage.is_of_holding or "beneficiary" in passage.roles
    if says(said, "unsettled", "lapsed", "debt"):
        return False
    if ending == "regulated":
        is_title = says(said, "regulator") and not is_prose(passage.rest.replace(" of ", " "))
        return is_title or (says(said, "regulated") and says(said, "regulator", "finance"))
    if ending == "listed":
        return says(said, "listed") and says(said, "market")
    # Every company has statutes too.
    has_shares = ends_in_legal_form(name) and not is_word(name.split()[-1], "no_owners")
    return says(said, ending) or (ending == "no_owners" and says(said, "statutes") and not has_shares)
