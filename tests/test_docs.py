"""The manual's commands must work when pasted, and its links must lead somewhere."""

import re
import shlex
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import click
import pytest
from markdown_it import MarkdownIt

from winkcam.cli import main

ROOT = Path(__file__).resolve().parents[1]
PAGES = sorted(path for pattern in ("*.md", "docs/*.md", "models/*.md", "samples/*.md") for path in ROOT.glob(pattern))
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())

EVERYWHERE = {
    r"(^|\s)#": "zsh takes a comment for arguments",
    r"^[$>] ": "the prompt would be pasted too",
    r"(^|[;&|] *)(python|pip) ": "a Mac has no `python` or `pip`; use `uv run python`",
    r"<\w": "a shell takes <THIS> for a redirection",
    r"\?": "zsh refuses an unquoted ?",
    r"\S {2,}\S": "words after a command become its arguments",
    r"[“”‘’–—]": "a shell knows only plain quotes and dashes",
}
IN_POWERSHELL = {
    r"&&|\|\|": "Windows PowerShell 5.1 has no && or ||",
    r"\\$": "PowerShell does not continue a line after a backslash",
    r"^(export |\w+=)": "PowerShell sets variables otherwise",
    r"(^|; *)python3 |/bin/": "Windows has no `python3` or bin folder",
}
# A block marked `sh` is for every system, `bash` for macOS and Linux, and `powershell` for Windows.
RULES = {"sh": EVERYWHERE | IN_POWERSHELL, "bash": EVERYWHERE, "powershell": EVERYWHERE | IN_POWERSHELL}


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def commands(page):
    """Each line, with its block's language."""
    fences = [token for token in tokens(page) if token.type == "fence"]
    return [(fence.info, line) for fence in fences for line in fence.content.splitlines()]


def faults(language, line):
    if language not in RULES:
        return ["mark its block sh, bash or powershell"] * bool(re.match(r"(winkcam|uv|python3?) [a-z-]", line))
    unquoted = re.sub(r""""[^"]*"|'[^']*'""", "QUOTED", line)
    return [why for pattern, why in RULES[language].items() if re.search(pattern, unquoted)]


def anchors(page):
    """As GitHub makes them."""
    pairs = zip(tokens(page), tokens(page)[1:], strict=False)
    headings = (inline.content for token, inline in pairs if token.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    ("language", "line", "is_sound"),
    [
        ("sh", "winkcam play   # pick a camera", False),
        ("bash", "python3 -m venv x && python -m uv run pytest", False),
        ("sh", "winkcam demo && winkcam replay", False),
        ("sh", "winkcam play --camera http://phone/video?size=1", False),
        ("", "winkcam play", False),
        ("sh", 'winkcam play --camera "http://phone/video?a=1&b=#2"', True),
        ("bash", "python3 -m venv x && x/bin/pip install uv", True),
    ],
)
def test_the_rules_tell_a_sound_command_from_a_faulty_one(language, line, is_sound):
    assert (not faults(language, line)) == is_sound


@each_page
def test_commands_can_be_pasted(page):
    assert {line: why for language, line in commands(page) if (why := faults(language, line))} == {}


@each_page
def test_commands_use_only_options_that_exist(page):
    for language, line in commands(page):
        if language in RULES and (found := re.search(r"(?:^|run )winkcam (\w+)([^;&|]*)", line)):
            command = main.get_command(click.Context(main), found[1])
            assert command, line
            family = [command, *getattr(command, "commands", {}).values()]
            known = {name for each in family for option in each.params for name in option.opts} | {"--help"}
            assert {word for word in shlex.split(found[2]) if word.startswith("--")} <= known, line


@each_page
def test_relative_links_lead_to_a_file_and_a_heading(page):
    inline = [child for token in tokens(page) for child in token.children or ()]
    links = [urlsplit(link) for child in inline if (link := child.attrGet("href") or child.attrGet("src"))]
    broken = []
    for link in (link for link in links if not link.scheme):
        target = (page.parent / unquote(link.path)).resolve() if link.path else page
        if not target.exists() or (link.fragment and unquote(link.fragment) not in anchors(target)):
            broken.append(link.geturl())
    assert broken == []
