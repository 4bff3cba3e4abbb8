"""In Blender: compares each NAME.glb given after "--" with the vertices in NAME.json."""
import json
import sys

import bpy
import numpy

numpy.bool = bool  # Debian's glTF importer predates the removal of this name


def vertices(name):
    [holder] = [item for item in bpy.data.objects if item.data == bpy.data.meshes[name]]
    shown = holder.evaluated_get(bpy.context.evaluated_depsgraph_get())
    local = numpy.empty(3 * len(shown.data.vertices))
    shown.data.vertices.foreach_get("co", local)
    matrix = numpy.array(shown.matrix_world)
    x, y, z = (local.reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3]).T
    return numpy.stack([x, z, -y], axis=1)


def check(stem):
    with open(stem + ".json", encoding="utf-8") as file:
        truth = json.load(file)
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = 30
    bpy.ops.import_scene.gltf(filepath=stem + ".glb")
    for keys in bpy.data.shape_keys:
        for key in keys.key_blocks:
            key.slider_max = 2  # Expressions add up, and Blender would stop a shape at 1.
    errors = []
    for frame in truth["frames"][:3]:
        bpy.context.scene.frame_set(frame["frame"])
        for name, points in zip(truth["meshNames"], frame["meshes"]):
            got = vertices(name)[::truth["stride"]]
            errors.extend(numpy.linalg.norm(got - numpy.array(points), axis=1))
    print(f"checked {stem}: {len(errors)} vertices, worst {max(errors) * 1000:.4f} mm")
    assert max(errors) < 0.001
    assert all(image.size[0] > 0 for image in bpy.data.images) and len(bpy.data.images) > 0


for argument in sys.argv[sys.argv.index("--") + 1:]:
    check(argument)
