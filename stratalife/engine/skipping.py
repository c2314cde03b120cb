"""Going on to a later generation without keeping those between."""

from ..tasks import Progress, Task
from .decay import join_states, split_states
from .run import Run, StepSettings
from .snapshot import Snapshot, Stepper, add_steady_generations

_STEPS_AFTER_ADDITION = 16
"""Where cells are added or withheld once, they often are again, so packing them at once would not pay."""


def skip_to(run: Run, snapshot: Snapshot, generation: int) -> Task[Snapshot]:
    """Return the snapshot of a later generation. If the run has autospawn, `snapshot` must have its steady count."""
    start = snapshot.generation
    while snapshot.generation < generation:
        # The full step comes first, since it alone handles drawings, additions and the decay that an earlier rule left.
        settings = run.get_step_settings(snapshot.generation)
        count = _STEPS_AFTER_ADDITION if settings.is_random else 1
        end = int(min(run.find_end_of_settings(snapshot.generation), generation))
        if settings.spontaneous or not run.goes_by_rule_alone(snapshot.generation):
            count = end - snapshot.generation
        stepper = Stepper(run, snapshot)
        for _ in range(max(min(count, end - snapshot.generation), 1)):
            stepper.step()
            yield Progress("Skipping ahead", stepper.generation - start, generation - start)
        snapshot = stepper.take_snapshot()
        if snapshot.generation < end:
            snapshot = yield from _skip_by_rule(run, settings, snapshot, end, range(start, generation))
    return snapshot


def _skip_by_rule(run: Run, settings: StepSettings, snapshot: Snapshot, end: int, whole: range) -> Task[Snapshot]:
    """Go on by the rule alone, until generation `end` or until a cell would be added or withheld."""
    automaton = run.world.make_automaton(settings.rule, *join_states(snapshot.alive, snapshot.decaying))
    is_counted = settings.is_random or run.has_autospawn
    generation = snapshot.generation
    population = len(snapshot.alive)
    steady = snapshot.steady_generations if is_counted else None
    mark = automaton
    marked_generation = generation
    marked_steady = steady

    while generation < end and not 0 < settings.autospawn <= (steady or 0):
        count = 1 if is_counted else min(automaton.stride, end - generation)
        following = automaton.advance(count)
        if is_counted:
            living_count = following.count_living()
            if living_count < settings.lower_limit or 0 < settings.upper_limit < living_count:
                break
            steady = add_steady_generations(steady, 1) if living_count == population else 0
            population = living_count
        automaton = following
        generation += count

        period = generation - marked_generation
        is_constant = steady is not None and steady >= period
        times = (end - generation) // period
        # Autospawn goes by the steady count, so that must repeat too.
        may_repeat = times and (steady == marked_steady or not settings.autospawn)
        repeated = automaton.repeat_since(mark, times) if may_repeat else None
        if repeated:
            automaton = repeated
            generation += period * times
            steady = add_steady_generations(steady, period * times if is_constant else 0)
        # The marks thin out, so any period is found in time.
        if repeated or period > marked_generation - snapshot.generation:
            mark = automaton
            marked_generation = generation
            marked_steady = steady
        yield Progress("Skipping ahead", generation - whole.start, len(whole))
    return Snapshot(generation, *split_states(*automaton.list_cells()), steady)
