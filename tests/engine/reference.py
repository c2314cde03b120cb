"""Life and lineage done slowly and obviously, to check the engine against."""

import itertools

import numpy as np


def step(neighbours, rule, alive):
    """Return the parents of each cell that lives in the next generation. A survivor's parent is itself."""
    after = {}
    for cell, adjacent in neighbours.items():
        living = [other for other in adjacent if other in alive]
        if cell in alive and len(living) in rule.survival:
            after[cell] = {cell}
        elif cell not in alive and len(living) in rule.birth:
            after[cell] = set(living)
    return after


def records(history):
    """Return each record as a (generation, cell) pair."""
    return list(zip(history.generation.tolist(), history.cell.tolist(), strict=True))


def parents(history):
    """Return the set of each record's parents, with records as (generation, cell) pairs."""
    names = records(history)
    parents_by_record = {name: set() for name in names}
    for parent, child in history.links.tolist():
        parents_by_record[names[child]].add(names[parent])
    return parents_by_record


def search(graph, roots):
    """Return the roots and every node that can be reached from them."""
    seen = set(roots)
    waiting = list(roots)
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
    """Return the next states and each living cell's parents, by coordinates. Without a size, the plane is open."""
    dimensions = len(size) if size else 2
    offsets = [offset[:dimensions] for offset in rule.neighbourhood]

    def move_cell(cell, offset):
        place = [a + b for a, b in zip(cell, offset, strict=True)]
        return tuple((a + n // 2) % n - n // 2 for a, n in zip(place, size, strict=True)) if wrapped else tuple(place)

    if size:
        cells = itertools.product(*(range(-(n // 2), n - n // 2) for n in size))
    else:
        cells = {move_cell(cell, offset) for cell in states for offset in itertools.product((-1, 0, 1), repeat=2)}

    after = {}
    parents = {}
    for cell in cells:
        living = [move_cell(cell, offset) for offset in offsets if states.get(move_cell(cell, offset)) == 1]
        state = states.get(cell, 0)
        if state == 0 and len(living) in rule.birth:
            after[cell] = 1
            parents[cell] = set(living)
        elif state == 1 and len(living) in rule.survival:
            after[cell] = 1
            parents[cell] = {cell}
        elif 0 < state < rule.states - 1:
            after[cell] = state + 1
    return after, parents
