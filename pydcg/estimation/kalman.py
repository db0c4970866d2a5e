"""The baseline: an extended Kalman filter on the 3-DOF model."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from pydcg._core import arguments
from pydcg._core.arrays import Floats
from pydcg._core.compiled import kernel
from pydcg._core.errors import InputError
from pydcg._core.estimator import Estimator
from pydcg.estimation.dynamics import Chassis, motion


@dataclass(eq=False)
class KalmanFilter(Estimator):
    """The baseline: an extended Kalman filter on a single-track model, in SI units.

    Args:
        ts: The time between samples [s].
        chassis: The car's mass, geometry and tyres. `fit` tunes the tyres.
        noise: Standard deviations: of the model's yaw rate [rad/s], sideslip [rad] and speed
            [m/s], each for one √s; then of the measured ay [m/s²] and speed [m/s].

    Examples:
        >>> import numpy as np
        >>> from pydcg import estimation
        >>> run = estimation.lane_change(speed=80, seed=1)  # simulated
        >>> names = ["steering_rad", "ax_mps2", "ay_mps2", "wheel_speed_mps"]
        >>> inputs = np.column_stack([run[name] for name in names])
        >>> states = estimation.KalmanFilter(ts=0.025).predict(inputs)
        >>> bool(np.degrees(states[:, 1] - run["sideslip_rad"]).std() < 0.2)
        True
    """

    ts: float = 0.01
    chassis: Chassis = field(default_factory=Chassis)
    noise: tuple[float, ...] = (0.1, 0.01, 0.2, 0.5, 0.15)

    def fit(self, inputs: ArrayLike, targets: ArrayLike) -> Self:
        """Tune the tyres' stiffness and grip, and the model's noise.

        Args:
            inputs: Rows of road-wheel angle [rad], ax and ay [m/s²], and speed [m/s].
            targets: Rows that begin with the true yaw rate [rad/s] and sideslip [rad].

        Returns:
            This filter, tuned.
        """
        from scipy.optimize import least_squares

        rows = arguments.table(inputs, "inputs", 4)
        truth = arguments.table(targets, "targets")[:, :2]
        if truth.shape != (len(rows), 2) or not np.ptp(truth, axis=0).all():
            raise InputError("Give a yaw rate and a sideslip that vary, for each row of inputs.")
        chassis, noise = self.chassis, self.noise
        untuned = np.array([*chassis[4:], *noise[:2]])

        def tune(log_factors: Floats) -> None:
            tyres, model_noise = np.split(untuned * np.exp(log_factors), [3])
            self.chassis = Chassis(*chassis[:4], *tyres.tolist())
            self.noise = (*model_noise.tolist(), *noise[2:])

        def errors(log_factors: Floats) -> Floats:
            tune(log_factors)
            return np.ravel((self.predict(rows)[:, :2] - truth) / truth.std(axis=0))

        start = np.zeros(untuned.size)
        tune(least_squares(errors, start, bounds=(-3, 3), diff_step=1e-3, max_nfev=20).x)
        return self

    def predict(self, inputs: ArrayLike) -> Floats:
        """Estimate the states at each row, from that row and the earlier ones.

        Args:
            inputs: Rows of road-wheel angle [rad], ax and ay [m/s²], and speed [m/s].

        Returns:
            Rows of yaw rate [rad/s], sideslip [rad] and speed [m/s].
        """
        rows = arguments.table(inputs, "inputs", 4)
        ts = arguments.number(self.ts, "ts [s]", 1e-4, 0.1)
        variances = np.square(arguments.shaped(self.noise, "noise", 5))
        return _filter(Chassis(*map(float, self.chassis)), rows, ts, variances)


@kernel
def _filter(car: Chassis, rows: Floats, ts: float, variances: Floats) -> Floats:
    states, state = np.zeros((len(rows), 3)), np.zeros(3)
    covariance, half_moved = np.zeros((3, 3)), np.zeros((3, 3))
    jacobian, gain = np.zeros((4, 3)), np.zeros(3)
    state[2] = rows[0, 3]
    for row in range(len(rows)):
        steering, ax = rows[row, 0], rows[row, 1]
        rates = motion(car, state[0], state[1], state[2], steering, ax, 0.0)
        for j in range(3):
            state[j] += 1e-6
            nudged = motion(car, state[0], state[1], state[2], steering, ax, 0.0)
            state[j] -= 1e-6
            for i in range(4):
                jacobian[i, j] = (nudged[i] - rates[i]) / 1e-6
        # Correct the state by the measured ay, and then by the measured speed.
        for measured in range(2):
            innovation = rows[row, 3] - state[2] if measured else rows[row, 2] - rates[3]
            variance = variances[3 + measured]
            for i in range(3):
                gain[i] = 0.0
                for j in range(3):
                    gain[i] += covariance[i, j] * (j == 2 if measured else jacobian[3, j])
                variance += gain[i] * (i == 2 if measured else jacobian[3, i])
            for i in range(3):
                state[i] += gain[i] * innovation / variance
                for j in range(3):
                    covariance[i, j] -= gain[i] * gain[j] / variance
        # Move the state and its covariance on to the next sample.
        rates = motion(car, state[0], state[1], state[2], steering, ax, 0.0)
        for i in range(3):
            states[row, i] = state[i]
            state[i] += ts * rates[i]
            for j in range(3):
                half_moved[i, j] = covariance[i, j]
                for k in range(3):
                    half_moved[i, j] += ts * jacobian[i, k] * covariance[k, j]
        for i in range(3):
            for j in range(3):
                covariance[i, j] = half_moved[i, j] + ts * variances[i] * (i == j)
                for k in range(3):
                    covariance[i, j] += ts * half_moved[i, k] * jacobian[j, k]
    return states
