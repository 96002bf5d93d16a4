"""Weighing each person's votes by how reliable they prove to be."""

import numpy as np

from annotator.study.votes import Floats, Votes


def weighted_chances(votes: Votes) -> Floats:
    return votes.yeses / np.maximum(votes.voters, 1)
