"""The parts of each shot that depend on the world."""

import math
from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from ..film.poses import Pose
from ..film.subject import Subject
from .placement import BEST_SIDE


class CameraMoves(ABC):
    """Each method returns the channels that differ from `home`, which is the pose of the still picture."""

    best_side: ClassVar[tuple[float, float]] = BEST_SIDE
    """Degrees right of the line of sight, and up, at which the picked cell's ancestry shows best."""
    min_birth_elevation: ClassVar[float] = -90
    ancestry_horizons: ClassVar[float] = 1
    """How far back an ancestry shot spreads."""
    aims_dive_early: ClassVar[bool] = False
    """Whether the camera must face its way in by halfway through a dive."""

    def __init__(self, subject: Subject, rest: Pose, home: Pose) -> None:
        """`rest` has the figure's view settings as they are without a film."""
        self.subject = subject
        self.rest = rest
        self.home = home

    @abstractmethod
    def get_shut(self) -> Pose:
        """Return the pose that hides the inside, where a window shot begins."""

    def get_opened(self) -> Pose:
        """Return what must hold for links to be seen."""
        return {}

    def get_opened_fully(self) -> Pose:
        """Return the pose in which a window shot ends."""
        return self.get_opened()

    def get_seed_view(self) -> Pose:
        """Return the view of generation 0."""
        return {}

    def get_ancestry_view(self) -> Pose:
        """Return the view in which an ancestry shot ends."""
        return {}

    def get_side_view(self, start: Pose) -> Pose:
        """Return the angles from which the picked cell's ancestry shows best, by the shorter way round."""
        x, y, z = self.subject.picked.place - self.subject.centre
        right, up = self.best_side
        around = math.degrees(math.atan2(x, -y)) - right
        return {
            "around": start["around"] + (around - start["around"] + 180) % 360 - 180,
            "up": float(np.clip(math.degrees(math.atan2(z, math.hypot(x, y))) - up, -80, 80)),
        }

    def get_dive_start(self) -> Pose:
        """Return what a dive needs of the home pose."""
        return {}

    @abstractmethod
    def get_dive_end(self, around: float) -> Pose:
        """Return the pose at generation 0, for a camera that would have drifted so many degrees round."""


class StackedCameraMoves(CameraMoves):
    def get_dive_start(self) -> Pose:
        # A horizon of 0 stands for the default, and cannot be eased from.
        return {"view.horizon": self.subject.placement.horizon}

    def get_dive_end(self, around: float) -> Pose:
        """The whole history comes into view. Subclasses add where the camera stops."""
        generations = self.subject.figure.last + 1
        return {
            "view.horizon": max(self.subject.placement.horizon, generations),
            "view.first_cells": 1,
            "look.link_width": self.rest["look.link_width"] * 0.3,
            "lens": 20,
            **({"view.generations": generations} if self.rest["view.generations"] else {}),
        }
