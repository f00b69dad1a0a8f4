"""Pages as files: a whole site, or one lesson that holds all that it needs."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import pairwise
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..figures.screen.browser import chart_script, plotly_js
from ..support.assets import ASSETS, asset_text
from .figures import figure_payload
from .folder import digest
from .names import CONTENTS, SHEETS
from .packing import compact
from .pages import Page
from .scenes import scenes_of

Report = Callable[[float, str], None]  # takes the share that is done, and what is being computed


def site_files(pages: Sequence[Page], report: Report) -> dict[str, bytes]:
    """By their paths in the site. Each comes after those that it loads."""
    files: dict[str, bytes] = {}

    def stored(name: str, text: str) -> str:
        """A name that changes with the content, so that no cache can mix two builds."""
        stem, _, ending = name.partition(".")
        path = f"files/{stem}-{digest(text.encode())}.{ending}"
        files[path] = text.encode()
        return path

    links = {name: stored(name, text) for name, text in _shared_files().items()}
    advance = _counter(pages, report)
    lessons = [page for page in pages if page.is_lesson]
    nexts = {page.stem: following for page, following in pairwise(lessons)}
    html = {}
    for page in pages:
        steps, frames = _steps(page, advance)
        paths = {key: stored("frames.js", script) for key, script in frames.items()}
        html[page.stem] = _rendered(
            "lesson",
            page=page,
            steps=steps,
            frames=paths,
            links=links,
            following=nexts.get(page.stem),
        )
        for kind, heading in SHEETS.items() if page.is_lesson else ():
            html[f"{page.stem}-{kind}"] = _sheet(page, heading, kind == "key", links)
    explorers = [page for page in pages if not page.is_lesson]
    html[CONTENTS] = _rendered("contents", lessons=lessons, explorers=explorers, links=links)
    return files | {f"{stem}.html": text.encode() for stem, text in html.items()}


def single_file(page: Page, report: Report) -> bytes:
    steps, frames = _steps(page, _counter([page], report))
    held = _shared_files() | {"frames.js": "".join(frames.values())}
    return _rendered(
        "lesson", page=page, steps=steps, frames={}, links={}, held=held, following=None
    ).encode()


def _counter(pages: Sequence[Page], report: Report) -> Callable[[str, float], None]:
    total, done = sum(page.seconds for page in pages), 0.0

    def advance(stage: str, seconds: float) -> None:
        nonlocal done
        done += seconds
        report(min(done / total, 0.99), stage)

    return advance


def _steps(
    page: Page, advance: Callable[[str, float], None]
) -> tuple[list[dict[str, Any]], dict[str, str]]:
    """What the page's script knows of each step, and by key the scripts that hold the frames."""
    steps, scripts = [], {}
    for place, section in enumerate(page.sections, 1):
        stage = f"{page.title}, step {place}" if page.is_lesson else page.title
        scenes = scenes_of(section.plans, partial(advance, stage))
        key = scenes.frames and digest(scenes.frames.encode())
        if key:
            scripts[key] = f'(window.packedFrames ??= {{}})["{key}"] = "{scenes.frames}";\n'
        steps.append({"openings": scenes.openings, "frames": key})
    return steps, scripts


def _sheet(page: Page, heading: str, answered: bool, links: dict[str, str]) -> str:
    shown = [section.shown[-1 if answered else 0] for section in page.sections if section.shown]
    figures = [figure_payload(scenario) for scenario in shown]
    return _rendered(
        "sheet", page=page, heading=heading, answered=answered, figures=figures, links=links
    )


@cache
def _shared_files() -> dict[str, str]:
    def joined(*names: str) -> str:
        return "\n".join(map(asset_text, names))

    return {
        "style.css": joined("chart/chart.css", "chart/dials.css", "lesson.css", "site/site.css"),
        "plotly.js": plotly_js().read_text(encoding="utf-8"),
        "chart.js": chart_script("viewing"),
        "lesson.js": joined(*(f"site/{x}.js" for x in ("frames", "controls", "scene", "lesson"))),
        "sheet.js": asset_text("site/sheet.js"),
    }


def _rendered(template: str, **values: object) -> str:
    return _templates().get_template(f"{template}.html").render(values)


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(ASSETS / "site"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_function"] = lambda value, **_: compact(value)
    return templates
