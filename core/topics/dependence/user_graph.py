"""A user's own graph, which no scenario holds."""

from dataclasses import replace

import networkx as nx
import numpy as np

from ...graphs.chromatic_number import SECONDS, best_cover, estimated_seconds
from ...graphs.graph import Graph
from ...readers.graph_formats import MOST_VERTICES
from ...scenario import Scenario
from ...support.arrays import Complexes
from ...support.memo import memo
from ...support.workload import Computation, Workload
from ..model.view import ExplainedFigure
from .costs import MUTUAL, NO_TRUTH, chi_in_words, cost_in_words, cost_rows, costs
from .cover import HOW_TO_READ
from .picture import cover_picture, ring

_EXCERPT = 30
_SHARED_SAMPLES = "Joined tasks may share samples, so the samples' χ is taken to be χ* too."
_SEPARATE_SAMPLES = "Every task is declared to have its own samples, so the samples' χ is 1."


def search(graph: Graph) -> Workload:
    return Workload.of([Computation(best_cover, estimated_seconds, (graph,))])


def explained_graph(
    graph: Graph, scenario: Scenario, separate_samples: bool = False
) -> ExplainedFigure:
    """Return the picture of a user's graph with its cover, and the bounds that its χ* gives.

    `separate_samples` is the user's word that no two tasks share a sample.
    """
    cover, size = best_cover(graph), len(graph.names)
    shown = size if size <= MOST_VERTICES else _EXCERPT
    part = graph.first(shown)
    picture = cover_picture(part, cover.first(shown), _places(part), cover.weight, cover.optimal)
    what = f"The first {shown} of {size:,} tasks. " if shown < size else ""
    found = costs(scenario, cover.weight, n=size)
    if not separate_samples:
        found = found.with_shared_samples()
    chi = chi_in_words(cover.weight)
    samples = _SEPARATE_SAMPLES if separate_samples else _SHARED_SAMPLES
    weight = (
        f"χ* = {chi}."
        if cover.optimal
        else f"χ* is at most {chi}. That is an upper bound, since the search stopped after "
        f"{SECONDS:g} s. It is the weight of a valid cover, so the bounds use it in place of χ*."
    )
    return ExplainedFigure(
        replace(picture, note=what + HOW_TO_READ),
        f"Tasks: {size:,}. Edges: {len(graph.edges):,}. {weight} {cost_in_words(found)}"
        + (f" {samples}" if graph.edges else ""),
        (NO_TRUTH, MUTUAL),
        cost_rows(found),
    )


@memo(size=32)
def _places(graph: Graph) -> Complexes:
    """In the unit disc. Distances on the page follow those in the graph."""
    size = len(graph.names)
    if (blocks := graph.blocks()) is not None:
        return ring(size)[np.argsort(np.concatenate(blocks))]
    whole = nx.empty_graph(size)
    whole.add_edges_from(sorted(graph.edges))
    steps = nx.floyd_warshall_numpy(whole)
    steps[np.isinf(steps)] = steps[np.isfinite(steps)].max() / 2 + 1  # between components
    distances = {vertex: dict(enumerate(row)) for vertex, row in enumerate(steps)}
    layout = nx.kamada_kawai_layout(whole, distances)
    places = np.array([complex(*layout[vertex]) for vertex in range(size)])
    places -= complex(*((part.min() + part.max()) / 2 for part in (places.real, places.imag)))
    return np.asarray(places / np.abs(places).max())
