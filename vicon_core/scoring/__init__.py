"""The scorecard: models' maps, measured maps and noise under the same measures, beside published values."""

from .card import MOST_SEEDS, Scorecard, scorecard
from .entrants import Entrant, usual_entrants
from .figure import SLIDE

__all__ = ["MOST_SEEDS", "SLIDE", "Entrant", "Scorecard", "scorecard", "usual_entrants"]
