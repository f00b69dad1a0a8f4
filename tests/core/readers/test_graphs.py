"""Graphs as programs write them. None may quietly become another graph."""

import io
import json
import random

import networkx as nx
import numpy as np
import openpyxl
import pytest

from metabounds.core import InputError
from metabounds.core.graphs.chromatic_number import best_cover
from metabounds.core.readers.graphs import read_graph_file
from metabounds.core.readers.questions import Choices, Question


def read(text, **choices):
    return read_graph_file(text.encode(), Choices(**choices))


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
    "text, tasks, chi",
    [
        (written(nx.write_gml, nx.complete_graph(4)), 4, 4),
        ("graph [ node [ id 1 ] node [ id 2 ] node [ id 3 ] edge [ source 1 target 2 ] "
         "edge [ source 2 target 1 ] ]", 3, 2),
        ("0 1 {}\n0 4 {}\n1 2 {}\n2 3 {}\n3 4 {}\n", 5, 2.5),
        ("0 1\n1 2\n2 0\n", 3, 3),
        ("c a ring\np edge 6 5\ne 1 2\ne 2 3\ne 3 4\ne 4 5\ne 5 1\n", 6, 2.5),
        ("% sym unweighted\n% 5 5 5\n1 2\n2 3\n3 4\n4 5\n5 1\n", 5, 2.5),
        ("1,2.0\n2,3.0\n3,1.0\n4,\n", 4, 3),
        ("1.1 1.10\n1.10 1.2\n", 3, 2),
        ("source,target\na,b\nb,c\nc,a\n", 3, 3),
        ("| from | to |\n|---|---|\n| a | b |\n| b | c |\n| c | a |\n", 3, 3),
        ("source target\ntarget x\nx source\n", 3, 3),
        ("task1 task2\ntask3 task4\n", 4, 2),
        ("node1,node2\nnode2,node3\n", 3, 2),
        ("(a) (b)\n(b) [c]\n", 3, 2),
        ('"","x","y"\n"1","a","b"\n"2","b","c"\n"3","c","a"\n', 3, 3),
        ("id,node1,node2\n7,1,2\n8,2,3\n9,3,1\n", 3, 3),
        ("Source,Target,Label,Weight\na,b,,1\nb,c,x,1\nc,a,,2\n", 3, 3),
        ("x\tfrom\tto\tw\n\ta\tb\t1\nq\tb\tc\t1\n\tc\ta\t1\n", 3, 3),
        ("target,source\na,b\n", 2, 2),
        ("from;to;weight\n1;2;0,5\n2;3;1,5\n3;1;2\n", 3, 3),
        ("a b 0.5\nb c 0\nc a\n", 3, 3),
        ("1 2\n2 3\n3 1\nx 3\n", 4, 3),
        ("a\nb\nc\n", 3, 1),
    ],
)  # fmt: skip
def test_a_clear_file_gives_its_graph(text, tasks, chi):
    graph = read(text).graph
    assert (len(graph.names), best_cover(graph).weight) == (tasks, chi)


@pytest.mark.parametrize(
    "text, rows, tasks",
    [
        ("0,1\n0,2\n2,3\n3,0\n", [1], [3, 4]),
        ("0,1,2\na,b,0.5\nb,c,1.5\n", [1], [3, 5]),
        ("node1,node2\na,b\nb,c\n", [1], [3, 5]),
        ("u,v\na,b\nb,c\n", [1], [3, 5]),
        ("a b\n1 2\n2 3\n", [1], [3, 5]),
        ("4 3\n0 1\n1 2\n2 3\n", [1], [4, 5]),
        ("Links\nsource,target\na,b\n", [1], [2, 5]),
        ("t0,A\nt1,A\nt2,B\nt3,B\n", [1], [6]),
        ("1 02\n2 3\n3 1\n", [1, 2], [4]),
        ("a,b\nc,nan\n", [2], [2, 4]),
        ("a,b\nb,c\nTotal\nc,a\n", [3], [3, 4]),
        ("add,sub\nsub,mul\nsum\n", [3], [3, 4]),
        ("net,tax\ntax,fee\ntotal,net\n", [3], [3, 4]),
        ("a b\nb c\nc a\n3 edges\n", [4], [3, 5]),
        ("a b 1\nb c 2\nc a 4\nall edges 7\n", [4], [3, 5]),
        ("from;to;w\na;b;1,5\nb;c;2\nc;a;4\nalle;;7,5\n", [5], [3, 4]),
        ("1 2 7\n2 3 8\n3 1 9\n", [1], [3]),
    ],
)
def test_a_doubt_is_a_question_and_each_answer_gives_its_graph(text, rows, tasks):
    with pytest.raises(Question) as asked:
        read(text)
    assert list(asked.value.rows) == rows
    assert asked.value.preview.rows
    graphs = [
        read_graph_file(text.encode(), x.choices).graph for x in asked.value.answers[: len(tasks)]
    ]
    assert [len(graph.names) for graph in graphs] == tasks


def test_a_workbook_is_read_like_text():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in (("source", "target"), (1, 2), (2, 3), (), (4,)):
        book.active.append(row)
    book.save(file)
    assert read_graph_file(file.getvalue()).graph == read("1 2\n2 3\n4").graph


GRAPHML = written(nx.write_graphml, nx.path_graph(2))
REFUSED = {
    "neighbours": (written(nx.write_adjlist, nx.cycle_graph(5)), "has 3 names"),
    "neighbours, by lines": (written(nx.write_multiline_adjlist, nx.cycle_graph(5)), "two names"),
    "a total": ("a b\nb c\nc a\nTotal\n", "“Total”, in line 4, looks like a summary"),
    "a count": ("a,b\nb,c\nc,a\nTotal,3\n", "line 4, looks like a summary"),
    "a count of numbered tasks": ("1,2\n2,3\n3,1\nSum,3\n", "looks like a summary"),
    "a lost column": ("source\na\nb\nb\n", "There is no edge"),
    "a header alone": ("source,target\n", "no edge under the header"),
    "decimal commas": ("1 2 0,5\n2 3 0,5\n3 1 0,5\n", "looks like several numbers"),
    "tasks and their sites": ("task,site\nt0,A\nt1,A\nt2,B\nt3,B\n", "a header or an edge"),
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


@pytest.mark.slow
@pytest.mark.parametrize("case", REFUSED)
def test_a_refusal_names_the_cause(case):
    text, message = REFUSED[case]
    with pytest.raises(InputError, match=message):
        read(text)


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
