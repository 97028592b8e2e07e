"""How GCAL works: from the retina through the thalamus to a cortex that settles, learns and adapts."""

import numpy as np

from ..capabilities import Sheet
from ..explanation import THEN, Example, Explanation, Formula, Illustration, Learnt, Neurons, Page, Pattern
from .anatomy import AFFERENT, SETTLING_STEPS
from .circuit import Circuit


def explain(sheet: Sheet) -> Explanation:
    """The steps of one update."""
    rules = sheet[Circuit].rules
    drive = r"[\,\pm\ G * s\,]_+"
    gain = " Gain control divides each by the activity around it, so that contrast hardly matters."
    overview = Page(
        "overview",
        "Overview",
        "The retina feeds ON and OFF cells in the thalamus, which answer to spots that are lighter or darker "
        f"than their surround.{gain * rules.gain_control} Each cortical neuron sees a disc of them.",
        _overview,
        [
            Formula(
                rf"x\ \propto\ \dfrac{{{drive}}}{{k\ +\ P}}"
                if rules.gain_control
                else rf"x\ \propto\ {drive}"
            )
        ],
        {
            "x": "the activity of an ON (+) or an OFF (−) cell",
            "s": "the picture on the retina",
            "G *": "a centre, less its surround",
            r"[\ \ ]_+": "negative values become zero",
            **({r"P,\ k": "the pooled activity nearby; a constant"} if rules.gain_control else {}),
        },
    )
    settle = Page(
        "settle",
        "Settle",
        "Cortical neurons excite their close neighbours, and inhibit those further off. Over "
        f"{SETTLING_STEPS} steps, the broad first response sharpens into a few separate bubbles of activity.",
        _settle,
        [Formula(r"y\ \leftarrow\ [\ \gamma_A\,A\,x\ +\ \gamma_E\,E\,y\ -\ \gamma_I\,I\,y\ -\ \theta\ ]_+")],
        {
            r"y,\ x": "the activity of the cortex, and the thalamus",
            "A": "the afferent weights, from the thalamus",
            r"E,\ I": "the excitatory and inhibitory lateral weights",
            r"\gamma": f"their strengths: {rules.afferent_strength:g}, "
            f"{rules.excitation:g} and {rules.inhibition:g}",
            r"\theta": "each neuron's threshold",
        },
    )
    learn = Page(
        "learn",
        "Learn",
        "A connection grows when the cells at both its ends are active. A neuron's weights must keep the "
        "same total, so its others shrink. Neurons in one bubble learn the same thing, which makes the map "
        "smooth. The afferent and the inhibitory weights both learn in this way.",
        _learn,
        [Formula(r"w_i\ \leftarrow\ \dfrac{w_i\ +\ \alpha\ y\ x_i}{\Sigma_k\ (w_k\ +\ \alpha\ y\ x_k)}")],
        {
            "w_i": "the neuron's weight from cell i",
            "x_i": "that cell's activity",
            "y": "the neuron's own settled activity",
            r"\alpha": "the rate of learning",
        },
    )
    adapt = Page(
        "adapt",
        "Adapt",
        "A neuron that has been too active raises its threshold, and one that has been too quiet lowers it. "
        "So all take a fair part, however strong the input is."
        + " In this run the thresholds are held fixed."
        * (not rules.threshold_rate),
        _adapt,
        [Formula(r"\theta\ \leftarrow\ \theta\ +\ \lambda\ (\bar{y}\ -\ \mu)")],
        {
            r"\theta": "the neuron's threshold",
            r"\bar{y}": "its activity, averaged over recent inputs",
            r"\mu": f"the target activity: {rules.target_activity:g}",
            r"\lambda": f"the rate of adapting: {rules.threshold_rate:g}",
        },
        follows_input=False,
    )
    return Explanation([overview, settle, learn, adapt])


def _thalamus(example: Example) -> tuple[np.ndarray, tuple[int, int, int, int]]:
    """ON less OFF for each eye, and the square of it that holds the neuron's field."""
    circuit = example.sheet[Circuit]
    on, off = circuit.thalamus(example.x).swapaxes(0, 1)
    top, left = (circuit.anatomy.centres[:, *example.neuron] - AFFERENT.reach).tolist()
    return on - off, (left, top, 2 * AFFERENT.reach + 1, 2 * AFFERENT.reach + 1)


def _settled(example: Example) -> np.ndarray:
    return example.sheet[Circuit].settled(example.x[None])[0]


def _overview(example: Example) -> Illustration:
    (thalamus, field), activity = _thalamus(example), _settled(example)
    row: list[Pattern | Neurons | Learnt | str] = [
        example.pattern("Retina", example.x, "The left eye, then the right." * (len(thalamus) > 1)),
        THEN,
        Pattern(
            "Thalamus",
            thalamus[0],
            f"{'The left eye: ' * (len(thalamus) > 1)}ON is light, and OFF is dark.",
            field=field,
        ),
        THEN,
        Neurons("The cortex fires", activity, "Lighter neurons fire more."),
        THEN,
        Learnt(),
    ]
    return Illustration(row, f"{example.name} settles at an activity of {activity[example.neuron]:.2f}.")


def _settle(example: Example) -> Illustration:
    steps = example.sheet[Circuit].settling(example.x)
    row: list[Neurons | str] = []
    for number in (1, 2, 4, SETTLING_STEPS):
        row += [THEN, Neurons(f"After step {number}", steps[number - 1])]
    first, last = steps[[0, -1], *example.neuron]
    return Illustration(row[1:], f"{example.name} starts at {first:.2f}, and settles at {last:.2f}.")


def _learn(example: Example) -> Illustration:
    (thalamus, (left, top, wide, high)), activity = _thalamus(example), _settled(example)
    row: list[Pattern | Neurons | Learnt | str] = [
        Neurons("Settled activity, y", activity),
        "×",
        example.pattern(
            "What it sees, x",
            thalamus[:, top : top + high, left : left + wide],
            "ON is light, and OFF is dark.",
        ),
        THEN,
        example.own_field("Its weights, w", "The marked neuron's, ON less OFF."),
        THEN,
        Learnt(),
    ]
    outcome = "is active, so it learns" if activity[example.neuron] > 0 else "is silent, so it learns nothing"
    return Illustration(row, f"{example.name} {outcome} from this input.")


def _adapt(example: Example) -> Illustration:
    arrays = example.sheet[Circuit].arrays
    average, thresholds = arrays["average_activity"], arrays["thresholds"]
    row: list[Neurons | str] = [
        Neurons("Recent activity, ȳ", average, "Lighter neurons have fired more."),
        THEN,
        Neurons(
            "Thresholds, θ", thresholds, "From the lowest in black to the highest in white.", from_zero=False
        ),
    ]
    at = example.neuron
    return Illustration(
        row, f"{example.name} has averaged {average[at]:.3f}, and has a threshold of {thresholds[at]:.3f}."
    )
