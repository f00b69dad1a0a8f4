"""Graphs as programs write them. None may quietly become another graph."""

import io
import json
import random

import networkx as nx
import numpy as np
import pytest

from metabounds.core import InputError
from metabounds.core.bounds.chromatic_number import best_cover
from metabounds.core.readers.graphs import columns_in, read_graph_file
from metabounds.core.files.graphs.reading import EdgeListChoices


def read(text, **choices):
    return read_graph_file(text.encode(), EdgeListChoices(**choices))


def written(write, graph, **options):
    file = io.BytesIO()
    write(graph, file, **options)
    return file.getvalue().decode()


WRITERS = {
    "data": lambda g: written(nx.write_edgelist, g),
    "data, commas": lambda g: written(nx.write_edgelist, g, delimiter=","),
    "data, tabs": lambda g: written(nx.write_edgelist, g, delimiter="\t"),
    "weights": lambda g: written(nx.write_weighted_edgelist, g),
    "GML": lambda g: written(nx.write_gml, g),
    "GraphML": lambda g: written(nx.write_graphml, g),
    "directed GML": lambda g: written(nx.write_gml, g.to_directed()),
    "pandas": lambda g: nx.to_pandas_edgelist(g).to_csv(),
    "pandas, tabs": lambda g: nx.to_pandas_edgelist(g).to_csv(sep="\t"),
    "pandas, no index": lambda g: nx.to_pandas_edgelist(g).to_csv(index=False),
    "pandas, ends alone": lambda g: nx.to_pandas_edgelist(g)[["source", "target"]].to_csv(),
    "print": lambda g: str(g.edges),
    "repr": lambda g: repr(g.edges),
    "print with data": lambda g: str(g.edges(data=True)),
    "print with weights": lambda g: str(g.edges(data="weight")),
    "a pair a line": lambda g: "\n".join(map(str, g.edges)),
    "a set": lambda g: f"edges = {set(g.edges)}",
    "JSON": lambda g: json.dumps(list(g.edges), indent=2),
    "NumPy": lambda g: str(np.array(g.edges)),
    "NumPy's repr": lambda g: repr(np.array(g.edges).tolist()).join(("array(", ")")),
    "NumPy's scalars": lambda g: str([tuple(edge) for edge in np.array(g.edges)]),
}


@pytest.mark.parametrize("name", [int, "t{}".format], ids=["numbers", "words"])
@pytest.mark.parametrize("writer", WRITERS)
def test_a_written_graph_is_read_back(writer, name):
    graph = nx.relabel_nodes(nx.petersen_graph(), name)
    for k, (_, _, data) in enumerate(graph.edges(data=True)):
        data.update(weight=k % 4, colour="#fff, or # {none")
    found = read(WRITERS[writer](graph)).graph
    assert len(found.names) == 10
    assert {frozenset(found.names[end] for end in edge) for edge in found.edges} == {
        frozenset(map(str, edge)) for edge in graph.edges
    }


@pytest.mark.parametrize(
    "text, tasks, chi, notice",
    [
        (written(nx.write_gml, nx.complete_graph(4)), 4, 4, ""),
        ("graph [ node [ id 1 ] node [ id 2 ] node [ id 3 ] edge [ source 1 target 2 ] "
         "edge [ source 2 target 1 ] ]", 3, 2, ""),
        ("0 1 {}\n0 4 {}\n1 2 {}\n2 3 {}\n3 4 {}\n", 5, 2.5, ""),
        ("c a ring\np edge 6 5\ne 1 2\ne 2 3\ne 3 4\ne 4 5\ne 5 1\n", 6, 2.5, ""),
        ("% sym unweighted\n% 5 5 5\n1 2\n2 3\n3 4\n4 5\n5 1\n", 5, 2.5, ""),
        ("1,2.0\n2,3.0\n3,1.0\n4,\n", 4, 3, "“2.0” and “2” are read as one task"),
        ("1.1 1.10\n1.10 1.2\n", 3, 2, ""),
        ("source,target\na,b\nb,c\nc,a\n", 3, 3, "is read as a header"),
        ("source target\ntarget x\nx source\n", 3, 3, ""),
        ("task1 task2\ntask3 task4\n", 4, 2, ""),
        ("(a) (b)\n(b) [c]\n", 3, 2, ""),
        ('"","x","y"\n"1","a","b"\n"2","b","c"\n"3","c","a"\n', 3, 3, "header"),
        ("id,node1,node2\n7,1,2\n8,2,3\n9,3,1\n", 3, 3, "column 1 (“id”)"),
        ("Source,Target,Label,Weight\na,b,,1\nb,c,x,1\nc,a,,2\n", 3, 3, "“Weight”"),
        ("x\tfrom\tto\tw\n\ta\tb\t1\nq\tb\tc\t1\n\tc\ta\t1\n", 3, 3, "header"),
        ("target,source\na,b\n", 2, 2, "is read as a header"),
        ("Links\nsource,target\na,b\n", 5, 2, "Headings must be on the first line"),
        ("from;to;weight\n1;2;0,5\n2;3;1,5\n3;1;2\n", 3, 3, "header"),
        ("a b 0.5\nb c 0\nc a\n", 3, 3, "whatever its weight"),
        ("task,site\nt0,A\nt1,A\nt2,B\nt3,B\n", 8, 2, "looks like a header"),
        ("task,site\nt0,A\nt1,A\nt2,B\nt3,B\n", 8, 2, "Each line is read as an edge"),
        ("t0,A\nt1,A\nt2,B\nt3,B\n", 6, 2, "is a group and not a task"),
        ("4 3\n0 1\n1 2\n2 3\n", 5, 2, "looks like a header"),
        ("1 02\n2 3\n3 1\n", 4, 2, "“2” and “02” are read as different"),
        ("1 2 0,5\n2 3 0,5\n3 1 0,5\n", 4, 2, "looks like several numbers"),
        ("a,b\nc,nan\n", 4, 2, "looks like a missing value"),
        ("a,b\nb,c\nTotal\nc,a\n", 4, 3, "looks like a summary"),
        ("add,sub\nsub,mul\nsum\n", 4, 2, "looks like a summary"),
        ("net,tax\ntax,fee\ntotal,net\n", 4, 2, "looks like a summary"),
        ("a b\nb c\nc a\n3 edges\n", 5, 3, "counts or sums the other lines"),
        ("a b 1\nb c 2\nc a 4\nall edges 7\n", 5, 3, "counts or sums the other lines"),
        ("1 2\n2 3\n3 1\nx 3\n", 4, 3, ""),
    ],
)  # fmt: skip
def test_chi_and_its_notice(text, tasks, chi, notice):
    found = read(text)
    assert (len(found.graph.names), best_cover(found.graph).weight) == (tasks, chi)
    assert notice in " ".join(found.notices)
    assert bool(notice) == bool(found.notices)


