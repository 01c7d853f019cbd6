"""The generator that is `world.random`."""

import math
import random

from ecs_hyperview import math as hvmath


class PortableRandom(random.Random):
    """A `random.Random` whose distributions give the same bits on every machine and Python."""

    gauss_next: float | None

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        # The Box-Muller transform makes two values at once.
        value, self.gauss_next = self.gauss_next, None
        if value is None:
            angle = self.random() * math.tau
            pair = hvmath.rect(math.sqrt(2 * self._exponential()), angle)
            value, self.gauss_next = pair.real, pair.imag
        return mu + value * sigma

    def normalvariate(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        return self.gauss(mu, sigma)

    def lognormvariate(self, mu: float, sigma: float) -> float:
        return hvmath.exp(self.gauss(mu, sigma))

    def expovariate(self, lambd: float = 1.0) -> float:
        return self._exponential() / lambd

    def paretovariate(self, alpha: float) -> float:
        return hvmath.exp(self._exponential() / alpha)

    def weibullvariate(self, alpha: float, beta: float) -> float:
        return alpha * hvmath.pow(self._exponential(), 1 / beta)

    def gammavariate(self, alpha: float, beta: float) -> float:
        # Marsaglia and Tsang's rejection method. `betavariate` draws from this too.
        if not (alpha > 0 and beta > 0):
            raise ValueError("gammavariate: alpha and beta must be more than 0")
        if alpha < 1:
            return self.gammavariate(alpha + 1, beta) * hvmath.exp(-self._exponential() / alpha)
        shape = alpha - 1 / 3
        while True:
            normal = self.gauss()
            root = 1 + normal / math.sqrt(9 * shape)
            cube = root * root * root
            odds = normal * normal / 2 + shape * (1 - cube + hvmath.log(cube))
            if cube > 0 and not -self._exponential() >= odds:
                return shape * cube * beta

    def vonmisesvariate(self, mu: float, kappa: float) -> float:
        # Best and Fisher's rejection method, from a wrapped Cauchy distribution.
        if not kappa > 1e-6:
            return math.tau * self.random()
        half = 0.5 / kappa
        peak = half + hvmath.hypot(1, half)
        while True:
            flat = hvmath.cos(math.pi * self.random())
            cosine = (1 + peak * flat) / (peak + flat)
            excess = kappa * (peak - cosine)
            if excess * hvmath.exp(1 - excess) >= self.random() or not excess:
                sine = math.sqrt(max(1 - cosine * cosine, 0)) * self.choice((-1, 1))
                return (mu + hvmath.atan2(sine, cosine)) % math.tau

    def binomialvariate(self, n: int = 1, p: float = 0.5) -> int:
        # Halves the trials at their median, which follows a beta distribution.
        if n < 0 or not 0 <= p <= 1:
            raise ValueError("binomialvariate: n must not be negative, and p is from 0 to 1")
        successes = 0
        while n > 16:
            rank = n // 2 + 1
            median = self.betavariate(rank, n + 1 - rank)
            if median >= p:
                n, p = rank - 1, p / median
            else:
                successes, n, p = successes + rank, n - rank, (p - median) / (1 - median)
        return successes + [self.random() < p for _ in range(n)].count(True)

    def _exponential(self) -> float:
        return -hvmath.log(1 - self.random())
