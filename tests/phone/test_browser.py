import pytest

from tests.phone import browser


@pytest.mark.parametrize(("ci", "outcome"), [("", pytest.skip.Exception), ("true", pytest.fail.Exception)])
def test_without_a_browser_its_tests_say_what_to_install_and_in_ci_they_fail(monkeypatch, ci, outcome):
    monkeypatch.setenv("CI", ci)
    monkeypatch.setattr(browser, "_CHROMIUMS", [])
    with pytest.raises(BaseException, match="install") as raised:
        browser.find_chromium()
    assert raised.type is outcome
