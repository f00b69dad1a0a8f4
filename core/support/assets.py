"""The locations of the package and of the files that ship with it, such as scripts and lessons.

The paths are found from this file, so they hold in a checkout and in an installed copy alike.
"""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[2]
ASSETS = PACKAGE / "assets"


def asset_text(name: str) -> str:
    """Return the text of a shipped file, given its path inside the `assets` folder."""
    return (ASSETS / name).read_text(encoding="utf-8")
