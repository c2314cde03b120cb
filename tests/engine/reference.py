"""Life and lineage done slowly and obviously, to check the engine against."""

import itertools

import numpy as np


def step(neighbours, rule, alive):
    """Maps each cell that the rule leaves alive to its parents. A survivor's parent is itself."""
    after = {}
    for cell, around in neighbours.items():
        living = [other for other in around if other in alive]
        if cell in alive and len(living) in rule.survival:
            after[cell] = {cell}
        elif cell not in alive and len(living) in rule.birth:
            after[cell] = set(living)
    return after


def records(history):
    return list(zip(history.generation.tolist(), history.cell.tolist(), strict=True))


def parents(history):
    """Maps each (generation, cell) to the set of its parents, likewise named."""
    names = records(history)
    found = {name: set() for name in names}
    for parent, child in history.links.tolist():
        found[names[child]].add(names[parent])
    return found


def search(graph, roots):
    seen, waiting = set(roots), list(roots)
    while waiting:
        for other in graph[waiting.pop()] - seen:
            seen.add(other)
            waiting.append(other)
    return seen


def cube_rotations():
    for order in itertools.permutations(range(3)):
        for signs in itertools.product([1, -1], repeat=3):
            matrix = np.eye(3)[list(order)] * signs
            if np.linalg.det(matrix) > 0:
                yield matrix
