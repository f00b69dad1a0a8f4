"""One chart's traces and layout, moved into a part of a larger Plotly figure."""

from dataclasses import dataclass

from .spec import Spec

_SHARED = ("shapes", "annotations")


@dataclass(frozen=True)
class Region:
    """The shares of the plotting area that a chart's axes span. Charts need different places."""

    across: tuple[float, float]
    up: tuple[float, float]
    place: int = 0

    def holding(self, data: list[Spec], layout: Spec) -> tuple[list[Spec], Spec]:
        """The traces, and the layout's axes, shapes and annotations, on this region's own axes."""
        # A chart has up to two y axes.
        own, beside = str(2 * self.place + 1) * bool(self.place), str(2 * self.place + 2)
        x, y = f"x{own}", f"y{own}"

        def moved(item: Spec) -> Spec:
            refs = {"xref": x, "yref": y}.items()
            return item | {key: id + " domain" * (item.get(key) == "paper") for key, id in refs}

        def traced(trace: Spec) -> Spec:
            if bar := trace.get("colorbar"):
                middle, length = sum(self.up) / 2, self.up[1] - self.up[0]
                trace = trace | {
                    "colorbar": bar | {"x": self.across[1], "y": middle, "len": length}
                }
            return trace | {"xaxis": x, "yaxis": f"y{beside}" if "yaxis" in trace else y}

        scale = {"scaleanchor": x} if "scaleanchor" in layout["yaxis"] else {}
        axes = {
            f"xaxis{own}": layout["xaxis"] | {"domain": self.across, "anchor": y},
            f"yaxis{own}": layout["yaxis"] | {"domain": self.up, "anchor": x} | scale,
        }
        if "yaxis2" in layout:
            axes[f"yaxis{beside}"] = layout["yaxis2"] | {"overlaying": y, "anchor": x}
        marks = {key: list(map(moved, layout.get(key, ()))) for key in _SHARED}
        return list(map(traced, data)), axes | marks
