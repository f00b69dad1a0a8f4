from fractions import Fraction
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from scipy.optimize import linprog

from metabounds.core.graphs import chromatic_number
from metabounds.core.graphs.chromatic_number import best_cover
from metabounds.core.graphs.graph import Graph
from metabounds.core.graphs.groups import Group


def as_graph(graph):
    return Graph.numbered(len(graph), nx.convert_node_labels_to_integers(graph).edges)


def assert_valid(graph, cover):
    """Definition 3.6, in exact arithmetic."""
    assert all(0 < weight <= 1 for weight in cover.weights)
    for members in cover.sets:
        assert not graph.edges & set(combinations(sorted(members), 2))
    for vertex in range(len(graph.names)):
        assert sum(w for s, w in zip(cover.sets, cover.weights, strict=True) if vertex in s) == 1


def by_definition(graph):
    """Every independent set, and each vertex covered exactly once."""
    sets = list(nx.enumerate_all_cliques(nx.complement(graph)))
    holds = [[vertex in members for members in sets] for vertex in graph]
    return linprog(np.ones(len(sets)), A_eq=holds, b_eq=np.ones(len(graph))).fun


def mycielski(steps):
    value = Fraction(2)
    for _ in range(steps):
        value += 1 / value
    return value


KNOWN = {
    "isolated": (nx.empty_graph(4), 1),
    "clique": (nx.complete_graph(7), 7),
    "path": (nx.path_graph(9), 2),
    "even cycle": (nx.cycle_graph(50), 2),
    "cycle of 5": (nx.cycle_graph(5), Fraction(5, 2)),
    "cycle of 199": (nx.cycle_graph(199), 2 + Fraction(1, 99)),
    "cycle with a tail": (nx.tadpole_graph(41, 3), 2 + Fraction(1, 20)),
    "wheel": (nx.wheel_graph(8), 3 + Fraction(1, 3)),
    "Petersen": (nx.petersen_graph(), Fraction(5, 2)),
    "Grötzsch": (nx.mycielski_graph(4), Fraction(29, 10)),
    "Mycielski 23": (nx.mycielski_graph(5), mycielski(3)),
    "Mycielski 47": (nx.mycielski_graph(6), mycielski(4)),
    # Vertex-transitive: the number of vertices over the largest independent set's.
    "Hoffman–Singleton": (nx.hoffman_singleton_graph(), Fraction(50, 15)),
    "complement of a cycle": (nx.complement(nx.cycle_graph(47)), Fraction(47, 2)),
    "components": (
        nx.disjoint_union_all([nx.cycle_graph(7), nx.petersen_graph(), nx.empty_graph(1)]),
        Fraction(5, 2),
    ),
    "a small heavy component": (nx.disjoint_union(nx.complete_graph(4), nx.cycle_graph(9)), 4),
}


@pytest.mark.parametrize("name", KNOWN)
def test_known_values_and_their_covers(name):
    graph, chi = as_graph(KNOWN[name][0]), KNOWN[name][1]
    cover = best_cover(graph, 600)
    assert (cover.weight, cover.optimal) == (chi, True)
    assert_valid(graph, cover)


@pytest.mark.parametrize("few_sets", [0, 6000], ids=["generated", "listed"])
def test_random_graphs_agree_with_the_definition(monkeypatch, few_sets):
    monkeypatch.setattr(chromatic_number, "_FEW_SETS", few_sets)
    best_cover.clear()
    fractional = 0
    for seed in range(40):
        drawn = nx.gnp_random_graph(15, 0.15 + seed / 60, seed)
        cover = best_cover(as_graph(drawn), 600)
        assert_valid(as_graph(drawn), cover)
        assert float(cover.weight) == pytest.approx(by_definition(drawn), abs=1e-9)
        fractional += cover.weight.denominator > 1
    assert fractional >= 3


def test_out_of_time_it_gives_a_valid_cover_that_is_not_called_optimal():
    graph = as_graph(nx.gnp_random_graph(50, 0.2, 1))
    hurried, best = best_cover(graph, 0), best_cover(graph, 600)
    assert (hurried.optimal, best.optimal) == (False, True)
    assert hurried.weight > best.weight
    assert_valid(graph, hurried)
    assert_valid(graph, best)


@pytest.mark.parametrize("kind", ["blocks", "chain", "cycle", "petersen", "groetzsch"])
def test_a_group_has_the_chi_of_its_graph(kind):
    for block, n in [*((block, 99) for block in range(1, 10)), *((9, n) for n in range(1, 12))]:
        group = Group.of(kind, block, n)
        graph, cover = group.graph(group.size), group.cover(group.size)
        assert_valid(graph, cover)
        whole = nx.empty_graph(group.size)
        whole.add_edges_from(graph.edges)
        assert cover.weight == group.chi
        assert float(group.chi) == pytest.approx(by_definition(whole))


def test_the_named_graphs_are_those_graphs():
    for kind, known in (("petersen", nx.petersen_graph()), ("groetzsch", nx.mycielski_graph(4))):
        group = Group.of(kind, 1, 100)
        assert nx.is_isomorphic(nx.Graph(list(group.graph(group.size).edges)), known)


@pytest.mark.parametrize("kind, chi", [("blocks", 9999), ("cycle", 2 + Fraction(1, 4999))])
def test_a_large_group_shows_a_valid_part_of_its_cover(kind, chi):
    group = Group.of(kind, 9999, 10_000)
    assert group.chi == chi
    assert_valid(group.graph(12), group.cover(12))


def test_blocks_are_recognised_in_every_small_graph():
    for graph in nx.graph_atlas_g()[1:209]:
        parts = [graph.subgraph(part) for part in nx.connected_components(graph)]
        complete = all(not nx.complement(part).edges for part in parts)
        assert (as_graph(graph).blocks() is not None) == complete
