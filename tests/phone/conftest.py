import pytest

from tests.phone.table import ServedTable


@pytest.fixture
def table():
    with ServedTable() as table:
        yield table
