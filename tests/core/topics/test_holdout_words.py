from metabounds.core import figure
from metabounds.core.exports import export
from metabounds.core.scenario import Scenario
from metabounds.core.topics.lookup import explain

SMALL = Scenario(n=20, m=5, sweep="n=5,20", bounds=["holdout_kl", "holdout_variance"])


def test_the_page_says_how_they_differ_and_why_they_need_two_samples():
    assert "did not see" in " ".join(explain(SMALL).notes)
    assert "needs m of 2 or more" in " ".join(explain(SMALL.replace(m=1)).notes)
    assert "2 or more" not in " ".join(explain(SMALL).notes)
    undrawn = SMALL.replace(problem="rules", bounds="holdout_variance")
    assert "did not see" not in " ".join(explain(undrawn).notes)


def test_only_a_kl_value_that_they_read_makes_them_what_ifs():
    assert "what-if" in figure(SMALL.replace(kl_env=1)).lines[-2].label
    assert "what-if" not in figure(SMALL.replace(kl_task=1)).lines[-2].label


def test_exports_cite_what_they_are_derived_from():
    assert b"@inproceedings{jang2023tighter" in export(SMALL, "bib")
    assert b"The papers do not give Hold-out kl and Hold-out variance" in export(SMALL, "txt")
