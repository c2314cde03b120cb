"""The Stratalife tab of the 3D viewport's sidebar."""

from .ancestry import STRATALIFE_PT_lineage
from .captions import STRATALIFE_PT_captions
from .create import STRATALIFE_PT_main
from .export import STRATALIFE_PT_export, STRATALIFE_PT_print
from .film import STRATALIFE_PT_film
from .influences import STRATALIFE_PT_influences
from .life import STRATALIFE_PT_life
from .look import STRATALIFE_PT_colors, STRATALIFE_PT_details, STRATALIFE_PT_look
from .mask import STRATALIFE_PT_mask
from .output import STRATALIFE_PT_output
from .patterns import STRATALIFE_PT_patterns
from .play import STRATALIFE_PT_play
from .presets import STRATALIFE_PT_presets
from .rule import STRATALIFE_MT_rules, STRATALIFE_PT_additions, STRATALIFE_PT_finder, STRATALIFE_PT_rule
from .simulation import STRATALIFE_PT_world
from .spread import STRATALIFE_PT_spread
from .timing import STRATALIFE_PT_timing
from .title import STRATALIFE_PT_title
from .transport import STRATALIFE_PT_transport
from .view import STRATALIFE_PT_view

# The sidebar shows the panels in the order in which they are registered.
PANELS = [
    STRATALIFE_PT_transport,
    *(STRATALIFE_PT_main, STRATALIFE_PT_life, STRATALIFE_PT_spread, STRATALIFE_PT_title),
    *(STRATALIFE_PT_presets, STRATALIFE_PT_world, STRATALIFE_PT_influences),
    *(STRATALIFE_PT_rule, STRATALIFE_PT_additions, STRATALIFE_PT_finder, STRATALIFE_PT_patterns),
    *(STRATALIFE_PT_play, STRATALIFE_PT_lineage),
    *(STRATALIFE_PT_look, STRATALIFE_PT_colors, STRATALIFE_PT_view, STRATALIFE_PT_details),
    STRATALIFE_PT_mask,
    *(STRATALIFE_PT_film, STRATALIFE_PT_timing, STRATALIFE_PT_captions),
    *(STRATALIFE_PT_output, STRATALIFE_PT_export, STRATALIFE_PT_print),
]
MENUS = [STRATALIFE_MT_rules]
