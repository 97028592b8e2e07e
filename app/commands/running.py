"""The commands that steer the run."""

from ..workspace.session import Session
from .menus import Command


def run_commands(session: Session) -> list[Command]:
    """The Run menu."""

    def learns() -> bool:
        return session.experiment.model.learns

    return [
        Command("play", "run", "&Run", "Run or pause.", session.toggle_playing, "Space", "play",
                other_face=(lambda: session.playing, "&Pause", "pause"), enabled=learns),
        Command("step", "run", "&Step", "Train on a hundredth of the run, and pause.",
                session.step, "Ctrl+Right", "skip-next", enabled=learns),
        Command("further", "run", "Train &Further", "Move the stopping point on by the run's first length.",
                session.train_further, "Ctrl+F", "fast-forward", enabled=learns),
        Command("reset", "run", "R&eset", "Start again, with the same seed.",
                session.restart, "Ctrl+R", "restart", enabled=learns),
        Command("seed", "run", "&New Seed", "Start again, with the next seed.",
                session.new_seed, "Ctrl+N", "dice-5-outline", enabled=learns),
        Command("preset", "run", "Restore &Preset",
                "Start again, with the preset's own parameters and images.", session.restore_preset,
                enabled=lambda: session.experiment.began_as),
    ]  # fmt: skip
