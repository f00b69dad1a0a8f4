import subprocess
import sys
import tomllib

from support import ROOT


def test_the_core_imports_no_streamlit_and_no_plotting_library():
    code = "import sys, core, core.cli; core.figure(core.Scenario(m=2)); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert "core.views" in loaded
    assert not {"streamlit", "plotly", "matplotlib"} & set(loaded)


def test_every_package_is_shipped():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    found = [path.parent for top in ("core", "pages") for path in (ROOT / top).rglob("__init__.py")]
    names = {".".join(("metabounds", *path.relative_to(ROOT).parts)) for path in found}
    assert set(listed) == names | {"metabounds"}
