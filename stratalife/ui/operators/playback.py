"""Operators that pause and step a figure, and that go to another generation."""

import bpy
from bpy.types import Context, Event, Scene

from ...errors import StratalifeError
from ...recipe.schema.recipe import get_setting
from ...recipe.schema.run_settings import MAX_GENERATIONS
from ...scene.blender import timeline
from ...scene.editing.change import change_figure
from ...scene.editing.data import FigureData
from ...scene.editing.playhead import show_generation
from ...scene.editing.span_planning import compute_batch, compute_jump, find_obstacle, move_span
from ...scene.figure.figure import Figure
from ...scene.film.film import Film
from ...scene.storage.inputs import round_to_single
from ...tasks import Task
from ..context import pause_playback, redraw_regions
from ..preferences import get_memory_budget
from ..properties.fields import make_setting_property
from .base import BaseOperator, OperatorResult
from .tasks import TaskOperator


class STRATALIFE_OT_pause(BaseOperator):
    bl_idname = "stratalife.pause"
    bl_label = "Pause"
    bl_description = "Stop on the nearest whole generation"

    def execute(self, context: Context) -> OperatorResult:
        figure = self.get_figure(context)
        pause_playback(context)
        is_between_generations = abs(figure.present - round(figure.present)) > 1e-3
        if is_between_generations and not figure.playback.is_driven:
            show_generation(figure, round(figure.present), near=context.scene.frame_float)
        return {"FINISHED"}


class _GenerationOperator(TaskOperator):
    """Shows a generation, and first computes it if the figure does not hold it."""

    def choose_generation(self, figure: Figure) -> int:
        raise NotImplementedError

    def make_task(self, context: Context) -> Task[FigureData | None]:
        figure = self.get_figure(context)
        generation = self._generation = self.choose_generation(figure)
        if generation > MAX_GENERATIONS:
            raise StratalifeError(f"Generation {MAX_GENERATIONS:,} is the last that Blender's nodes can count.")
        is_held = generation in figure.generations
        obstacle = find_obstacle(figure, context.scene)
        if obstacle and generation < figure.first_generation:
            raise StratalifeError(f"{obstacle}, so {self.bl_label} cannot compute generation {generation:,} again.")
        if obstacle and generation and not figure.playback.reaches(context.scene, generation):
            raise StratalifeError(f"{obstacle}, so {self.bl_label} cannot go on to generation {generation:,}.")
        if is_held:
            return None

        pause_playback(context)
        figure.playback.check_can_extend(context.scene, generation)
        budget = get_memory_budget(context)
        if generation == figure.last_generation + 1:
            return (yield from compute_batch(figure, range(generation, generation + 1), budget))
        return (yield from compute_jump(figure, generation, budget))

    def apply_result(self, context: Context, result: FigureData | None) -> None:
        figure = self.get_figure(context)
        scene = context.scene
        if result or not figure.playback.reaches(scene, self._generation):
            move_span(figure, result)
        generation = min(self._generation, figure.last_generation)
        show_generation(figure, generation, near=self.get_nearest_frame(scene))
        if figure.generation < generation:
            self.report_warnings(
                f"Your animation of Generation keeps {self.bl_label} from showing generation {generation:,}"
            )
        redraw_regions(context)

    def get_nearest_frame(self, scene: Scene) -> float | None:
        """Of the frames that show the generation, the nearest to this is taken. None takes the first."""
        return scene.frame_float


class STRATALIFE_OT_step(_GenerationOperator):
    bl_idname = "stratalife.step"
    bl_label = "Step"
    bl_description = "Go on one generation, computing it if need be"

    def choose_generation(self, figure: Figure) -> int:
        pause_playback(bpy.context)
        missing = figure.missing_generation
        return (figure.generation if missing is None else missing) + 1


class STRATALIFE_OT_rewind(_GenerationOperator):
    bl_idname = "stratalife.rewind"
    bl_label = "Rewind"
    bl_description = "Go back to generation 0, computing it again if it is no longer in memory"

    def choose_generation(self, figure: Figure) -> int:
        return 0

    def get_nearest_frame(self, scene: Scene) -> None:
        return None


class STRATALIFE_OT_go_to_generation(_GenerationOperator):
    bl_idname = "stratalife.go_to_generation"
    bl_label = "Go To Generation"
    bl_description = "Show any generation. One that is not in memory is computed, skipping quickly to it"

    generation: bpy.props.IntProperty(  # type: ignore[valid-type]
        name="Generation", description="The generation to show", min=0, max=MAX_GENERATIONS, options={"SKIP_SAVE"}
    )
    _is_dialog = False

    def invoke(self, context: Context, event: Event) -> OperatorResult:
        if self.properties.is_property_set("generation") or bpy.app.background:
            return super().invoke(context, event)
        self.generation = self.get_figure(context).generation
        self._is_dialog = True
        return context.window_manager.invoke_props_dialog(self, confirm_text="Go")

    def execute(self, context: Context) -> OperatorResult:
        if not self._is_dialog:
            return super().execute(context)
        # A dialog's operator cannot go on in slices, so another does the work, and makes the undo step.
        bpy.ops.stratalife.go_to_generation("INVOKE_DEFAULT", True, generation=self.generation)  # type: ignore[attr-defined]
        return {"CANCELLED"}

    def draw(self, context: Context) -> None:
        self.layout.activate_init = True
        self.layout.prop(self, "generation")

    def choose_generation(self, figure: Figure) -> int:
        pause_playback(bpy.context)
        return int(self.generation)


class STRATALIFE_OT_set_speed(BaseOperator):
    bl_idname = "stratalife.set_speed"
    bl_label = "Generations per Second"
    bl_description = (
        "Play at a steady speed. This replaces the keyframes on Generation, and asks first if you edited them"
    )

    speed: make_setting_property(get_setting("playback.speed"), options={"SKIP_SAVE"})  # type: ignore[valid-type]

    def invoke(self, context: Context, event: Event) -> OperatorResult:
        playback = self.get_figure(context).playback
        if not self.properties.is_property_set("speed"):
            self.speed = playback.speed
        if not playback.is_edited:
            return self.execute(context)
        return context.window_manager.invoke_props_dialog(
            self, width=360, title="Replace Your Keyframes on Generation?", confirm_text="Replace"
        )

    def execute(self, context: Context) -> OperatorResult:
        change_figure(self.get_figure(context), {"playback.speed": round_to_single(self.speed)}, replaces_keys=True)
        return {"FINISHED"}


class STRATALIFE_OT_extend_range(BaseOperator):
    bl_idname = "stratalife.extend_range"
    bl_label = "Extend Frame Range"
    bl_description = (
        "End the scene's frame range where the run or the film ends. It then follows them, until you set it again"
    )

    def execute(self, context: Context) -> OperatorResult:
        scene = context.scene
        last_frame = Film(self.get_figure(context), scene).last_frame
        if last_frame is None or last_frame <= scene.frame_end:
            self.report({"INFO"}, "The frame range is long enough already")
            return {"CANCELLED"}
        timeline.set_end(scene, last_frame)
        return {"FINISHED"}


CLASSES = (
    STRATALIFE_OT_pause,
    STRATALIFE_OT_step,
    STRATALIFE_OT_rewind,
    STRATALIFE_OT_go_to_generation,
    STRATALIFE_OT_set_speed,
    STRATALIFE_OT_extend_range,
)
