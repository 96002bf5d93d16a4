"""Max-margin learning of a mixture's weights and of its λ, η and ν."""

from summarizer_core.learning.example import Example
from summarizer_core.learning.recipe import PAPER, RECIPES, STANDARD, Recipe
from summarizer_core.learning.training import Epoch, Training, train

__all__ = ["PAPER", "RECIPES", "STANDARD", "Epoch", "Example", "Recipe", "Training", "train"]
