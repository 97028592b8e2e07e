"""Each patch model's rule, as "How it works" states it."""

from ..explanation import Formula
from .explanation import Rule

_MEAN = {r"\langle\ \ \rangle": "the mean over all inputs"}

PCA = Rule(
    "The aim is a compact code, in which the first few units carry most of the input.",
    "The first filter is the direction in which the inputs vary most. Each later one does the same for "
    "what the earlier ones have left. They are the eigenvectors of the inputs' covariance, which is "
    "brought up to date after each batch.",
    [
        Formula(r"C\ =\ \langle\,\mathbf{x}\,\mathbf{x}^{\mathsf{T}}\rangle"),
        Formula(r"C\,\mathbf{w}_i\ =\ \lambda_i\,\mathbf{w}_i\qquad \lambda_i = \langle a_i^2 \rangle"),
    ],
    {
        "C": "the covariance: how inputs vary together",
        r"\mathbf{w}_i": "the filter of unit i",
        r"\lambda_i": "its variance, largest first",
        **_MEAN,
    },
)

INFOMAX = Rule(
    "The aim is answers that are independent: one unit's says nothing about another's.",
    "The filters change so that the units' squashed outputs carry as much information as they can. "
    "That is the same as making the inputs likely, if the answers are independent and mostly near zero.",
    [Formula(r"\Delta W\ \propto\ (\,I\ -\ \langle\,\psi(\mathbf{a})\ \mathbf{a}^{\mathsf{T}}\rangle\,)\ W")],
    {
        "W": "the filters, one to a row; Δ is their change",
        r"\psi": "the squashing function: a form of tanh",
        "I": "the identity matrix",
        **_MEAN,
    },
)

TOPOGRAPHIC = Rule(
    "The aim is that few small groups of neighbours are active at once.",
    "A complex cell pools the squared answers of its neighbours. The square root makes it cheaper for "
    "active units to share a pool, so units that answer together move together, and a map forms.",
    [
        Formula(r"c_j\ =\ \sqrt{\epsilon\ +\ \Sigma_{\,i\,\in\,P(j)}\ a_i^2}"),
        Formula(
            r"\Delta\mathbf{w}_i\ \propto\ -\,\langle\ \mathbf{x}\ a_i"
            r"\ \Sigma_{\,j\,\in\,P(i)}\ 1/c_j\ \rangle"
        ),
    ],
    {
        "c_j": "a complex cell; learning lowers their sum",
        r"P(j),\ \epsilon": "its pool of units; a small constant",
        r"\Delta\mathbf{w}_i": "a filter's change; filters are then kept apart",
        **_MEAN,
    },
)


def sparse_coding(price: str, sparseness: float) -> Rule:
    """`price` is the cost of a coefficient, in mathtext."""
    error = r"\frac{1}{2}\,\Vert\,\mathbf{x} - \Sigma_i\, a_i\,\phi_i\,\Vert^2"
    return Rule(
        "The aim is a sparse code, in which few units are active at once.",
        "Once the units have settled on their answers, each basis function moves towards whatever was "
        "left unexplained, in proportion to its unit's answer. It is then scaled back to its set length.",
        [Formula(r"\Delta\phi_i\ \propto\ \langle\ a_i\ (\mathbf{x} - \Sigma_j\, a_j\,\phi_j)\ \rangle")],
        {r"\phi_i": "its basis function; Δ is the change in it", **_MEAN},
        "The units search together for answers that rebuild it well and cost little, so a filter only "
        "roughly predicts its unit's answer.",
        Formula(rf"E\ =\ {error}\ +\ \lambda\ \Sigma_i\ {price}"),
        {
            "E": "error plus cost, which the answers minimise",
            r"\phi_i": "the pattern that unit i stands for",
            r"\lambda": f"the weight of the cost: {sparseness:.3g}",
        },
    )
