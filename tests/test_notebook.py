"""The example notebook, run in a real kernel."""

import base64
import io

import nbformat
import pytest
from nbclient import NotebookClient
from PIL import Image
from pypdf import PdfReader
from support import ROOT

pytestmark = pytest.mark.slow


def test_the_notebook_shows_a_formula_and_charts_and_writes_its_figure(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.delenv("MPLBACKEND", raising=False)  # importing Streamlit sets it
    for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR"):  # not the developer's own settings and kernels
        monkeypatch.setenv(name, str(tmp_path))
    notebook = nbformat.read(ROOT / "examples" / "new_bound.ipynb", as_version=4)
    NotebookClient(notebook, timeout=300).execute(cwd=tmp_path)
    formula, chart, _, verdict, own_axes = (
        output for cell in notebook.cells for output in cell.get("outputs", ())
    )
    assert r"\sqrt{\frac{{K} + \ln(2\,\sqrt{{n}}/{\delta})}" in formula.data["text/latex"]
    assert Image.open(io.BytesIO(base64.b64decode(chart.data["image/png"]))).width == 1500
    assert chart.data["text/plain"] == "Coins"
    assert "no proof" in verdict.text
    assert "image/png" in own_axes.data
    assert "(b) Finding a rule" in PdfReader(tmp_path / "two-roots.pdf").pages[0].extract_text()
