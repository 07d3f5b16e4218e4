"""Lists with an odd row, and files that are no list."""

import logging
from logging.handlers import BufferingHandler

import pytest

from kyb.domain.errors import BadInput
from kyb.screening.publishers.official import PUBLISHERS

UK_HEADER = b"Unique ID,Name 6,Name 1,Name 2,Name 3,Name 4,Name 5,Other Information,Designation Type\n"


def sdn(number, name=b'"FILLER LTD"', remarks=b"-0- "):
    return b'%d,%s,-0- ,"SDGT"%s,%s' % (number, name, b",-0- " * 7, remarks)


def ofac(row=None, aliases=b"", comments=b""):
    main = b"\r\n".join([sdn(1), row or sdn(2), sdn(3), b"\x1a"])
    return PUBLISHERS["ofac_sdn"].read([main, aliases, b"", comments]).entries


def eu(*entities):
    body = "".join(
        f'<sanctionEntity logicalId="{at}">{it}</sanctionEntity>' for at, it in enumerate(entities)
    )
    return PUBLISHERS["eu"].read([f"<export>{body}</export>".encode()]).entries


def test_a_comment_with_bare_quotes_is_read_whole():
    comment = 'ne Number 5550100; a.k.a. "greyheron70"; Linked To: X.'
    entries = ofac(comments=f'2,"{comment}"\r\n3,"More."\r\n'.encode())
    assert [entry.remarks for entry in entries] == ["", comment, "More."]


@pytest.mark.parametrize(
    ("row", "name"),
    [
        (sdn(2, b'"OOO "ZORVIK", LTD"'), 'OOO "ZORVIK", LTD'),
        (sdn(2, b'"OOO ""ZORVIK"""'), 'OOO "ZORVIK"'),
        (sdn(2, b'"5" PIPE LTD"'), '5" PIPE LTD'),
        (sdn(2, b"ZORVIK, LTD"), "ZORVIK, LTD"),
        (sdn(2, '"SOCIÉTÉ ZORVIK"'.encode("cp1252")), "SOCIÉTÉ ZORVIK"),
        (sdn(2, b'"ZORVIK"', b'"never closed'), "ZORVIK"),
        (sdn(2, b'"ZORVIK"', b'"two\r\nlines"'), "ZORVIK"),
        (sdn(2, b'"ZORVIK"', b'"one","too many"'), "ZORVIK"),
        (b'2,"ZORVIK"', "ZORVIK"),
    ],
)
def test_an_odd_row_loses_neither_its_own_name_nor_the_next_row(row, name):
    assert [entry.names[0] for entry in ofac(row)] == ["FILLER LTD", name, "FILLER LTD"]


def test_an_odd_row_of_the_uk_list_is_read():
    rows = (
        b'A1,ONE,,,,,,"says "no", twice",Entity\nA2,TWO,,,,,,"never closed,Entity\nA3,THREE,,,,,,"x",Entity\n'
    )
    entries = PUBLISHERS["uk"].read([UK_HEADER + rows]).entries
    assert [entry.names for entry in entries] == [("ONE",), ("TWO",), ("THREE",)]


def test_an_odd_entry_in_xml_refuses_nothing_and_is_reported(caplog, monkeypatch):
    # Once a step has run in this process, Powertools filters kyb's records out of caplog's own handler.
    heard = BufferingHandler(capacity=10)
    monkeypatch.setattr(logging.getLogger("kyb.screening"), "handlers", [heard])
    caplog.set_level(logging.WARNING, "kyb.screening")
    entries = eu('<nameAlias wholeName="A & B\x0b"/>', "", '<nameAlias wholeName="C &amp; D"/>')
    assert [entry.names for entry in entries] == [("A & B",), ("C & D",)]
    assert "no name" in heard.buffer[0].getMessage()


def test_a_list_whose_names_cannot_be_found_is_refused():
    with pytest.raises(BadInput, match="5 of its 6 entries have no name"):
        eu('<nameAlias wholeName="A"/>', *['<name whole="B"/>'] * 5)


@pytest.mark.parametrize(
    ("files", "named"),
    [
        ({"aliases": b'1,1,"aka","ZORV'}, "cut short.*ALT.CSV"),
        ({"aliases": b"1;1;aka;ZORVIK;\r\n\x1a"}, "5 columns.*ALT.CSV"),
        ({"comments": b'1,"cut in the mid'}, "cut short.*SDN_COMMENTS.CSV"),
        ({"comments": b"<html>Busy</html>"}, "web page.*SDN_COMMENTS.CSV"),
    ],
)
def test_an_error_names_the_file(files, named):
    with pytest.raises(BadInput, match=named):
        ofac(**files)


@pytest.mark.parametrize(
    ("remark", "weak"),
    [("low quality alias", True), ("Low-quality a.k.a.", True), ("good quality alias", False), ("", False)],
)
def test_the_eu_gives_an_aliass_quality_in_a_remark(remark, weak):
    alias = f'<nameAlias wholeName="Abu Omar" strong="true"><remark>{remark}</remark></nameAlias>'
    [entry] = eu(f'<nameAlias wholeName="Radomir Velkazhny" strong="true"/>{alias}')
    assert ("Abu Omar" in entry.weak_aliases, "Abu Omar" in entry.names) == (weak, not weak)
