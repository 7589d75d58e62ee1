import re

import pytest

from tests.phone.browser import SMALL_IPHONE, Chromium
from tests.phone.table import ServedTable


@pytest.fixture
def table():
    with ServedTable() as table:
        yield table


@pytest.fixture(scope="module")
def chromium():
    with Chromium() as chromium:
        yield chromium


@pytest.fixture
def new_phone(chromium):
    phones = []

    def make(size=SMALL_IPHONE, flags=()):
        phones.append(chromium.phone(size, flags))
        return phones[-1]

    yield make
    for each in phones:
        each.close()
        assert each.faults == []
        assert all(re.match(r"(blob:)?https://127\.0\.0\.1:\d+/", url) for url in each.urls)
