"""The variables of hand-written code."""

from namewright.variables.file import Variables
from namewright.variables.ranking import Ranking

__all__ = ["Ranking", "Variables"]
