"""The export control, for any figure. It does no work until it is opened.

In the export dialog: collecting views as panels, and putting them in order.
"""

import io
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, Literal

import streamlit as st
from PIL import Image

from metabounds.core.exports import Source, export
from metabounds.core.exports.subject import retitled, title_of
from metabounds.core.exports.table import rows_of
from metabounds.core.figures.print_options import (
    DPI,
    HEIGHT,
    MOST_PANELS,
    NAMED_SIZES,
    WIDTH,
    Printing,
    Size,
    letter,
)
from metabounds.core.readers.typed import as_typed
from metabounds.core.scenario import Scenario
from metabounds.core.support.errors import InputError, quoted
from metabounds.core.support.parameters import Number
from metabounds.core.support.workload import Workload
from metabounds.core.topics.lookup import topic_of, view_of, workload

from ..markdown import literal
from ..sync.page_state import PageState
from ..sync.panels import Panel, Unopened, collect, collected
from .file_transfer import download_button, send
from .work import computed

SHOWING_PANELS = "export-panels"
_CHANGED = "panels changed"
_ORDER = "panels' order"  # counts its changes, so that a title's box is never another panel's
_REFUSAL = "panel's title refused"


def chosen_sources(state: PageState, view: Source) -> tuple[Source, ...]:
    """The row that adds this view, and chooses between it and the panels. While one of those
    cannot be drawn, there is nothing to export."""
    if st.session_state.pop(_CHANGED, False):
        st.rerun()  # the whole page, which writes the panels into the tab's note

    def add() -> None:
        _change(state, _order(), lambda panels: panels.append(view))
        st.session_state[SHOWING_PANELS] = True

    panels = collected()
    with st.container(horizontal=True, vertical_alignment="center", key="export-collecting"):
        st.button(
            "Add this view as a panel", key="export-add", on_click=add,
            disabled=len(panels) >= MOST_PANELS,
        )  # fmt: skip
        if not panels:
            st.caption("Collect views, from any page, into one lettered figure.", width="content")
            return (view,)
        shows = st.toggle("Export the collected panels", key=SHOWING_PANELS)
        st.caption(f"{len(panels)} of at most {MOST_PANELS}", width="content")
    if not shows:
        return (view,)
    sources = tuple(panel for panel in panels if not isinstance(panel, Unopened))
    return sources if len(sources) == len(panels) else ()


def panel_list(state: PageState) -> None:
    panels, order = collected(), _order()
    if not (panels and st.session_state.get(SHOWING_PANELS)):
        return
    rows = st.container(key=f"export-order-{order}", gap="xsmall")  # all are replaced at once
    for place, source in enumerate(panels):
        key, name = _key(order, place), letter(place)
        with rows.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.markdown(f"**{name}**", width=28)
            st.text_input(
                f"Title of {name}", _title(source), key=key, label_visibility="collapsed",
                max_chars=Printing.title.longest, placeholder=f"No title ({_named(source)})",
                on_change=_change, args=(state, order), disabled=isinstance(source, Unopened),
            )  # fmt: skip
            st.button(
                "Earlier", key=f"{key}-earlier", disabled=not place,
                on_click=_change, args=(state, order, partial(_move_up, place)),
            )  # fmt: skip
            st.button(
                "Remove", key=f"{key}-remove",
                on_click=_change, args=(state, order, partial(_remove, place)),
            )  # fmt: skip
    if reasons := [f"{letter(k)} {x.why}" for k, x in enumerate(panels) if isinstance(x, Unopened)]:
        what = (
            "This server cannot draw these panels. They are kept unchanged, unless you remove them."
        )
        st.error("  \n".join(map(literal, [what, *reasons])))
    if refusal := st.session_state.get(_REFUSAL):
        st.error(literal(refusal))
    if len(panels) == 1:
        st.caption("Close this, set up the next view, and add it from its own Export button.")


def _title(panel: Panel) -> str:
    return panel.query.get("title", "") if isinstance(panel, Unopened) else title_of(panel)


def _named(source: Panel) -> str:
    if isinstance(source, Unopened):
        return "it cannot be drawn"
    if isinstance(source, Scenario):
        return f"{topic_of(source).name}: {view_of(source).name}"
    return source.figure.summary[:60]


def _order() -> int:
    return int(st.session_state.get(_ORDER, 0))


def _key(order: int, place: int) -> str:
    return f"export-panel-{order}-{place}"


