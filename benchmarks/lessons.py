"""Runs every experiment of every lesson, and checks the figures that its answers rely on."""

from vicon_app.lessons.source import lessons
from vicon_core import Simulation

from .report import row, table


def main() -> None:
    table("lesson", "step", "run", "measure", "value", "expected", "holds")
    measured: dict[str, dict[str, float]] = {}
    failures = 0
    for lesson in lessons():
        for step in lesson.steps:
            for name, setup in (("before", step.before), ("test", step.test)):
                for measure, (low, high) in setup.gives.items():
                    key = setup.experiment.to_toml()
                    if key not in measured:
                        measured[key] = Simulation(setup.experiment).train().measures()
                    value = measured[key].get(measure, float("nan"))
                    holds = low <= value <= high
                    failures += not holds
                    row(
                        lesson.title, step.title, name, measure, f"{value:.3g}", f"{low:g} to {high:g}", holds
                    )
    if failures:
        raise SystemExit(f"{failures} of the lessons' figures no longer hold.")


if __name__ == "__main__":
    main()
