"""How the reviewing has gone."""

from engine.store import stats
from engine.views.reader import view

figures = view(stats.figures)
