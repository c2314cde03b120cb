"""Life that plays on during a shot, and the generations that a film adds to the run for it."""

import math

from ...recipe.run import fit_recipe_to_span
from ...recipe.timing import LOOKAHEAD, NO_PERIOD
from ..figure.figure import Figure
from .poses import Pose

PLAYED_ON = "stratalife_played_on"
"""On the figure's object: the run's last generation without the film, and with it."""


class ShotPlayback:
    """Plans the keys on Generation for the shots in which Life plays on."""

    def __init__(self, figure: Figure) -> None:
        timing = figure.playback.timing
        self._speed = timing.bpm / 60 * timing.per_beat if timing.beat == "bpm" else timing.speed
        self._is_loop = timing.mode == "loop"
        self._period = figure.find_period() if self._is_loop else None
        self.steady_times: set[float] = set()
        """The seconds from which Generation goes on at a steady speed."""
        self.last_needed = 0
        self.notice = ""

    def play(self, generation: float, start: float, end: float, is_opening: bool) -> list[tuple[float, Pose]]:
        """Return the poses that play from a generation on, between two seconds. A loop ends on its first picture."""
        count = self._speed * (end - start)
        if self._period:
            count = max(round(count / self._period.length), 1) * self._period.length
            generation = max(generation, self._period.first_seamless) if is_opening else generation
        keys = {start: generation, end: generation + count}
        if self._is_loop and not self._period:
            keys = {start: generation, (start + end) / 2: generation + count / 2, end: generation}
            self.notice = NO_PERIOD
        self.steady_times.update(keys.keys() - {end})
        self.last_needed = max(self.last_needed, math.ceil(max(keys.values())) + LOOKAHEAD)
        return [(time, {"present": value}) for time, value in keys.items()]


def get_unextended_values(figure: Figure) -> dict[str, int]:
    """Return, by key, the run's settings without the generations that a film has added. Picked cells stay within."""
    own_last, extended_last = figure.object.get(PLAYED_ON, (0, -1))
    if extended_last != figure.last_generation:
        return {}
    last = max([own_last, *(pick.generation or 0 for pick in figure.stored_recipe.highlight.cells)])
    run = fit_recipe_to_span(figure.stored_recipe, range(figure.first_generation, last + 1)).run
    return {"run.generations": run.generations, "run.keep": run.keep}
