"""The parts of each shot that depend on the world."""

import math
from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from ....engine.arrays import Floats
from ...worlds.placement import BEST_SIDE
from ..poses import Pose
from ..subject import Subject


class CameraMoves(ABC):
    """Each method returns the channels that differ from `home`, which is the pose of the still picture."""

    best_side: ClassVar[tuple[float, float]] = BEST_SIDE
    """Degrees right of the line of sight, and up, at which the picked cell's ancestry shows best."""
    min_birth_elevation: ClassVar[float] = -90
    ancestry_horizons: ClassVar[float] = 1
    """How far back an ancestry shot spreads, in multiples of the horizon."""
    aims_dive_early: ClassVar[bool] = False
    """Whether the camera must reach its final angles by halfway through a dive."""

    def __init__(self, subject: Subject, rest: Pose, home: Pose) -> None:
        """`rest` has the figure's view settings as they are without a film."""
        self.subject = subject
        self.rest = rest
        self.home = home

    @abstractmethod
    def get_closed_pose(self) -> Pose:
        """Return the pose that hides the inside, where a window shot begins."""

    @property
    def drift_speed(self) -> float:
        """Degrees per second that the camera orbits when a shot does not otherwise move it."""
        return 0 if self.subject.is_flat else 3.5

    def get_open_pose(self) -> Pose:
        """Return the pose in which the links can be seen."""
        return {}

    def get_fully_open_pose(self) -> Pose:
        """Return the pose in which a window shot ends."""
        return self.get_open_pose()

    def get_seed_view(self) -> Pose:
        """Return the view of generation 0."""
        return {}

    def get_ancestry_view(self) -> Pose:
        """Return the view in which an ancestry shot ends."""
        return {}

    def get_picked_direction(self) -> Floats:
        """Return the direction in which the picked cell faces, in world space."""
        direction: Floats = self.subject.picked.position - self.subject.centre
        return direction

    def get_side_view(self, start: Pose) -> Pose:
        """Return the angles from which the picked cell's ancestry shows best, by the shorter way round."""
        x, y, z = self.get_picked_direction()
        right, up = self.best_side
        around = math.degrees(math.atan2(x, -y)) - right
        return {
            "around": start["around"] + (around - start["around"] + 180) % 360 - 180,
            "up": float(np.clip(math.degrees(math.atan2(z, math.hypot(x, y))) - up, -80, 80)),
        }

    def get_dive_start(self) -> Pose:
        """Return the channels that the home pose must have in a film with a dive."""
        return {}

    @abstractmethod
    def get_dive_end(self, around: float) -> Pose:
        """Return the pose at the end of a dive. `around` is the angle to which the camera would have drifted."""


class StackedCameraMoves(CameraMoves):
    dive_clearance: ClassVar[float] = 0.2

    def get_dive_start(self) -> Pose:
        # A horizon of 0 stands for the default, and cannot be eased from.
        return {"view.horizon": self.subject.placement.horizon}

    def get_dive_end(self, around: float) -> Pose:
        """Bring the whole history into view. Subclasses add where the camera stops."""
        generations = len(self.subject.figure.generations)
        return {
            "view.horizon": max(self.subject.placement.horizon, generations),
            "view.first_cells": 1,
            "view.clearance": self.dive_clearance,
            "look.link_width": self.rest["look.link_width"] * 0.3,
            "lens": 20,
            **({"view.generations": generations} if self.rest["view.generations"] else {}),
        }
