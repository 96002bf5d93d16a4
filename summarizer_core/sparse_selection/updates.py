"""Two ways to minimize a restriction of the problem: exact row updates, and the paper's ADMM."""

import math
from collections.abc import Callable

import numpy as np

from summarizer_core.checks import Floats
from summarizer_core.sparse_selection.problem import Restriction, project, row_norms

_SWEEPS_A_CHECK = 5
_SWEEPS_BEFORE_ADMM = 15
_STEPS_A_CHECK = 10
_RESIDUAL_IMBALANCE = 3.0


def update_rows(
    part: Restriction, start: Floats, tolerance: float, limit: int, tick: Callable[[], None]
) -> Floats:
    """Minimize over one row at a time, for at most `limit` sweeps. The objective never rises.

    Aᵢ ← shrink_λ([Gᵢ − μΔᵢ − Σ_{k≠i} G_ik A_k]₊ with entry i zeroed) / Gᵢᵢ
    """
    weights = start.copy()
    others = part.gram - np.diag(part.gram.diagonal())
    constants = part.gram.diagonal().tolist(), part.diagonal.tolist(), part.penalties.tolist()
    rows = list(zip(weights, part.linear, others, *constants, strict=True))
    trail = [weights.copy()]
    for sweep in range(1, limit + 1):
        for row, linear, coupling, curvature, own, penalty in rows:
            pull = linear - coupling @ weights
            np.maximum(pull, 0.0, out=pull)
            if own >= 0:
                pull[own] = 0.0
            norm = math.sqrt(pull @ pull)
            np.multiply(pull, (1 - penalty / norm) / curvature if norm > penalty else 0.0, out=row)
        trail.append(weights.copy())
        if sweep % _SWEEPS_A_CHECK == 0:
            tick()
            objective, gap = part.objective_and_gap(weights)
            if gap <= tolerance * objective or sweep + _SWEEPS_A_CHECK > limit:
                break
            leap = project(_extrapolate(trail), part.diagonal)
            if part.objective_and_gap(leap)[0] < objective:
                weights[:] = leap
            trail = [weights.copy()]
    return weights


def _extrapolate(trail: list[Floats]) -> Floats:
    """Anderson's guess at where the sweeps are heading. Between near-copies they only creep."""
    points = np.array(trail).reshape(len(trail), -1)
    moves = np.diff(points, axis=0)
    gram = moves @ moves.T
    shares = np.linalg.solve(gram + (1e-12 * gram.trace() + 1e-300) * np.eye(len(gram)), np.ones(len(gram)))
    return np.asarray((shares / shares.sum()) @ points[1:]).reshape(trail[0].shape)


def admm(part: Restriction, start: Floats, tolerance: float, limit: int, tick: Callable[[], None]) -> Floats:
    """The paper's Algorithm 1, with the constraints in the Z step and the dual scaled throughout.

    ρ follows the balance of the primal and dual residuals. The duality gap, which vanishes only
    when both do, stops it.
    """
    spectrum, basis = np.linalg.eigh(part.gram)
    rho = max(float(part.gram.diagonal().mean()), 1e-12)
    z = start
    u = (part.linear - part.gram @ z) / rho if z.any() else np.zeros_like(z)
    for _ in range(0, limit, _STEPS_A_CHECK):
        inverse = (basis / (spectrum + rho)) @ basis.T
        for _ in range(_STEPS_A_CHECK):
            x = inverse @ (part.linear + rho * (z - u))
            previous, z = z, project(x + u, part.diagonal)
            z *= (1 - part.penalties / np.maximum(rho * row_norms(z), part.penalties))[:, None]
            u += x - z
        tick()
        if part.is_solved(z, tolerance):
            break
        primal, dual = np.linalg.norm(x - z), np.linalg.norm(z - previous)
        if max(primal, dual) > _RESIDUAL_IMBALANCE * min(primal, dual):
            change = 2.0 if primal > dual else 0.5
            rho *= change
            u /= change
    return z


def rows_then_admm(
    part: Restriction, start: Floats, tolerance: float, limit: int, tick: Callable[[], None]
) -> Floats:
    """Row updates finish in a few sweeps unless the rows are much alike, and then ADMM is faster."""
    weights = update_rows(part, start, tolerance, min(limit, _SWEEPS_BEFORE_ADMM), tick)
    if limit <= _SWEEPS_BEFORE_ADMM or part.is_solved(weights, tolerance):
        return weights
    return admm(part, weights, tolerance, limit - _SWEEPS_BEFORE_ADMM, tick)
