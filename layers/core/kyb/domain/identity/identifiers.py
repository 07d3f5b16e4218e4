"""Identifiers as people type them, brought to the form that their register uses.

Each function raises `ValueError` with the cause. Check digits are python-stdnum's.
"""

import importlib
import re
import unicodedata
from collections.abc import Callable

from kyb.domain.identity.country import country_of

EU_VAT_PREFIXES = frozenset(
    "AT BE BG CY CZ DE DK EE EL ES FI FR HR HU IE IT LT LU LV MT NL PL PT RO SE SI SK XI".split()  # noqa: SIM905
)
# These countries' banks issue IBANs, although the official registry has no format for them.
_UNREGISTERED_IBAN = re.compile(
    r"(AO|BF|BJ|CF|CG|CI|CM|CV|DZ|GA|GQ|GW|IR|KM|MA|MG|ML|MZ|NE|SN|TD|TG)[0-9]{2}[0-9A-Z]{21,24}"
)

# What letterheads print before a number. `NO` alone is a prefix, of Norwegian VAT and of some UK companies.
_LABEL = re.compile(
    r"""^(?: (?: company | reg | registration | org | orgnr | crn | krs | siren | siret | lei | iban
               | ičo? | ico | cnpj | gemi | dič | afm
               | vat | nip | tva | btw | p\.?\ ?iva | cif | nif | ust\W?id(?:nr)? ) \b \W*
             (?: (?: no | nr | number ) \b (?! \W* [\d ]{9,} MVA ) \W* )?
           | (?: no[.:] | nr\b | n° | number\b ) \W*
           | rcs \b \D*
         )+""",
    re.IGNORECASE | re.VERBOSE,
)

# OpenCorporates writes the court's code before the number, and people write its town before or after.
_GERMAN = re.compile(
    r"""(?: (?P<court> [A-Z]\d{4}[A-Z]? ) _ | \D*? )
        (?P<book> HR[AB] | GnR | GsR | PR | VR ) \W* (?:Nr\W*)? (?P<entry> \d+ (?:\ \d{3})? )
        (?: \ ? (?P<suffix> (?!AG\b) [A-Z]{1,3} ) \b )? (?: \W \D* )?""",
    re.IGNORECASE | re.VERBOSE,
)
_OLD_IRISH_VAT = re.compile(r"(?<!\d)\d[+*]\d{5}[A-Z]$")
_CNPJ = re.compile(r"\b[A-Z\d]{2}\W?[A-Z\d]{3}\W?[A-Z\d]{3}\W?[A-Z\d]{4}\W?\d\d$")


def company_number(text: str, jurisdiction: str) -> str:
    """Numbers of registers that have no rule here are opaque, and only trimmed."""
    if cnpj := _whole_cnpj(text, jurisdiction):
        return cnpj
    tidy = _NUMBER_RULES.get(country_of(jurisdiction))
    return tidy(_unlabelled(text)) if tidy else " ".join(text.split())


def same_number(one: str, other: str) -> bool:
    """Ignores case, separators and leading zeros, and a German court that only one of the two names."""
    if (first := _GERMAN.fullmatch(one)) and (second := _GERMAN.fullmatch(other)):
        courts, suffixes = ({first[part], second[part]} - {None} for part in ("court", "suffix"))
        entries = {_comparable(parts["book"] + parts["entry"]) for parts in (first, second)}
        return len(entries) == 1 and all(len(set(map(_bare, given))) <= 1 for given in (courts, suffixes))
    return _comparable(one) == _comparable(other)


def vat_prefix(jurisdiction: str) -> str:
    country = country_of(jurisdiction)
    return "EL" if country == "GR" else country


def lei(text: str) -> str:
    bare = _unlabelled(text)
    if len(bare) != 20:
        raise ValueError("an LEI has 20 characters")
    return _validated("lei", bare, "LEI")


def iban(text: str, jurisdiction: str) -> str:
    bare = _unlabelled(text).removeprefix("IBAN")
    if _UNREGISTERED_IBAN.fullmatch(bare):
        _validated("iso7064.mod_97_10", bare[4:] + bare[:4], "IBAN")
        return bare
    # Domestic account numbers in Poland are the IBAN without its country.
    domestic = jurisdiction == "PL" and bare.isdigit()
    return _validated("iban", "PL" + bare.zfill(26) if domestic else bare, "IBAN")


def vat_number(text: str, jurisdiction: str) -> str:
    """With its prefix, which is the company's country where none was typed."""
    if cnpj := _whole_cnpj(text, jurisdiction):
        return f"BR{cnpj}"
    bare, country = _unlabelled(text), country_of(jurisdiction)
    # An old Irish number has a sign as its second character.
    if irish := _OLD_IRISH_VAT.search(re.sub(r"[\s.-]", "", text.upper())):
        return _validated("eu.vat", f"IE{irish[0]}", "VAT number")
    if bare.startswith("CHE"):
        return _validated("ch.vat", bare, "VAT number")
    if bare.startswith("NO") or (country == "NO" and bare[:1].isdigit()):
        return "NO" + _validated("no.mva", bare.removesuffix("MVA") + "MVA", "VAT number")
    typed_prefix = bare[:2] in EU_VAT_PREFIXES | {"GB", "GR"}
    # A French key may be two letters, which look like a prefix.
    if country == "FR" and len(bare) == 11 and not bare.startswith("FR") and not _is_eu_vat(bare):
        typed_prefix = False
    prefix, digits = (bare[:2], bare[2:]) if typed_prefix else (country, bare)
    prefix = vat_prefix(prefix)
    if prefix in ("GB", "XI"):
        return prefix + _validated("gb.vat", digits, "VAT number")
    if prefix in EU_VAT_PREFIXES:
        # A spreadsheet drops the zeros that begin many Italian numbers.
        digits = digits.zfill(11) if prefix == "IT" else digits
        return _validated("eu.vat", prefix + digits, "VAT number")
    return prefix + bare.removeprefix(prefix)


