"""`metabounds figure`: a figure, or anything else that its page exports, as a file."""

import argparse
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from ..exports import FORMATS, export, format_of
from ..figures.print_options import MOST_PANELS, Printing, PrintOptions, letter
from ..files.writing import write_whole
from ..scenario import Scenario
from ..support.errors import InputError
from ..support.wording import listed
from ..topics.lookup import TOPICS, drawn_of
from .flags import Commands, add_flag, add_flags, flags_of, help_of, notice, scenario_from

_VALUED = (Printing.dpi, Printing.font, Printing.leave_out, Printing.per_row)
_DRAWING_NOTHING = ("json", "py")  # these keep every chosen bound, and compute no figure
_OWN_FLAGS = ("output", "size", "panel", "math", *(parameter.name for parameter in _VALUED))


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser(
        "figure", help="Write a figure.", add_help=False, allow_abbrev=False,
        usage="%(prog)s -o FILE [--page PAGE] [--scenario FILE | --panel FILE ...] [flags]",
        description="Write a figure, or its numbers, table, caption or sources.",
    )  # fmt: skip
    endings = listed([f".{format}" for format in FORMATS], "or")
    # Each has a prefix, so that a plugin's parameter of the same name is not taken for it.
    own = partial(_add_own_flag, parser)
    parser.add_argument("-h", "--help", action="store_true", help="Show the chosen page's flags.")
    own("output", "-o", metavar="FILE", help=f"Ending in {endings}.")
    own(
        "size", default="full", metavar="X",
        help="column (3.25 in), text (5.5 in), full (6.75 in, the default), slide, or inches: a "
        "width such as 5.5, or both sides, such as 5x3.",
    )  # fmt: skip
    for parameter in _VALUED:
        add_flag(parser, parameter, dest=f"own {parameter.name}")
    own("math", action="store_true", help=Printing.math.help)
    own(
        "panel", metavar="FILE", action="append", default=[],
        help=f"A scenario file. Repeat it for up to {MOST_PANELS} lettered panels. Flags apply to "
        "every panel, but --title stands above them all.",
    )  # fmt: skip
    add_flags(parser, ())
    group = parser.add_argument_group("the page's flags")
    declared = {k: v for page in TOPICS for k, v in flags_of(page).items() if k not in _OWN_FLAGS}
    flags = {name: add_flag(group, parameter) for name, parameter in declared.items()}
    parser.set_defaults(run=partial(_run, parser, flags), prints=False)


def _add_own_flag(parser: argparse.ArgumentParser, name: str, *short: str, **options: Any) -> None:
    parser.add_argument(*short, f"--{name}", dest=f"own {name}", **options)


def _run(
    parser: argparse.ArgumentParser,
    flags: Mapping[str, argparse.Action],
    options: argparse.Namespace,
) -> None:
    """Write the file, and name on standard error each chosen bound that it lacks."""
    own = {name: getattr(options, f"own {name}") for name in _OWN_FLAGS}
    output, panels = own.pop("output"), own.pop("panel")
    if options.help:
        _help(parser, flags, options, options.scenario or next(iter(panels), None))
    if output is None:
        parser.error("the following arguments are required: -o/--output")
    if panels:
        own["title"], options.title = options.title, None
    format, look = format_of(output), PrintOptions.of(**own)
    scenarios = _panels(options, panels) if panels else [scenario_from(options)]
    write_whole(Path(output), export(scenarios, format, **vars(look)))
    if format not in _DRAWING_NOTHING:
        for place, scenario in enumerate(scenarios):
            panel = f"Panel {letter(place)}: " * bool(panels)
            notice(*(panel + text for text in drawn_of(scenario).omissions()))


def _panels(options: argparse.Namespace, files: list[str]) -> list[Scenario]:
    if options.scenario is not None:
        raise InputError("Give --scenario for one figure or --panel for each panel, not both.")
    scenarios = []
    for file in files:
        try:
            scenarios.append(
                scenario_from(argparse.Namespace(**vars(options) | {"scenario": file}))
            )
        except InputError as error:  # a flag may suit one panel's page, and not another's
            raise InputError(f"{file}: {str(error).removeprefix(f'{file}: ')}") from None
    return scenarios


def _help(
    parser: argparse.ArgumentParser,
    flags: Mapping[str, argparse.Action],
    options: argparse.Namespace,
    file: str | None,
) -> NoReturn:
    """Only the flags of the page and the problem that the other flags, or the file, choose."""
    chosen = scenario_from(
        argparse.Namespace(scenario=file, page=options.page, problem=options.problem)
    )
    for name, flag in flags.items():
        parameter = chosen.parameters.get(name)
        flag.help = help_of(parameter) if parameter else argparse.SUPPRESS
    problem = f", with problem {chosen.problem}" if chosen.get("problem") else ""
    parser.epilog = (
        f"These are the flags of the {chosen.page} page{problem}. For those of another, add --page "
        "or --problem to --help."
    )
    parser.print_help()
    parser.exit()
