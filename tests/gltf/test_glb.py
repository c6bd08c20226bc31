"""GLB files as other programs read them: Khronos's validator, and three.js in Chromium. `./dev gltf` runs this."""

import array
import base64
import functools
import http.server
import io
import json
import os
import struct
import subprocess
import sys
import tempfile
import threading
import unittest
from pathlib import Path

from PIL import Image, ImageChops, ImageFilter

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
sys.path.insert(0, str(ROOT / "tests/web"))
from chromium import Chromium, Tab  # noqa: E402

BAT, DRAGON = HERE / "bat.seg", ROOT / "assets/creature.seg"
SIZE = (400, 300)


def segmarch(*words):
    done = subprocess.run([ROOT / "build/segmarch", *map(str, words)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


class InFolder(unittest.TestCase):
    def setUp(self):
        temporary = tempfile.TemporaryDirectory()
        self.addCleanup(temporary.cleanup)
        self.folder = Path(temporary.name)

    def export(self, scene, *flags):
        """Returns the file's JSON. `scene` is a path or a file's text."""
        if isinstance(scene, str):
            (self.folder / "scene.seg").write_text(scene)
            scene = self.folder / "scene.seg"
        self.glb = self.folder / "mesh.glb"
        self.printed = segmarch("mesh", scene, "-o", self.glb, *flags)
        content = self.glb.read_bytes()
        return json.loads(content[20:20 + struct.unpack_from("<I", content, 12)[0]])


class Validator(InFolder):
    def valid(self, scene, *flags):
        gltf = self.export(scene, *flags)
        report = json.loads(subprocess.check_output(["node", HERE / "validate.mjs", self.glb]))
        self.assertEqual(report["issues"]["messages"], [])
        return gltf

    def test_the_examples_are_valid_with_a_rig(self):
        for name in ("creature", "hook"):
            with self.subTest(name):
                self.assertEqual(len(self.valid(ROOT / f"assets/{name}.seg", "--rig")["skins"]), 1)

    def test_each_clip_is_an_animation(self):
        gltf = self.valid(BAT)
        self.assertEqual([(clip["name"], clip["extras"]["loop"]) for clip in gltf["animations"]],
                         [("flap", True), ("bow", False)])
        names = [node["name"] for node in gltf["nodes"]]
        self.assertEqual(len(set(names)), len(names))
        self.assertLessEqual({"root", "body_1", "body_11", "eyes_13"}, set(names))

    def test_every_clip_sets_the_morph_targets_and_they_are_named(self):
        gltf = self.valid(BAT)
        self.assertEqual(gltf["meshes"][0]["extras"]["targetNames"][:2], ["up", "down"])
        for clip in gltf["animations"]:
            self.assertIn({"node": 0, "path": "weights"}, [channel["target"] for channel in clip["channels"]])

    def test_the_dragon_meets_a_budget(self):
        gltf = self.valid(DRAGON, "--triangles", "3000")
        indices = [gltf["accessors"][primitive["indices"]] for primitive in gltf["meshes"][0]["primitives"]]
        self.assertEqual(sum(accessor["count"] for accessor in indices), 9000)

    def test_a_pose_that_is_asked_for_has_no_skin(self):
        self.assertNotIn("skins", self.valid(BAT, "--pose", "up"))

    def test_a_clip_in_which_nothing_moves_is_valid(self):
        self.assertEqual(len(self.valid("segmarch 3\nnode 1 0 0 0 1\nclip still\nkey 0 rest\n")["animations"]), 1)

    def test_names_stay_text(self):
        gltf = self.valid('segmarch 2\ngroup a%22\\%20<é> color=102030\nnode 1 0 0 0 1\n', "--rig")
        self.assertEqual(gltf["materials"][0]["name"], 'a"\\ <é>')
        self.assertEqual(gltf["nodes"][2]["name"], 'a"\\ <é>_1')

    def test_y_is_up_and_lengths_are_metres(self):
        gltf = self.valid("segmarch 3\nunit cm\nup z\nnode 1 0 20 0 10\nnode 2 0 20 180 10\nsegment 1 2\n", "--rig")
        positions = gltf["accessors"][gltf["meshes"][0]["primitives"][0]["attributes"]["POSITION"]]
        for found, wanted in zip(positions["min"] + positions["max"], (-0.1, -0.1, -0.3, 0.1, 1.9, -0.1)):
            self.assertAlmostEqual(found, wanted, delta=0.005)
        self.assertIn("from centimetres to metres", self.printed.stderr)
        self.assertIn("cubic m\n", self.printed.stdout)

    def test_many_vertices_take_long_indices(self):
        gltf = self.valid("segmarch 1\nnode 1 0 0 0 1\n", "--cell", "0.011")
        self.assertEqual(gltf["accessors"][gltf["meshes"][0]["primitives"][0]["indices"]]["componentType"], 5125)

    def test_a_lattice_keeps_its_files_triangles(self):
        self.valid(ROOT / "tests/io/samples/parts.3mf", "--rig", "--unclipped")


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *words):
        pass


class ThreeJs(InFolder):
    def setUp(self):
        super().setUp()
        (self.folder / "three").symlink_to(ROOT / "node_modules/three")
        (self.folder / "player.html").symlink_to(HERE / "player.html")
        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0),
                                                 functools.partial(QuietHandler, directory=self.folder))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        chromium = Chromium(self.folder)
        self.addCleanup(chromium.close)
        self.tab = Tab(chromium, f"http://127.0.0.1:{server.server_port}/player.html")
        self.tab.until(lambda: self.tab.value("typeof draw === 'function'"), "three.js")

    def their_picture(self, clip, seconds, camera):
        url = self.tab.value(f"draw('mesh.glb', ...{json.dumps([clip, seconds, camera, *SIZE])})")
        picture = Image.open(io.BytesIO(base64.b64decode(url.split(",")[1])))
        if folder := os.environ.get("SEGMARCH_PICTURES"):
            picture.save(f"{folder}/{self._testMethodName}_{clip}_{seconds}.png")
        return picture

    def our_outline(self, scene, clip, seconds, camera):
        path = self.folder / "depth.pfm"
        segmarch("render", scene, "-o", path, "--renderer", "cpu", "--size", "%dx%d" % SIZE, "--camera",
                 " ".join(map(str, camera)), *(["--clip", clip, "--time", seconds] if clip else []))
        depths = array.array("f", path.read_bytes()[-4 * SIZE[0] * SIZE[1]:])
        return Image.frombytes("L", SIZE, bytes(255 * (depth > 0) for depth in depths)).transpose(Image.FLIP_TOP_BOTTOM)

    def differences(self, ours, picture):
        """The pixels that only one covers: as a share of ours, and how many are more than 3 from our outline."""
        wrong = ImageChops.difference(ours, picture.getchannel("A").point(lambda alpha: 255 * (alpha > 127)))
        outline = ImageChops.difference(ours.filter(ImageFilter.MaxFilter(7)), ours.filter(ImageFilter.MinFilter(7)))
        return wrong.histogram()[255] / ours.histogram()[255], ImageChops.subtract(wrong, outline).histogram()[255]

    def assert_plays(self, scene, clip, times, camera):
        for seconds in times:
            with self.subTest(clip=clip, seconds=seconds):
                picture = self.their_picture(clip, seconds, camera)
                share, far = self.differences(self.our_outline(scene, clip, seconds, camera), picture)
                self.assertLess(share, 0.015)
                self.assertEqual(far, 0)
        at_rest = self.differences(self.our_outline(scene, None, 0, camera), picture)
        self.assertGreater(at_rest[1], 100, "the clip moves too little for this test to mean anything")
        self.assertEqual(self.tab.problems(), [])

    def test_the_bats_clips_have_our_outline(self):
        self.export(BAT)
        self.assert_plays(BAT, "flap", (0, 0.21, 0.5), (0.8, 0.6, 3.6, 0, 0, 0, 38))
        self.assert_plays(BAT, "bow", (1.3,), (-2, 1, 3, 0, 0, 0, 38))

    def test_the_dragon_flies_with_our_outline(self):
        self.export(DRAGON)
        self.assert_plays(DRAGON, "fly", (0.1, 0.5), (2, 1.6, 4.5, 0, 1.05, 0, 30))


if __name__ == "__main__":
    unittest.main(verbosity=2)
