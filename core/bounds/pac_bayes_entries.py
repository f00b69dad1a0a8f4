"""The catalogue's PAC-Bayes bounds."""

from ..figures.style import Style
from . import pac_bayes, sources
from .bound import Bound, Guarantee, Step

_INDEPENDENT = (
    "The loss lies in [0, 1], tasks and samples are independent, and the hyper-prior is fixed "
    "before the data are seen."
)
_TWO_DELTAS = (
    "Printed with 1 − δ, but two events in the proof each spend the whole δ, so the proof gives "
    "1 − 2δ. The formula is as printed."
)

ENTRIES = (
    Bound(
        id="catoni",
        label="Catoni",
        function=pac_bayes.catoni,
        guarantee=Guarantee.PROBABILITY,
        style=Style("#0067B1"),
        source=sources.GUAN_LU,
        result="Theorem 3.2",
        latex=r"<a1> * <a2> * <train_loss>"
        r" + \frac{<c1> * (<kl_env> + \ln(2/<delta>))}{<n> * (<c1> - 1)}"
        r" + \frac{<a1> * <c2> * (<kl_total> + \ln(2/<delta>))}{(<c2> - 1) * <n> * <m>}",
        steps={
            "a1": Step("a_1", r"\frac{<c1> * \ln(<c1>)}{<c1> - 1}"),
            "a2": Step("a_2", r"\frac{<c2> * \ln(<c2>)}{<c2> - 1}"),
        },
        conditions=f"{_INDEPENDENT} C₁ and C₂ are above 1, and chosen before the data are seen.",
        caveat="Its factor a₁a₂ on the training loss is above 1, so more data alone cannot close "
        "the gap.",
        saves="Pays for the KL values at the fast rate 1/n, not 1/√n, but with a fixed factor on "
        "the training loss.",
        stated_slopes=(-1, -1),
    ),
    Bound(
        id="catoni_tuned",
        label="Catoni tuned",
        function=pac_bayes.catoni_tuned,
        guarantee=Guarantee.PROBABILITY,
        style=Style("#2F8FCB", (9, 1.5, 3, 1.5)),
        source=sources.GUAN_LU,
        result="Theorem 3.2, at the best C₁ and C₂",
        latex=r"\frac{<best_c1> * (<within> * \ln(<best_c1>) + <environment_cost>)}{<best_c1> - 1}",
        steps={
            "task_cost": Step("c_t", r"\frac{<kl_total> + \ln(2/<delta>)}{<n> * <m>}"),
            "environment_cost": Step("c_e", r"\frac{<kl_env> + \ln(2/<delta>)}{<n>}"),
            "within": Step(
                "b", r"\inf_{C > 1} \frac{C * (<train_loss> * \ln C + <task_cost>)}{C - 1}"
            ),
            "best_c2": Step("C_2^*", r"\text{the } C \text{ that gives } b"),
            "best_c1": Step("C_1^*", r"\text{the } C_1 \text{ that minimises the bound}"),
        },
        conditions=_INDEPENDENT,
        caveat="C₁ and C₂ must be chosen before the data are seen. Tuned on an environment's "
        "expected values they are. Tuned on your own numbers they are hindsight, and no guarantee.",
        tuned=True,
        saves="Stops paying for constants that suit another amount of data.",
    ),
    Bound(
        id="kl",
        label="kl",
        function=pac_bayes.kl,
        guarantee=Guarantee.PROBABILITY,
        style=Style("#C94F00", (4.5, 2)),
        source=sources.GUAN_LU,
        result="Theorem 3.1",
        latex=r"<train_loss> + \sqrt{\frac{<kl_env> + \ln(2 * \sqrt{<n>}/<delta>)}{2 * <n>}}"
        r" + \sqrt{\frac{2 * <delta_2> * <train_loss>}{<n> * <m>}}"
        r" + \frac{2 * <delta_2>}{<n> * <m>}",
        steps={"delta_2": Step(r"\Delta", r"<kl_total> + \ln(2 * \sqrt{<n> * <m>}/<delta>)")},
        conditions=_INDEPENDENT,
        caveat=f"{_TWO_DELTAS} Its fast rate in m needs a training loss near 0.",
        spends_delta_twice=True,
        saves="Balances loss against KL value for the best, and gains from a small training loss "
        "within tasks.",
        stated_slopes=(-0.5, -1),
    ),
    Bound(
        id="kl_inverted",
        label="kl inverted",
        function=pac_bayes.kl_inverted,
        guarantee=Guarantee.PROBABILITY,
        style=Style("#8C3B12", (4, 1.2, 4, 4)),
        source=sources.GUAN_LU,
        result="Theorem 2.2, once per level at δ/2",
        latex=r"\mathrm{kl}^{-1}\left(<within>,\;"
        r" \frac{<kl_env> + \ln(4 * \sqrt{<n>}/<delta>)}{<n>}\right)",
        steps={
            "within": Step(
                "b",
                r"\mathrm{kl}^{-1}\left(<train_loss>,\;"
                r" \frac{<kl_total> + \ln(4 * \sqrt{<n> * <m>}/<delta>)}{<n> * <m>}\right)",
            )
        },
        conditions=_INDEPENDENT,
        caveat="It never exceeds 1, so a value close to 1 says almost nothing.",
        saves="Stops relaxing the binary kl into square roots.",
    ),
    Bound(
        id="pentina",
        label="Pentina",
        function=pac_bayes.pentina,
        guarantee=Guarantee.PROBABILITY,
        style=Style("#00835F", (1, 1.4)),
        source=sources.PENTINA_LAMPERT,
        result="Theorem 1",
        latex=r"<train_loss> + \frac{<kl_env> + 1/8 + \ln(2/<delta>)}{\sqrt{<n>}}"
        r" + \frac{<kl_total> + \ln(2/<delta>)}{<n> * \sqrt{<m>}} + \frac{1}{8 * \sqrt{<m>}}",
        conditions=_INDEPENDENT,
        saves="Pays for the worst-case variance, and a fixed balance that puts "
        "the KL values outside the roots.",
        stated_slopes=(-0.5, -0.5),
    ),
    Bound(
        id="rothfuss",
        label="Rothfuss",
        function=pac_bayes.rothfuss,
        guarantee=Guarantee.PROBABILITY,
        style=Style("#B5478C", (6, 1.8, 1, 1.8)),
        source=sources.ROTHFUSS,
        result="Theorem 4 and Corollary 5, at λ = √n and β = √m",
        latex=r"<train_loss> + \left(\frac{1}{<lambda>} + \frac{1}{<n> * <beta>}\right) * <kl_env>"
        r" + \frac{<kl_task>}{<beta>} + \frac{<lambda>}{8 * <n>} + \frac{<beta>}{8 * <m>}"
        r" + \frac{\ln(1/<delta>)}{\sqrt{<n>}}",
        steps={"lambda": Step(r"\lambda", r"\sqrt{<n>}"), "beta": Step(r"\beta", r"\sqrt{<m>}")},
        conditions=_INDEPENDENT,
        saves="Has Pentina's fixed balance, but spends δ once and not at both levels.",
        stated_slopes=(-0.5, -0.5),
    ),
    Bound(
        id="amit_meir",
        label="Amit–Meir",
        function=pac_bayes.amit_meir,
        guarantee=Guarantee.PROBABILITY,
        style=Style("#A06E00", (1, 1.2, 1, 4)),
        source=sources.AMIT_MEIR,
        result="Theorem 2",
        latex=r"<train_loss> + \sqrt{\frac{<kl_env> + \ln(2 * <n>/<delta>)}{2 * (<n> - 1)}}"
        r" + \sqrt{\frac{<kl_env> + <kl_task> + \ln(2 * <n> * <m>/<delta>)}{2 * (<m> - 1)}}",
        conditions=f"{_INDEPENDENT} n and m are 2 or more.",
        saves="Puts the KL values under the roots, but charges the environment's KL value again "
        "in every task.",
        stated_slopes=(-0.5, -0.5),
    ),
    Bound(
        id="chromatic",
        label="Chromatic",
        function=pac_bayes.chromatic,
        guarantee=Guarantee.PROBABILITY,
        style=Style("#6B7500", (2, 4.5)),
        source=sources.GUAN_LU,
        result="Theorem 3.8",
        latex=r"<train_loss> + \sqrt{\frac{<delta_1>}{2 * <n>}}"
        r" + \sqrt{\frac{2 * <delta_2> * <train_loss>}{<n> * <m>}}"
        r" + \frac{2 * <delta_2>}{<n> * <m>}",
        steps={
            "delta_1": Step(
                r"\Delta_1",
                r"<chi_tasks> * \left(<kl_env>"
                r" + \ln\left(\frac{2}{<delta>} * \sqrt{\frac{<n>}{<chi_tasks>}}\right)\right)",
            ),
            "delta_2": Step(
                r"\Delta_2",
                r"<chi_samples> * \left(<kl_total> + \ln\left(\frac{2}{<delta>}"
                r" * \sqrt{\frac{<n> * <m>}{<chi_samples>}}\right)\right)",
            ),
        },
        conditions="The loss lies in [0, 1], and the hyper-prior is fixed before the data are "
        "seen. Tasks and samples may be dependent, as far as their two χ allow: at most n for the "
        "tasks, and nm for the samples.",
        caveat=f"{_TWO_DELTAS} With both χ at 1 it is the kl bound.",
        allows_dependence=True,
        spends_delta_twice=True,
        saves="Is the kl bound while both χ are 1, and pays for any dependence above that.",
    ),
)
