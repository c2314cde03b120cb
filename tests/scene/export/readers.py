"""Exported files as other programs see them."""

import json
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np
import trimesh

_USD_SCRIPT = """
import json, sys
from pxr import Usd, UsdGeom, UsdShade
stage = Usd.Stage.Open(sys.argv[1])
time = float(sys.argv[2])
print(json.dumps({
    prim.GetTypeName(): {
        "points": list(map(list, UsdGeom.PointBased(prim).GetPointsAttr().Get(time) or [])),
        "colors": list(map(list, UsdGeom.Gprim(prim).GetDisplayColorAttr().Get(time) or [])),
        "shaders": [
            each.GetAttribute("info:id").Get()
            for material in filter(None, UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial()[:1])
            for each in material.GetPrim().GetChildren()
        ],
    }
    for prim in sorted(stage.Traverse(), key=str) if prim.IsA(UsdGeom.PointBased)
}))
"""


def read_usd(path, frame=0):
    """Return each prim's points, colours and shaders by its type. Blender has its own USD, hence another process."""
    prims = json.loads(subprocess.check_output([sys.executable, "-c", _USD_SCRIPT, path, str(frame)]))
    return {kind: {name: np.array(values) for name, values in prim.items()} for kind, prim in prims.items()}


def read_points_and_colors(path):
    if path.endswith(".usdc"):
        mesh = read_usd(path)["Mesh"]
        return mesh["points"], mesh["colors"][:, :3]
    loaded = trimesh.load(path, process=False)
    (mesh,) = loaded.geometry.values() if path.endswith(".glb") else [loaded]
    colors = mesh.visual.vertex_attributes["color"] if path.endswith(".glb") else mesh.visual.vertex_colors
    assert len(mesh.faces) > 100
    return mesh.vertices, colors[:, :3] / (np.iinfo(colors.dtype).max if colors.dtype.kind == "u" else 1)


def read_gltf_json(path):
    data = Path(path).read_bytes()
    (length,) = struct.unpack_from("<I", data, 12)
    return json.loads(data[20 : 20 + length])
