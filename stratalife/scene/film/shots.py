"""What each shot does with the camera and the figure, as poses in time. Nothing here changes the scene."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from ...recipe.schema.scene_settings import SHOTS, CameraSettings
from ..figure.figure import Figure
from ..stage.camera import FRAME_SLOPE, LENS
from .playing import ShotPlayback
from .poses import FRAMED_CHANNELS, VIEW_CHANNELS, Framing, Pose, aim_at
from .subject import PickedCell, Subject
from .worlds.registry import CAMERA_MOVES

SHOTS_WITH_PICKED_CELL = {"birth", "ancestry"}
SHOTS_THAT_CAN_PLAY = {"turntable", "window", "ancestry", "dive"}
"""The others move through the generations by themselves."""

_LEAD_IN = 0.2
"""The share of a shot's time that is spent moving from the previous shot to its opening pose."""


class Shot(NamedTuple):
    opening: Pose
    """The values that must be reached before the action starts."""
    keys: dict[float, Pose]
    """Poses by share of the shot's time, from 0 to 1. Channels that the last pose omits return to the home pose."""
    approach: Pose = {}
    """The pose in which the shot starts if it is the film's first."""


class ShotPlanner:
    """Turns a list of shots into poses. The shot named X is planned by the method `_plan_X`.

    `rest` has the figure's view settings as they are without a film. `home` is the pose of the still picture.
    """

    def __init__(
        self, figure: Figure, view: CameraSettings, shot_names: Sequence[str], last: int, aspect: float
    ) -> None:
        """`last` is the generation that growth ends on, and `aspect` is the picture's aspect ratio."""
        self._figure = figure
        self._subject = Subject(figure)
        self._first = figure.first_generation
        self._last = last
        self._placement = placement = self._subject.placement
        inputs = placement.inputs
        around = placement.best_view[0] + view.around
        up = placement.best_view[1] + view.up
        if self._subject.is_flat and "turntable" not in shot_names:
            distance = self._subject.compute_square_on_distance(around, up, aspect)
        else:
            distance = self._subject.compute_framing_distance(up)
        self.rest: Pose = {key: float(inputs[key]) for key in VIEW_CHANNELS if key in inputs}
        self.home: Pose = {
            **self.rest,
            **aim_at(self._subject.centre, distance / view.zoom),
            **{"around": around, "up": up, "lens": LENS, "present": self._last, "view.turn": 0, "view.spin": 0},
        }
        if SHOTS_WITH_PICKED_CELL & set(shot_names):
            self.home |= {"view.highlight": 0}
        self._moves = CAMERA_MOVES[figure.kind](self._subject, self.rest, self.home)
        if "dive" in shot_names:
            self.home |= self._moves.get_dive_start()

    def plan_poses(self, shots: Sequence[dict[str, Any]], playback: ShotPlayback) -> list[tuple[float, Pose]]:
        """Return (seconds, pose) pairs. One shot flows into the next. The first and last poses have every channel."""
        poses: list[tuple[float, Pose]] = []
        time = 0.0
        current = self.home
        framing = Framing.read(shots[0])
        next_names = [*(entry["shot"] for entry in shots[1:]), None]
        for entry, next_name in zip(shots, next_names, strict=True):
            seconds = get_shot_seconds(entry)
            plan_shot: Callable[[Pose, float, str | None], Shot] = getattr(self, f"_plan_{entry['shot']}")
            shot = plan_shot(current, seconds, next_name)

            lead_in = 0.0
            shot_poses: list[tuple[float, Pose]] = []
            changing = {channel for channel, value in shot.opening.items() if current[channel] != value}
            if Framing.read(entry) != framing:
                framing = Framing.read(entry)
                shot = shot._replace(opening={channel: current[channel] for channel in FRAMED_CHANNELS} | shot.opening)
                changing.update(FRAMED_CHANNELS)
            if not poses:
                current = self.home | shot.opening | shot.approach
                shot_poses.append((0, current))
            elif changing:
                # How far a highlight has spread cannot be seen while it is off, so that change needs no time.
                is_invisible = changing == {"view.traced"} and not current["view.highlight"]
                lead_in = 0 if is_invisible else _LEAD_IN * seconds
                shot_poses.append((time + lead_in, shot.opening))

            begin = shot.opening.get("present", current["present"])
            current = self.home | {"around": current["around"], "view.traced": current["view.traced"]} | shot.keys[1]
            for share, pose in (shot.keys | {1: current}).items():
                shot_poses.append((time + lead_in + share * (seconds - lead_in), pose))
            if entry.get("play") and entry["shot"] in SHOTS_THAT_CAN_PLAY:
                start = time + lead_in * ("present" in changing)
                played = playback.play(begin, start, time + seconds, is_opening=not poses)
                shot_poses = [(at, _without_present(pose)) for at, pose in shot_poses] + played
                self.home = self.home | played[-1][1]
                current = current | played[-1][1]

            time += get_shot_length(entry)
            if entry.get("hold"):
                shot_poses.append((time, current))
            poses += [(at, framing.apply(pose)) for at, pose in shot_poses]
        return poses

    def _plan_turntable(self, start: Pose, seconds: float, next_name: str | None) -> Shot:
        home_values = {
            channel: value for channel, value in self.home.items() if channel not in ("around", "view.traced")
        }
        return Shot({}, {0.35: home_values, 1: {"around": start["around"] + 360}})

    def _plan_growth(self, start: Pose, seconds: float, next_name: str | None) -> Shot:
        end = self._picked.born - 1 if next_name == "birth" else self._last
        opening: Pose = (
            {} if self._first < start["present"] < self._get_generation_at(0.5) else {"present": self._first}
        )
        return Shot(
            opening,
            {1: {"present": max(end, self._first), "around": start["around"] + self._moves.drift_speed * seconds}},
            self._moves.get_seed_view(),
        )

    def _plan_window(self, start: Pose, seconds: float, next_name: str | None) -> Shot:
        """Open the window. Before a growth shot this also starts the run, so that the two make one movement."""
        closed = self._moves.get_closed_pose()
        opened = self._moves.get_fully_open_pose()
        is_before_growth = next_name == "growth"
        end = {
            **opened,
            "around": start["around"] + self._moves.drift_speed * seconds,
            "present": self._get_generation_at(0.3 if is_before_growth else 1),
        }
        if not is_before_growth:
            return Shot(closed, {0.25: closed, 1: end})
        nearer = {channel: value * 1.3 for channel, value in self._moves.get_seed_view().items()}
        return Shot({**closed, "present": self._first}, {0.25: closed, 1: end | nearer}, self._moves.get_seed_view())

    def _plan_birth(self, start: Pose, seconds: float, next_name: str | None) -> Shot:
        born = self._picked.born
        position = self._picked.position
        distance = 4.2 * self._subject.cell_width / FRAME_SLOPE
        before = {"present": max(born - 1, self._first), "view.traced": self._picked.compute_traced(born - 1)}
        close_up = {
            **self._moves.get_side_view(start),
            **aim_at(position, distance),
            "view.highlight": 1,
            **self._moves.get_open_pose(),
        }
        close_up["up"] = max(close_up["up"], self._moves.min_birth_elevation)
        after = {**close_up, **before, "present": born, "distance": distance * 0.85, "around": close_up["around"] + 6}
        approach = {**close_up, **before, "distance": distance * 1.8, "view.highlight": 0}
        return Shot({"view.traced": before["view.traced"]}, {0.5: close_up | before, 1: after}, approach)

    def _plan_ancestry(self, start: Pose, seconds: float, next_name: str | None) -> Shot:
        picked = self._picked.generation
        if self._figure.stored_recipe.highlight.mode == "descendants":
            lit: Pose = {"view.highlight": 1, "view.traced": 0}
            end = {**self._moves.get_side_view(start), **self._moves.get_open_pose(), **lit, "view.traced": 1}
            return Shot(
                {"view.traced": 0}, {0.15: lit, 1: end}, {"around": end["around"] - self._moves.drift_speed * seconds}
            )

        oldest = picked - self._placement.horizon * self._moves.ancestry_horizons
        end = {
            **self._moves.get_side_view(start),
            "present": picked,
            "view.highlight": 1,
            "view.traced": self._picked.compute_traced(oldest - 1),
        }
        end |= self._moves.get_ancestry_view()
        is_under_way = start["view.highlight"] == 1 and start["view.traced"] < end["view.traced"]
        opening = {} if is_under_way else {"present": picked, "view.traced": self._picked.compute_traced(picked)}
        approach = end | opening | {"view.highlight": 0, "around": end["around"] - self._moves.drift_speed * seconds}
        lit = {"view.highlight": 1, "present": picked, **({} if is_under_way else opening)}
        return Shot(
            opening,
            {
                0.15: lit,
                0.65: {"view.traced": 0.35 * end["view.traced"] + 0.65 * self._picked.compute_traced(picked - 1)},
                1: end | self._moves.get_open_pose(),
            },
            approach,
        )

    def _plan_dive(self, start: Pose, seconds: float, next_name: str | None) -> Shot:
        end = self._moves.get_dive_end(start["around"] + self._moves.drift_speed * seconds)
        # The picture should swell at an even pace, which takes equal ratios of distance in equal times.
        far = start if start["distance"] > 2 * end["distance"] else self.home
        keys = {
            share: {
                channel: far[channel] * (end[channel] / far[channel]) ** progress for channel in ("distance", "lens")
            }
            for share, progress in [(0.25, 0.2), (0.5, 0.55), (0.75, 0.87)]
        }
        keys[0.25] |= {"view.highlight": self.home["view.highlight"]}
        keys[0.25] |= {channel: end[channel] for channel in end.keys() & {"view.clearance"}}
        keys[0.5] |= {channel: end[channel] for channel in ("around", "up") if self._moves.aims_dive_early}
        return Shot({}, {**keys, 1: end})

    def _get_generation_at(self, share: float) -> float:
        return self._first + (self._last - self._first) * share

    @property
    def _picked(self) -> PickedCell:
        return self._subject.picked


def _without_present(pose: Pose) -> Pose:
    return {channel: value for channel, value in pose.items() if channel != "present"}


def get_shot_seconds(entry: dict[str, Any]) -> float:
    """Return how many seconds a shot moves for, without the hold at its end."""
    return float(entry.get("seconds", SHOTS[entry["shot"]][0]))


def get_shot_length(entry: dict[str, Any]) -> float:
    """Return a shot's length in seconds, including the hold at its end."""
    return get_shot_seconds(entry) + float(entry.get("hold", 0))


def list_shot_starts(shots: Sequence[dict[str, Any]]) -> list[float]:
    """Return the second at which each shot begins, and then the film's length."""
    return list(accumulate(map(get_shot_length, shots), initial=0.0))
