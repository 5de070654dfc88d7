"""How a load is shared among more supports than it needs."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import spsolve

from sim.parts.polycube import Floats
from sim.support.errors import SolverError
from sim.tower.tolerances import SHARED_LOAD, SMALLEST_STEP, UNSHARED_LOAD

_GIVE = (1e-2, 1e-4, 1e-6, 1e-8, 1e-10)
_MOST_STEPS = 200


def least_squares(rows: NDArray[np.intp], values: Floats, target: Floats) -> Floats:
    """The shortest x >= 0 with A x = target, where column n of A has `values[n]` in `rows[n]`.

    This is Newton's method on the dual. A little give makes that strictly convex, and is then taken away.
    """
    columns = np.repeat(np.arange(len(rows)), rows.shape[1])
    shape = len(target) + 6, len(rows)  # the table's six rows need not balance
    matrix = sparse.csr_array((values.ravel(), (rows.ravel(), columns)), shape=shape)[: len(target)].tocsc()
    duals = np.zeros(len(target))

    def energy(point: Floats, give: float) -> float:
        amounts = np.maximum(matrix.T @ point, 0)
        return float(amounts @ amounts + give * point @ point) / 2 - float(target @ point)

    for give in _GIVE:
        for _ in range(_MOST_STEPS):
            pressed = matrix[:, np.flatnonzero(matrix.T @ duals >= 0)]
            stiffness = pressed @ pressed.T + give * sparse.identity(len(target))
            slope = stiffness @ duals - target
            if np.abs(slope).max() < SHARED_LOAD:
                break
            step, before = spsolve(stiffness.tocsc(), slope), energy(duals, give)
            while energy(duals - step, give) >= before and np.abs(step).max() > SMALLEST_STEP:
                step /= 2
            if np.abs(step).max() <= SMALLEST_STEP:
                break
            duals -= step
    amounts: Floats = np.maximum(matrix.T @ duals, 0)
    if np.abs(matrix @ amounts - target).max() > UNSHARED_LOAD:
        raise SolverError("the contact forces did not converge. Try less extreme densities.")
    return amounts
