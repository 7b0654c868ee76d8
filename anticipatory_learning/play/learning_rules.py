"""One step of each learning rule, in the notation of docs/play.md.

The controller is a = tanh(K s + k), and the self-model s' = M a + N s + m.
"""

import numpy as np

from anticipatory_learning.compiled import Array, compiled
from anticipatory_learning.play.algebra import cholesky, limited, nudge, shift, solved, times, transposed_times

ANCHOR, RIDGE, LEAST_SLOPE = 1e-5, 1e-8, 0.05
_ANCHOR_GAIN, _COVARIANCE_RATE, _COVARIANCE_RIDGE = 1.2, 0.01, 1e-4


@compiled
def act(K: Array, k: Array, s: Array) -> Array:
    return np.asarray(np.tanh(times(K, s) + k))


@compiled
def model_error(M: Array, N: Array, m: Array, s: Array, sent: Array, after: Array) -> Array:
    return after - times(M, sent) - times(N, s) - m


@compiled
def loop_gain(K: Array, M: Array, N: Array, slope: Array) -> Array:
    return np.asarray(np.dot(M * slope, K) + N)


@compiled
def time_loop(K: Array, k: Array, M: Array, N: Array, s: Array, e: Array, rate: float, logarithmic: bool) -> None:
    """Descends |v|^2 / 2, where v is the shift of the last sensors that would explain the error."""
    a = act(K, k, s)
    slope = 1 - a * a
    J = loop_gain(K, M, N, slope)
    q = solved(cholesky(np.dot(J, J.T), RIDGE), e)
    v = transposed_times(J, q)
    g = (rate * 0.1 / ((v * v).sum() + 0.001) if logarithmic else rate) * slope * transposed_times(M, q)
    b = -2 * g * times(K, v) * a
    nudge(K, g, v, b, s, 0.05)
    shift(k, b, 0.05)


@compiled
def predictive_information(
    K: Array,
    k: Array,
    M: Array,
    N: Array,
    S: Array,
    s: Array,
    sent: Array,
    e: Array,
    e0: Array,
    rate: float,
    least_slope: float,
) -> None:
    """Raises log det S, the spread that two steps of noise cause. `e0` is the error before `e`."""
    slope = 1 + least_slope - act(K, k, s) ** 2
    u = np.minimum(np.maximum(times(loop_gain(K, M, N, slope), e0) + e, -0.1), 0.1)
    S += _COVARIANCE_RATE * (np.outer(u, u) - S)
    g = 0.01 * rate / slope * transposed_times(M, solved(cholesky(S, _COVARIANCE_RIDGE), u))
    b = -2 * g * times(K, e0) * sent
    nudge(K, g, e0, b, s, 0.015)
    shift(k, b, 0.05)


@compiled
def least_error(K: Array, k: Array, M: Array, s: Array, e: Array, rate: float) -> None:
    """Descends |e|^2 / 2."""
    _push(K, k, s, rate * (1 - act(K, k, s) ** 2) * transposed_times(M, e))


@compiled
def teach(K: Array, k: Array, M: Array, N: Array, s: Array, wanted: Array, rate: float) -> None:
    """Towards a wanted command, in the same metric as the time-loop error."""
    a = act(K, k, s)
    slope = 1 - a * a
    J = loop_gain(K, M, N, slope)
    miss = slope * (np.minimum(np.maximum(wanted, -0.95), 0.95) - a)
    _push(K, k, s, rate * transposed_times(M, solved(cholesky(np.dot(J, J.T), RIDGE), times(M, miss))))


@compiled
def _push(K: Array, k: Array, s: Array, z: Array) -> None:
    nudge(K, z, s, 0 * z, s, 0.05)
    shift(k, z, 0.05)


@compiled
def plasticity(K: Array, H: Array, velocity: Array, earlier: Array, sign: float, gain: float, memory: float) -> None:
    """Each motor's weights are how its own sensor's velocity has gone with the earlier velocities."""
    shared = min(H.shape)
    for motor in range(shared):
        H[motor] += (sign * velocity[motor] * earlier - H[motor]) / memory
        K[motor] = gain * H[motor] / (np.sqrt((H[motor, :shared] ** 2).sum()) + 1e-12)


@compiled
def learn_model(M: Array, N: Array, m: Array, s: Array, sent: Array, e: Array, rate: float, with_N: bool) -> None:
    """Descends |e|^2 / 2."""
    rate /= max(1.0, rate * ((sent * sent).sum() + with_N * (s * s).sum() + 1))  # or a body of many joints overshoots
    for row in range(len(e)):
        step = rate * e[row]
        for column in range(M.shape[1]):
            M[row, column] += limited(step * sent[column], 0.1)
        for column in range(N.shape[1] * with_N):
            N[row, column] += limited(step * s[column] - 10 * ANCHOR * N[row, column], 0.1)
        m[row] += limited(step - ANCHOR * m[row], 0.1)
    anchor(M, 1.0)


@compiled
def anchor(matrix: Array, gain: float = _ANCHOR_GAIN) -> None:
    """Draws it feebly towards a multiple of the identity, and firmly once it is far off."""
    for row in range(matrix.shape[0]):
        for column in range(matrix.shape[1]):
            off = gain * (row == column) - matrix[row, column]
            matrix[row, column] += limited(ANCHOR * off * off * off, 1.0)
