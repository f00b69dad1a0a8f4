"""The `metabounds` command."""

import argparse
import errno
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from .. import __version__
from ..support.errors import InputError
from ..support.startup import raise_on_interrupt
from . import (
    certify,
    check,
    chromatic,
    classify,
    figure,
    gibbs,
    regress,
    serve,
    single,
    site,
    tables,
)
from .flags import join_negative_values
from .streams import load_plugins_aside, prepare_streams


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See {self.prog} --help.")


def _parser() -> _Parser:
    parser = _Parser(
        prog="metabounds",
        description="Generalization bounds for meta-learning, beside the true loss. "
        "Without a command, it runs the dashboard.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"metabounds {__version__}")
    parser.set_defaults(prints=True)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    modules = (serve, tables, figure, check, certify, single, gibbs, chromatic, classify, regress)
    for module in (*modules, site):
        module.add_commands(commands)
    for each in (parser, *commands.choices.values()):
        _add_plugin_flag(each)  # for its help
    return parser


def _add_plugin_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--plugin", metavar="FILE.py", action="append", default=[],
        help="Run this file first. It calls add_bound or add_problem. It can be repeated.",
    )  # fmt: skip


def _after_plugins(words: list[str]) -> list[str]:
    """Runs the plugins, which can add flags and their values, and gives the other words."""
    parser = _Parser(prog="metabounds", add_help=False, allow_abbrev=False)
    _add_plugin_flag(parser)
    options, others = parser.parse_known_args(words)
    load_plugins_aside(options.plugin)
    return others if options.plugin else words


def main(arguments: Sequence[str] | None = None) -> int:
    prepare_streams()
    words = list(sys.argv[1:] if arguments is None else arguments)
    status = 0
    try:
        raise_on_interrupt()
        words = _after_plugins(words)
        if not words or words[0].startswith(("--host", "--port", "--no-browser")):
            words.insert(0, "serve")
        options = _parser().parse_args(join_negative_values(words))
        if options.prints and sys.stdout is None:
            raise InputError("Standard output is closed, so nothing can be printed.")
        status = options.run(options) or 0
        if options.prints:
            sys.stdout.flush()
    except InputError as error:
        print(f"metabounds: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.ENOSPC):
            raise
        # Python would fail again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno == errno.ENOSPC:  # a closed pipe only means that the reader has enough
            print(f"metabounds: The results cannot be written: {error.strerror}.", file=sys.stderr)
            return 1
    return status
