"""Dependence graphs and their fractional covers, as in Guan & Lu's Definitions 3.5 and 3.6.

A vertex is a random variable, such as a task, and an edge joins two that are dependent. An
independent set has no edge inside it. A cover gives weights to independent sets so that each vertex
gets a total of 1. The least total weight of a cover is the fractional chromatic number χ*, and the
bounds count N dependent variables as N/χ* independent ones. `chromatic_number` searches for the
best cover, and `groups` has ready-made graphs.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

# This is a list of sets of vertices, each with its weight. It need not be a finished cover.
WeightedSets = list[tuple[frozenset[int], Fraction]]


@dataclass(frozen=True)
class Graph:
    """A graph in which an edge joins two dependent variables.

    Attributes:
        names: The name of each vertex. Elsewhere a vertex is its index in this tuple.
        edges: The pairs of vertices that are joined, each with the smaller index first.
    """

    names: tuple[str, ...]
    edges: frozenset[tuple[int, int]]

    @classmethod
    def numbered(cls, size: int, edges: Iterable[tuple[int, int]]) -> "Graph":
        """Return a graph of `size` vertices named from "1", with the edges that fit inside it."""
        inside = frozenset((min(edge), max(edge)) for edge in edges if max(edge) < size)
        return cls(tuple(str(vertex + 1) for vertex in range(size)), inside)

    def first(self, size: int) -> "Graph":
        """Return the subgraph on the first `size` vertices."""
        return Graph(self.names[:size], frozenset(edge for edge in self.edges if edge[1] < size))

    def blocks(self) -> list[list[int]] | None:
        """Return the connected components if each has every possible edge, or else None."""
        # A vertex's leader is the smallest of itself and its neighbours. A block shares one leader.
        leaders = list(range(len(self.names)))
        for low, high in self.edges:
            leaders[high] = min(leaders[high], low)
        by_leader = defaultdict(list)
        for vertex, leader in enumerate(leaders):
            by_leader[leader].append(vertex)
        pairs = sum(len(block) * (len(block) - 1) // 2 for block in by_leader.values())
        inside = all(leaders[low] == leaders[high] for low, high in self.edges)
        return list(by_leader.values()) if inside and pairs == len(self.edges) else None


@dataclass(frozen=True)
class Cover:
    """Independent sets, with weights that add up to exactly 1 at every vertex.

    Attributes:
        sets: The sets of vertices.
        weights: The weight of each set.
        optimal: False if the total weight is only known to be an upper bound on χ*.
    """

    sets: tuple[frozenset[int], ...]
    weights: tuple[Fraction, ...]
    optimal: bool = True

    @property
    def weight(self) -> Fraction:
        """Return the total weight, which is χ* for the best cover of a graph."""
        return sum(self.weights, Fraction())

    def first(self, size: int) -> "Cover":
        """Return this cover restricted to the first `size` vertices."""
        kept = frozenset(range(size))
        return Cover.merged(zip((kept & s for s in self.sets), self.weights, strict=True))

    @classmethod
    def merged(
        cls, weighted: Iterable[tuple[frozenset[int], Fraction]], optimal: bool = True
    ) -> "Cover":
        """Return a cover of these weighted sets, with equal sets merged and empty ones left out."""
        totals: dict[frozenset[int], Fraction] = defaultdict(Fraction)
        for members, weight in weighted:
            if members:
                totals[members] += weight
        return cls(tuple(totals), tuple(totals.values()), optimal)

    @classmethod
    def joined(cls, components: Iterable[WeightedSets], optimal: bool = True) -> "Cover":
        """Return one cover of a whole graph, from weighted sets for each of its components.

        A component's sets must give each of its vertices at least 1. The total weight of the result
        is at most that of the heaviest component.
        """
        waiting = [_without_excess(sets)[::-1] for sets in components]
        shared: WeightedSets = []
        # No edge joins two components, so their sets can share one weight.
        while waiting := [sets for sets in waiting if sets]:
            tops = [sets.pop() for sets in waiting]
            share = min(weight for _, weight in tops)
            shared.append((frozenset().union(*(members for members, _ in tops)), share))
            for sets, (members, weight) in zip(waiting, tops, strict=True):
                if weight > share:
                    sets.append((members, weight - share))
        return cls.merged(shared, optimal)


def colouring(classes: Iterable[Iterable[int]]) -> WeightedSets:
    """Return each colour's vertices as a set of weight 1, which makes a colouring into a cover."""
    return [(frozenset(members), Fraction(1)) for members in classes]


def odd_cycle_sets(length: int, vertices: Sequence[int]) -> WeightedSets:
    """Return the best cover of a cycle of `length` = 2k + 1 vertices, which weighs 2 + 1/k.

    It has a set of k alternate vertices from each starting point, at the weight 1/k. `vertices` go
    round the cycle in order. If they stop early, the sets hold only those that are given.
    """
    k = length // 2

    def alternate(start: int) -> frozenset[int]:
        steps = ((vertex, (place - start) % length) for place, vertex in enumerate(vertices))
        return frozenset(vertex for vertex, step in steps if step % 2 == 0 and step < 2 * k)

    return [(alternate(2 * turn), Fraction(1, k)) for turn in range(length)]


def _without_excess(weighted: WeightedSets) -> WeightedSets:
    """Return the sets trimmed so that no vertex gets a total weight above 1.

    A vertex is left out of the sets that come after it has reached 1. If it reaches 1 partway
    through a set's weight, that set is split in two.
    """
    lacking: dict[int, Fraction] = defaultdict(lambda: Fraction(1))
    exact = []
    for members, weight in weighted:
        while weight and (needy := frozenset(vertex for vertex in members if lacking[vertex])):
            share = min(weight, *(lacking[vertex] for vertex in needy))
            exact.append((needy, share))
            weight -= share
            for vertex in needy:
                lacking[vertex] -= share
    return exact
