"""A Python script that redraws a figure through the public API."""

from collections.abc import Sequence

from ..figures.print_options import PrintOptions
from ..files.plugins import plugins_behind
from ..scenario import Scenario

_LIVE_ONLY = ("present", "controls")


def script(scenarios: Sequence[Scenario], look: PrintOptions) -> str:
    # repr() makes any text a literal.
    choices = {"size": look.size, **look.changes()}
    options = ", ".join(f"{name}={value!r}" for name, value in choices.items() if name != "dpi")
    if len(scenarios) == 1:
        made, drawn = f"scenario = {_call(scenarios[0], '')}", "figure(scenario)"
    else:
        calls = "".join(f"    {_call(scenario, '    ')},\n" for scenario in scenarios)
        made, drawn = f"panels = [\n{calls}]", "[figure(panel) for panel in panels]"
    plugins = "".join(
        f"sys.path.append({str(path.parent)!r})\nrunpy.run_path({str(path)!r})\n\n"
        for path in dict.fromkeys(path for x in scenarios for path in plugins_behind(x))
    )
    return (
        "import runpy\nimport sys\n\n" * bool(plugins)
        + "from metabounds.core import Scenario, figure, save_figure\n\n"
        + f"{plugins}{made}\nsave_figure({drawn}, 'figure.pdf', {options})\n"
    )


def _call(scenario: Scenario, indent: str) -> str:
    changes = {k: v for k, v in scenario.changes().items() if k not in _LIVE_ONLY}
    arguments = "".join(f"{indent}    {name}={value!r},\n" for name, value in changes.items())
    return f"Scenario(\n{arguments}{indent})" if arguments else "Scenario()"
