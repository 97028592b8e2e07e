"""How VICON works, in words and equations. `illustrations.py` has the pictures."""

from dataclasses import replace
from functools import partial

from ..capabilities import Sheet
from ..explanation import Explanation, Formula, Page
from . import illustrations
from .equations import Equations
from .network import Network
from .parameters import ViconParameters


def explain(sheet: Sheet) -> Explanation:
    """The steps of one update, and then why they make a pattern."""
    network = sheet[Network]
    pages = [
        page(network.settings) for page in (_overview, _respond, _compete, _leak, _rebuild, _learn, _why)
    ]
    note = "This variant has equations of its own. The pictures follow them; the formulas are VICON's."
    return Explanation(pages, note * (network.equations is not Equations))


def explain_upper(sheet: Sheet) -> Explanation:
    """The same steps, for a layer whose input is the firing of the layer below."""
    whole, settings = explain(sheet), sheet[Network].settings
    overview = Page(
        "overview",
        "Overview",
        "This layer never sees the retina. Its input is the firing of the layer below, of which each neuron "
        f"sees {_size(settings, settings.field)} neurons. Otherwise it follows the same five steps.",
        illustrations.stacked_overview,
        [Formula(r"x\ =\ M\ \Pr(y)\ -\ 1")],
        {
            "x": "one pixel of this layer's input",
            r"\Pr(y)": "the output of neuron y, in the layer below",
            "M": "the number of neurons in that layer",
        },
    )
    steps = [
        replace(page, illustrate=partial(illustrations.relayed, page.illustrate))
        for page in whole.pages[1:]
        if page.illustrate
    ]
    return replace(whole, pages=[overview, *steps])


def _size(settings: ViconParameters, size: tuple[int, ...]) -> str:
    high, wide = settings.pair(size)
    return str(wide) if settings.is_line else f"{high} × {wide}"


def _overview(settings: ViconParameters) -> Page:
    eyes = (
        "The eyes' pixels alternate on one retina"
        if settings.sources > 1
        else "The eye's view falls on a retina"
    )
    scaling = ", where each is compared with those around it" * settings.normalise
    mean = (
        "the mean brightness around that pixel" if settings.normalise else "the mean brightness of all scenes"
    )
    return Page(
        "overview",
        "Overview",
        f"{eyes}{scaling}. Each neuron sees a patch of {_size(settings, settings.field)} pixels. The sheet "
        "has one aim: to fire so that the input can be rebuilt from its firing. Nobody tells it to make a "
        "map: that comes of the five steps that follow, repeated for thousands of inputs.",
        illustrations.overview,
        [Formula(r"x\ \propto\ \dfrac{c}{\bar{c}}\ -\ 1")],
        {
            "x": "one pixel of the input, on the retina",
            "c": "the brightness that an eye sees there",
            r"\bar{c}": mean,
        },
    )


def _respond(settings: ViconParameters) -> Page:
    return Page(
        "respond",
        "Respond",
        "Each neuron multiplies the pixels in its patch by its own weights, and adds them up. The better "
        "the patch matches the weights, the faster the neuron would fire if it were alone.",
        illustrations.respond,
        [Formula(r"Q(y)\ =\ \dfrac{1}{1 + e^{-(\mathbf{w}\,\cdot\,\mathbf{x}\ +\ b)}}")],
        {
            "Q(y)": "the raw firing rate of neuron y, from 0 to 1",
            r"\mathbf{x}": "the input, within its patch",
            r"\mathbf{w}": "its weights, one for each pixel",
            "b": "its bias: how readily it fires at all",
        },
    )


def _compete(settings: ViconParameters) -> Page:
    return Page(
        "compete",
        "Compete",
        "Neurons race their neighbours to fire first. What counts is a neuron's share of the firing around "
        "it, so one that fires fast holds back the rest. This is lateral inhibition, and it means that "
        "every part of the sheet has some winners and some losers.",
        illustrations.compete,
        [
            Formula(r"Z(y)\ =\ \Sigma_{\,z\,\in\,N(y)}\ \ Q(z)"),
            Formula(r"p(y)\ =\ \Sigma_{\,z\,:\ y\,\in\,N(z)}\ \ \dfrac{Q(y)}{Z(z)}"),
        ],
        {
            "Q(y)": "the raw firing rate of neuron y",
            "N(y)": f"its neighbourhood, of {_size(settings, settings.neighbourhood)} neurons",
            "Z(y)": "the total rate in that neighbourhood",
            "p(y)": "its shares of those totals, added up",
            "z": "each of the neurons near y, in turn",
        },
    )


