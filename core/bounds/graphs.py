"""Dependence graphs and their fractional covers: Guan & Lu, Definitions 3.5 and 3.6."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

Weighted = list[tuple[frozenset[int], Fraction]]


@dataclass(frozen=True)
class Graph:
    """An edge joins two dependent variables. It holds their places in `names`, smaller first."""

    names: tuple[str, ...]
    edges: frozenset[tuple[int, int]]

    @classmethod
    def numbered(cls, size: int, edges: Iterable[tuple[int, int]]) -> "Graph":
        """The first `size` vertices of the graph with these edges, named from 1."""
        inside = frozenset((min(edge), max(edge)) for edge in edges if max(edge) < size)
        return cls(tuple(str(vertex + 1) for vertex in range(size)), inside)

    def first(self, size: int) -> "Graph":
        return Graph(self.names[:size], frozenset(edge for edge in self.edges if edge[1] < size))

    def blocks(self) -> list[list[int]] | None:
        """Its components, if every one of them is complete."""
        leaders = list(range(len(self.names)))
        for low, high in self.edges:
            leaders[high] = min(leaders[high], low)
        found = defaultdict(list)
        for vertex, leader in enumerate(leaders):
            found[leader].append(vertex)
        pairs = sum(len(block) * (len(block) - 1) // 2 for block in found.values())
        inside = all(leaders[low] == leaders[high] for low, high in self.edges)
        return list(found.values()) if inside and pairs == len(self.edges) else None


@dataclass(frozen=True)
class Cover:
    """Independent sets, with weights that add up to exactly 1 at every vertex."""

    sets: tuple[frozenset[int], ...]
    weights: tuple[Fraction, ...]
    optimal: bool = True  # or else its weight is only known to be an upper bound on χ*

    @property
    def weight(self) -> Fraction:
        return sum(self.weights, Fraction())

    def first(self, size: int) -> "Cover":
        """What it leaves on the first `size` vertices."""
        kept = frozenset(range(size))
        return Cover.merged(zip((kept & s for s in self.sets), self.weights, strict=True))

    @classmethod
    def merged(
        cls, weighted: Iterable[tuple[frozenset[int], Fraction]], optimal: bool = True
    ) -> "Cover":
        """With equal sets as one, and without empty ones."""
        totals: dict[frozenset[int], Fraction] = defaultdict(Fraction)
        for members, weight in weighted:
            if members:
                totals[members] += weight
        return cls(tuple(totals), tuple(totals.values()), optimal)

    @classmethod
    def joined(cls, parts: Iterable[Weighted], optimal: bool = True) -> "Cover":
        """One exact cover, from sets that cover each component at least once."""
        waiting = [_exact(part)[::-1] for part in parts]
        shared: Weighted = []
        # No edge joins two components, so their sets can share one weight.
        while waiting := [part for part in waiting if part]:
            tops = [part.pop() for part in waiting]
            share = min(weight for _, weight in tops)
            shared.append((frozenset().union(*(members for members, _ in tops)), share))
            for part, (members, weight) in zip(waiting, tops, strict=True):
                if weight > share:
                    part.append((members, weight - share))
        return cls.merged(shared, optimal)


def colouring(classes: Iterable[Iterable[int]]) -> Weighted:
    return [(frozenset(members), Fraction(1)) for members in classes]


def odd_cycle_sets(length: int, vertices: Sequence[int]) -> Weighted:
    """The best cover of a cycle of 2k + 1: k alternate vertices from each start, at 1/k each.

    `vertices` go round it in order, and may stop early.
    """
    k = length // 2

    def alternate(start: int) -> frozenset[int]:
        steps = ((vertex, (place - start) % length) for place, vertex in enumerate(vertices))
        return frozenset(vertex for vertex, step in steps if step % 2 == 0 and step < 2 * k)

    return [(alternate(2 * turn), Fraction(1, k)) for turn in range(length)]


def _exact(weighted: Weighted) -> Weighted:
    """Each vertex leaves the sets that come after it is covered. One of them may have to split."""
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
