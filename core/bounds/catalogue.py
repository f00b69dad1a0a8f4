"""Every bound, declared once. Legends, tables, formulas and citations come from here."""

from types import MappingProxyType

from ..figures.style import Style
from . import information, pac_bayes, sources
from .bound import Bound, Guarantee, Step

_INDEPENDENT = (
    "The loss lies in [0, 1], tasks and samples are independent, and the hyper-prior is fixed "
    "before the data are seen."
)
_AVERAGE = (
    "The loss lies in [0, 1], and tasks and samples are independent. It bounds the average over "
    "training sets, not each one, and its terms need the true distributions."
)
_TWO_DELTAS = (
    "Printed with 1 − δ, but two events in the proof each spend the whole δ, so the proof gives "
    "1 − 2δ. The formula is as printed."
)
_STANDARD_FORM = (
    "Given in its standard form, from Donsker–Varadhan and Hoeffding's lemma with variance ¼."
)
_MEAN_ROOT = r"\sum_\tau p_\tau \sqrt{I_\tau}"

_ENTRIES = (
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
    ),
    Bound(
        id="cmi",
        label="CMI",
        function=information.cmi,
        guarantee=Guarantee.AVERAGE,
        style=Style("#5F6977", (10, 2.5)),
        source=sources.REZAZADEH,
        result="Theorem 1",
        latex=r"<train_loss> + \sqrt{\frac{2 * <info_env>}{<n>}}"
        r" + \sqrt{\frac{2 * <info_task>}{<m>}}",
        steps={
            "info_env": Step("I_e", r"I(U; \text{selections} \mid \text{meta-supersample})"),
            "info_task": Step("I_t", r"I(W; \text{selection} \mid \text{new task's supersample})"),
        },
        conditions=_AVERAGE,
        caveat="The environment term is sampled, from a fixed seed. The task term conditions on "
        "the new task's supersample alone, which is the smaller of the paper's two forms.",
        sampled=True,
    ),
    Bound(
        id="mi",
        label="MI",
        function=information.mi,
        guarantee=Guarantee.AVERAGE,
        style=Style("#6247C4", (2.4, 1.6)),
        source=sources.JOSE_SIMEONE,
        latex=r"<train_loss> + \sqrt{\frac{<info_env>}{2 * <n>}}"
        r" + \frac{<mean_root>}{\sqrt{2 * <m>}}",
        steps={
            "info_env": Step("I_e", r"I(U; \text{all training data})"),
            "per_task": Step(r"I_\tau", r"I(W; \text{new task's training data} \mid \tau)"),
            "mean_root": Step(_MEAN_ROOT),
        },
        conditions=_AVERAGE,
        caveat=_STANDARD_FORM,
    ),
    Bound(
        id="itmi",
        label="ITMI",
        function=information.itmi,
        guarantee=Guarantee.AVERAGE,
        style=Style("#00828F", (6, 1.5, 1, 1.5, 1, 1.5)),
        source=sources.JOSE_SIMEONE,
        latex=r"<train_loss> + \sqrt{\frac{<info_env>}{2}} + \frac{<mean_root>}{\sqrt{2}}",
        steps={
            "info_env": Step("I_e", r"I(U; \text{one task's data})"),
            "per_task": Step(r"I_\tau", r"I(W; \text{one sample of the new task} \mid \tau)"),
            "mean_root": Step(_MEAN_ROOT),
        },
        conditions=_AVERAGE,
        caveat=_STANDARD_FORM,
    ),
)

BOUNDS = MappingProxyType({bound.id: bound for bound in _ENTRIES})
