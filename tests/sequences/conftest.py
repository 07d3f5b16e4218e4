import pytest

from tests.sequences.office import Office


@pytest.fixture
def office():
    with Office() as office:
        yield office
    # Shown when the test fails.
    print(*office.story, sep="\n")
    assert not office.failures
