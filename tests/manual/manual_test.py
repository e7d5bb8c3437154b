"""Holds the manual against the program, whose path is in the variable TRAWL_PROGRAM."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from pages import PAGES, ROOT, Example, anchors, examples, links, text_of

PROGRAM = Path(os.environ.get("TRAWL_PROGRAM", ROOT / "build/trawl")).resolve()
SHOWS_EXIT = "echo $?"


def for_each(pages: list[Path]) -> pytest.MarkDecorator:
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def run_session(commands: list[str], folder: Path) -> list[tuple[int, str]]:
    """Runs them in one shell, in a likeness of a built checkout. Gives each exit and output."""
    shutil.copytree(ROOT / "data", folder / "data")
    (folder / "build").mkdir()
    (folder / "build/trawl").symlink_to(PROGRAM)
    script = "".join(
        f"{command}\nstatus=$?; printf '\\0%s\\0' $status; (exit $status)\n" for command in commands
    )
    fields = subprocess.run(
        ["bash", "-c", script],
        cwd=folder,
        env={**os.environ, "PATH": f"{folder / 'build'}:{os.environ['PATH']}"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ).stdout.split("\0")
    return list(zip(map(int, fields[1::2]), fields[::2]))


@for_each([page for page in PAGES if examples(text_of(page))])
def test_examples_do_what_the_page_shows(page: Path, tmp_path: Path) -> None:
    """A command must succeed, unless the page shows its exit code next."""
    session = examples(text_of(page))
    commands = [example.command for example in session]
    results = run_session(commands, tmp_path)
    faults = [
        f"$ {example.command}\nexits {status} and prints\n{output}The page shows\n{example.shown}"
        for example, following, (status, output) in zip(
            session, [*commands[1:], ""], results, strict=True
        )
        if (status != 0 and following != SHOWS_EXIT)
        or (example.shown and not example.matches(output))
    ]
    if faults:
        pytest.fail("\n".join(faults), pytrace=False)


@pytest.mark.parametrize("name", ["README.md", "docs/tutorial.md"])
def test_the_first_pages_have_examples(name: str) -> None:
    assert len(examples(text_of(ROOT / name))) >= 5


def test_only_dots_hide_a_difference() -> None:
    example = Example("", "a ... c\n...\nend\n")
    assert example.matches("a b c\nend\n")
    assert example.matches("a b c\n1\n2\nend\n")
    assert not example.matches("a b\n c\nend\n")
    assert not example.matches("a b c\nend\nmore\n")


@for_each(PAGES)
def test_links_resolve(page: Path) -> None:
    for link in links(text_of(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(text_of(target)), link


def test_the_readme_lists_every_page() -> None:
    listed = {ROOT / link for link in links(text_of(ROOT / "README.md"))}
    assert set(ROOT.glob("docs/*.md")) - listed == set()


def test_the_manual_has_every_command_and_option() -> None:
    manual = "\n".join(map(text_of, PAGES))
    commands = re.findall(r"^  ([a-z]+)  ", output_of(PROGRAM, "--help"), re.MULTILINE)
    assert "explore" in commands
    for command in commands:
        assert f"trawl {command} " in manual
        options = re.findall(r"^  (--[a-z-]+)", output_of(PROGRAM, command, "--help"), re.MULTILINE)
        assert set(options) - set(re.findall(r"--[a-z-]+", manual)) == set(), command


@for_each(PAGES)
def test_dev_commands_exist(page: Path) -> None:
    known = {"help", *re.findall(r"^  ([a-z-]+)", output_of(ROOT / "dev", "help"), re.MULTILINE)}
    assert set(re.findall(r"\./dev ([a-z-]+)", text_of(page))) - known == set()
