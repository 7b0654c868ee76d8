"""Small dense algebra for the learning rules. At this size LAPACK costs more in its call than in the work."""

import math

import numpy as np

from anticipatory_learning.compiled import Array, compiled


@compiled
def times(matrix: Array, vector: Array) -> Array:
    product = np.empty(len(matrix))
    for row in range(matrix.shape[0]):
        total = 0.0
        for column in range(matrix.shape[1]):
            total += matrix[row, column] * vector[column]
        product[row] = total
    return product


@compiled
def transposed_times(matrix: Array, vector: Array) -> Array:
    product = np.zeros(matrix.shape[1])
    for row in range(matrix.shape[0]):
        for column in range(matrix.shape[1]):
            product[column] += matrix[row, column] * vector[row]
    return product


@compiled
def cholesky(square: Array, ridge: float) -> Array:
    """The lower factor of square + ridge I, with its diagonal inverted. No pivot falls below the ridge."""
    factor = square.copy()
    for row in range(len(factor)):
        for column in range(row + 1):
            rest = factor[row, column]
            for inner in range(column):
                rest -= factor[row, inner] * factor[column, inner]
            factor[row, column] = (
                rest * factor[column, column] if column < row else 1 / math.sqrt(max(rest, 0.0) + ridge)
            )
    return factor


@compiled
def solved(factor: Array, vector: Array) -> Array:
    answer = vector.copy()
    for row in range(len(answer)):
        rest = answer[row]
        for column in range(row):
            rest -= factor[row, column] * answer[column]
        answer[row] = rest * factor[row, row]
    for row in range(len(answer) - 1, -1, -1):
        answer[row] = known = answer[row] * factor[row, row]
        for column in range(row):
            answer[column] -= factor[row, column] * known
    return answer


@compiled
def limited(value: float, most: float) -> float:
    return min(max(value, -most), most)


@compiled
def nudge(matrix: Array, left: Array, right: Array, other_left: Array, other_right: Array, most: float) -> None:
    """Adds the sum of two outer products, each entry limited."""
    for row in range(matrix.shape[0]):
        for column in range(matrix.shape[1]):
            matrix[row, column] += limited(left[row] * right[column] + other_left[row] * other_right[column], most)


@compiled
def shift(vector: Array, change: Array, most: float) -> None:
    for index in range(len(vector)):
        vector[index] += limited(change[index], most)
