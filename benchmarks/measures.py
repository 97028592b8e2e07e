"""How long the field's measures take, and how near they come to known answers."""

import time

import numpy as np

from vicon_core.analysis.controls import band_pass_noise
from vicon_core.analysis.layout import OrientationLayout, StripeLayout
from vicon_core.analysis.sheet_map import SheetMap

from .report import row, table


def milliseconds(layout: type[OrientationLayout | StripeLayout], values: np.ndarray) -> str:
    times = []
    for _ in range(5):
        start = time.perf_counter()
        layout(SheetMap.of(values)).measures()
        times.append(time.perf_counter() - start)
    return f"{1000 * np.median(times):.0f}"


def main() -> None:
    table("side and spacing", "orientation, ms", "stripes, ms")
    for side, spacing in ((100, 6), (100, 12), (512, 7), (512, 30)):
        polar = band_pass_noise((side, side), spacing)
        row(
            f"{side}, {spacing}",
            milliseconds(OrientationLayout, polar),
            milliseconds(StripeLayout, polar.real),
        )

    table("100 noise maps of spacing 10", "spacing", "density", "intervals that hold π")
    for side in (40, 100):
        maps = (band_pass_noise((160, 160), 10, seed)[:side, :side] for seed in range(100))
        layouts = [OrientationLayout(SheetMap.of(polar)) for polar in maps]
        spacings, densities = np.transpose([(each.spacing, each.plateau.density) for each in layouts])
        held = np.mean([low < np.pi < high for low, high in (each.density_interval for each in layouts)])
        spreads = (f"{values.mean():.2f} ± {values.std():.2f}" for values in (spacings, densities))
        row(f"{side} × {side}", *spreads, f"{held:.0%}")


if __name__ == "__main__":
    main()
