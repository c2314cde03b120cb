import bpy

from stratalife.scene.blender.keyframes import find_strip, move_fcurves


def test_the_curves_of_an_nla_strip_move_with_their_property(scene):
    empty = bpy.data.objects.new("Empty", None)
    empty.keyframe_insert("location", index=0, frame=1)
    animation = empty.animation_data
    animation.nla_tracks.new().strips.new("Slide", 1, animation.action)
    animation.action = None
    move_fcurves(empty, {"location": "delta_location"})
    assert find_strip(empty, "location") is None
    assert find_strip(empty, "delta_location") is not None
