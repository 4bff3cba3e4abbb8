"""usd_check.py LAYER TRUTH.json: checks an exported layer with OpenUSD."""
import json
import sys

from pxr import Gf, Sdf, Usd, UsdGeom, UsdSkel, UsdUtils


def time_code(stage, frame):
    clip = stage.GetRootLayer().customLayerData[f"clip_{frame['take']}"]
    return clip["start"] + frame["time"] * stage.GetTimeCodesPerSecond()


def joint_errors(stage, truth):
    skeleton = UsdSkel.Skeleton(stage.GetPrimAtPath("/Avatar/Skeleton"))
    if not skeleton:
        return
    names = list(skeleton.GetJointNamesAttr().Get())
    for joint, name in enumerate(truth["names"]):
        assert not name or truth["names"].index(name) < joint or names[joint] == name
    cache = UsdSkel.Cache()
    query = cache.GetSkelQuery(skeleton)
    for frame in truth["frames"]:
        matrices = query.ComputeJointWorldTransforms(UsdGeom.XformCache(time_code(stage, frame)))
        for matrix, position in zip(matrices, frame["joints"]):
            yield (matrix.ExtractTranslation() - Gf.Vec3d(*position)).GetLength()


def vertex_errors(stage, truth):
    if not stage.GetPrimAtPath("/Avatar/Meshes"):
        return
    stage = Usd.Stage.Open(stage.Flatten())
    if stage.GetPrimAtPath("/Avatar/Skeleton"):
        assert UsdSkel.BakeSkinning(stage.Traverse())
    meshes = [UsdGeom.Mesh(prim) for prim in stage.GetPrimAtPath("/Avatar/Meshes").GetChildren()]
    for frame in truth["frames"]:
        assert len(meshes) == len(frame["meshes"])
        time = time_code(stage, frame)
        for mesh, expected in zip(meshes, frame["meshes"]):
            to_world = mesh.ComputeLocalToWorldTransform(time)
            points = list(mesh.GetPointsAttr().Get(time))[::truth["stride"]]
            assert len(points) == len(expected)
            for point, position in zip(points, expected):
                yield (to_world.Transform(Gf.Vec3d(point)) - Gf.Vec3d(*position)).GetLength()


def main(path, truth_path):
    with open(truth_path, encoding="utf-8") as file:
        truth = json.load(file)
    stage = Usd.Stage.Open(path)
    _, _, unresolved = UsdUtils.ComputeAllDependencies(Sdf.AssetPath(path))
    assert not unresolved, unresolved
    assert stage.GetRootLayer().customLayerData["clip_1"]["name"] == 'sway "2"\n'
    worst = max([*joint_errors(stage, truth), *vertex_errors(stage, truth)])
    print(f"{worst * 1000:.4f} mm")
    assert worst < 0.001


main(*sys.argv[1:])
