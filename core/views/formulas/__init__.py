"""The figures of `/formulas`."""

from dataclasses import replace

from ..compare import CURVES, PARTS
from ..ranking import ranked_rows
from ..view import View
from . import gaussians, lemma, one_task
from .catoni_plane import catoni_plane, plane_caption
from .topics import TOPICS


def _in_topics(**views: View) -> dict[str, View]:
    return {
        id: replace(views[id], question=topic.question, controls=theory.presented)
        for topic in TOPICS
        for id, theory in topic.figures.items()
    }


VIEWS = {
    "curves": CURVES,
    "parts": PARTS,
    "plane": View(
        draw=catoni_plane,
        reading=plane_caption,
        subject=lambda scenario: (
            "Catoni's bound over its two constants. The star is the best pair, in hindsight."
        ),
        rows=lambda scenario: ranked_rows(scenario.replace(bounds=("catoni", "catoni_tuned"))),
        bounds=lambda scenario: ["catoni"],
    ),
    **_in_topics(
        inversion=one_task.INVERSION,
        envelope=one_task.ENVELOPE,
        lemma=lemma.MEANS,
        laws=lemma.LAWS,
        isotropic=gaussians.ISOTROPIC,
        factorised=gaussians.FACTORISED,
    ),
}
