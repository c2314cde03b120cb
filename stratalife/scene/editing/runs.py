"""Tasks that compute another history for a figure. Their results are for `change_figure`."""

from ...recipe.run import get_first_kept
from ...recipe.schema.recipe import Recipe
from ...recipe.spans import LINEAGE_KEYS, shows_lineage
from ...tasks import Task
from ..figure.figure import Figure
from ..figure.playback import get_timing
from ..masks.mask import list_masks
from ..nodes.groups.markers import is_read_as_cells
from .data import FigureData, compute_figure_data


def with_color_by(figure: Figure, recipe: Recipe) -> Recipe:
    """Return a recipe with the colouring that decides whether its run may skip ahead.

    It is the figure's, unless a linked duplicate's shows more of the lineage. A mask may show all of it. The recipe
    also gets the figure's end frame, by which a spread must have covered.
    """
    users = figure.list_mesh_users()
    recipe = recipe.updated({"mask.on": any(list_masks(user) or is_read_as_cells(user.object) for user in users)})
    recipe = recipe.updated({"playback.end_frame": get_timing(figure.object).end_frame})
    colored = [recipe.updated({key: user.inputs[key] for key in LINEAGE_KEYS}) for user in users]
    return max(colored, key=shows_lineage, default=recipe)


def compute_again(figure: Figure, recipe: Recipe) -> Task[FigureData]:
    """Compute the generations that the figure holds from the start, for a recipe that has the same run."""
    figure.check_editable()
    return compute_figure_data(with_color_by(figure, recipe), first=figure.first_generation)


def compute_extension(figure: Figure, last: int) -> Task[FigureData]:
    """Continue the run up to a later generation."""
    recipe = figure.stored_recipe.updated({"run.generations": max(last, figure.last_generation)})
    return compute_change(figure, recipe, figure.last_generation + 1)


def compute_change(figure: Figure, recipe: Recipe, first: int) -> Task[FigureData]:
    """Run a changed recipe from generation `first` on.

    The recipe must agree with the figure's own before that generation, because those generations are reused.
    """
    figure.check_editable()
    held = figure.generations
    past = figure.read_span().until(first - 1) if first > held.start else None
    # What Run has let go, or held on to, stays so.
    first_held = get_first_kept(recipe)
    if recipe.run.keep == figure.stored_recipe.run.keep and recipe.run.generations >= held[-1]:
        first_held = held.start if recipe.run.generations == held[-1] else max(first_held, held.start)
    return compute_figure_data(with_color_by(figure, recipe), past, keep_picks=False, first=first_held)
