"""The catalogue's PAC-Bayes bounds."""

from functools import partial

from ..figures.style import Style
from . import pac_bayes, sources
from .bound import Bound, Guarantee, SizeRule, Tuning
from .obstacles import catonis_factor
from .templates import Quantity

_INDEPENDENT = (
    "The loss lies in [0, 1], tasks and samples are independent, and the hyper-prior is fixed "
    "before the data are seen."
)

_with_probability = partial(Bound, guarantee=Guarantee.PROBABILITY, conditions=_INDEPENDENT)

CATONI = _with_probability(
    id="catoni",
    label="Catoni",
    function=pac_bayes.catoni,
    style=Style("#0067B1"),
    source=sources.GUAN_LU,
    result="Theorem 3.2",
    latex=r"<a1> * <a2> * <train_loss>"
    r" + \frac{<c1> * (<kl_env> + \ln(2/<delta>))}{<n> * (<c1> - 1)}"
    r" + \frac{<a1> * <c2> * (<kl_total> + \ln(2/<delta>))}{(<c2> - 1) * <n> * <m>}",
    where={
        "a1": Quantity("a_1", r"\frac{<c1> * \ln(<c1>)}{<c1> - 1}"),
        "a2": Quantity("a_2", r"\frac{<c2> * \ln(<c2>)}{<c2> - 1}"),
    },
    conditions=f"{_INDEPENDENT} C₁ and C₂ are above 1, and chosen before the data are seen.",
    caveat="Its factor a₁a₂ on the training loss is above 1, so more data alone cannot close "
    "the gap.",
    saves="Pays for the KL values at the fast rate 1/n, not 1/√n, but with a fixed factor on "
    "the training loss.",
    held_back_by=catonis_factor,
    printed_slopes=(-1, -1),
)
CATONI_TUNED = _with_probability(
    id="catoni_tuned",
    label="Catoni tuned",
    function=pac_bayes.catoni_tuned,
    style=Style("#2F8FCB", (9, 1.5, 3, 1.5)),
    source=sources.GUAN_LU,
    result="Theorem 3.2, at the best C₁ and C₂",
    latex=r"\frac{<best_c1> * (<within> * \ln(<best_c1>) + <environment_cost>)}{<best_c1> - 1}",
    where={
        "task_cost": Quantity("c_t", r"\frac{<kl_total> + \ln(2/<delta>)}{<n> * <m>}"),
        "environment_cost": Quantity("c_e", r"\frac{<kl_env> + \ln(2/<delta>)}{<n>}"),
        "within": Quantity(
            "b", r"\inf_{C > 1} \frac{C * (<train_loss> * \ln C + <task_cost>)}{C - 1}"
        ),
        "best_c2": Quantity("C_2^*", r"\text{the } C \text{ that gives } b"),
        "best_c1": Quantity("C_1^*", r"\text{the } C_1 \text{ that minimises the bound}"),
    },
    caveat="C₁ and C₂ must be chosen before the data are seen. Tuned on an environment's "
    "expected values they are. Tuned on your own numbers they are hindsight, and no guarantee.",
    tuning=Tuning(pac_bayes.catoni, {"c1": "best_c1", "c2": "best_c2"}),
    saves="Stops paying for constants that suit another amount of data.",
)
KL = _with_probability(
    id="kl",
    label="kl",
    function=pac_bayes.kl,
    style=Style("#C94F00", (4.5, 2)),
    source=sources.GUAN_LU,
    result="Theorem 3.1",
    latex=r"<train_loss> + \sqrt{\frac{<kl_env> + \ln(2 * \sqrt{<n>}/<delta>)}{2 * <n>}}"
    r" + \sqrt{\frac{2 * <delta_2> * <train_loss>}{<n> * <m>}}"
    r" + \frac{2 * <delta_2>}{<n> * <m>}",
    where={"delta_2": Quantity(r"\Delta", r"<kl_total> + \ln(2 * \sqrt{<n> * <m>}/<delta>)")},
    caveat="Its fast rate in m needs a training loss near 0.",
    saves="Balances loss against KL value for the best, and gains from a small training loss "
    "within tasks.",
    printed_slopes=(-0.5, -1),
)
KL_INVERTED = _with_probability(
    id="kl_inverted",
    label="kl inverted",
    function=pac_bayes.kl_inverted,
    style=Style("#8C3B12", (4, 1.2, 4, 4)),
    source=sources.GUAN_LU,
    result="Theorem 2.2, once per level at δ/2",
    latex=r"\mathrm{kl}^{-1}\left(<within>,\;"
    r" \frac{<kl_env> + \ln(4 * \sqrt{<n>}/<delta>)}{<n>}\right)",
    where={
        "within": Quantity(
            "b",
            r"\mathrm{kl}^{-1}\left(<train_loss>,\;"
            r" \frac{<kl_total> + \ln(4 * \sqrt{<n> * <m>}/<delta>)}{<n> * <m>}\right)",
        )
    },
    caveat="It never exceeds 1, so a value close to 1 says almost nothing.",
    saves="Stops relaxing the binary kl into square roots.",
)
PENTINA = _with_probability(
    id="pentina",
    label="Pentina",
    function=pac_bayes.pentina,
    style=Style("#00835F", (1, 1.4)),
    source=sources.PENTINA_LAMPERT,
    result="Theorem 1",
    latex=r"<train_loss> + \frac{<kl_env> + 1/8 + \ln(2/<delta>)}{\sqrt{<n>}}"
    r" + \frac{<kl_total> + \ln(2/<delta>)}{<n> * \sqrt{<m>}} + \frac{1}{8 * \sqrt{<m>}}",
    saves="Pays for the worst-case variance, and a fixed balance that puts "
    "the KL values outside the roots.",
    size_rule=SizeRule.HARMONIC,
    printed_slopes=(-0.5, -0.5),
)
ROTHFUSS = _with_probability(
    id="rothfuss",
    label="Rothfuss",
    function=pac_bayes.rothfuss,
    style=Style("#B5478C", (6, 1.8, 1, 1.8)),
    source=sources.ROTHFUSS_ET_AL,
    result="Theorem 4 and Corollary 5, at λ = √n and β = √m",
    latex=r"<train_loss> + \left(\frac{1}{<lambda>} + \frac{1}{<n> * <beta>}\right) * <kl_env>"
    r" + \frac{<kl_task>}{<beta>} + \frac{<lambda>}{8 * <n>} + \frac{<beta>}{8 * <m>}"
    r" + \frac{\ln(1/<delta>)}{\sqrt{<n>}}",
    where={
        "lambda": Quantity(r"\lambda", r"\sqrt{<n>}"),
        "beta": Quantity(r"\beta", r"\sqrt{<m>}"),
    },
    saves="Has Pentina's fixed balance, but spends δ once and not at both levels.",
    printed_slopes=(-0.5, -0.5),
)
AMIT_MEIR = _with_probability(
    id="amit_meir",
    label="Amit–Meir",
    function=pac_bayes.amit_meir,
    style=Style("#A06E00", (1, 1.2, 1, 4)),
    source=sources.AMIT_AND_MEIR,
    result="Theorem 2",
    latex=r"<train_loss> + \sqrt{\frac{<kl_env> + \ln(2 * <n>/<delta>)}{2 * (<n> - 1)}}"
    r" + \sqrt{\frac{<kl_env> + <kl_task> + \ln(2 * <n> * <m>/<delta>)}{2 * (<m> - 1)}}",
    conditions=f"{_INDEPENDENT} n and m are 2 or more.",
    saves="Puts the KL values under the roots, but charges the environment's KL value again "
    "in every task.",
    size_rule=SizeRule.PER_TASK,
    printed_slopes=(-0.5, -0.5),
)
CHROMATIC = _with_probability(
    id="chromatic",
    label="Chromatic",
    function=pac_bayes.chromatic,
    style=Style("#6B7500", (2, 4.5)),
    source=sources.GUAN_LU,
    result="Theorem 3.8",
    latex=r"<train_loss> + \sqrt{\frac{<delta_1>}{2 * <n>}}"
    r" + \sqrt{\frac{2 * <delta_2> * <train_loss>}{<n> * <m>}}"
    r" + \frac{2 * <delta_2>}{<n> * <m>}",
    where={
        "delta_1": Quantity(
            r"\Delta_1",
            r"<chi_tasks> * \left(<kl_env>"
            r" + \ln\left(\frac{2}{<delta>} * \sqrt{\frac{<n>}{<chi_tasks>}}\right)\right)",
        ),
        "delta_2": Quantity(
            r"\Delta_2",
            r"<chi_samples> * \left(<kl_total> + \ln\left(\frac{2}{<delta>}"
            r" * \sqrt{\frac{<n> * <m>}{<chi_samples>}}\right)\right)",
        ),
    },
    conditions="The loss lies in [0, 1], and the hyper-prior is fixed before the data are "
    "seen. Tasks and samples may be dependent, as far as their two χ allow. The tasks' χ is at "
    "most n, and counts two tasks as dependent if they share a sample. The samples' χ is at most "
    "nm.",
    caveat="With both χ at 1 it is the kl bound.",
    allows_dependence=True,
    saves="Is the kl bound while both χ are 1, and pays for any dependence above that.",
)
ZAKERINIA = _with_probability(
    id="zakerinia",
    label="Zakerinia",
    function=pac_bayes.zakerinia,
    style=Style("#85566B", (2.5, 1, 2.5, 1, 2.5, 4.5)),
    source=sources.ZAKERINIA_ET_AL,
    latex=r"<train_loss> + \sqrt{\frac{<kl_env> + \ln(4 * \sqrt{<n>}/<delta>)}{2 * <n>}}"
    r" + \sqrt{\frac{<kl_total> + \ln(8 * <n> * <m>/<delta>) + 1}{2 * <n> * <m>}}",
    caveat="The authors' code has 2√n in the first root, which spends the whole δ on that level. "
    "Here it is 4√n, so that both levels hold together.",
    saves="Puts the KL values under the roots, and shares the environment's KL value and δ among "
    "all nm samples.",
)
