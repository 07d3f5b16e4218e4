"""Which names the matcher cannot set beside a list's Latin ones, so that no hit proves nothing."""

import re
import unicodedata

from kyb.domain.identity.legal_forms import split_legal_form
from kyb.domain.run.party import Party, PartyKind

_ALPHABETS = frozenset({"LATIN", "CYRILLIC", "GREEK", "ARMENIAN", "GEORGIAN", "ARABIC"})
# A person's name in these is transcribed. An organisation's is translated by the lists.
_FOR_PEOPLE = frozenset({"CJK", "HANGUL", "HIRAGANA", "KATAKANA", "HEBREW", "DEVANAGARI", "THAI"})
_ORGANISATION = re.compile(
    r"[会會]社|公司|集[团團]|[银銀]行|研究[所院]|大[学學]|[(（][株有주][)）]|회사|은행|그룹|총국|연구[소원]"
    r"|บริษัท|จำกัด|ธนาคาร|בע[\"״]מ|חברת|बैंक|लिमिटेड|कंपनी"
)
# Chinese writes a foreign name by rough sound, with a dot between its words.
# So wide a range is slow to compile, and few names need it.
_FOREIGN_IN_CHINESE = "[\u3400-\u9fff][·・•‧][\u3400-\u9fff]|[\u3400-\u9fff]{8}"
_NOT_LATIN = re.compile("[^ -\u024f]")
_INITIALS = 4


def can_be_compared(party: Party) -> bool:
    return any(_is_comparable(name, party.kind) for name in (party.name, *party.other_names))


def _is_comparable(name: str, kind: PartyKind) -> bool:
    if name.isascii():
        return True
    name = unicodedata.normalize("NFKC", name)
    is_organisation = kind == "company" or _ORGANISATION.search(name)
    is_foreign = re.search(_FOREIGN_IN_CHINESE, name)
    known = _ALPHABETS if is_organisation or is_foreign else _ALPHABETS | _FOR_PEOPLE
    letters = (letter for letter in name if unicodedata.category(letter) in ("Lu", "Ll", "Lo"))
    if all(unicodedata.name(letter, "?").split()[0] in known for letter in letters):
        return True
    # A Latin spelling beside the name will do, but a legal form or a few initials will not.
    rest, _ = split_legal_form(_NOT_LATIN.sub(" ", name))
    return len("".join(rest)) > _INITIALS
