import bpy
import pytest

from stratalife.scene.blender.ownership import Ledger, claim, find_claimed, hand_over


def test_a_factory_value_is_free_and_the_users_is_not(scene):
    ledger = Ledger(scene)
    assert ledger.write_unless_theirs("frame_end", 300)
    assert ledger.write_unless_theirs("frame_end", 400)
    scene.frame_end = 250
    assert not ledger.write_unless_theirs("frame_end", 500)
    scene.view_settings.exposure = 1
    assert not ledger.write_unless_theirs("view_settings.exposure", 0)
    assert (scene.frame_end, scene.view_settings.exposure) == (250, 1)


def test_restoring_gives_back_the_users_last_value_and_leaves_a_newer_one(scene):
    ledger = Ledger(scene)
    scene.view_settings.exposure = 0.3
    for value in (1.1, 2.2):
        ledger.write("view_settings.exposure", value)
        ledger.write("view_settings.gamma", value)
    scene.view_settings.gamma = 3
    ledger.restore("view_settings.exposure", "view_settings.gamma")
    assert (scene.view_settings.exposure, scene.view_settings.gamma) == (pytest.approx(0.3), 3)
    assert "view_settings.gamma" not in ledger


def test_a_replaced_world_survives_renaming_and_saving(scene, tmp_path):
    scene.world = bpy.data.worlds.new("Mine")
    Ledger(scene).write("world", bpy.data.worlds.new("Ours"))
    bpy.data.worlds["Mine"].name = "Renamed"
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "scene.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "scene.blend"))
    Ledger(bpy.context.scene).restore("world")
    assert (bpy.context.scene.world.name, bpy.data.worlds["Ours"].users) == ("Renamed", 0)


def test_an_object_is_ours_until_it_is_moved_or_released(scene):
    empty = claim(bpy.data.objects.new("Pivot", None), "pivot")
    Ledger(empty).write("location", (0.1, 0.2, 0.3))
    assert Ledger(empty).is_ours("location")
    empty.location.x = 1
    assert Ledger(empty).is_theirs("location")
    assert find_claimed(bpy.data.objects, "pivot") == [empty]
    hand_over(empty)
    assert (find_claimed(bpy.data.objects, "pivot"), list(empty.keys())) == ([], [])
