"""In Blender: the materials and clips of the girl.glb and girl.fbx of blender_targets_test.mjs."""
import bpy
import numpy

numpy.bool = bool  # Debian's glTF importer predates the removal of this name


def base_color(name):
    nodes = bpy.data.materials[name].node_tree.nodes
    [surface] = [node for node in nodes if node.type == "BSDF_PRINCIPLED"]
    return surface.inputs["Base Color"]


def linear_pixels(image):
    encoded = numpy.array(image.pixels[:]).reshape(-1, 4)[:, :3]
    return numpy.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)


def check_both():
    assert numpy.allclose(base_color("Skin").default_value[:3], [0.5, 0.25, 0.125], atol=1e-4)
    assert all(any(clip in action.name for action in bpy.data.actions) for clip in ("walk", "wave"))


bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath="girl.glb")
check_both()
modes = [bpy.data.materials[name].blend_method for name in ("Face", "Hair", "Iris")]
assert modes == ["OPAQUE", "CLIP", "BLEND"]
[socks] = [node.image for node in bpy.data.materials["Socks"].node_tree.nodes
           if node.type == "TEX_IMAGE" and node.label == "BASE COLOR"]
untinted = linear_pixels(socks)

bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.fbx(filepath="girl.fbx")
check_both()
tinted = linear_pixels(base_color("Socks").links[0].from_node.image)
assert untinted.max() > 0.5 and numpy.allclose(tinted, untinted * [0.5, 1, 0], atol=0.005)

bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.fbx(filepath="clips.fbx")
assert len(bpy.data.objects["Face"].data.shape_keys.key_blocks) == 13
assert bpy.data.objects["Face"].data.shape_keys.animation_data
print("checked the materials")
