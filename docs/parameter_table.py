"""Rewrites the table of parameters in commands.md from their declarations."""

import re
from pathlib import Path

from core.page_settings import PAGES
from core.scenario import PARAMETERS, parameters_of

PAGE = Path(__file__).with_name("commands.md")


def cell(name, describe):
    """One text if the pages agree, and otherwise one for each."""
    texts = {
        f"/{page.route}": describe(parameters_of(id)[name])
        for id, page in PAGES.items()
        if name in page.parameters
    }
    if len(texts) == len(PAGES) and len(set(texts.values())) == 1:
        return texts["/"]
    return "<br>".join(f"`{route}`: {text}" for route, text in texts.items())


def default(parameter):
    if parameter.default in (None, "", ()):
        return "none"
    return parameter.text(parameter.default).replace(",", ", ")


def rewritten():
    rows = ["| Name | Meaning | Allowed | Default |", "| --- | --- | --- | --- |"]
    for name, parameter in PARAMETERS.items():
        allowed = cell(name, lambda kind: kind.allowed)
        rows.append(f"| `{name}` | {parameter.help} | {allowed} | {cell(name, default)} |")
    table = "\n".join(["<!-- parameters -->", *rows, "<!-- end -->"])
    text = PAGE.read_text(encoding="utf-8")
    return re.sub(r"<!-- parameters -->.*<!-- end -->", lambda _: table, text, flags=re.DOTALL)


if __name__ == "__main__":
    PAGE.write_text(rewritten(), encoding="utf-8")
