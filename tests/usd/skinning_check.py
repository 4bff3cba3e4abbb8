"""skinning_check.py TOOL FILE...: compares our vertices with OpenUSD's own skinning."""
import subprocess
import sys

from pxr import Gf, Usd, UsdGeom, UsdSkel

Point = tuple[float, ...]
LIMIT = 0.001


def their_points(stage: Usd.Stage, code: float) -> list[Point]:
    """In metres with Y up, after skinning has been baked into the stage."""
    unit = UsdGeom.GetStageMetersPerUnit(stage)
    z_up = UsdGeom.GetStageUpAxis(stage) == "Z"
    points: list[Point] = []
    for prim in stage.Traverse():
        mesh = UsdGeom.Mesh(prim)
        if not mesh or mesh.ComputePurpose() == "guide":
            continue
        world = mesh.ComputeLocalToWorldTransform(code)
        own = mesh.GetPointsAttr().Get(code)
        for index in set(mesh.GetFaceVertexIndicesAttr().Get(code)):
            x, y, z = world.Transform(Gf.Vec3d(own[index])) * unit
            points.append((x, z, -y) if z_up else (x, y, z))
    return points


def farthest(points: list[Point], others: list[Point]) -> float:
    """From any of the points to the nearest of the others. We split and reorder vertices."""
    cells: dict[tuple[int, ...], set[Point]] = {}
    for other in others:
        cells.setdefault(tuple(round(v / LIMIT) for v in other), set()).add(other)
    steps = [(i, j, k) for i in (-1, 0, 1) for j in (-1, 0, 1) for k in (-1, 0, 1)]
    worst = 0.0
    for point in set(points):
        x, y, z = (round(v / LIMIT) for v in point)
        near = [other for i, j, k in steps for other in cells.get((x + i, y + j, z + k), ())]
        gaps = [(Gf.Vec3d(*point) - Gf.Vec3d(*other)).GetLength() for other in near]
        worst = max(worst, min(gaps, default=float("inf")))
    return worst


def check(tool: str, path: str) -> float:
    stage = Usd.Stage.Open(Usd.Stage.Open(path).Flatten())
    for prim in stage.Traverse():
        if prim.IsA(UsdSkel.Root):
            UsdSkel.BakeSkinning(UsdSkel.Root(prim))
    worst = 0.0
    for seconds in ("0", "0.5"):
        lines = subprocess.check_output([tool, path, "0", seconds], text=True).splitlines()
        ours = [tuple(map(float, line.split())) for line in lines[1:]]
        theirs = their_points(stage, float(lines[0]) * stage.GetTimeCodesPerSecond())
        worst = max(worst, farthest(ours, theirs), farthest(theirs, ours))
    print(f"{path}: {len(ours)} vertices, {worst * 1000:.4f} mm")
    return worst


if __name__ == "__main__":
    sys.exit(max(check(sys.argv[1], path) for path in sys.argv[2:]) > LIMIT)
