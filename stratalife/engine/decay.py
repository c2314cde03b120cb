"""Decaying cells. They can be worked out from the living ones, so a history does not store them."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .arrays import NOWHERE, Flags, Ints, find_indices, set_difference
from .run import Run

if TYPE_CHECKING:
    from .history import History


_NEVER = -(2**30)


class DecayingCells(NamedTuple):
    """The cells that are decaying in one generation."""

    cells: Ints
    states: Ints
    """From 2 up, since 0 is empty and 1 is alive."""

    def advance_to(self, run: Run, generation: int, alive_before: Ints, alive_now: Ints) -> DecayingCells:
        """Return the decaying cells of `generation`, given that these are those of the generation before."""
        state_count = run.get_step_settings(generation - 1).rule.states
        if state_count == 2:
            return self._select(slice(0)) if len(self.cells) else self

        died = set_difference(alive_before, alive_now)
        decaying = DecayingCells(
            np.concatenate([self.cells, died]), np.concatenate([self.states + 1, np.full(len(died), 2)])
        )
        decaying = decaying._select(np.argsort(decaying.cells, kind="stable"))
        return decaying._select(decaying.states < state_count).drop_edited_cells(run, generation)

    def drop_edited_cells(self, run: Run, generation: int) -> DecayingCells:
        """Return these cells without those that the user drew or erased in a generation."""
        return self._select(find_indices(self.cells, run.get_edited_cells(generation)) == NOWHERE)

    def _select(self, selection: slice | Ints | Flags) -> DecayingCells:
        return DecayingCells(self.cells[selection], self.states[selection])


NO_DECAYING_CELLS = DecayingCells(np.empty(0, np.int32), np.empty(0, int))


class Decay:
    """The decaying cells as a run goes on. It changes in place."""

    def __init__(self, run: Run, generation: int, decaying: DecayingCells) -> None:
        self._run = run
        self._generation = generation
        self._decaying = decaying

    @staticmethod
    def begin(run: Run, generation: int, decaying: DecayingCells) -> Decay:
        return (_LongDecay if run.has_spread and run.world.cell_count else Decay)(run, generation, decaying)

    @property
    def count(self) -> int:
        return len(self._decaying.cells)

    def list_cells(self) -> DecayingCells:
        return self._decaying

    def find_empty(self, cells: Ints, alive: Ints) -> Flags:
        """Return which of an array of cells are neither decaying nor among the living."""
        is_empty: Flags = np.maximum(find_indices(cells, self._decaying.cells), find_indices(cells, alive)) == NOWHERE
        return is_empty

    def advance(self, alive_before: Ints, alive_now: Ints) -> None:
        self._generation += 1
        self._decaying = self._decaying.advance_to(self._run, self._generation, alive_before, alive_now)


class _LongDecay(Decay):
    """Notes when each cell of the world last lived, so that a step does not go over all that a spread has covered."""

    def __init__(self, run: Run, generation: int, decaying: DecayingCells) -> None:
        super().__init__(run, generation, decaying)
        self._last_alive = np.full(len(run.world.spawn_cells), _NEVER, np.int32)
        self._last_alive[decaying.cells] = generation + 1 - decaying.states
        self._state_count = int(decaying.states.max(initial=1)) + 1
        self._count = len(decaying.cells)

    @property
    def count(self) -> int:
        """With those that have recovered under the present rule."""
        return self._count

    def list_cells(self) -> DecayingCells:
        cells = np.flatnonzero(self._last_alive > self._last_recovered).astype(np.int32)
        return DecayingCells(cells, self._generation + 1 - self._last_alive[cells].astype(int))

    def find_empty(self, cells: Ints, alive: Ints) -> Flags:
        self._last_alive[alive] = self._generation
        is_empty: Flags = self._last_alive.take(cells) <= self._last_recovered
        self._last_alive[alive] = _NEVER
        return is_empty

    def advance(self, alive_before: Ints, alive_now: Ints) -> None:
        state_count = self._run.get_step_settings(self._generation).rule.states
        if state_count != self._state_count:
            # A cell that has recovered does not decay again under a rule of more states.
            self._last_alive[self._last_alive <= self._last_recovered] = _NEVER
            self._count = int((self._last_alive != _NEVER).sum())
            self._state_count = state_count
        self._count += len(alive_before) - int((self._last_alive[alive_before] != _NEVER).sum())
        self._last_alive[alive_before] = self._generation
        self._generation += 1
        for cells in (alive_now, self._run.get_edited_cells(self._generation)):
            self._count -= int((self._last_alive[cells] != _NEVER).sum())
            self._last_alive[cells] = _NEVER

    @property
    def _last_recovered(self) -> int:
        """The last generation whose dead are empty again."""
        return self._generation + 1 - self._state_count


def find_decaying_cells(run: Run, history: History, generation: int) -> DecayingCells:
    """Return the decaying cells of a generation, by replaying as many generations as a decay can last."""
    first_generation = max(generation - (run.max_states - 2), history.first_generation)
    decaying = history.origin.decaying if first_generation == history.first_generation else NO_DECAYING_CELLS
    decay = Decay.begin(run, first_generation, decaying)
    for replayed in range(first_generation + 1, generation + 1):
        decay.advance(history.alive(replayed - 1), history.alive(replayed))
    return decay.list_cells()


def find_occupied_cells(run: Run, history: History, generation: int) -> tuple[Ints, Ints]:
    """Return the living and the decaying cells of a generation as one sorted array, and their states."""
    return join_states(history.alive(generation), find_decaying_cells(run, history, generation))


def join_states(alive: Ints, decaying: DecayingCells) -> tuple[Ints, Ints]:
    """Return living and decaying cells as one sorted array, and their states."""
    cells = np.concatenate([alive, decaying.cells])
    states = np.concatenate([np.ones(len(alive), int), decaying.states])
    order = np.argsort(cells, kind="stable")
    return cells[order], states[order]


def split_states(cells: Ints, states: Ints) -> tuple[Ints, DecayingCells]:
    """Undo `join_states`."""
    is_alive = states == 1
    return cells[is_alive], DecayingCells(cells[~is_alive], states[~is_alive].astype(int))


def compute_decay_lengths(run: Run, cells: Ints, last_alive: Ints) -> Ints:
    """Return for how many generations each cell is shown to decay, given the last one in which each was alive."""
    lengths = np.full(len(cells), run.longest_shown_decay)

    # Each change of settings starts a span of generations, whose rule may have fewer states.
    span_starts = [0, *sorted(run.step_changes)]
    for start, end in zip(span_starts, [*span_starts[1:], np.inf], strict=True):
        # A decay stops at this rule's last state, or at the start of the span if it is already past that state.
        max_lengths = np.maximum(run.get_step_settings(start).rule.states - 2, start - last_alive)
        lengths = np.where(last_alive + max_lengths < end, np.minimum(lengths, max_lengths), lengths)

    # Drawing or erasing a cell stops its decay.
    for generation in run.drawings:
        is_edited = (last_alive < generation) & (find_indices(cells, run.get_edited_cells(generation)) != NOWHERE)
        lengths = np.where(is_edited, np.minimum(lengths, generation - last_alive - 1), lengths)
    return lengths
