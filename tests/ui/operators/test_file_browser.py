"""What the file browser lists, and how it completes the name that is typed for an export."""

from fnmatch import fnmatch

import bpy
import pytest
from bpy_extras.io_utils import ExportHelper, ImportHelper

ops = bpy.ops.stratalife


def get_class(name):
    return getattr(bpy.types, f"STRATALIFE_OT_{name}")


@pytest.fixture
def activate_figure(make):
    def activate_figure(preset="life-2d"):
        bpy.context.view_layer.objects.active = make(preset, world_size=8, run_generations=1).object

    return activate_figure


@pytest.fixture
def complete(monkeypatch):
    """Return a function that gives a name as an operator's `check` leaves it, which the browser calls on typing."""

    def complete(name, typed):
        results = []

        # An operator's instance exists only during a call, and Blender's module has no browser to make one.
        def execute(self, context):
            changed = self.check(context)
            results.append((self.filepath, changed))
            return {"CANCELLED"}

        monkeypatch.setattr(get_class(name), "execute", execute)
        getattr(ops, name)(filepath=typed)
        ((completed, changed),) = results
        assert changed == (completed != typed)
        return completed

    return complete


@pytest.mark.parametrize(
    ("name", "preset", "default", "also_valid", "invalid"),
    [
        ("export_pattern", "life-2d", ".rle", [".cells", ".rle.gz", ".cells.gz"], ".rle3"),
        ("export_pattern", "life-3d", ".rle3", [".rle3.gz", ".vox"], ".rle"),
        ("export_census", "life-2d", ".csv", [], ".txt"),
        ("export_frame", "life-2d", ".glb", [".usdc", ".abc", ".ply"], ".obj"),
        ("export_history", "life-2d", ".csv", [".graphml", ".npz"], ".zip"),
        ("export_preset", "life-2d", ".toml", [], ".py"),
        ("render_still", "life-2d", ".png", [".jpg", ".jpeg", ".exr"], ".tif"),
        ("render_film", "life-2d", ".mp4", [], ".avi"),
    ],
)
@pytest.mark.thorough
def test_an_export_keeps_a_valid_suffix_and_completes_a_missing_one(
    activate_figure, complete, name, preset, default, also_valid, invalid
):
    activate_figure(preset)
    assert complete(name, "v1.2/out") == complete(name, f"v1.2/out{invalid}") == f"v1.2/out{default}"
    assert complete(name, "folder/") == "folder/"
    globs = getattr(ops, name).get_rna_type().properties["filter_glob"].default.split(";")
    for suffix in [default, *also_valid]:
        assert complete(name, f"out{suffix}") == f"out{suffix}"
        assert complete(name, f"out{suffix.upper()}") == f"out{suffix.upper()}"
        assert any(fnmatch(f"out{suffix}", glob) for glob in globs)


@pytest.mark.parametrize("typed", ["farm", "farm-1.2"])
def test_a_farm_folder_keeps_its_name(activate_figure, complete, typed):
    activate_figure()
    assert complete("export_farm", typed) == typed


@pytest.mark.parametrize("call", ["EXEC_DEFAULT", "INVOKE_DEFAULT"])
def test_a_path_from_a_script_is_not_completed(activate_figure, tmp_path, call):
    activate_figure()
    ops.export_census(call, filepath=str(tmp_path / "counts"))
    with pytest.raises(RuntimeError, match=r"must end in \.glb or"):
        ops.export_frame(call, filepath=str(tmp_path / "frame"))
    assert [path.name for path in tmp_path.iterdir()] == ["counts"]


def test_every_file_operator_uses_blenders_helpers_and_has_a_filter():
    for name in dir(ops):
        properties = getattr(ops, name).get_rna_type().properties
        if "filepath" in properties:
            assert issubclass(get_class(name), ImportHelper | ExportHelper), name
            assert {"filter_glob", "filter_image", "filter_folder"} & set(properties.keys()), name
            # A remembered path would skip the browser the next time, and replace the file unasked.
            assert properties["filepath"].is_skip_save, name