GRAPHML = written(nx.write_graphml, nx.path_graph(2))
REFUSED = {
    "neighbours": (written(nx.write_adjlist, nx.cycle_graph(5)), "has 3 names"),
    "neighbours, by lines": (written(nx.write_multiline_adjlist, nx.cycle_graph(5)), "two names"),
    "a total": ("a b\nb c\nc a\nTotal\n", "Line 4, “Total”, looks like a summary"),
    "a count": ("a,b\nb,c\nc,a\nTotal,3\n", "Line 4, .* looks like a summary"),
    "a count of numbered tasks": ("1,2\n2,3\n3,1\nSum,3\n", "looks like a summary"),
    "summed weights": ("from;to;w\na;b;1,5\nb;c;2\nc;a;4\nalle;;7,5\n", "Line 5, .* a summary"),
    "groups": ("1 2 3\n4 5 6\n", "has 3 names"),
    "a matrix": ("0 1 0\n1 0 1\n0 1 0\n", "has 3 names"),
    "a printed matrix": ("[[0, 1, 0], [1, 0, 1], [0, 1, 0]]", "has 3 names"),
    "DIMACS without p": ("e 1 2\ne 2 3\ne 3 1\n", "has 3 names"),
    "a split name": ("source,target,weight\na,b,1\nHull,UK,b,1\n", "Line 3 has 4 names"),
    "a late third name": ("a b\n" * 1000 + "a b 1\n", "Line 1001 has 3 names"),
    "pairs as names": (str(nx.grid_2d_graph(2, 2).edges), "where a pair"),
    "pairs cut short": ("[(1, 2), (2, 3),", "cut short"),
    "DIMACS cut short": ("p edge 3 3\ne 1 2\ne 2 3\n", "cut short"),
    "DIMACS from 0": ("p edge 3 1\ne 0 2\n", "Line 2, .* from 1 to 3"),
    "GML cut short": ("graph [\n node [\n id 0\n", "GML cannot be read"),
    "deep GML": ("graph [ " + "a [ " * 9999, "GML cannot be read"),
    "a loop": (written(nx.write_gml, nx.Graph([(1, 1)])), "is a loop"),
    "entities": (GRAPHML.replace("<graphml", '<!DOCTYPE g [<!ENTITY a "b">]><graphml'), "DOCTYPE"),
    "two graphs": (GRAPHML.replace("</graphml>", "<graph/></graphml>"), "several graphs"),
    "no target": (GRAPHML.replace('target="1"', ""), "its source or target"),
    "DOT": ("graph {\na--b\n}", "Graphviz"),
    "Pajek": ("*Vertices 2\n*Edges\n1 2\n", "Pajek"),
    "node-link": (json.dumps({"nodes": [], "links": []}, indent=1), "JSON object"),
    "GEXF": (written(nx.write_gexf, nx.path_graph(2)), "not GraphML"),
    "spaces": ("a" + " " * 40_000 + 'b"', "quotation mark"),
    "lines": ("a\n" * 1_000_001, "1,000,000 lines"),
    "tasks": ("\n".join(map(str, range(100_001))) + '\n"', "100,000 tasks"),
    "promised tasks": ("p edge 999999999999 0\n", "100,000 tasks"),
    "a long line": ("a," * 50_001, "100,000 characters"),
    "a long name": ("a" * 1001, "1,000 characters"),
    "large GML": ("graph [ " + " " * 2**22 + "]", "4 MB"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_refusal_names_the_cause(case):
    text, message = REFUSED[case]
    with pytest.raises(InputError, match=message):
        read(text)


def test_unclear_columns_can_be_seen_and_chosen():
    text = "1 2 7\n2 3 8\n3 1 9\n"
    columns = columns_in(text.encode(), EdgeListChoices())
    assert (columns.ends, columns.first_rows[0]) == (None, ("1", "2", "7"))
    assert best_cover(read(text, ends=("1", "2")).graph).weight == 3


@pytest.mark.parametrize("writer", ["data", "GML", "GraphML", "pandas", "print with data", "NumPy"])
def test_a_damaged_file_is_read_or_refused(writer):
    rng, text, refused = random.Random(0), WRITERS[writer](nx.cycle_graph(4)), 0
    for _ in range(300):
        at = rng.randrange(len(text))
        try:
            found = read(text[:at] + rng.choice("\"',\n[]{<& 0²") + text[at + rng.randrange(4) :])
            assert all(low < high < len(found.graph.names) for low, high in found.graph.edges)
        except InputError:
            refused += 1
    assert refused
