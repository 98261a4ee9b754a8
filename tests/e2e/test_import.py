"""diecast-cli import, on Debian's assimp-testmodels."""

from pathlib import Path

import pytest
from pytest import approx

from harness import sample_size
from tabletop import cut, is_closed

MODELS = Path("/usr/share/assimp/models")

CLOSED = [
    "OBJ/box.obj", "OBJ/box_mat_with_spaces.obj", "OBJ/box_without_lineending.obj",
    "OBJ/cube_mtllib_after_g.obj", "OBJ/cube_usemtl.obj", "OBJ/cube_with_vertexcolors.obj",
    "OBJ/cube_with_vertexcolors_uni.obj", "OBJ/empty_mat.obj", "OBJ/testmixed.obj",
    "glTF2/BoxBadNormals-glTF-Binary/BoxBadNormals.glb",
    "glTF2/BoxTexcoords-glTF/boxTexcoords.gltf",
    "glTF2/BoxTextured-glTF/BoxTextured.gltf", "glTF2/BoxTextured-glTF-Binary/BoxTextured.glb",
    "glTF2/BoxTextured-glTF-Embedded/BoxTextured.gltf",
    "glTF2/BoxTextured-glTF-pbrSpecularGlossiness/BoxTextured.gltf",
    "glTF2/BoxTextured-glTF-techniqueWebGL/BoxTextured.gltf",
    "glTF2/glTF-Sample-Models/AnimatedMorphCube-glTF/AnimatedMorphCube.gltf",
]

CAUSES = {
    "OBJ/box_UTF16BE.obj": "save it as UTF-8", "OBJ/testline.obj": "only points or lines",
    "OBJ/point_cloud.obj": "no faces", "OBJ/regr_3429812.obj": "no volume",
    "glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb": "the most is 20000",
    "glTF2/BoxWithInfinites-glTF-Binary/BoxWithInfinites.glb": "not a finite number",
    "glTF2/MissingBin/BoxTextured.gltf": "BoxTextured0.bin", "OBJ/absent.obj": "No such file",
    "OBJ/spider.mtl": "export it as",
}


@pytest.fixture
def joined(user, room):
    user.run("join", room.invite)
    return user


def added(room):
    item = room.gm.get("/table").ok()["objects"][-1]
    assert max(item["size"]) == approx(0.2)
    return item, room.gm.get(f"/table/{item['id']}/mesh").ok()


def test_the_closed_models_are_scaled_to_fit_and_can_be_cut(joined, room):
    for name in CLOSED:
        assert joined.run("import", MODELS / name).err == "", name
        item, mesh = added(room)
        assert is_closed(mesh) and not item["static"], name
        room.gm.post("/commands", cut(item["position"], [1, 0.3, 0.2])).ok()
        pieces = room.gm.get("/table").ok()["objects"]
        assert len(pieces) == 2 and sum(p["volume"] for p in pieces) == approx(item["volume"], 1e-4)
        room.gm.command("clear").ok()


def test_an_stl_file_is_joined_along_its_seams(joined, room, tmp_path):
    corners = ["0 0 0", "40 0 0", "0 40 0", "0 0 40"]
    facets = ("facet normal 0 0 0\r\nouter loop\r\n"
              + "".join(f"vertex {corners[i]}\r\n" for i in face) + "endloop\r\nendfacet\r\n"
              for face in ((0, 1, 2), (0, 3, 1), (0, 2, 3), (1, 3, 2)))
    path = tmp_path / "inside out.STL"
    path.write_text("solid it\r\n" + "".join(facets) + "endsolid it\r\n")
    assert joined.run("import", "--json", path).json == {"added": [1], "removed": []}
    assert added(room)[0]["volume"] == approx(0.2**3 / 6)


def test_a_model_keeps_its_colour_and_its_uvs(joined, room):
    joined.run("import", MODELS / "glTF2/BoxBadNormals-glTF-Binary/BoxBadNormals.glb")
    # Its base colour is 0.8 of red, in linear light.
    assert added(room)[0]["color"] in ("#e60000", "#e70000")
    joined.run("import", MODELS / "glTF2/BoxTextured-glTF/BoxTextured.gltf")
    assert set(added(room)[1]["uvs"][::2]) == {0, 1, 2, 3, 4, 5, 6}


def test_an_open_model_is_static_and_the_note_says_why(joined, room):
    for name in ("STL/sphereWithHole.stl", "OBJ/spider.obj", "glTF2/cameras/Cameras.gltf"):
        assert "not closed" in joined.run("import", MODELS / name).err
        item, _ = added(room)
        assert item["static"]
        command = cut(item["position"], [1, 0, 0], id=item["id"])
        room.gm.post("/commands", command).refused(409, "conflict", "not closed")


def test_a_model_that_cannot_be_used_gets_a_message_that_names_the_cause(joined, room):
    for name, cause in CAUSES.items():
        assert cause in joined.run("import", MODELS / name, status=1).err
    assert room.gm.get("/table").ok()["objects"] == []


@pytest.mark.skipif(sample_size(True, False), reason="only in the long run")
def test_every_other_model_is_static_or_refused(joined, room):
    paths = [path for folder in ("glTF2", "OBJ", "STL") for path in (MODELS / folder).rglob("*")
             if path.suffix.lower() in (".gltf", ".glb", ".obj", ".stl")]
    assert len(paths) > 70
    for path in sorted(set(paths) - {MODELS / name for name in CLOSED}):
        running = joined.start("import", path)
        status = running.process.wait()
        assert (status, "not closed" in running.output.err) in ((0, True), (1, False)), path
        assert running.output.err
        room.gm.command("clear").ok()
