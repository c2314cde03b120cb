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


def step_lattice(states, rule, size=None, wrapped=False):
    """The next states by coordinates, and each newborn's parents. Without a size, the plane is open."""
    dimensions = len(size) if size else 2
    offsets = [offset[:dimensions] for offset in rule.neighbourhood]

    def moved(cell, offset):
        place = [a + b for a, b in zip(cell, offset, strict=True)]
        return tuple((a + n // 2) % n - n // 2 for a, n in zip(place, size, strict=True)) if wrapped else tuple(place)

    if size:
        cells = itertools.product(*(range(-(n // 2), n - n // 2) for n in size))
    else:
        cells = {moved(cell, offset) for cell in states for offset in itertools.product((-1, 0, 1), repeat=2)}
    after, parents = {}, {}
    for cell in cells:
        living = [moved(cell, offset) for offset in offsets if states.get(moved(cell, offset)) == 1]
        state = states.get(cell, 0)
        if state == 0 and len(living) in rule.birth:
            after[cell], parents[cell] = 1, set(living)
        elif state == 1 and len(living) in rule.survival:
            after[cell], parents[cell] = 1, {cell}
        elif 0 < state < rule.states - 1:
            after[cell] = state + 1
    return after, parents
