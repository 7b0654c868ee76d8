"""The time-loop rule in plain NumPy: the peer for speed, and a second reading of the equations for the tests."""

import numpy as np


class PlainTimeLoop:
    def __init__(self, size, rate=0.1, anchor=1e-5):
        self.eye, self.rate, self.anchor = np.eye(size), rate, anchor
        self.K, self.M, self.N = self.eye.copy(), self.eye.copy(), 0.05 * self.eye
        self.k, self.m, self.steps = np.zeros(size), np.zeros(size), 0
        self.s = self.sent = None

    def step(self, now):
        K, k, M, N, m, s, rate, anchor = self.K, self.k, self.M, self.N, self.m, self.s, self.rate, self.anchor
        commands = np.tanh(K @ now + k)
        if self.steps >= 10:
            a, e = np.tanh(K @ s + k), now - (M @ self.sent + N @ s + m)
            d = 1 - a * a
            J = (M * d) @ K + N
            q = np.linalg.solve(J @ J.T + 1e-8 * self.eye, e)
            v, g = J.T @ q, d * (M.T @ q)
            b = 2 * g * (K @ v) * a
            K += (rate * (np.outer(g, v) - np.outer(b, s))).clip(-0.05, 0.05)
            k += (-rate * b).clip(-0.05, 0.05)
            off = 1.2 * self.eye - K
            K += anchor * off * off * off
            rate /= max(1, rate * (self.sent @ self.sent + s @ s + 1))
            M += np.outer(rate * e, self.sent).clip(-0.1, 0.1)
            N += (np.outer(rate * e, s) - 10 * anchor * N).clip(-0.1, 0.1)
            m += (rate * e - anchor * m).clip(-0.1, 0.1)
            off = self.eye - M
            M += anchor * off * off * off
        self.s, self.sent, self.steps = now, commands, self.steps + 1
        return commands
