"""What each shot does with the camera and the figure, as poses in time. Nothing here changes the scene."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ...recipe.schema.scene_settings import SHOTS, CameraSettings
from ..figure.figure import Figure
from ..stage.camera import FRAME_SLOPE, LENS
from ..worlds.lookup import get_display
from .poses import VIEW_CHANNELS, Pose, aim_at
from .subject import PickedCell, Subject

SHOTS_WITH_PICKED_CELL = {"birth", "ancestry"}

_LEAD_IN = 0.2
_DRIFT = 3.5
"""Degrees a second that the camera moves round when it has nothing else to do."""


class Shot(NamedTuple):
    opening: Pose
    """What must hold before the action. After another shot, the first fifth is spent in getting there."""
    keys: dict[float, Pose]
    """By share of the shot's time. What the last leaves out goes home."""
    approach: Pose = {}
    """Where it starts if it is the film's first."""


class ShotPlanner:
    """Each shot is the method of its name."""

    def __init__(self, figure: Figure, view: CameraSettings, kinds: Sequence[str]) -> None:
        self._figure, self._subject, self._last = figure, Subject(figure), figure.last
        self._placement = placement = self._subject.placement
        inputs = placement.inputs
        around, up = placement.best_view[0] + view.around, placement.best_view[1] + view.up
        self.rest: Pose = {key: float(inputs[key]) for key in VIEW_CHANNELS if key in inputs}
        self.home: Pose = {
            **self.rest,
            **aim_at(self._subject.centre, self._subject.whole_distance(up) / view.zoom),
            **{"around": around, "up": up, "lens": LENS, "present": self._last, "view.turn": 0, "view.spin": 0},
        }
        if SHOTS_WITH_PICKED_CELL & set(kinds):
            self.home |= {"view.highlight": 0}
        self._moves = get_display(figure.kind).camera_moves(self._subject, self.rest, self.home)
        if "dive" in kinds:
            self.home |= self._moves.get_dive_start()

    def timeline(self, shots: Sequence[dict[str, Any]]) -> list[tuple[float, Pose]]:
        """Poses with their times in seconds. One shot flows into the next, and the first and last poses are whole."""
        poses: list[tuple[float, Pose]] = []
        now, standing = 0.0, self.home
        for entry, following in zip(shots, [*(each["shot"] for each in shots[1:]), None], strict=True):
            seconds = get_shot_seconds(entry)
            direct: Callable[[Pose, float, str | None], Shot] = getattr(self, f"_{entry['shot']}")
            shot, lead = direct(standing, seconds, following), 0.0
            if not poses:
                poses.append((0, self.home | shot.opening | shot.approach))
            elif unmet := {channel for channel, value in shot.opening.items() if standing[channel] != value}:
                # How far a highlight has spread cannot be seen while it is off.
                unseen = unmet == {"view.traced"} and not standing["view.highlight"]
                lead = 0 if unseen else _LEAD_IN * seconds
                poses.append((now + lead, shot.opening))
            standing = self.home | {"around": standing["around"], "view.traced": standing["view.traced"]} | shot.keys[1]
            poses += [
                (now + lead + share * (seconds - lead), pose) for share, pose in (shot.keys | {1: standing}).items()
            ]
            now += get_shot_length(entry)
            if entry.get("hold"):
                poses.append((now, standing))
        return poses

    def _turntable(self, start: Pose, seconds: float, following: str | None) -> Shot:
        settled = {channel: value for channel, value in self.home.items() if channel not in ("around", "view.traced")}
        return Shot({}, {0.35: settled, 1: {"around": start["around"] + 360}})

    def _growth(self, start: Pose, seconds: float, following: str | None) -> Shot:
        end = self._picked.born - 1 if following == "birth" else self._last
        opening: Pose = {} if 0 < start["present"] < self._last / 2 else {"present": 0}
        return Shot(
            opening,
            {1: {"present": max(end, 0), "around": start["around"] + _DRIFT * seconds}},
            self._moves.get_seed_view(),
        )

    def _window(self, start: Pose, seconds: float, following: str | None) -> Shot:
        """Before a growth it starts the run, so that the two make one movement."""
        shut, opened = self._moves.get_shut(), self._moves.get_opened_fully()
        young = following == "growth"
        end = {**opened, "around": start["around"] + _DRIFT * seconds, "present": self._last * (0.3 if young else 1)}
        if not young:
            return Shot(shut, {0.25: shut, 1: end})
        nearer = {channel: value * 1.3 for channel, value in self._moves.get_seed_view().items()}
        return Shot({**shut, "present": 0}, {0.25: shut, 1: end | nearer}, self._moves.get_seed_view())

    def _birth(self, start: Pose, seconds: float, following: str | None) -> Shot:
        born, place = self._picked.born, self._picked.place
        reach = 4.2 * self._subject.cell_width / FRAME_SLOPE
        before = {"present": max(born - 1, 0), "view.traced": self._picked.traced_to(born - 1)}
        close = {
            **self._moves.get_side_view(start),
            **aim_at(place, reach),
            "view.highlight": 1,
            **self._moves.get_opened(),
        }
        close["up"] = max(close["up"], self._moves.min_birth_elevation)
        after = {**close, **before, "present": born, "distance": reach * 0.85, "around": close["around"] + 6}
        first = {**close, **before, "distance": reach * 1.8, "view.highlight": 0}
        return Shot({"view.traced": before["view.traced"]}, {0.5: close | before, 1: after}, first)

    def _ancestry(self, start: Pose, seconds: float, following: str | None) -> Shot:
        picked = self._picked.generation
        if self._figure.stored_recipe.highlight.mode == "descendants":
            lit: Pose = {"view.highlight": 1, "view.traced": 0}
            end = {**self._moves.get_side_view(start), **self._moves.get_opened(), **lit, "view.traced": 1}
            return Shot({"view.traced": 0}, {0.15: lit, 1: end}, {"around": end["around"] - _DRIFT * seconds})
        oldest = picked - self._placement.horizon * self._moves.ancestry_horizons
        end = {
            **self._moves.get_side_view(start),
            "present": picked,
            "view.highlight": 1,
            "view.traced": self._picked.traced_to(oldest - 1),
        }
        end |= self._moves.get_ancestry_view()
        under_way = start["view.highlight"] == 1 and start["view.traced"] < end["view.traced"]
        opening = {} if under_way else {"present": picked, "view.traced": self._picked.traced_to(picked)}
        first = end | opening | {"view.highlight": 0, "around": end["around"] - _DRIFT * seconds}
        lit = {"view.highlight": 1, "present": picked, **({} if under_way else opening)}
        return Shot(
            opening,
            {
                0.15: lit,
                0.65: {"view.traced": 0.35 * end["view.traced"] + 0.65 * self._picked.traced_to(picked - 1)},
                1: end | self._moves.get_opened(),
            },
            first,
        )

    def _dive(self, start: Pose, seconds: float, following: str | None) -> Shot:
        end = self._moves.get_dive_end(start["around"] + _DRIFT * seconds)
        # The picture should swell at an even pace, which takes equal ratios of distance in equal times.
        far = start if start["distance"] > 2 * end["distance"] else self.home
        way = {
            share: {channel: far[channel] * (end[channel] / far[channel]) ** done for channel in ("distance", "lens")}
            for share, done in [(0.25, 0.2), (0.5, 0.55), (0.75, 0.87)]
        }
        way[0.25] |= {"view.highlight": self.home["view.highlight"]}
        way[0.5] |= {channel: end[channel] for channel in ("around", "up") if self._moves.aims_dive_early}
        return Shot({}, {**way, 1: end})

    @property
    def _picked(self) -> PickedCell:
        return self._subject.picked


def get_shot_seconds(entry: dict[str, Any]) -> float:
    return float(entry.get("seconds", SHOTS[entry["shot"]][0]))


def get_shot_length(entry: dict[str, Any]) -> float:
    """With its hold."""
    return get_shot_seconds(entry) + float(entry.get("hold", 0))
