"""Decaying cells. They follow from the living ones, so a history does not store them."""

from typing import NamedTuple

import numpy as np

from .arrays import NOWHERE, Flags, Ints, find_indices, set_difference
from .history import History
from .randomness import RandomDraws
from .run import Run


class DecayingCells(NamedTuple):
    cells: Ints
    states: Ints
    """From 2 up."""

    def after(self, run: Run, generation: int, before: Ints, now: Ints) -> "DecayingCells":
        """Those of a generation, from those of the one before and the living cells of both."""
        states = run.get_step_settings(generation - 1).rule.states
        if states == 2:
            return self._only(slice(0)) if len(self.cells) else self
        died = set_difference(before, now)
        both = DecayingCells(
            np.concatenate([self.cells, died]), np.concatenate([self.states + 1, np.full(len(died), 2)])
        )
        both = both._only(np.argsort(both.cells, kind="stable"))
        return both._only(both.states < states).untouched(run, generation)

    def untouched(self, run: Run, generation: int) -> "DecayingCells":
        return self._only(find_indices(self.cells, run.get_edited_cells(generation)) == NOWHERE)

    def _only(self, which: slice | Ints | Flags) -> "DecayingCells":
        return DecayingCells(self.cells[which], self.states[which])


def find_decaying_cells(run: Run, history: History, generation: int) -> DecayingCells:
    """Replays as many generations as a decay can last."""
    first = max(generation - (run.max_states - 2), 0)
    found = DecayingCells(np.empty(0, run.world.dtype), np.empty(0, int))
    if first == 0 and run.max_states > 2:
        cells, states = run.start.fill(run.world, RandomDraws(run.seed, 0))
        found = DecayingCells(cells[states > 1], states[states > 1]).untouched(run, 0)
    for at in range(first + 1, generation + 1):
        found = found.after(run, at, history.alive(at - 1), history.alive(at))
    return found


def find_occupied_cells(run: Run, history: History, generation: int) -> tuple[Ints, Ints]:
    """The living and the decaying cells of a generation, sorted, and their states."""
    alive, decay = history.alive(generation), find_decaying_cells(run, history, generation)
    cells, states = np.concatenate([alive, decay.cells]), np.concatenate([np.ones(len(alive), int), decay.states])
    order = np.argsort(cells)
    return cells[order], states[order]


def compute_decay_lengths(run: Run, cells: Ints, last_alive: Ints) -> Ints:
    """For how many generations each of these cells decays, having lived last in those generations."""
    lengths = np.full(len(cells), run.max_states - 2)
    begins = [0, *sorted(run.step_changes)]
    for begin, end in zip(begins, [*begins[1:], np.inf], strict=True):
        # Under these laws a decay stops at their last state, or at once if it is past that already.
        stop = np.maximum(run.get_step_settings(begin).rule.states - 2, begin - last_alive)
        lengths = np.where(last_alive + stop < end, np.minimum(lengths, stop), lengths)
    for generation in run.drawings:
        cleared = (last_alive < generation) & (find_indices(cells, run.get_edited_cells(generation)) != NOWHERE)
        lengths = np.where(cleared, np.minimum(lengths, generation - last_alive - 1), lengths)
    return lengths