def _whole_cnpj(text: str, jurisdiction: str) -> str | None:
    """A CNPJ may begin with letters that look like a label or a country's prefix, as `NO.4B7` does."""
    found = _CNPJ.search(text.strip().upper()) if country_of(jurisdiction) == "BR" else None
    if found and importlib.import_module("stdnum.br.cnpj").is_valid(_bare(found[0])):
        return _bare(found[0])
    return None


def _is_eu_vat(number: str) -> bool:
    return bool(importlib.import_module("stdnum.eu.vat").is_valid(number))


def _unlabelled(text: str) -> str:
    # A spreadsheet may write a whole number as `445790.0`.
    if bare := _bare(re.sub(r"^(\d{4,})[.,]00?$", r"\1", _LABEL.sub("", text.strip()))):
        return bare
    raise ValueError("holds only a label, and no number")


def _bare(text: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text)).upper()


def _comparable(number: str) -> str:
    return re.sub(r"(?<!\d)0+(?=\d)", "", _bare(number))


def _validated(kind: str, number: str, label: str) -> str:
    from stdnum.exceptions import InvalidChecksum, ValidationError

    try:
        return str(importlib.import_module(f"stdnum.{kind}").validate(number))
    except InvalidChecksum:
        raise _mistyped(label) from None
    except ValidationError:
        raise ValueError(f"this is not the form of a valid {label}") from None


def _mistyped(label: str) -> ValueError:
    return ValueError(f"the check digit of this {label} is wrong; look for a typing error")


def _british(number: str) -> str:
    # Societies mix letters and digits, as in `IP000CUS`.
    if re.fullmatch(r"[A-Z]{2}(?=.*\d)[A-Z0-9]{6}", number):
        return number
    parts = re.fullmatch(r"([A-Z]{0,2})([0-9]+)([A-Z]{0,3})", number.lstrip("0"))
    if not parts or len(parts[0]) > 8:
        raise ValueError("a UK company number has at most 8 characters, such as 01234567 or SC123456")
    prefix, digits, suffix = parts.groups()
    return prefix + digits.zfill(8 - len(prefix) - len(suffix)) + suffix


def _polish(number: str) -> str:
    digits = number.removeprefix("KRS")
    if not re.fullmatch(r"[0-9]{1,10}", digits) or not digits.zfill(10).startswith("00"):
        raise ValueError("a KRS number has 10 digits and starts with zeros; a NIP goes in `vat`")
    return digits.zfill(10)


def _french(typed: str) -> str:
    # The town whose court keeps the entry often follows, as in `552 032 534 RCS Paris`.
    number = typed.partition("RCS")[0]
    if len(number) > 11:
        return _validated("fr.siret", number.zfill(14), "SIRET")[:9]
    return _validated("fr.siren", number.zfill(9), "SIREN")


def _norwegian(number: str) -> str:
    return _validated("no.orgnr", number.removeprefix("NO").removesuffix("MVA"), "organisation number")


def _czech_or_slovak(typed: str) -> str:
    number = typed.removeprefix("CZ").zfill(8)
    if not re.fullmatch(r"[0-9]{8}", number):
        raise ValueError("an IČO has 8 digits")
    if importlib.import_module("stdnum.cz.dic").calc_check_digit_legal(number[:7]) != number[7]:
        raise _mistyped("IČO")
    return number


def _latvian(typed: str) -> str:
    number = typed.removeprefix("LV").lstrip("0")
    # Very old numbers are shorter, and have no check digit.
    if not re.fullmatch(r"[0-9]{6,9}|[0-9]{11}", number):
        raise ValueError("a Latvian registration number has 11 digits")
    if len(number) == 11 and importlib.import_module("stdnum.lv.pvn").checksum(number) != 3:
        raise _mistyped("registration number")
    return number


def _greek(number: str) -> str:
    if not re.fullmatch(r"[0-9]{1,12}", number.lstrip("0")):
        raise ValueError("a GEMI number has up to 12 digits; a tax number goes in `vat`")
    return number.lstrip("0")


def _brazilian(number: str) -> str:
    return _validated("br.cnpj", number.zfill(14), "CNPJ")


_NUMBER_RULES: dict[str, Callable[[str], str]] = {
    "GB": _british,
    "PL": _polish,
    "FR": _french,
    "NO": _norwegian,
    "CZ": _czech_or_slovak,
    "SK": _czech_or_slovak,
    "LV": _latvian,
    "GR": _greek,
    "BR": _brazilian,
}
