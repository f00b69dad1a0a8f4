"""`/tightness`: where the slack goes."""

from ...analysis.rates import GOVERNED_LEVEL
from ...analysis.tables import bounds_table
from ...bounds.information_entries import ITMI_CENTRED, ITMI_CGF
from ...bounds.parameters import SIZES_AND_CONSTANTS, Sizes
from ...scenario.own_bound import TYPED
from ...support.parameters import declared_in
from ..common.parameters import Choosing, Common
from ..common.quotes import catalogue_quotes
from ..common.topic import OF_PROBLEM, SCALES, SWEEPING, Topic
from .fast_rate import FAST_RATE
from .hardest import HARDEST, HARDEST_ID, hardest_quotes
from .ladder import LADDER
from .levels import information_view, level_view
from .rates import RATES

TOPIC = Topic(
    id="tightness",
    menu="Explore",
    question="Where does the slack go?",
    takes_problem=True,
    parameters=(
        *(*declared_in(Sizes), *SWEEPING, *SCALES, *TYPED),
        Common.bounds.adapted(default=(*Common.bounds.default, ITMI_CGF.id, ITMI_CENTRED.id)),
        Choosing.vary.adapted(
            options={"n": "In n", "m": "In m"}, label="Slope", help="What varies for the rates."
        ),
    ),
    sliders=(*SIZES_AND_CONSTANTS, OF_PROBLEM),
    figures={
        "ladder": LADDER,
        **{f"{level}_level": level_view(level) for level in GOVERNED_LEVEL.values()},
        **{f"{level}_nats": information_view(level) for level in GOVERNED_LEVEL.values()},
        "rates": RATES,
        "fast_rate": FAST_RATE,
        HARDEST_ID: HARDEST,
    },
    table=bounds_table,
    quotes=lambda scenario: catalogue_quotes(scenario) | hardest_quotes(scenario),
)
