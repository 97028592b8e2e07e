"""What each measure means, for tooltips and the manual."""

MEASURES = {
    "explained": (
        "−E[Σ Pr · e] over the mean energy of a field, on fresh inputs. It rises as the objective D falls."
    ),
    "active_share": "The share of neurons that an input excites: 1 / (M Σ Pr²).",
    "wavelength": "The stripes' period in neurons, from the peak of their spectrum.",
    "predicted_wavelength": "Equation 4's period, for featureless input.",
    "amplitude": (
        "How far the left eye's share swings, as the amplitude of a sine wave. At most 0.5 for two eyes."
    ),
    "left_territory": "The share of neurons in which the left eye leads.",
    "squareness": (
        "Mean magnitude over rms of the left eye's share: 0.90 for a sine wave, 1 for a square one."
    ),
    "eye_phase": "The correlation between the first two eyes' shares: −1 is antiphase.",
    "edge_measure": (
        "The share of the squared gradient that runs along the edge: 1 if stripes meet it at right angles."
    ),
    "selectivity": "The mean of the modulus of Σ power · exp(2iθ) / Σ power: 0 for a spot, 1 for a grating.",
    "neighbour_difference": (
        "The mean difference in orientation between neighbours, in degrees: 45 by chance."
    ),
    "orientation_bias": (
        "The modulus of the mean of exp(2iθ): 0 if orientations are evenly shared, 1 if there is only one."
    ),
    "weave": "The modulus of the mean of exp(4iθ): 1 if there are only two orientations, at right angles.",
    "blank_share": "The share of fields with under a fifth of the usual contrast.",
    "column_spacing": (
        "The period of the orientation map in neurons. Left out for a small, rough or unselective map."
    ),
    "pinwheel_density": (
        "Pinwheels in one square of the column spacing; about π in animals. Left out with the spacing."
    ),
    "kurtosis": (
        "The coefficients' mean excess kurtosis on fresh patches: 0 for a Gaussian, more for a sparse code."
    ),
    "reconstruction_error": "The share of fresh patches' variance that the code misses.",
    "gabor_fit": "The median R² of Gabor functions fitted to the basis functions.",
    "gabor_width": "Their median standard deviation across the bars, in pixels. Small means localised.",
    "frequency_correlation": "The correlation of log frequency between neighbours.",
    "phase_similarity": "The mean of cos(2 Δphase) between neighbours.",
    "phase_similarity_shuffled": "The same between any two units.",
    "complex_modulation": "Complex cells' median F2 / F0 under a drifting grating: 0 if they ignore phase.",
    "complex_circular_variance": (
        "Complex cells' median circular variance: small if they are tuned to orientation."
    ),
    "opponent_share": "The share of basis functions that are more chromatic than not.",
    "binocular_share": "The share of basis functions in which neither eye is three times the other.",
    "directional_share": "The share of basis functions with a direction index over 0.5.",
}