def _leak(settings: ViconParameters) -> Page:
    return Page(
        "leak",
        "Leak",
        "A spike is sometimes credited to a neuron next to the one that fired it. That mistake does least "
        "harm if neighbours stand for similar things, so the leak is what makes the map smooth.",
        illustrations.leak,
        [Formula(r"\Pr(y\,|\,\mathbf{x})\ =\ \dfrac{1}{M}\ \Sigma_z\ L(y\,|\,z)\ p(z)", "equation 2")],
        {
            r"\Pr(y\,|\,\mathbf{x})": "the posterior: the chance that y is credited",
            "p(z)": "the rate of neuron z, after competing",
            r"L(y\,|\,z)": f"the leak from z to y: a Gaussian, σ = {settings.leakage_sigma:.3g}",
            "M": f"the number of neurons: {settings.sheet[0] * settings.sheet[1]:,}",
        },
        terms=("posterior", "Pr"),
    )


def _rebuild(settings: ViconParameters) -> Page:
    symbols = {
        "D": "the objective: the error that learning lowers",
        r"\langle\ \ \rangle": "the mean over all inputs",
        r"\mathbf{x}": "the input",
        r"\mathbf{r}(y)": "neuron y's reference: what its spike means",
    }
    if settings.events > 1:
        error = r"\Vert\,\mathbf{x} - \mathbf{r}(y_1) - \ldots - \mathbf{r}(y_n)\,\Vert^2"
        symbols[r"y_1 \ldots y_n"] = f"the neurons that fire n = {settings.events:,} spikes"
        reading = f"The references of {settings.events:,} spikes are added up to rebuild the input."
    else:
        error = r"\Sigma_y\ \Pr(y\,|\,\mathbf{x})\ \Vert\,\mathbf{x} - \mathbf{r}(y)\,\Vert^2"
        symbols[r"\Pr(y\,|\,\mathbf{x})"] = "the chance that y is credited with the spike"
        reading = "When it fires, that picture is the sheet's guess at the input."
    return Page(
        "rebuild",
        "Rebuild",
        f"Each neuron also keeps a reference: a small picture of what it stands for. {reading} D measures "
        "how wrong the guesses are. The Objective curve shows how much of the input they explain, which "
        "rises as D falls.",
        illustrations.rebuild,
        [Formula(rf"D\ =\ 2\ \langle\ {error}\ \rangle", "equation 1" * (settings.events == 1))],
        symbols,
        terms=("D", "equation 1"),
    )


def _learn(settings: ViconParameters) -> Page:
    many = settings.events > 1
    target = r"\mathbf{x} - \mathbf{o}" if many else r"\mathbf{x}"
    return Page(
        "learn",
        "Learn",
        "Everything takes a small step that lowers D. References move towards the input, most of all in "
        "the neurons that fired. A neuron whose guess was better than its rivals' shifts its weights so as "
        "to fire more for this input next time; one whose guess was worse will fire less.",
        illustrations.learn,
        [
            Formula(rf"\Delta\mathbf{{r}}\ \propto\ \Pr(y\,|\,\mathbf{{x}})\ ({target} - \mathbf{{r}})"),
            Formula(r"\Delta\mathbf{w}\ \propto\ -g\,\mathbf{x}\qquad \Delta b\ \propto\ -g"),
            Formula(r"g\ \propto\ \partial D\,/\,\partial b"),
        ],
        {
            r"\Delta": "the change that this input makes",
            r"\mathbf{r},\ \mathbf{w},\ b": "the neuron's reference, weights and bias",
            r"\mathbf{x}": "the input, within its patch",
            **({r"\mathbf{o}": "what the other spikes give back"} if many else {}),
            r"\Pr(y\,|\,\mathbf{x})": "how much the neuron fired",
            "g": "how the error D would grow if it fired more",
        },
    )


def _why(settings: ViconParameters) -> Page:
    has_eyes = settings.sources > 1
    ripples = "ripples in which eye is preferred" if has_eyes else "ripples in what the neurons prefer"
    return Page(
        "why",
        "Why stripes" if has_eyes else "Why a map",
        "A neuron that fires more helps those beside it, by the leak, and hinders those further off, by "
        f"competition. So {ripples} grow fastest at one wavelength, and the first random ones grow into "
        f"{'stripes' if has_eyes else 'columns'}. Equation 4 estimates that wavelength, for soft-edged "
        "neighbourhoods and featureless input.",
        illustrations.why,
        [
            Formula(r"\delta\Pr\ \propto\ L * (\delta Q\ -\ N * N * \delta Q)", "equation 3"),
            Formula(
                r"k\ =\ \dfrac{2\pi}{\lambda}\ =\ \dfrac{1}{a}\ \sqrt{\ln\,(2a^2/\,l^2 + 1)}", "equation 4"
            ),
        ],
        {
            r"\delta Q,\ \delta\Pr": "a small rise in raw rate, and its effect",
            "L *": "blurring by the leak",
            "N *": "averaging over the neighbourhood",
            r"\lambda,\ k": "the wavelength in neurons, and wavenumber",
            "a": "half the width of the neighbourhood",
            "l": "the spread of the leak",
        },
        follows_input=False,
    )
