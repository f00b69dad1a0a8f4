"""χ* of graphs of up to 50 vertices, from sparse to dense."""

import time

import networkx as nx

from metabounds.core.graphs.chromatic_number import best_cover
from metabounds.core.graphs.graph import Graph


def families():
    for density in (0.04, 0.06, 0.08, 0.1, 0.15, 0.2, 0.3, 0.5, 0.7, 0.9, 0.97):
        yield f"random, density {density}", [nx.gnp_random_graph(50, density, k) for k in range(5)]
    for degree in (3, 4, 5, 6, 8):
        yield f"{degree}-regular", [nx.random_regular_graph(degree, 50, k) for k in range(5)]
    yield "Mycielski, 47 vertices", [nx.mycielski_graph(6)]
    yield "cycles of 47 and 49", [nx.cycle_graph(47), nx.cycle_graph(49)]
    yield "their complements", [nx.complement(nx.cycle_graph(size)) for size in (47, 49)]
    yield "circulants", [nx.circulant_graph(47, jumps) for jumps in ([1, 2], [1, 4], [1, 5, 11])]
    yield "7 × 7 torus", [nx.grid_2d_graph(7, 7, periodic=True)]
    yield "Hoffman–Singleton", [nx.hoffman_singleton_graph()]
    yield "Kneser, 45 vertices", [nx.kneser_graph(10, 2)]
    yield "rings of cliques", [nx.ring_of_cliques(16, 3), nx.ring_of_cliques(12, 4)]


def timed(graph):
    edges = nx.convert_node_labels_to_integers(graph).edges
    started = time.perf_counter()
    cover = best_cover(Graph.numbered(len(graph), edges))
    return time.perf_counter() - started, cover.optimal


def main():
    for name, graphs in families():
        seconds, optimal = zip(*map(timed, graphs), strict=True)
        exact = f"{sum(optimal)} of {len(graphs)} exact"
        print(f"{name}: at most {max(seconds):.2f} s, {exact} (target: 10 s, all exact)")


if __name__ == "__main__":
    main()
