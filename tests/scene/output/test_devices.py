"""The choice of Cycles' devices, on lists of cards as the preferences give them. No card is needed."""

from types import SimpleNamespace

import pytest

from stratalife.scene.output.worker.cards import Gpu, choose_cards, is_usable_card, render_with_fallback

CARDS = [
    Gpu("OPTIX", "1", "optix", True),
    Gpu("CUDA", "2", "ticked", True),
    Gpu("CUDA", "3", "display", False),
    Gpu("HIP", "4", "unticked", False),
]


@pytest.mark.parametrize(
    ("backend", "insist", "names", "listed"),
    [
        (None, False, ["optix"], ["OPTIX"]),
        ("CUDA", False, ["ticked"], ["CUDA"]),
        ("CUDA", True, ["ticked"], ["CUDA"]),
        ("HIP", False, [], ["HIP"]),
        ("METAL", False, [], ["METAL"]),
        ("NONE", False, [], []),
        ("NONE", True, ["optix"], ["OPTIX"]),
    ],
)
def test_the_users_cards_are_chosen_and_no_other_driver_is_asked(backend, insist, names, listed):
    asked = []

    def list_cards(backend):
        asked.append(backend)
        return [card for card in CARDS if card.backend == backend]

    assert ([card.name for card in choose_cards(list_cards, backend, insist)], asked) == (names, listed)


def test_a_render_that_fails_on_a_card_is_done_by_the_processor(scene):
    def render(scene):
        if scene.cycles.device == "GPU":
            raise RuntimeError("Error: Out of GPU memory\n")
        return "picture"

    scene.render.engine = "CYCLES"
    scene.cycles.device = "GPU"
    warnings = []
    assert [render_with_fallback(scene, render, warnings.append) for _ in range(2)] == ["picture"] * 2
    assert warnings == ["The graphics card failed, so the processor renders: Out of GPU memory."]


def test_a_card_whose_driver_is_too_old_is_not_usable():
    devices = [{"type": "CUDA"}, {"type": "CUDA", "meets_driver_requirement": False}, {"type": "CPU"}]
    assert [is_usable_card(SimpleNamespace(**each)) for each in devices] == [True, False, False]
