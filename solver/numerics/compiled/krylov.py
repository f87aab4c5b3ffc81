"""BiCGSTAB, for the few slow modes that sweeps leave (van der Vorst, 1992).

A sweep maps v to Gv + c. This solves (I − G) x = c + Gv − v for the correction x. The changes of a
sweep from x without rewards are −(I − G) x, which explains the signs.
"""

import numpy as np

from solver.model.sparse_matrix import Floats
from solver.numerics.compiled.caching import compiled, kernel
from solver.numerics.compiled.memory import allocate_array
from solver.numerics.compiled.packed_mdp import compute_dot_product
from solver.numerics.compiled.sweeps import Sweep, apply_sweep

VECTOR_COUNT = 7


@compiled
def allocate_vectors(length: int) -> Floats:
    """Allocate the workspace of `apply_bicgstab`."""
    return allocate_array(VECTOR_COUNT * length, np.float64).reshape(VECTOR_COUNT, length)


@kernel
def apply_bicgstab(
    sweep: Sweep, values: Floats, vectors: Floats, target_ratio: float, max_sweeps: int
) -> tuple[int, float]:
    """Correct `values` in place, until the residual's norm has shrunk by `target_ratio`.

    Return the number of sweeps, and the ratio reached. After a breakdown that is 1, and `values` is
    unchanged.
    """
    correction, residual, shadow, direction = vectors[0], vectors[1], vectors[2], vectors[3]
    image, residual_image, swept = vectors[4], vectors[5], vectors[6]
    length = np.uint64(len(values))
    for index in range(length):
        swept[index] = values[index]
        correction[index] = residual[index] = image[index] = residual_image[index] = 0.0
    apply_sweep(sweep, swept, residual, 1.0)
    for index in range(length):
        shadow[index] = direction[index] = swept[index] = residual[index]
    initial_squared_norm = squared_norm = rho = compute_dot_product(residual, residual)
    sweep_count = 1
    while sweep_count < max_sweeps:
        sweep_count += 2
        apply_sweep(sweep, swept, image, 0.0)
        alpha = -rho / compute_dot_product(shadow, image)
        for index in range(length):
            residual[index] = swept[index] = residual[index] + alpha * image[index]
        apply_sweep(sweep, swept, residual_image, 0.0)
        omega = -compute_dot_product(residual_image, residual) / (
            compute_dot_product(residual_image, residual_image) + 1e-300
        )
        for index in range(length):
            correction[index] += alpha * direction[index] + omega * residual[index]
            residual[index] += omega * residual_image[index]
        squared_norm = compute_dot_product(residual, residual)
        if not squared_norm > target_ratio**2 * initial_squared_norm:
            break
        previous_rho, rho = rho, compute_dot_product(shadow, residual)
        beta = rho / previous_rho * alpha / omega
        for index in range(length):
            direction[index] = swept[index] = residual[index] + beta * (
                direction[index] + omega * image[index]
            )
    if not squared_norm < initial_squared_norm:
        return sweep_count, 1.0
    for index in range(length):
        values[index] += correction[index]
    return sweep_count, np.sqrt(squared_norm / initial_squared_norm)
