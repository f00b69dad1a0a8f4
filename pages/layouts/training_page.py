"""The layout of a page that trains: Train and Stop, progress, and a tab for each figure.

The scenario's own figures come first. A run adds its explained figures.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import streamlit as st

from metabounds.core.figures.description import Figure
from metabounds.core.jobs.queue import ABANDONED, QUEUE, STOPPED
from metabounds.core.jobs.reports import Train
from metabounds.core.learning.progress import Progress
from metabounds.core.scenario import Scenario
from metabounds.core.support.assets import ASSETS
from metabounds.core.support.errors import InputError
from metabounds.core.topics.lookup import controls_of
from metabounds.core.topics.model.view import ExplainedFigure, ExplainedFigures, framed
from metabounds.core.topics.text.setting import in_words

from ..markdown import literal
from ..state.training_session import Attempt, Upload, session_of
from ..streamlit_internals import run_as_new_fragment
from ..sync.page_state import PageState
from ..widgets import controls, details, view_controls
from ..widgets.add_to_lesson import cannot_add
from ..widgets.figure_block import figure_block, less_notes, show_explained
from . import presentation
from .figures_page import Section, heading

_SECONDS_BETWEEN_UPDATES = 0.6


@dataclass(frozen=True, kw_only=True)
class Trainer:
    train: Train
    # A report's figures, given the page's current scenario. The first is shown as it grows. The
    # last is shown when the result arrives.
    explained_figures: Callable[[Progress, Scenario], ExplainedFigures]
    # The parameters that decide a result, given the scenario and whether there is an upload.
    deciding_names: Callable[[Scenario, bool], Sequence[str]]
    # The values that a run has used in place of the scenario's, given a report.
    used: Callable[[Progress], Mapping[str, object]] = lambda report: {}
    # By the name of a run's tab, the sliders that move its figure without a new run.
    moved_by: Mapping[str, Sequence[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class _Tab:
    explained: Callable[[], ExplainedFigure]
    attempt: Attempt | None = None


def render(
    page: str,
    sidebar: Section,
    trainer: Trainer,
    upload: Callable[[PageState], Upload | None] = lambda state: None,
    below: Section | None = None,
    above: Section | None = None,
) -> None:
    state = PageState.open(page)
    presenting = state.scenario.present
    if presenting:
        st.html(ASSETS / "present.css")
    else:
        with st.sidebar:
            sidebar(state)
            view_controls.render(state, with_figure_menu=False)
    layout = _Layout(state, trainer, upload(state))
    layout.heading()
    if above and not presenting:
        with st.container(key="above-run"):
            above(state)
    layout.live_body()
    if presenting:
        presentation.control_row(state, layout.controls())
        presentation.listen_for(presentation.EXIT_KEYS)
    elif below:
        below(state)


class _Layout:
    def __init__(self, state: PageState, trainer: Trainer, upload: Upload | None) -> None:
        self.state, self.trainer, self.upload = state, trainer, upload
        self.session = session_of(state.page)
        self.session.show_runs_on(upload=bool(upload))
        scenario = state.scenario
        self.drawn_for = self._outline()
        if state.scenario != scenario:  # the title went with its tab, after the sidebar was drawn
            state.touch()
            st.rerun()

    @property
    def training(self) -> bool:
        return bool(self.session.current and self.session.current.run.active)

    def heading(self) -> None:
        tab = self._chosen(self._tabs())
        source = self._to_export(tab) if tab else None
        heading(self.state, source, "The link holds the setting, but no result." if tab else "")

    def controls(self) -> list[str]:
        """To present with: those that move the figure on show, and chosen ones that Train uses."""
        scenario, tab = self.state.scenario, self.session.tab
        moving = self.trainer.moved_by.get(tab or "", ())
        if scenario.controls is None and tab:
            return list(moving)
        used = {*self.trainer.deciding_names(scenario, bool(self.upload)), *moving}
        return [name for name in controls_of(scenario) if name in used]

    def _to_export(self, tab: _Tab) -> ExplainedFigure:
        explained, upload = tab.explained(), f"From {self.upload.name}." if self.upload else ""
        setting = self._origin(tab.attempt) if tab.attempt else upload
        return replace(explained, figure=self._figure(tab, explained), setting=setting)

    def live_body(self) -> None:
        """Only this part is drawn again while a run goes on."""
        session = self.session
        session.timers += session.ticking
        session.ticking = self.training
        seconds = _SECONDS_BETWEEN_UPDATES if session.ticking else None
        run_as_new_fragment(self._body, session.timers, seconds)

    def _body(self) -> None:
        self.session.follow()
        tabs = self._tabs()
        tab = self._chosen(tabs)
        if self._outline() != self.drawn_for:
            self.state.touch()
            st.rerun()
        with st.container(horizontal=True, vertical_alignment="center", gap="small", key="tools"):
            self._button()
            self._tab_row(tabs)
        with st.container(key="run-status"):
            taken = self._status(tab)
        height = f"clamp(340px, 100vh - {255 + taken}px, 820px)"
        scenario = self.state.scenario
        layout: dict[str, Any] = presentation.LAYOUT if scenario.present else {}
        if tab:
            self._explained(tab, height, layout)
        elif (shown := figure_block(self.state, height, True, not layout, **layout)) and not layout:
            details.table_of(shown)

    def _outline(self) -> object:
        """When this changes, so must the page outside the fragment."""
        self._chosen(self._tabs())
        return self.training, self.session.tab, self.state.scenario, list(self.state.refusals)

    def _tabs(self) -> dict[str, _Tab]:
        own = self.upload.explained_figures if self.upload else {}
        tabs = {name: _Tab(explained) for name, explained in own.items()}
        for attempt in self.session.attempts:
            if report := attempt.run.latest:
                explained_figures = self.trainer.explained_figures(report, self.state.scenario)
                if attempt.run.finished:  # the earlier run may have had other figures
                    tabs = {name: tab for name, tab in tabs.items() if name in own}
                for name, explained in explained_figures.items():
                    beside_result = attempt.run.failure and self.session.earlier and name in tabs
                    tabs[f"{name} (unfinished)" if beside_result else name] = _Tab(
                        explained, attempt
                    )
        return tabs

    def _chosen(self, tabs: dict[str, _Tab]) -> _Tab | None:
        session, current = self.session, self.session.current
        if session.follows and current:
            followed = session.earlier if current.run.failure and session.earlier else current
            names = [name for name, tab in tabs.items() if tab.attempt is followed]
            if names:  # until then, the last result stays on show
                session.tab = names[-1 if followed.run.finished else 0]
        if session.tab not in tabs:
            session.tab = next(iter(tabs), None) if self.upload else None
        self._settle_tab()
        return tabs[session.tab] if session.tab else None

    def _settle_tab(self) -> None:
        """After a change of tab, bring back the new tab's title and drop the old tab's zoom."""
        session, own = self.session, self.state.scenario.figure
        if session.titled != session.tab:
            self.state.move_title(session.titled or own, session.tab or own)
            self.state.scenario = self.state.scenario.replace(xrange=None, yrange=None)
            session.titled = session.tab

    def _button(self) -> None:
        """Stop is elsewhere, so that a second click here cannot land on it."""
        key, busy = self.state.key("train"), self.training
        st.button("Train", type="primary", key=key, on_click=self._train, disabled=busy, width=90)

    def _train(self) -> None:
        state, session = self.state, self.session
        if self.training:  # a double click
            return
        content = self.upload.content if self.upload else None
        train: Callable[..., Iterator[Progress]] = self.trainer.train
        if self.upload and self.upload.choices is not None:
            train = partial(train, choices=self.upload.choices)
        try:
            run = QUEUE.submit(train, state.scenario, content, session.presence)
        except InputError as error:
            state.refuse(str(error), "Nothing was started.")
            return
        if session.current and session.current.run.finished:
            session.earlier = session.current
        upload = replace(self.upload, explained_figures={}) if self.upload else None
        session.current, session.follows = Attempt(run, upload), True
        state.change(xrange=None, yrange=None)

    def _stop(self) -> None:
        self.state.touch()
        if self.session.current:
            self.session.current.run.stop()

    def _tab_row(self, tabs: dict[str, _Tab]) -> None:
        state, session = self.state, self.session
        own = {} if self.upload else state.scenario.options("figure")
        labels = {**own, **{name: name for name in tabs}}

        def choose(name: str) -> None:
            session.tab, session.follows = None if name in own else name, False
            self._settle_tab()
            state.change(**({"figure": name} if name in own else {}))

        chosen = session.tab or state.scenario.figure
        with st.container(key=state.key("figure"), width="content"):
            controls.choose(st.pills, state, "tabs", "Figure", labels, chosen, choose, False)

    def _status(self, tab: _Tab | None) -> int:
        """Gives the height that it took, in pixels."""
        if not self.session.current or (run := self.session.current.run).finished:
            return 0
        if run.failure:
            older = bool(tab and tab.attempt and tab.attempt is self.session.earlier)
            text = run.failure + " This figure is from the last run that finished." * older
            (st.info if run.failure in (STOPPED, ABANDONED) else st.error)(literal(text))
            return 66
        if report := run.latest:
            share = min(max(report.share, 0.0), 1.0)
            text = f"{share:.0%}: {literal(report.stage)}"
        elif place := QUEUE.place(run):
            share, text = 0.0, f"Other runs are training. Yours is number {place} in the queue."
        else:
            share, text = 0.0, "Starting"
        with st.container(horizontal=True, vertical_alignment="center"):
            st.progress(share, text)
            st.button("Stop", key=self.state.key("stop"), on_click=self._stop, width=90)
        return 50

    def _figure(self, tab: _Tab, explained: ExplainedFigure) -> Figure:
        """A run that ended early says so in its title, which exports keep."""
        figure = framed(explained.figure, self.state.scenario)
        if tab.attempt and (run := tab.attempt.run).failure and run.latest:
            mark = f"Unfinished run, ended at {run.latest.share:.0%}"
            return replace(figure, title=f"{figure.title}. {mark}" if figure.title else mark)
        return figure

    def _explained(self, tab: _Tab, height: str, layout: dict[str, Any]) -> None:
        explained, scenario = tab.explained(), self.state.scenario
        notes = [*self._changes(tab.attempt), *(() if layout else explained.notes)]
        explained = replace(explained, figure=self._figure(tab, explained), notes=notes)
        answer = not layout or "caption" in controls_of(scenario)
        show_explained(
            self.state, explained, "run", less_notes(height, notes, 320), answer, **layout
        )
        if not layout:
            with st.container(horizontal=True, horizontal_alignment="right", key="row-run"):
                cannot_add(self.state.key("add-run"))
            with st.container(key="run-table"):
                details.table_of(explained)
            if attempt := tab.attempt:
                st.container(key="run-setting").caption(literal(self._origin(attempt)))

    def _origin(self, attempt: Attempt) -> str:
        scenario, upload = attempt.run.scenario, attempt.upload
        if report := attempt.run.latest:
            scenario = scenario.replace(**self.trainer.used(report))
        setting = in_words(scenario, self.trainer.deciding_names(scenario, bool(upload)))
        run = "a run" if attempt.run.finished else "an unfinished run"
        if not upload:
            return f"From {run} with {setting}."
        return f"From {run} on {upload.name} with {setting}. {upload.columns}".strip()

    def _changes(self, attempt: Attempt | None) -> list[str]:
        if not attempt:
            return []
        then, now = attempt.run.scenario, self.state.scenario
        names = dict.fromkeys(
            name
            for which in (then, now)
            for name in self.trainer.deciding_names(which, bool(attempt.upload))
        )
        changed = [_as_it_was(then, name) for name in names if then[name] != now[name]]
        contents = [upload and upload.content for upload in (attempt.upload, self.upload)]
        if contents[0] != contents[1]:
            name = attempt.upload.name if attempt.upload else "no table"
            is_namesake = self.upload and self.upload.name == name
            changed.insert(0, f"an earlier file named {name}" if is_namesake else name)
        elif attempt.upload and self.upload and attempt.upload.choices != self.upload.choices:
            changed.insert(0, f"another reading of {attempt.upload.name}")
        if not changed:
            return []
        return [f"This run had {', '.join(changed)}. Train again for the current setting."]


def _as_it_was(scenario: Scenario, name: str) -> str:
    if name != "sweep":
        return in_words(scenario, [name])
    return f"another sweep, of {scenario.sweep.name}" if scenario.sweep else "no sweep"
