"""What a lesson or an explorer holds, before its frames are computed."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..exports.caption import parameters_in_words
from ..lessons.lesson import Lesson, Step, step_html
from ..lessons.step import SECTIONS, title_html
from ..scenario import Scenario
from ..support.errors import blamed_on
from .controls import controls_for, typed_boxes, with_figures_slider
from .plan import ScenePlan, plan_of


@dataclass(frozen=True)
class Section:
    """A step. All but its `name` is HTML, and a part that it lacks is empty."""

    name: str
    title: str
    text: str
    question: str = ""
    answer: str = ""
    # Of its figure, and of the one with the answer if that differs.
    plans: tuple[ScenePlan, ...] = ()
    shown: tuple[Scenario, ...] = ()  # the same two, as they are printed

    @property
    def reveals(self) -> bool:
        return bool(self.answer) or len(self.plans) > 1

    def setting(self, place: int) -> str:
        """What decides one of its figures, for a sheet, which has no sliders."""
        return parameters_in_words(self.shown[place])


@dataclass(frozen=True)
class Page:
    stem: str  # of its file's name
    title: str
    sections: tuple[Section, ...]
    is_lesson: bool = True
    heading: str = ""  # a lesson's title as HTML

    @property
    def seconds(self) -> float:
        return sum(plan.seconds for section in self.sections for plan in section.plans)

    def notices(self) -> Iterator[str]:
        """Where its controls do less than in the dashboard."""
        for place, section in enumerate(self.sections, 1):
            step = f"{self.title}, step {place}"
            if lost := next((plan.coarser for plan in section.plans if plan.coarser), ""):
                yield f"{step}: with so many combinations, the stops are coarser: {lost}."
            for label in {label: None for x in section.shown for label in typed_boxes(x)}:
                yield f"{step}: “{label}” is fixed, since typed text needs the dashboard."


def lesson_page(stem: str, lesson: Lesson) -> Page:
    sections = []
    for place, step in enumerate(lesson.steps, 1):
        with blamed_on(f"{lesson.title}, step {place}"):
            sections.append(_section(step))
    return Page(stem, lesson.title, tuple(sections), heading=title_html(lesson.heading))


def _section(step: Step) -> Section:
    def words(current: Scenario) -> dict[str, str]:
        return {name: step_html(step, name, current) for name in SECTIONS if getattr(step, name)}

    def plan(scenario: Scenario) -> ScenePlan:
        controls = with_figures_slider(controls_for(scenario, shown), scenario, shown)
        return plan_of(scenario, controls, words if step.follows_controls else None)

    shown = tuple(dict.fromkeys((step.scenario, step.revealed))) if step.has_figure else ()
    return Section(
        name=step.title,
        title=step_html(step, "title"),
        text=step_html(step, "text"),
        question=step_html(step, "question"),
        answer=step_html(step, "answer", step.revealed),
        plans=tuple(map(plan, shown)),
        shown=shown,
    )
