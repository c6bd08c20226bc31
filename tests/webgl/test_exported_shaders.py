"""Exported shaders in WebGL 2, and the manual's three.js example. `./dev shaders` runs this."""

import array
import functools
import http.server
import io
import json
import math
import shutil
import subprocess
import sys
import tempfile
import threading
import unittest
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests/web"))
from chromium import Chromium, Tab  # noqa: E402

WIDTH, HEIGHT = 64, 48

# Wraps a shader as Shadertoy does. The picture's alpha is replaced by the march's distance.
DRAW = """(source, width, height) => {
    const gl = new OffscreenCanvas(width, height).getContext("webgl2"), program = gl.createProgram();
    const stages = [[gl.VERTEX_SHADER, `void main() {
        gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1);
    }`], [gl.FRAGMENT_SHADER, `precision highp float; precision highp int;
        uniform vec3 iResolution; uniform vec4 iMouse; uniform float iTime; out vec4 result;
        ${source}
        void main() {
            mainImage(result, gl_FragCoord.xy);
            result.a = march(camera_ray(camera_axes(), gl_FragCoord.xy)).hit;
        }`]];
    const start = performance.now();
    for (const [stage, text] of stages) {
        const shader = gl.createShader(stage);
        gl.shaderSource(shader, "#version 300 es\\n" + text);
        gl.compileShader(shader);
        if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS))
            throw new Error(gl.getShaderInfoLog(shader));
        gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS))
        throw new Error(gl.getProgramInfoLog(program));
    const linked = performance.now();
    gl.useProgram(program);
    gl.uniform3f(gl.getUniformLocation(program, "iResolution"), width, height, 1);
    gl.getExtension("EXT_color_buffer_float");
    const target = gl.createRenderbuffer(), pixels = new Float32Array(4 * width * height);
    gl.bindRenderbuffer(gl.RENDERBUFFER, target);
    gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA32F, width, height);
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, target);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.FLOAT, pixels);
    return {pixels: [...pixels], link: (linked - start) / 1000, draw: (performance.now() - linked) / 1000};
}"""


def segmarch(*words):
    done = subprocess.run([ROOT / "build/segmarch", *map(str, words)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class InChromium(unittest.TestCase):
    def setUp(self):
        temporary = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.addCleanup(temporary.cleanup)
        self.folder = Path(temporary.name)
        self.chromium = Chromium(self.folder)
        self.addCleanup(self.chromium.close)

    def reference(self, scene, name, *flags):
        """The cpu renderer's picture, or its distances with the bottom row first."""
        path = self.folder / name
        segmarch("render", scene, "--renderer=cpu", "-o", path, *flags)
        return Image.open(path) if path.suffix == ".png" else array.array("f", path.read_bytes().split(b"\n", 3)[3])

    def check_picture(self, name):
        scene, size = ROOT / f"assets/{name}.seg", f"--size={WIDTH}x{HEIGHT}"
        source = segmarch("shader", scene, "-o", "-")
        drawn = Tab(self.chromium, "about:blank").value(f"({DRAW})({json.dumps(source)}, {WIDTH}, {HEIGHT})")
        print(f"\n{name}: linked in {drawn['link']:.2f} s, and first drawn in {drawn['draw']:.1f} s more")
        got, wanted = drawn["pixels"], self.reference(scene, "depth.pfm", size)
        hits = [i for i, distance in enumerate(wanted) if distance > 0 or got[4 * i + 3] > 0]
        agreeing = [i for i in hits if abs(got[4 * i + 3] - wanted[i]) < 0.01]
        self.assertGreater(len(hits), WIDTH * HEIGHT / 10)
        self.assertGreater(len(agreeing), 0.97 * len(hits))
        # The lights differ in their shadows, so compare the mean colour.
        picture = self.reference(scene, "picture.png", size, "--samples=8").transpose(Image.FLIP_TOP_BOTTOM)
        for channel in range(3):
            levels = picture.getchannel(channel).tobytes()
            error = sum(got[4 * i + channel] - levels[i] / 255 for i in agreeing)
            self.assertLess(abs(error) / len(agreeing), 0.1)

    def test_the_knot_draws_as_the_cpu_does(self):
        self.check_picture("knot")

    def test_the_cherry_tree_draws_as_the_cpu_does(self):
        self.check_picture("tree")

    def test_the_three_js_example_puts_the_shape_among_meshes(self):
        """A red post stands in the hoop, with an arm that passes through the hoop's near side."""
        scene = self.folder / "post.seg"
        scene.write_text("segmarch 1\nblend 0.1\nnode 1 0 0.1 0 0.25 color=ff0000\nnode 2 0 1.4 0 0.25 color=ff0000\n"
                         "node 3 0.3 0.6 0.5 0.15 color=ff0000\nsegment 1 2\nsegment 1 3\n")
        segmarch("shader", scene, "--library", "shape_", "-o", self.folder / "shape.glsl")
        shutil.copy(ROOT / "docs/three.html", self.folder)
        (self.folder / "node_modules").symlink_to(ROOT / "node_modules")
        handler = functools.partial(QuietHandler, directory=self.folder)
        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        width, height = 240, 180
        tab = Tab(self.chromium, f"http://127.0.0.1:{server.server_port}/three.html", (width, height))
        tab.until(lambda: tab.value("!!document.querySelector('canvas')"), "the canvas")
        picture = Image.open(io.BytesIO(tab.screenshot())).convert("RGB").transpose(Image.FLIP_TOP_BOTTOM)
        self.assertEqual(tab.problems(), [])

        # The hoop again, as a chain of capsules, tells which of the two is nearer at each pixel.
        angles = [2 * math.pi * i / 96 for i in range(96)]
        hoop = self.folder / "hoop.seg"
        hoop.write_text("segmarch 1\n" + "".join(
            f"node {i} {0.55 * math.cos(a)} {0.7 + 0.55 * math.sin(a) * math.cos(1.4)} "
            f"{0.55 * math.sin(a) * math.sin(1.4)} 0.05\n" for i, a in enumerate(angles))
            + "".join(f"segment {i} {(i + 1) % 96}\n" for i in range(96)))
        view = (f"--size={width}x{height}", "--camera=0 0.9 4 0 0.9 0 35")
        counts = {}
        both = zip(self.reference(scene, "post.pfm", *view), self.reference(hoop, "hoop.pfm", *view))
        for i, depths in enumerate(both):
            red, green, blue = picture.getpixel(divmod(i, width)[::-1])
            wanted = "post" if 0 < depths[0] < (depths[1] or math.inf) else "hoop" if depths[1] else "nothing"
            got = "hoop" if green + blue > 0 else "post" if red > 0 else "nothing"
            tally = counts.setdefault((wanted, min(depths) > 0), [0, 0])
            tally[got == wanted] += 1
        for kind in (("post", True), ("hoop", True), ("post", False), ("hoop", False), ("nothing", False)):
            wrong, right = counts[kind]
            self.assertGreater(right, 100, kind)
            self.assertLess(wrong, 0.04 * right, kind)


if __name__ == "__main__":
    unittest.main()
