"""What each shot does with the camera and the figure, as poses in time. Nothing here changes the scene."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..engine.arrays import Floats
from ..recipe.sections.scene import SHOTS, CameraSettings
from .camera import LENS, SLOPE
from .figure import Figure
from .subject import Star, Subject
from .suggesting import BEST_SIDE

Pose = dict[str, float]
"""Values by channel: the camera's, `present`, and the keys of view and look settings."""

CAMERA_CHANNELS = ("x", "y", "z", "around", "up", "distance", "lens")
"""It looks at x, y, z from a distance, so many degrees round from the front and up."""

VIEW_CHANNELS = [
    *("view.window", "view.gradient", "view.horizon", "view.generations", "view.height", "view.peel"),
    *("view.highlight", "view.traced", "view.turn", "view.spin", "view.first_cells", "look.link_width"),
]
NEED_A_CELL = {"birth", "ancestry"}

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


class Director:
    """Each shot is the method of its name."""

    def __init__(self, figure: Figure, view: CameraSettings, kinds: Sequence[str]) -> None:
        self._figure, self._subject, self._last = figure, Subject(figure), figure.last
        self._shape = shape = self._subject.shape
        inputs = shape.inputs
        around, up = shape.best_view[0] + view.around, shape.best_view[1] + view.up
        self.rest: Pose = {key: float(inputs[key]) for key in VIEW_CHANNELS if key in inputs}
        self.home: Pose = {
            **self.rest,
            **self._aimed(self._subject.centre, self._subject.whole_distance(up) / view.zoom),
            **{"around": around, "up": up, "lens": LENS, "present": self._last, "view.turn": 0, "view.spin": 0},
        }
        if NEED_A_CELL & set(kinds):
            self.home |= {"view.highlight": 0}
        if "dive" in kinds and self._figure.kind != "volume":
            # 0 stands for a number, which cannot be eased from.
            self.home |= {"view.horizon": shape.horizon}

    def timeline(self, shots: Sequence[dict[str, Any]]) -> list[tuple[float, Pose]]:
        """Poses with their times in seconds. One shot flows into the next, and the first and last poses are whole."""
        poses: list[tuple[float, Pose]] = []
        now, standing = 0.0, self.home
        for entry, following in zip(shots, [*(each["shot"] for each in shots[1:]), None], strict=True):
            seconds = seconds_of(entry)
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
            now += length_of(entry)
            if entry.get("hold"):
                poses.append((now, standing))
        return poses

    def _turntable(self, start: Pose, seconds: float, following: str | None) -> Shot:
        settled = {channel: value for channel, value in self.home.items() if channel not in ("around", "view.traced")}
        return Shot({}, {0.35: settled, 1: {"around": start["around"] + 360}})

    def _growth(self, start: Pose, seconds: float, following: str | None) -> Shot:
        end = self._star.born - 1 if following == "birth" else self._last
        opening: Pose = {} if 0 < start["present"] < self._last / 2 else {"present": 0}
        return Shot(
            opening, {1: {"present": max(end, 0), "around": start["around"] + _DRIFT * seconds}}, self._at_the_seed
        )

    def _window(self, start: Pose, seconds: float, following: str | None) -> Shot:
        """Before a growth it starts the run, so that the two make one movement."""
        shut, opened = self._shut_and_open()
        young = following == "growth"
        end = {**opened, "around": start["around"] + _DRIFT * seconds, "present": self._last * (0.3 if young else 1)}
        if not young:
            return Shot(shut, {0.25: shut, 1: end})
        nearer = {channel: value * 1.3 for channel, value in self._at_the_seed.items()}
        return Shot({**shut, "present": 0}, {0.25: shut, 1: end | nearer}, self._at_the_seed)

    def _birth(self, start: Pose, seconds: float, following: str | None) -> Shot:
        born, place = self._star.born, self._star.place
        reach = 4.2 * self._subject.cell_width / SLOPE
        before = {"present": max(born - 1, 0), "view.traced": self._star.traced_to(born - 1)}
        close = {**self._side_on(start), **self._aimed(place, reach), "view.highlight": 1, **self._opened}
        close |= {"up": max(close["up"], 42)} if self._figure.kind == "plane" else {}
        after = {**close, **before, "present": born, "distance": reach * 0.85, "around": close["around"] + 6}
        first = {**close, **before, "distance": reach * 1.8, "view.highlight": 0}
        return Shot({"view.traced": before["view.traced"]}, {0.5: close | before, 1: after}, first)

    def _ancestry(self, start: Pose, seconds: float, following: str | None) -> Shot:
        picked = self._star.generation
        if self._figure.stored.highlight.mode == "descendants":
            lit: Pose = {"view.highlight": 1, "view.traced": 0}
            end = {**self._side_on(start), **self._opened, **lit, "view.traced": 1}
            return Shot({"view.traced": 0}, {0.15: lit, 1: end}, {"around": end["around"] - _DRIFT * seconds})
        oldest = picked - self._shape.horizon * (2.5 if self._figure.kind == "sphere" else 1)
        end = {
            **self._side_on(start),
            "present": picked,
            "view.highlight": 1,
            "view.traced": self._star.traced_to(oldest - 1),
        }
        if self._figure.kind == "volume":
            reach = 0.9 * self._shape.horizon * self._subject.cell_width / SLOPE
            end |= self._aimed(self._star.place * 0.8 + self._subject.centre * 0.2, min(reach, self.home["distance"]))
        under_way = start["view.highlight"] == 1 and start["view.traced"] < end["view.traced"]
        opening = {} if under_way else {"present": picked, "view.traced": self._star.traced_to(picked)}
        first = end | opening | {"view.highlight": 0, "around": end["around"] - _DRIFT * seconds}
        lit = {"view.highlight": 1, "present": picked, **({} if under_way else opening)}
        return Shot(
            opening,
            {
                0.15: lit,
                0.65: {"view.traced": 0.35 * end["view.traced"] + 0.65 * self._star.traced_to(picked - 1)},
                1: end | self._opened,
            },
            first,
        )

    def _dive(self, start: Pose, seconds: float, following: str | None) -> Shot:
        scale, whole = self._subject.scale, self._last + 1
        around = start["around"] + _DRIFT * seconds
        if self._figure.kind == "volume":
            end = {"present": 0, "around": around + 30, "distance": 1.8 * self._subject.seed_radius, "lens": 20}
        else:
            shown = {"view.generations": whole} if self.rest["view.generations"] else {}
            end = {"view.horizon": max(self._shape.horizon, whole), "lens": 20, "view.first_cells": 1, **shown}
            end |= {"look.link_width": self.rest["look.link_width"] * 0.3}
        if self._figure.kind == "sphere":
            # The first shell swells until it can be seen, and the camera stops just outside it.
            gradient = np.clip(math.log(0.17) / -math.log(max(whole, 2)), 0.25, 8)
            end |= {
                "view.gradient": gradient,
                "distance": 0.42 * scale,
                **self._subject.clearest_way(around, self.home["up"]),
                **self._opened,
            }
        if self._figure.kind == "plane":
            height = self.rest["view.height"] * scale
            floor = self._subject.centre - np.array(self._shape.matrix.to_3x3())[:, 2] * self.rest["view.height"] / 2
            end |= {**self._aimed(floor, min(0.45 * height, 0.8 * scale)), "around": around + 20, "up": 40}
        # The picture should swell at an even pace, which takes equal ratios of distance in equal times.
        far = start if start["distance"] > 2 * end["distance"] else self.home
        way = {
            share: {channel: far[channel] * (end[channel] / far[channel]) ** done for channel in ("distance", "lens")}
            for share, done in [(0.25, 0.2), (0.5, 0.55), (0.75, 0.87)]
        }
        way[0.25] |= {"view.highlight": self.home["view.highlight"]}
        way[0.5] |= {channel: end[channel] for channel in ("around", "up") if self._figure.kind == "sphere"}
        return Shot({}, {**way, 1: end})

    def _shut_and_open(self) -> tuple[Pose, Pose]:
        if self._figure.kind == "sphere":
            return {"view.window": 0}, self._opened
        if self._figure.kind == "plane":
            return {"view.height": 0.01, "up": max(self.home["up"], 65)}, {}
        return {"view.peel": 0}, {"view.peel": self.rest["view.peel"] or 1}

    @property
    def _at_the_seed(self) -> Pose:
        """A volume starts small, and the camera backs away as it grows."""
        if self._figure.kind != "volume":
            return {}
        return {"distance": min(1.5 * self._subject.seed_radius / SLOPE, self.home["distance"] / 1.3)}

    @property
    def _star(self) -> Star:
        return self._subject.star

    @property
    def _opened(self) -> Pose:
        return {"view.window": self.rest["view.window"] or 60} if self._figure.kind == "sphere" else {}

    def _side_on(self, start: Pose) -> Pose:
        """The angles from which the picked cell's ancestry shows best, by the shorter way round."""
        if self._figure.kind == "plane":
            return {"around": start["around"] + 8, "up": max(self.home["up"], 24)}
        x, y, z = self._star.place - self._subject.centre
        right, up = BEST_SIDE if self._figure.kind == "sphere" else (20, -10)
        around = math.degrees(math.atan2(x, -y)) - right
        return {
            "around": start["around"] + (around - start["around"] + 180) % 360 - 180,
            "up": float(np.clip(math.degrees(math.atan2(z, math.hypot(x, y))) - up, -80, 80)),
        }

    @staticmethod
    def _aimed(target: Floats, distance: float) -> Pose:
        return dict(zip(("x", "y", "z", "distance"), (*target.tolist(), distance), strict=True))


def seconds_of(entry: dict[str, Any]) -> float:
    return float(entry.get("seconds", SHOTS[entry["shot"]][0]))


def length_of(entry: dict[str, Any]) -> float:
    """With its hold."""
    return seconds_of(entry) + float(entry.get("hold", 0))
