"""Table commands, scenes and the geometry of meshes, for the table's tests."""

import json
import subprocess
from collections import Counter

import numpy as np

from harness import PATIENCE, ROOT, SERVER

SCENES = ROOT / "tests" / "scenes"
SNAPSHOT = {"type": "snapshot"}
RELEASE = {"type": "release"}


def prop(shape, size=None, position=None, **fields):
    return {"type": "prop.add", "shape": shape, "size": size, "position": position, **fields}


def cut(point, normal, **fields):
    return {"type": "cut", "plane": {"point": point, "normal": normal}, **fields}


def grab(number, point, **fields):
    return {"type": "grab", "id": number, "point": point, **fields}


def move(point, **fields):
    return {"type": "move", "point": point, **fields}


def wait(seconds):
    return {"type": "wait", "seconds": seconds}


def table_roll(notation, **fields):
    return {"type": "roll", "notation": notation, "on": "table", **fields}


def carry(start, end, seconds):
    """A steady hand, at 60 moves a second."""
    points = np.linspace(start, end, round(60 * seconds) + 1)[1:]
    return [step for point in points for step in (move(point.tolist()), wait(1 / 60))]


def run_scene(text, status=0):
    done = subprocess.run([SERVER, "simulate", "-"], input=text, capture_output=True,
                          timeout=PATIENCE, env={"ASAN_OPTIONS": "exitcode=99",
                                                 "UBSAN_OPTIONS": "exitcode=99"})
    assert done.returncode == status, done.stderr
    return done.stderr.decode() if status else json.loads(done.stdout)


def simulate(*steps, seed="test", status=0):
    """What it prints: the result, or for a `status` other than 0 the message."""
    return run_scene(json.dumps({"seed": seed, "steps": steps}).encode(), status)


def rotate(rotation, vectors):
    axis, w = np.array(rotation[:3]), rotation[3]
    vectors = np.array(vectors, float)
    return vectors + 2 * np.cross(axis, np.cross(axis, vectors) + w * vectors)


def points_of(item):
    """In table coordinates."""
    own = np.reshape(item["mesh"]["positions"], (-1, 3))
    return rotate(item["rotation"], own) + item["position"]


def corners_of(item):
    return points_of(item)[np.reshape(item["mesh"]["triangles"], (-1, 3))]


def momenta_of(item):
    """Linear, and angular about the origin, from the mesh alone as a sum of tetrahedra."""
    corners = corners_of(item) - item["position"]
    masses = item["density"] * np.linalg.det(corners) / 6
    sums = corners.sum(axis=1)
    mass, centre = masses.sum(), (masses @ sums) / 4 / masses.sum()
    second = (np.einsum("t,tci,tcj->ij", masses, corners, corners)
              + np.einsum("t,ti,tj->ij", masses, sums, sums)) / 20 - mass * np.outer(centre, centre)
    inertia = np.trace(second) * np.eye(3) - second
    linear = mass * np.array(item["velocity"])
    return np.array([linear, inertia @ item["angular_velocity"]
                     + np.cross(centre + item["position"], linear)])


def is_closed(mesh):
    """Whether, with vertices joined by position, each edge is run along equally in both ways."""
    points = [tuple(point) for point in np.reshape(mesh["positions"], (-1, 3))]
    edges = Counter((points[a], points[b]) for corners in np.reshape(mesh["triangles"], (-1, 3))
                    for a, b in zip(corners, np.roll(corners, -1)))
    return all(edges[b, a] == count for (a, b), count in edges.items())


def revolved(outline, steps):
    """The closed mesh that a closed outline of (radius, y) sweeps about Y."""
    angles = np.linspace(0, 2 * np.pi, steps, endpoint=False)
    points = [(r * np.cos(a), y, r * np.sin(a)) for a in angles for r, y in outline]
    size = len(outline)
    triangles = []
    for step in range(steps):
        for i in range(size):
            a, b, c, d = (((step + s) % steps) * size + (i + j) % size
                          for s, j in ((0, 0), (0, 1), (1, 1), (1, 0)))
            triangles += [a, b, c, a, c, d]
    return {"positions": np.ravel(points).tolist(), "triangles": triangles}


def ring(triangles):
    """A torus 0.2 m across, of that many triangles, which must be a multiple of 100."""
    angles = np.linspace(0, 2 * np.pi, 50, endpoint=False)
    return revolved([(0.07 + 0.03 * np.cos(a), 0.03 * np.sin(a)) for a in angles], triangles // 100)


TETRAHEDRON = {"positions": [0, 0, 0, 0.1, 0, 0, 0, 0.1, 0, 0, 0, 0.1],
               "triangles": [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3]}
