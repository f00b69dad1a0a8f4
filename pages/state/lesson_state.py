"""Where a visitor is in a lesson, and what they have moved there."""

import pickle
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import streamlit as st

from metabounds.core.bounds.user import TYPED_ID
from metabounds.core.files.links import from_query, to_query
from metabounds.core.lessons.lesson import Lesson, Step, built_in_lessons, parse_lesson
from metabounds.core.scenario import Scenario, salvage
from metabounds.core.support.errors import InputError, quoted
from metabounds.core.support.parameters import Flag, Number
from metabounds.core.support.wording import listed

from .draft import draft_copy
from .page_state import PageState
from .store import Tab
from .visit import this_visit

OWN, DRAFT = "own", "draft"
_ABSENT = {
    OWN: "An uploaded lesson is not in a link: open its file again.",
    DRAFT: "A draft is not in a link, and this browser holds none: open its file.",
}
_OWN_WORK = "upload lesson"
_STEP = Number[int](name="step", default=1, low=1, whole=True, label="", help="")
_ANSWER = Flag(name="answer", default=False, label="", help="")


@dataclass(frozen=True)
class _OwnLesson:
    lesson: Lesson
    name: str
    size: int
    page: str = "lessons"

    def handed_to(self, tab: Tab) -> Self:
        return self