def _change(
    state: PageState, order: int, move: Callable[[list[Panel]], None] | None = None
) -> None:
    """Takes the titles as typed, and then moves. A late event from an older order is ignored."""
    state.touch()
    if order != _order():
        return
    panels, st.session_state[_REFUSAL] = list(collected()), ""
    for place, source in enumerate(panels):
        if isinstance(source, Unopened):
            continue
        typed = st.session_state.get(_key(order, place), title_of(source))
        try:
            panels[place] = retitled(source, Printing.title.parse(typed))
        except InputError as error:
            st.session_state[_REFUSAL] = f"{letter(place)}: {error}"
    if move:
        move(panels)
        st.session_state[_ORDER] = order + 1
    collect(*panels[:MOST_PANELS])
    st.session_state[_CHANGED] = True


def _move_up(place: int, panels: list[Panel]) -> None:
    panels.insert(place - 1, panels.pop(place))


def _remove(place: int, panels: list[Panel]) -> None:
    del panels[place]


_SIZES = {
    "column": "Column, 3.25 in",
    "text": "Text, 5.5 in",
    "full": "Full width, 6.75 in",
    "slide": "16:9 slide",
    "custom": "Custom",
}
_PREVIEW_PIXELS = 1300
_OPEN = "export dialog open"  # its page, and the name of its button
_LAST_LOOK = "look to export"  # for the other tabs, which do not show its controls


def export_button(
    state: PageState,
    source: Source,
    name: str,
    label: str = "Export",
    kind: Literal["secondary", "tertiary"] = "secondary",
) -> None:
    """The dialog stays open when the page runs again, as it does when a training run ends."""

    def set_open(which: tuple[str, str] | None) -> None:
        state.touch()
        st.session_state[_OPEN] = which
        st.session_state[SHOWING_PANELS] = False  # a view's button first shows that view

    this = (state.page, name)
    st.button(label, key=state.key(f"export-{name}"), type=kind, on_click=set_open, args=(this,))
    opened = st.session_state.get(_OPEN)
    if opened == this:
        dialog = st.dialog("Export this figure", width="large", on_dismiss=partial(set_open, None))
        dialog(_dialog)(state, source)
    elif opened and opened[0] != state.page:  # the browser's Back button has left it
        del st.session_state[_OPEN]


def _dialog(state: PageState, view: Source) -> None:
    sources = chosen_sources(state, view)
    if not sources:
        panel_list(state)
        return
    if not computed(state, _work(sources), "export", ""):
        return
    tabs = {"Figure": _picture, "Data": _data, "Caption": _caption}
    if _are_scenarios(sources):
        tabs["Script"] = _script
    with st.container(key="export-dialog"):
        shown = st.tabs(list(tabs), key=f"export-tab-of-{len(tabs)}", on_change="rerun")
    for tab, fill in zip(shown, tabs.values(), strict=True):
        if tab.open:
            with tab:
                fill(state, sources)


def _are_scenarios(sources: Sequence[Source]) -> bool:
    return all(isinstance(source, Scenario) for source in sources)


def _work(sources: Sequence[Source], frames: bool = False) -> Workload:
    each = (workload(source, frames) for source in sources if isinstance(source, Scenario))
    return Workload.of(call for work in each for call in work.computations)


def _data(state: PageState, sources: Sequence[Source]) -> None:
    _text(sources, "csv", "The figure's data, as CSV", "data")
    if any(map(rows_of, sources)):
        _text(sources, "table.csv", "Its table, as CSV", "figure")
        _text(sources, "tex", "Its table, as LaTeX", "table", "latex")


def _caption(state: PageState, sources: Sequence[Source]) -> None:
    _text(sources, "txt", "Caption", "caption")
    _text(sources, "caption.tex", "Caption, as LaTeX", "figure", "latex")
    if _are_scenarios(sources):
        _text(sources, "bib", "BibTeX for the bounds shown", "bounds")


def _script(state: PageState, sources: Sequence[Source]) -> None:
    if len(sources) == 1:
        _text(sources, "json", "Scenario, as JSON", "scenario", "json")
        st.caption("Open it again from the sidebar, or with `metabounds figure --scenario`.")
    _text(sources, "py", "Python script that redraws the figure", "figure", "python")


def _picture(state: PageState, sources: Sequence[Source]) -> None:
    """Nothing above the buttons depends on the boxes, so that they hold still under a click."""
    choices, right = st.columns([1, 2], gap="medium")
    formats = ["pdf", "svg", "png"]
    with choices.container(gap="xsmall"):
        _look_controls(len(sources))
        frames = _work(sources, frames=True)
        if computed(state, frames, "export-frames", "It is for the HTML's slider."):
            formats.append("html")
        with st.container(horizontal=True, gap="xsmall"):
            for format in formats:
                download_button(format.upper(), f"figure.{format}")
        st.caption("PDF and SVG are vector, with real text. HTML is interactive and works offline.")
        sent = st.container()
    with right.container(gap="xsmall"):
        panel_list(state)
    with right.container(key="preview"):
        try:
            _preview(sources)
        except InputError as error:
            st.error(literal(str(error)))
    with sent:  # last, so that this run ends before another can take the file away
        for format in formats:
            send(f"figure.{format}", partial(_picture_file, sources, format))


