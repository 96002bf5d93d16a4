"""Summaries by sparse optimization: select the few items from which all the others are best rebuilt."""

from summarizer_core.sparse_selection.joint import JointSolution, solve_jointly
from summarizer_core.sparse_selection.problem import Reconstruction
from summarizer_core.sparse_selection.ranking import Ranking, rank_rows
from summarizer_core.sparse_selection.solver import Solution, solve

__all__ = ["JointSolution", "Ranking", "Reconstruction", "Solution", "rank_rows", "solve", "solve_jointly"]
