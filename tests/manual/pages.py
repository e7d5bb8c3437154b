"""Reads the Markdown pages of the manual."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Example:
    """A command of a `console` block, and the output below it, in which `...` is any text."""

    command: str
    shown: str

    def matches(self, output: str) -> bool:
        lines = (
            r"(?:.*\n)*?"
            if line.strip() == "..."
            else ".*".join(map(re.escape, line.split("..."))) + r"\n"
            for line in self.shown.splitlines()
        )
        return re.fullmatch("".join(lines), output) is not None


def text_of(page: Path) -> str:
    return page.read_text(encoding="utf-8")


def examples(text: str) -> list[Example]:
    """A command follows `$ `, and goes on while its lines end in a backslash."""
    return [
        Example(command, shown)
        for language, block in FENCE.findall(text)
        if language == "console"
        for command, shown in re.findall(
            r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE
        )
    ]


def links(text: str) -> list[str]:
    """The targets of the links and pictures that stay in the project."""
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", text))
    return [target for target in re.findall(r"\]\(([^)\s]+)\)", prose) if "://" not in target]


def anchors(text: str) -> set[str]:
    """Of the headings, as GitHub spells them."""
    headings = re.findall(r"^#+ (.*)$", FENCE.sub("", text), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}