def _picture_file(sources: Sequence[Source], format: str) -> bytes:
    size = "full" if format == "html" else _size()
    dpi = _typed(DPI) if format == "png" else DPI.default
    return export(sources, format, size, dpi, **_choices(len(sources)))


def _preview(sources: Sequence[Source]) -> None:
    size = _size()
    page = Size.of(size)
    longest = max(page.width, page.height)
    dpi = max(10 * round(_PREVIEW_PIXELS / longest / 10), int(DPI.low))
    picture = export(sources, "png", size, dpi, **_choices(len(sources)))
    # Panels can take another height than the size's own.
    page = Size(page.width, round(Image.open(io.BytesIO(picture)).height / dpi, 2))
    highest = 440 if len(sources) == 1 else 520
    st.image(
        picture,
        f"{page.width:.4g} × {page.height:.4g} in",
        width=max(int(min(700, highest * page.width / page.height)), 100),
    )
    page.check_pixels(_typed(DPI))


def _look_controls(panels: int) -> None:
    kept: dict[str, Any] = {"persist_state": "session"}
    name = st.radio(
        "Size", list(_SIZES), list(_SIZES).index("full"), format_func=_SIZES.__getitem__,
        key="export-size", horizontal=True, **kept,
    )  # fmt: skip
    if name not in NAMED_SIZES:
        with st.container(horizontal=True, gap="small"):
            _box(WIDTH, width=120)
            _box(HEIGHT, width=120)
    fonts = Printing.font.options
    st.radio(
        Printing.font.label, list(fonts), format_func=fonts.__getitem__,
        key="export-font", horizontal=True, **kept,
    )  # fmt: skip
    with st.container(horizontal=True, gap="xsmall"):
        for part, label in Printing.leave_out.options.items():
            st.checkbox(label, True, key=f"export-{part}", **kept)
        st.checkbox(literal(Printing.math.label), key="export-math", **kept)
    with st.container(horizontal=True, gap="small", vertical_alignment="bottom"):
        _box(DPI)
        if panels > 1:
            st.selectbox(
                Printing.per_row.label, range(int(Printing.per_row.high) + 1), width=120,
                format_func=lambda count: str(count or "Auto"), key="export-per-row", **kept,
            )  # fmt: skip
    last = st.session_state.setdefault(_LAST_LOOK, {})
    last |= _choices(panels)
    with suppress(InputError):  # the preview reports it
        last["size"] = _size()


def _choices(panels: int) -> dict[str, Any]:
    chosen = st.session_state
    return {
        "font": chosen["export-font"],
        "leave_out": [part for part in Printing.leave_out.options if not chosen[f"export-{part}"]],
        "math": chosen["export-math"],
        "per_row": (panels > 1 and chosen["export-per-row"]) or None,
    }


def _size() -> str:
    name: str = st.session_state["export-size"]
    return name if name in NAMED_SIZES else f"{_typed(WIDTH):g}x{_typed(HEIGHT):g}"


def _box(number: Number[Any], **layout: Any) -> None:
    """A text box, since `st.number_input` keeps a value that it refuses from the server."""
    key = f"export-{number.name}"
    st.text_input(number.label, f"{number.default:g}", key=key, persist_state="session", **layout)


def _typed(number: Number[Any]) -> Any:
    text = st.session_state[f"export-{number.name}"]
    try:
        return number.parse(as_typed(number, text) or "")
    except InputError:
        raise InputError(f"{number.label} must be {number.allowed}, not {quoted(text)}.") from None


def _text(
    sources: Sequence[Source],
    format: str,
    label: str,
    stem: str,
    language: str | None = None,
) -> None:
    try:
        content = export(sources, format, **st.session_state.get(_LAST_LOOK, {}))
    except InputError as error:
        st.error(f"**{label}:** {literal(str(error))}")
        return
    with st.container(
        horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"
    ):
        st.markdown(f"**{label}**", width="content")
        download_button(f"Download .{format}", f"{stem}.{format}")
    text, wraps = content.decode(), not format.endswith("csv")
    st.code(text, language, wrap_lines=wraps, height=150 if len(text) > 300 else "content")
    with st.container(key=f"sent-{format}"):
        send(f"{stem}.{format}", lambda: content)
