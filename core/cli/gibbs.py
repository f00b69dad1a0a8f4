"""`metabounds gibbs`: Corollary 3.3 at the Gibbs hyper-posterior, and the true transfer error."""

import argparse
import sys
from dataclasses import asdict

from ..scenario.registry import parameters_of
from ..support.errors import InputError
from ..topics.gibbs import TOPIC
from ..topics.gibbs.setting import is_perturbed, model_of, users_hyper_posterior
from ..topics.gibbs.words import counts_notes
from .flags import Commands, add_flags, notice, scenario_from
from .results import write_csv

_FLAGS = ("counts", "n", "m", "width", "c1", "delta", "probs", "means", "seed")


def add_commands(commands: Commands) -> None:
    summary = "Print the Gibbs hyper-posterior's bound and true loss, for one training set."
    parser = commands.add_parser("gibbs", help=summary, description=summary, allow_abbrev=False)
    add_flags(parser, (parameters_of(TOPIC.id)[name] for name in (*_FLAGS, "shift", "sharpness")))
    parser.set_defaults(run=_print_outcome)


def _print_outcome(options: argparse.Namespace) -> None:

    scenario = scenario_from(options, TOPIC.id)
    model = model_of(scenario)
    if not scenario.counts:
        notice(f"No counts were given, so n = {model.n} were drawn with seed {scenario.seed}.")
    elif options.n is not None and scenario.n != model.n:
        message = f"n must be the number of counts, {model.n}, or be left out, not {scenario.n}."
        raise InputError(message, "n")
    notice(*counts_notes(scenario))
    if is_perturbed(scenario):
        notice("This hyper-posterior is shifted or sharpened, so it is not the Gibbs one.")
    row = asdict(model.outcome(users_hyper_posterior(scenario, model)))
    write_csv(sys.stdout, row, [row.values()])
