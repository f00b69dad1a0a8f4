"""Slow, plain computations from the definitions. They share no code with the product."""

import math
from collections import defaultdict
from fractions import Fraction
from itertools import product

import numpy as np
from scipy import stats


def entropy(masses):
    return -math.fsum(p * math.log(p) for p in masses if p > 0)


def mutual_information(outcomes):
    """From (x, y, probability) triples."""
    joint, xs, ys = defaultdict(float), defaultdict(float), defaultdict(float)
    for x, y, chance in outcomes:
        joint[x, y] += chance
        xs[x] += chance
        ys[y] += chance
    return max(entropy(xs.values()) + entropy(ys.values()) - entropy(joint.values()), 0)


class RawBits:
    """Every training set, bit by bit, with the learner in exact fractions."""

    def __init__(self, probs, means, n, m, alpha):
        self.probs, self.means, self.n, self.m = probs, means, n, m
        self.alpha = Fraction(str(alpha))
        self.training = [
            (tasks, self.meta_learner(tasks), chance) for tasks, chance in self.sets(n, m)
        ]

    @staticmethod
    def data(mean, size):
        for bits in product((0, 1), repeat=size):
            yield bits, math.prod(mean if bit else 1 - mean for bit in bits)

    def task(self, size):
        chances = defaultdict(float)
        for prob, mean in zip(self.probs, self.means, strict=True):
            for bits, chance in self.data(mean, size):
                chances[bits] += prob * chance
        return [(bits, chance) for bits, chance in chances.items() if chance]

    def sets(self, tasks, size):
        for draws in product(self.task(size), repeat=tasks):
            yield tuple(bits for bits, _ in draws), math.prod(chance for _, chance in draws)

    def meta_learner(self, tasks):
        return Fraction(sum(map(sum, tasks)), self.n * self.m)

    def base_learner(self, bits, u):
        return self.alpha * Fraction(sum(bits), self.m) + (1 - self.alpha) * u

    def own_loss(self, bits, u):
        return float(sum((self.base_learner(bits, u) - z) ** 2 for z in bits)) / self.m

    def train_loss(self):
        return sum(
            chance * self.own_loss(bits, u) / self.n
            for tasks, u, chance in self.training
            for bits in tasks
        )

    def new_task_train_loss(self):
        """Lies between the two levels of the gap."""
        return sum(
            chance * other * self.own_loss(bits, u)
            for _, u, chance in self.training
            for bits, other in self.task(self.m)
        )

    def new_task(self, mean):
        for (_, u, chance), (bits, other) in product(self.training, self.data(mean, self.m)):
            yield bits, self.base_learner(bits, u), chance * other

    def true_loss(self):
        return sum(
            prob * chance * (mean * (float(w) - 1) ** 2 + (1 - mean) * float(w) ** 2)
            for prob, mean in zip(self.probs, self.means, strict=True)
            for _, w, chance in self.new_task(mean)
        )

    def mi_terms(self):
        per_task = [mutual_information(self.new_task(mean)) for mean in self.means]
        return mutual_information(self.training), per_task

    def itmi_terms(self):
        per_task = [
            mutual_information((bits[0], w, chance) for bits, w, chance in self.new_task(mean))
            for mean in self.means
        ]
        return mutual_information((t[0], u, chance) for t, u, chance in self.training), per_task

    def selections(self, supersample):
        for picks in product((0, 1), repeat=self.m):
            yield tuple(supersample[j + self.m * pick] for j, pick in enumerate(picks))

    def cmi_environment(self):
        """U is a function of the selections, so its information about them is its entropy."""
        total = 0
        for rows, chance in self.sets(2 * self.n, 2 * self.m):
            slots = [
                [sum(bits) for row in (rows[i], rows[i + self.n]) for bits in self.selections(row)]
                for i in range(self.n)
            ]
            tally = np.bincount([sum(counts) for counts in product(*slots)])
            total += chance * entropy(tally / tally.sum())
        return total

    def cmi_task(self):
        return sum(
            chance
            * mutual_information(
                (pick, self.base_learner(bits, u), other / 2**self.m)
                for pick, bits in enumerate(self.selections(supersample))
                for _, u, other in self.training
            )
            for supersample, chance in self.task(2 * self.m)
        )


def count_law(probs, means, m):
    return np.asarray(probs) @ stats.binom.pmf(np.arange(m + 1), m, np.asarray(means)[:, None])


def total_law(probs, means, n, m):
    """By direct convolution."""
    one, law = count_law(probs, means, m), np.ones(1)
    for _ in range(n):
        law = np.convolve(law, one)
    return law / law.sum()


def leak(law, total, n, alpha):
    """H(αn·X + (1 − α)T) − H(T), by listing every pair."""
    alpha = Fraction(str(alpha))
    a, b = alpha.numerator, alpha.denominator
    outputs = np.add.outer(a * n * np.arange(len(law)), (b - a) * np.arange(len(total)))
    _, groups = np.unique(outputs.ravel(), return_inverse=True)
    return entropy(np.bincount(groups, np.outer(law, total).ravel())) - (a < b) * entropy(total)


def learned_kl_task(probs, means, n, m, concentration):
    ones, others = np.arange(m + 1)[:, None], total_law(probs, means, n - 1, m)
    u = (ones + np.arange(len(others))) / (n * m)
    inside = (u > 0) & (u < 1)
    u = np.where(inside, u, 0.5)
    surprise = -stats.betabinom.logpmf(ones, m, concentration * u, concentration * (1 - u))
    return count_law(probs, means, m) @ np.where(inside, surprise, 0) @ others