@dataclass
class LessonState(PageState):
    id: str = ""
    place: int = 1
    answered: bool = False
    editing: bool = False
    step: Step | None = None  # None where the draft has a fault
    popovers: int = 0
    formulas: dict[tuple[str, int], str] = field(default_factory=dict)  # typed, by lesson and step

    @classmethod
    def open_lessons(cls) -> "LessonState | None":
        """None while the browser is asked for the draft, which a link names."""
        copy, links = draft_copy(), (st.query_params, this_visit().queries.get("lessons", {}))
        if not copy.is_heard and any(link.get("lesson") == DRAFT for link in links):
            if not copy.is_asking:
                copy.when_current()
            return None
        if "state lessons" not in st.session_state:
            cls("lessons", Scenario()).join_session()
        state: LessonState = st.session_state["state lessons"]
        state.follow_draft()
        state.follow_url()
        return state

    @property
    def own(self) -> Lesson | None:
        kept = this_visit().tab.work.get(_OWN_WORK)
        return kept.lesson if isinstance(kept, _OwnLesson) else None

    @property
    def menu(self) -> dict[str, str]:
        lessons, draft = built_in_lessons().items(), draft_copy().draft
        titles = {id: f"{place}. {lesson.title}" for place, (id, lesson) in enumerate(lessons, 1)}
        if self.own:
            titles[OWN] = f"Your file: {self.own.title}"
        if draft.source.strip() or self.editing:
            titles[DRAFT] = f"Your draft: {draft.title or 'no title'}"
        return titles

    @property
    def lesson(self) -> Lesson | None:
        """None for a draft that has a fault, or no step."""
        if self.id != DRAFT:
            return self.own if self.id == OWN else built_in_lessons()[self.id]
        draft = draft_copy().draft
        return draft.lesson() if draft.steps and not draft.faults else None

    @property
    def steps(self) -> Sequence[Step | None]:
        return lesson.steps if (lesson := self.lesson) else draft_copy().draft.steps

    @property
    def start(self) -> Scenario:
        if not self.step:
            return Scenario()
        return self.step.revealed if self.answered else self.step.scenario

    @property
    def has_left_the_text(self) -> bool:
        return bool(to_query(self.scenario, self._resumed()).keys() - {"present"})

    def go(self, id: str, place: int = 1, answered: bool = False) -> None:
        """Each step starts from its own setting, which its text describes."""
        self._arrive(id, place, answered)
        self.load(self._resumed().replace(present=self.scenario.present))

    def change(self, /, **changes: object) -> None:
        super().change(**changes)
        if TYPED_ID in changes:
            self._keep_formula()

    def _keep_formula(self) -> None:
        """A student's formula is work, so it stays with its step."""
        typed = self.scenario.get(TYPED_ID)
        self.formulas[self.id, self.place] = typed if typed != self.start.get(TYPED_ID) else ""

    def _resumed(self) -> Scenario:
        """The start with that formula, unless the answer shows one of its own."""
        typed = self.formulas.get((self.id, self.place))
        if not typed or not self.step or self.editing:
            return self.start
        is_solution = self.start.get(TYPED_ID) != self.step.scenario.get(TYPED_ID)
        return self.start if is_solution else salvage(self.start, {TYPED_ID: typed})[0]

    def _arrive(self, id: str, place: int, answered: bool) -> None:
        # While a formula is half typed, the preview keeps what the step last was.
        stays = self.editing and (id, place) == (self.id, self.place)
        self.id, self.editing = id, self.editing and id == DRAFT
        self.place = max(min(place, len(self.steps)), 1)
        found = self.steps[self.place - 1] if self.steps else None
        self.step = found or (self.step if stays and self.steps else None)
        self.answered = answered and bool(self.step and self.step.answer)

    def follow_draft(self) -> None:
        """The preview goes to the cursor's step. Typing words leaves moved controls alone."""
        copy = draft_copy()
        line, copy.line = copy.line, None
        if self.id != DRAFT:
            return
        if DRAFT not in self.menu:
            self.go(next(iter(self.menu)))
            return
        if line:  # the lecturer has gone on writing
            self.refusals = []
        before = self.place, self.start
        place = bisect_right(copy.draft.starts, line) if line and self.editing else self.place
        answered = self.answered and max(place, 1) == self.place
        answered |= self.editing and line in copy.draft.answer_lines
        self._arrive(DRAFT, max(place, 1), answered)
        if (self.place, self.start) != before:
            self.scenario = self.start.replace(present=self.scenario.present)

    def edit(self, place: int) -> None:
        self.editing, self.step = True, None
        self.close_popovers()
        self.go(DRAFT, place)

    def stop_editing(self) -> None:
        self.editing = False
        self.go(DRAFT, self.place)

    def popover_key(self, name: str) -> str:
        return self.key(f"{name}-popover-{self.popovers}")

    def close_popovers(self) -> None:
        """Only a new one is closed, and an open one would cover the step."""
        self.popovers += 1

    def load_own(self, name: str, content: bytes) -> None:
        self.close_popovers()
        try:
            lesson = parse_lesson(content)
        except InputError as error:
            self.refuse(f"{name}: {error}")
        else:
            size = len(pickle.dumps(lesson))
            this_visit().tab.work[_OWN_WORK] = _OwnLesson(lesson, f"Your lesson {name}", size)
            self.formulas.clear()
            self.go(OWN)

    def remove_own(self) -> None:
        self.touch()
        self.close_popovers()
        this_visit().tab.work.pop(_OWN_WORK, None)
        if self.id == OWN:
            self.go(next(iter(self.menu)))

    def read(self, query: dict[str, str]) -> list[str]:
        query, refusals = dict(query), []
        first = next(iter(built_in_lessons()))
        id = query.pop("lesson", first)
        self.editing, self.step = query.pop("edit", "") == "1" and id == DRAFT, None
        if id not in self.menu:
            allowed = f"lesson must be {listed(list(self.menu), 'or')}, not {quoted(id)}."
            refusals.append(_ABSENT.get(id, allowed))
            id, query = first, {}
        self._arrive(id, 1, False)
        step = _STEP if id == DRAFT else _STEP.adapted(high=len(self.steps))
        try:
            self._arrive(id, step.parse(query.pop("step", None)), False)
            self._arrive(id, self.place, _ANSWER.parse(query.pop("answer", None)))
        except InputError as error:
            refusals.append(str(error))
            query = {}
        self.scenario, others = from_query(self.start, query)
        self._keep_formula()
        return refusals + others

    def written(self) -> dict[str, str]:
        flags = {"answer": self.answered, "edit": self.editing}
        where = {"lesson": self.id, "step": str(self.place)}
        where |= {name: "1" for name, is_set in flags.items() if is_set}
        return where | to_query(self.scenario, self.start)
