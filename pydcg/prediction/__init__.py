"""Predict speed and slope for the next seconds, from the recent past alone."""

from pydcg.prediction.evaluation import evaluate
from pydcg.prediction.predictor import Demand, Predictor
from pydcg.prediction.samples import windows
from pydcg.prediction.training import MODELS, fit

__all__ = ["MODELS", "Demand", "Predictor", "evaluate", "fit", "windows"]
