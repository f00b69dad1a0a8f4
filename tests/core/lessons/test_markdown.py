import json
import re
from html import unescape

import drawn
import pytest
from support import ROOT

from metabounds.core import InputError, table
from metabounds.core.lessons.lesson import editable, parse_lesson, step_html, with_view
from metabounds.core.lessons.markdown_form import read_draft
from metabounds.core.lessons.mathematics import with_values
from metabounds.core.lessons.placeholders import Placeholder, filled
from metabounds.core.scenario import Scenario
from metabounds.core.support.assets import asset_text
from metabounds.core.support.wording import number
from metabounds.core.topics.lookup import TOPICS, controls_of, explain

SMALL = Scenario(n=20, m=5)
SHARED = "# T\n```setting\nn: 20\nm = 5\n```\n"


def step_of(text):
    return parse_lesson(f"{SHARED}## S\n{text}".encode()).steps[0]


def html_of(text):
    return step_html(step_of(text), "text")


def words(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", "", html)).split())


def test_a_lecture_has_an_opening_and_steps_with_or_without_figures_and_questions():
    lesson = parse_lesson(
        b"---\ntitle: 'Week 1'\nauthor: A\n---\n```setting\nn: 9\n```\nToday.\n\n"
        b"## What $C_1$ costs\n```figure\nm: 3\nbounds:\n```\nText.\n### Question\nWhy?\n"
        b"### Answer\nSo.\n```reveal\nm: 4\n```\n"
        b"## Open\n```setting\nm: 7\n```\n### Note\n```\n## code\n```\n### Question:\nAnd {m}?"
    )
    opening, asked, last = lesson.steps
    assert (lesson.title, opening.text, opening.has_figure) == ("Week 1", "Today.", False)
    assert (asked.title, asked.text, asked.answer) == ("What C1 costs", "Text.", "So.")
    assert asked.scenario == Scenario(n=9, m=3, bounds=[], controls=[])
    assert asked.revealed == asked.scenario.replace(m=4)
    assert (last.has_figure, last.answer, words(step_html(last, "question"))) == (
        False,
        "",
        "And 7?",
    )
    assert words(step_html(last, "text")) == "Note ## code"


@pytest.mark.parametrize(
    "written",
    [
        "$%s$",
        "$$%s$$",
        r"\(%s\)",
        "Thus\n$$\n%s\n+ 1\n$$",
        "Thus\n\\[\n%s\n- 1\n\\]",
        "> $$%s$$",
        "\\begin{align*}\na &= %s \\\\[2pt]\nb &= 1\n\\end{align*}",
    ],
)
def test_braces_in_mathematics_are_latex(written):
    html = html_of(written % r"\frac{n}{\value{m}}")
    assert "<mfrac><mi>n</mi><mn>5</mn></mfrac>" in html
    assert "<li>" not in html and "2pt" not in words(html)


def test_numbers_are_filled_in_outside_code():
    kl = number(table(SMALL.replace(m=7))["kl"][0], 3)
    found = html_of(r"- *{n}* **{kl @ m=7}** `{n}` {{n}} \{n} costs $5 and $6")
    assert (
        f"<li><em>20</em> <strong>{kl}</strong> <code>{{n}}</code> {{n}} {{n}} costs $5 and $6"
        in found
    )


def test_a_heading_may_have_a_no_break_space():
    assert [x.title for x in parse_lesson("#\u00a0T\n##\u00a0A\n## B".encode()).steps] == ["A", "B"]


def test_a_users_text_runs_nothing_and_fetches_nothing():
    text = (
        '<script>a</script> <img src=x onerror="b"> ![c](https://example.org/c.png) '
        r"[d](javascript:e) [f](data:image/png,g) $\text{<b>}$"
    )
    html = html_of(text)
    assert set(re.findall(r"<(\w+)", html)) == {"p", "a", "math", "mtext"}
    assert re.findall(r'href="(.*?)"', html) == ["https://example.org/c.png"]
    assert '<script>a</script> <img src=x onerror="b">' in words(html)


def test_a_json_lesson_stays_plain_even_in_the_editor():
    text = r"1. *a* $x$ <b> [c](d) \(e\) `f` # &amp; _{n}_ {{g}}"
    step = {"title": "*$t$*", "text": text, "scenario": {"n": 3}}
    content = json.dumps({"version": 1, "title": "# T", "steps": [step]}).encode()
    for lesson in map(parse_lesson, (content, editable(content).encode())):
        [found] = lesson.steps
        assert (lesson.title, found.title, found.question) == ("# T", "*$t$*", "")
        assert words(step_html(found, "text")) == filled(text, found.scenario)


@pytest.mark.parametrize("path", sorted(ROOT.glob("tests/released/*/lessons/*.json")), ids=str)
def test_a_released_lesson_is_the_same_as_markdown(path):
    old, new = (
        parse_lesson(x).steps for x in (path.read_bytes(), editable(path.read_bytes()).encode())
    )
    assert [(x.title, x.scenario, x.revealed) for x in old] == [
        (x.title, x.scenario, x.revealed) for x in new
    ]
    assert step_html(old[0], "answer") == step_html(new[0], "answer")


def test_a_worked_formula_follows_the_figure_and_the_sentences_do_not():
    step, moved = step_of("At {n}:\n\n{kl.formula}"), SMALL.replace(n=30)
    for current in (SMALL, moved):
        html = step_html(step, "text", current)
        assert "At 20:" in html
        assert words(html.partition('"box">')[2]).startswith(number(table(current)["kl"][0]))
    assert step.follows_controls and not step_of("{kl.symbols}").follows_controls


@pytest.mark.parametrize(
    "view", ["", "problem: rules", "page: formulas", "page: dependence\nblock: 5"]
)
def test_every_bound_can_be_worked(view):
    block = f"\n```figure\n{view}\n```"
    for id in step_of(block).scenario.options("bounds"):
        if id != "own_bound":
            step = step_of(f"{{{id}.formula}}{block}")
            assert "<math" in step_html(step, "text")
            worked, value = (
                Placeholder.parse(x, step.scenario).value() for x in (f"{id}.formula", id)
            )
            assert not worked.value or float(worked.value) == pytest.approx(value, rel=1e-3)


def test_a_lesson_carries_its_own_bound():
    step = step_of(
        "{own_bound} {own_bound.formula} {n}\n```figure\npage: formulas\ntrain_loss: 0.1\n"
        "own_bound: train_loss + 2 * n^-1\nbounds: own_bound\n```"
    )
    assert words(step_html(step, "text")).startswith("0.2 ")


@pytest.mark.parametrize("page", [page for page in TOPICS if "n" in TOPICS[page].sliders])
def test_every_page_quotes_its_parameters(page):
    assert (
        words(html_of(f"{{n}} {{m}} {{n @ n=2}}\n```figure\npage: {page}\nn: 3\nm: 2\n```"))
        == "3 2 2"
    )


def test_the_pages_own_numbers_are_those_under_their_figures():
    gibbs = Scenario(page="gibbs", counts="1,2,3", m=4)
    assert filled("{n}", gibbs) == "3"
    assert (
        f"lowest bound, {number(Placeholder.parse('gibbs', gibbs).value())}"
        in explain(gibbs).takeaway
    )
    observer = Scenario(page="supersample", figure="observer")
    assert (
        filled("the {selections} possible selections down to {fitting}.", observer)
        in explain(observer).takeaway
    )
    assert filled("{m} {m @ env=sinusoid}", Scenario(page="regression")) == "20 5"


@pytest.mark.parametrize("page", TOPICS)
def test_an_added_view_is_that_view_whatever_the_lesson_shares(page):
    shared = (
        "# T\n```setting\npage: tightness\nproblem: rules\nn: 7\nbounds: itmi\nflaw: 0.2\n```\n"
    )
    for seed in range(6):
        view = drawn.scenario(page, seed, share=seed / 10)
        [step] = parse_lesson(with_view(shared if seed % 2 else "", view).encode()).steps
        assert step.scenario == view.replace(controls=controls_of(view), present=None)


def test_every_fault_is_listed_with_its_step_and_line():
    draft = read_draft(
        "# T\n## A\n{kll}\n$\\foo$\n${kl.gap}$\n```figure\nn: 0\nmm: 3\n```\n## Good\n"
        "## C\n### Answer\nx\n```figur\n```\n```reveal\nn: 2"
    )
    expected = [
        "Step 1, line 3: In “{kll}”: that name is unknown. Did you mean kl?",
        "Step 1, line 4: In the formula “\\foo”: Unknown command",
        "Step 1, line 5: Inside mathematics, write \\value",
        "Step 1, line 7: n must be a whole number",
        "Step 1, line 8: “mm” is not a parameter",
        "Step 3, line 12: An answer needs a",
        "Step 3, line 14: “figur” is no kind of block. Did you mean figure?",
        "Step 3, line 16: A reveal block needs a figure block",
        "Step 3, line 16: End the reveal block",
    ]
    for fault, start in zip(draft.faults, expected, strict=True):
        assert str(fault).startswith(start)
    assert [bool(step) for step in draft.steps] == [False, True, False]


@pytest.mark.parametrize(
    "content, message",
    [
        (b"Some notes", "starts with its title"),
        (b"# T", "has no step"),
        (b"# T\n" + b"## S\n" * 51, "at most 50 steps"),
        (b"# T\n## S\n" + b"a" * 10_001, "at most 10,000 characters"),
        (b"# T\n" + b"a" * 200_000, "at most 200,000 characters"),
        (b"\x89PNG\r\n\x1a\n", "must be plain text"),
        (b"# T\n## S\n```figure\nn: 1\nn: 2\n```", "given twice"),
        (b"# T\n## S\na\n##Next", "line 4: Put a space after ##"),
        (b"# T\n## S\n- a\n  ```figure\n  ```", "out of the list"),
    ],
    ids=range(9),
)
def test_what_is_no_lesson_is_refused(content, message):
    with pytest.raises(InputError, match=message):
        parse_lesson(content)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_from_windows_is_the_same_lesson(encoding):
    text = asset_text("editor/starter.md") + "\n## Café\n"
    assert parse_lesson(text.replace("\n", "\r\n").encode(encoding)) == parse_lesson(text.encode())


def test_a_worked_formula_states_the_setting_that_its_sentences_lack():
    step = step_of(
        "```figure\ncontrols: n\n```\n### Question\nAnd?\n### Answer\nWith {m}:\n\n{kl.formula}"
        "\n```reveal\nm: 9\n```"
    )
    assert words(step_html(step, "answer", step.revealed)).startswith("With 5: At n = 20, m = 9:")
    assert words(step_html(step, "answer")).startswith("With 5: At n = 20:")
    assert words(html_of("{kl.formula @ delta=0.1}")).startswith("At δ = 0.1:")
    assert "At " not in words(html_of("{kl.formula} {kl.symbols @ m=2}"))


@pytest.mark.parametrize(
    "written, number, read",
    [
        ("V^2", r"5 \times 10^{-6}", r"{(5 \times 10^{-6})}^2"),
        ("{V}^2", "10^{-6}", "{{(10^{-6})}}^2"),
        (r"\ln(1/V)", r"5 \times 10^{-6}", r"\ln(1/{(5 \times 10^{-6})})"),
        (r"\log_2 V", r"5 \times 10^{-6}", r"\log_2 {(5 \times 10^{-6})}"),
        (r"x = V + \frac{1}{V}", "10^{-6}", r"x = {10^{-6}} + \frac{1}{{10^{-6}}}"),
        ("V^2 - V + 2V", "-1", "{(-1)}^2 - {(-1)} + 2{(-1)}"),
        (r"x \le V", "-1", r"x \le {-1}"),
        ("2V + V2 + VV + V^2", "7", r"2\cdot{7} + {7}\cdot 2 + {7}\cdot{7} + {7}^2"),
        (r"\frac1V \frac V2 \frac VV", "7", r"\frac1{7} \frac {7}2 \frac {7}{7}"),
    ],
)
def test_a_value_reads_as_one_number_whatever_stands_beside_it(written, number, read):
    assert with_values(written.replace("V", r"\value{x}"), lambda inside: number) == read


def test_values_in_a_step_are_set_apart():
    found = words(html_of(r"$2\value{m}$ $\value{delta @ delta=0.000025}^2$"))
    assert re.fullmatch(r"2[·⋅]5 \(2.5×10−5\)2", found)


def test_only_a_tag_numbers_an_equation():
    plain = "\\begin{equation}\na\n\\end{equation}\n\n\\begin{align}\nb\n\\end{align}\n\n"
    assert words(html_of(plain + r"$$c \tag{7}$$")).replace(" ", "") == "abc(7)"


@pytest.mark.parametrize(
    "written, pins",
    [
        ("m=2", [{"n": 20, "m": 2, "delta": 0.01}]),
        ("delta=unset|default", [{"n": 20, "m": 5}, {}]),
        ("problem=rules", [{"problem": "rules", "n": 20, "m": 5, "delta": 0.01}]),
    ],
)
def test_a_pin_starts_from_its_steps_setting(written, pins):
    step = step_of(f"```figure\ndelta: 0.01\nghosts: {written}\n```")
    assert step.scenario.changes()["ghosts"] == pins
    asks = "```figure\ndelta: 0.01\n```\n### Question\nA\n### Answer\nB\n"
    step = step_of(f"{asks}```reveal\nn: 9\nghosts: {written}\n```")
    assert step.revealed.changes()["ghosts"] == pins


def test_pins_of_json_start_from_the_defaults_even_in_the_editor():
    pins = [{"m": 2}, {}, {"n": 20, "kl_env": 3}]
    step = dict.fromkeys(("title", "text", "question", "answer"), "A")
    step |= {"scenario": {"n": 20, "kl_env": 3, "ghosts": pins[:1]}, "reveal": {"ghosts": pins}}
    content = json.dumps({"version": 1, "title": "T", "steps": [step]}).encode()
    for lesson in map(parse_lesson, (content, editable(content).encode())):
        assert lesson.steps[0].scenario.changes()["ghosts"] == pins[:1]
        assert lesson.steps[0].revealed.changes()["ghosts"] == pins


@pytest.mark.parametrize("written", ["m=0", "mm=2", "problem=x", "m", "m=1|m=2|m=3|m=4"])
def test_a_bad_pin_is_a_fault_of_its_step(written):
    [fault] = read_draft(f"# T\n## S\n```figure\nghosts: {written}\n```").faults
    assert fault.place == 1
