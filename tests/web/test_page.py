"""The built page, in a real browser: editing, files and the picture."""

import io
import math
import struct
import tempfile

from PIL import Image

from chromium import ALT, CTRL, SHIFT, Chromium, Tab
from page_case import MIDDLE, PAGE, ROOT, PageCase, difference, numbers, picture

CARVED = """segmarch 2
blend 0.3
camera 1 1.5 4.5  0 0 0  40
node 1  -1 0 0  0.5  color=d04030
node 2  0 0.6 0  0.3  color=e0c040
node 3  1 -0.2 0  0.4  color=3070d0
segment 1 2
segment 2 3
group hole  op=cut blend=0 soft=0.05
node 4  -1 0 -1  0.2
node 5  -1 0 1  0.2
segment 4 5
"""

# Notes what the page asks of WebGL. A program counts as compiling until it has been asked about twice.
SPY = """
const seen = {asked: [], provoking: "last", earlyDepth: false, blocked: 0, lateLinks: 0, widestSum: 0};
const COMPLETION_STATUS_KHR = 0x91B1, polls = new Map();
const mocks = {
    KHR_parallel_shader_compile: {COMPLETION_STATUS_KHR},
    WEBGL_provoking_vertex: {FIRST_VERTEX_CONVENTION_WEBGL: "first", provokingVertexWEBGL: to => seen.provoking = to},
};
function spy(name, instead) {
    const real = WebGL2RenderingContext.prototype[name];
    WebGL2RenderingContext.prototype[name] = function (...values) {
        return instead(this, () => real.apply(this, values), ...values);
    };
}
spy("getSupportedExtensions", (gl, real) => [...real(), ...Object.keys(mocks)]);
spy("getExtension", (gl, real, name) => (seen.asked.includes(name) || seen.asked.push(name), mocks[name] ?? real()));
spy("linkProgram", (gl, real, linked) => {
    const ours = gl.getAttachedShaders(linked).filter(shader => gl.getShaderSource(shader).includes("PART_ROWS"));
    if (ours.length > 0) {
        polls.set(linked, 0);
        seen.lateLinks += graphics.frames > 0;
    }
    real();
});
spy("shaderSource", (gl, real, shader, text) => {
    if (text.includes("depth_greater") && !seen.earlyDepth) {
        seen.hasConservativeDepth = gl.getSupportedExtensions().includes("EXT_conservative_depth");
        seen.earlyDepth = seen.hasConservativeDepth && seen.asked.includes("EXT_conservative_depth") &&
                          text.includes("#extension GL_EXT_conservative_depth");
    }
    real();
});
spy("getProgramParameter", (gl, real, asked, name) => {
    if (name === COMPLETION_STATUS_KHR)
        return polls.set(asked, polls.get(asked) + 1).get(asked) > 1;
    seen.blocked += polls.get(asked) < 2;
    return real();
});
spy("texImage2D", (gl, real, target, level, format, width, height) => {
    if (format === gl.RGBA32F)
        seen.widestSum = Math.max(seen.widestSum, width);
    real();
});
"""


def chain(segments):
    """A helix, as SWC."""
    return "".join(
        f"{i + 1} 3 {50 * math.cos(i / 300):.3f} {i / 3000:.4f} {50 * math.sin(i / 300):.3f} 0.05 {i or -1}\n"
        for i in range(segments + 1))


class PageTest(PageCase):
    def test_open_drag_undo_and_save_from_a_file_address(self):
        tab = self.tab(PAGE.as_uri() + "?controls")
        tab.titled("creature.seg")
        tab.pick(self.arm)
        tab.titled("arm.seg")
        self.native("convert", self.arm, self.folder / "native.seg")
        untouched = (self.folder / "native.seg").read_bytes()
        self.assertEqual(self.saved(tab), untouched)

        tab.drag(MIDDLE, (MIDDLE[0], MIDDLE[1] - 50))
        tab.titled("arm.seg *")
        x, y, z, _ = numbers(self.saved(tab), "node 1")
        self.assertLess(math.dist((x, y, z), (0, 50 / 150 * 6 * math.tan(math.radians(20)), 0)), 0.02)
        tab.key("z", CTRL)
        self.assertEqual(self.saved(tab), untouched)

        tab.key("n", ALT)
        tab.titled("untitled.seg")
        asked = [event["request"]["url"] for event in tab.events("Network.requestWillBeSent")]
        self.assertEqual([url for url in asked if not url.startswith(("data:", "blob:", PAGE.as_uri()))], [])

    def test_what_is_typed_is_what_is_saved(self):
        tab = self.served(size=(800, 500))
        tab.drag((400, 250), (400, 250))
        tab.click("Selection")  # A small window starts with it folded.
        for typed, radius in (("0.3", 0.3), ("25", 25), ("25", 25), ("1/4", 0.25)):
            tab.type_in("Radius", typed)
            self.assertEqual(numbers(self.saved(tab), "node 1"), [0, 0, 0, radius])

        tab.type("gx1e-3")
        tab.key("Enter")
        self.assertEqual(numbers(self.saved(tab), "node 1"), [0.001, 0, 0, 0.25])
        tab.click("Edit", "Move")
        tab.type("y2")
        tab.key("Enter")
        self.assertEqual(numbers(self.saved(tab), "node 1"), [0.001, 2, 0, 0.25])
        for keys in ("r-1", "gx1,000", [*"gx10", "Dead", "2"]):
            tab.type(keys)
            tab.key("Enter")
            tab.key("Escape")
            self.assertEqual(numbers(self.saved(tab), "node 1"), [0.001, 2, 0, 0.25])

    def test_the_mesh_dialogs_list_opens_and_every_warning_can_be_read(self):
        tab = self.served(size=(800, 500))
        tab.click("Export", "STL", "Purpose", "As it lies in the scene", "Cancel")
        tab.drop(self.write("odd.swc", "1 1 0 0 0 1 -1\n2 3 5 0 0 NA 1\n3 3 9 0 0 1 7\n"))
        tab.titled("odd.swc")
        tab.click("2 warnings")
        tab.find("odd.swc:2")
        tab.find("odd.swc:3")

    def test_a_shared_page_holds_the_scene_as_text_and_can_be_shared_again(self):
        tab = self.served()
        scene = self.saved(tab)
        self.assertIn(b"</script><script>window.injected", scene)
        for generation in ("first", "second"):
            page = self.folder / f"{generation}.html"
            page.write_bytes(self.export(tab, "arm.html", "File", "Share"))
            self.assertLess(page.stat().st_size, PAGE.stat().st_size + 2000)
            tab = self.tab(page.as_uri() + "?controls")
            tab.titled("arm.seg")
            self.assertIsNone(tab.value("window.injected"))
            self.assertEqual(self.saved(tab), scene)

    def test_reference_pictures_are_found_by_name_and_not_shared(self):
        red, green = self.folder / "a/image.jpg", self.folder / "b/image.jpg"
        for path, size, color in ((red, (40, 30), "red"), (green, (400, 300), "lime")):
            path.parent.mkdir()
            Image.new("RGB", size, color).save(path)

        def shows(channel):
            def look():
                pixel = picture(tab.screenshot()).getpixel((MIDDLE[0] + 35, MIDDLE[1] + 35))
                return pixel[channel] > pixel[2] + 80
            tab.until(look, "the reference picture")

        tab = self.served()
        (self.folder / "cut.jpg").write_bytes(green.read_bytes()[:1000])
        tab.drop(self.folder / "cut.jpg")
        tab.find("Not placed")
        tab.drop(red)
        shows(0)
        tab.key("3")
        tab.drop(green)
        shows(1)
        tab.key("1")
        shows(0)
        scene = self.saved(tab)
        self.assertIn(b"reference front image.jpg ", scene)
        self.assertIn(b"reference side image-2.jpg ", scene)

        page = self.folder / "traced.html"
        page.write_bytes(self.export(tab, "arm.html", "File", "Share"))
        tab = self.tab(page.as_uri() + "?controls")
        tab.titled("arm.seg")
        self.assertNotIn(b"reference", self.saved(tab))
        tab.drop(self.write("traced.seg", scene.decode()), red)
        tab.titled("traced.seg")
        shows(0)

    def test_the_picture_is_the_cpu_renderers_and_comes_back_with_a_lost_context(self):
        scene = self.write("carved.seg", CARVED)
        size = (240, 160)
        self.native("render", scene, "--renderer", "cpu", "--size", "240x160", "-o", self.folder / "cpu.png")
        wanted = picture((self.folder / "cpu.png").read_bytes())
        tab = self.served("carved.seg", size=size)

        def screenshot():
            tab.key("F2")
            tab.find("Name")
            tab.key("Enter")
            return picture(tab.download("carved.png"))

        self.assertLess(difference(screenshot(), wanted), 1)
        tab.find("Downloaded")
        tab.until(lambda: not any("Downloaded" in label for label, *_ in tab.controls()), "the notice's end")
        self.assertEqual(tab.draws_during(1.5), 0)
        shown = picture(tab.screenshot())

        tab.value("window.loser = graphics.screen.getExtension('WEBGL_lose_context'); loser.loseContext()")
        tab.until(tab.message, "a message")
        tab.value("loser.restoreContext()")
        tab.until(lambda: not tab.message(), "a new frame")
        tab.chromium.events.clear()  # WebGL complains as what it lost is released.
        tab.until(lambda: difference(picture(tab.screenshot()), shown) < 0.5, "the same picture")

    def test_paint_too_crowded_for_the_shaders_all_shows(self):
        # 10,000 red specks cover the middle of a white ball. Most tiles there have over 500.
        specks = "".join(f"node {i + 2} {(i % 100 - 50) / 300} {(i // 100 - 50) / 300} 0.995 0.004\n"
                         for i in range(10000))
        scene = self.write("specks.seg", "segmarch 3\ncamera 0 0 3 0 0 0 40\nplane 0 0 1 0.995\n"
                           "node 1 0 0 0 1.1 color=ffffff\ngroup specks op=paint color=ff0000\n" + specks)
        self.native("render", scene, "--renderer", "cpu", "--size", "240x160", "-o", self.folder / "cpu.png")
        middle = (106, 66, 134, 94)
        wanted = picture((self.folder / "cpu.png").read_bytes()).crop(middle)
        self.assertLess(wanted.getextrema()[1][1], 80)
        tab = self.served("specks.seg", size=(240, 160))
        tab.key("F2")
        tab.find("Name")
        tab.key("Enter")
        self.assertLess(difference(picture(tab.download("specks.png")).crop(middle), wanted), 2)

    def test_every_format_is_written_as_the_native_program_writes_it_and_opens(self):
        tab = self.served()
        for extension, item in (("vtk", "VTK"), ("dxf", "DXF"), ("csv", "CSV"), ("3mf", "3MF")):
            path = self.folder / f"page.{extension}"
            path.write_bytes(self.export(tab, f"arm.{extension}", "Export", item))
            self.native("convert", self.arm, self.folder / f"native.{extension}")
            if extension != "3mf":  # whose bytes depend on the version of zlib
                self.assertEqual(path.read_bytes(), (self.folder / f"native.{extension}").read_bytes())
        self.assertIn(b"mainImage", self.export(tab, "arm.glsl", "Export", "Shadertoy"))
        stl = self.export(tab, "arm.stl", "Export", "STL")
        self.assertGreater(len(stl), 5000)
        self.assertEqual(len(stl), 84 + 50 * struct.unpack_from("<I", stl, 80)[0])

        samples = ROOT / "tests/io/samples"
        latin = self.folder / "latin.swc"
        latin.write_bytes("# 5 µm, café\n1 1 0 0 0 1 -1\n2 3 0 5 0 1 1\n".encode("cp1252"))
        for path in (*self.folder.glob("page.*"), samples / "wire.obj", latin):
            tab.drop(path)
            tab.titled(path.name)
        self.assertIn("5 µm, café".encode(), self.saved(tab, "latin.swc"))

    def test_a_screenshot_of_another_size_is_drawn_off_screen(self):
        tab = self.served(size=(480, 300))
        tab.key("F2")
        tab.click("Transparent")
        tab.type_in("Width", "64")
        tab.click("Save")
        image = Image.open(io.BytesIO(tab.download("arm.png")))
        self.assertEqual((image.size, image.getpixel((0, 0))[3], image.getpixel((32, 150))[3]), ((64, 300), 0, 255))

    def test_the_clipboard_and_adding_a_file(self):
        self.chromium.call("Browser.grantPermissions", permissions=["clipboardReadWrite"], origin=self.site)
        tab = self.served()
        tab.key("a", CTRL)
        tab.key("c", CTRL)
        tab.until(lambda: "segment" in tab.value("navigator.clipboard.readText()"), "a copy")
        tab.key("v", CTRL, commands=["paste"])
        tab.key("Enter")
        tab.titled("arm.seg *")
        self.assertEqual(self.saved(tab).count(b"\nsegment "), 4)
        tab.pick(self.write("more.seg", CARVED), modifiers=CTRL | SHIFT)
        tab.titled("arm.seg *")
        self.assertEqual(self.saved(tab).count(b"\nsegment "), 7)

    def test_fingers_and_a_trackpad_at_twice_the_pixel_ratio(self):
        tab = self.served(more="&touch=0", size=(300, 300), touch=True)
        tab.resize((320, 320), 2)
        tab.until(lambda: tab.value("[graphics.canvas.width, graphics.canvas.height]") == [640, 640], "the new size")
        tab.key("Tab")

        def view():
            camera = numbers(self.saved(tab), "camera")
            return camera[:3], camera[3:6], math.dist(camera[:3], camera[3:6])

        tab.fingers([(160, 160)], [(160, 140)], [(160, 110)])
        self.assertGreater(numbers(self.saved(tab), "node 1")[1], 0.5)
        tab.fingers([(100, 250), (140, 250)], [(80, 250), (160, 250)])
        _, target, distance = view()
        self.assertAlmostEqual(distance, 6 / 2, delta=0.01)
        tab.fingers([(100, 250), (140, 250)], [(130, 250), (170, 250)])
        self.assertLess(view()[1][0], target[0] - 0.1)

        _, target, distance = view()
        across, _ = tab.scroll(200, 280, deltaX=-26, deltaY=14)
        self.assertLess(across, -10)
        _, panned, panned_distance = view()
        self.assertAlmostEqual(panned[0], target[0] + across / 160 * distance * math.tan(math.radians(20)), delta=0.001)
        self.assertAlmostEqual(panned_distance, distance, delta=0.001)
        tab.scroll(200, 280, deltaX=0, deltaY=-20, modifiers=CTRL)
        self.assertLess(view()[2], 0.95 * distance)

        eye, target, _ = view()
        tab.fingers([(220, 20)], [(200, 20)], [(150, 20)])
        self.assertGreater(math.dist(view()[0], eye), 0.3)
        self.assertLess(math.dist(view()[1], target), 1e-3)

    def test_a_long_job_shows_progress_and_can_be_cancelled(self):
        tab = self.served(size=(800, 500))
        tab.click("Export", "STL")
        tab.type_in("Cell", "0.0015")
        tab.click("Export")
        tab.find("Exporting arm.stl")
        tab.click("Cancel")
        tab.find("Cancelled: arm.stl")

    def test_the_self_test_passes_beside_the_editor_and_its_report_is_copied(self):
        self.chromium.call("Browser.grantPermissions", permissions=["clipboardReadWrite"], origin=self.site)
        tab = self.served(size=(800, 500))
        scene = self.saved(tab)
        tab.key("?")
        tab.click("Run the self-test", "Cancel")
        tab.find("Cancelled the self-test")
        tab.click("Run the self-test")
        tab.find("Cancel")
        self.assertEqual(self.saved(tab), scene)
        tab.click("Copy the report")
        report = tab.until(lambda: tab.value("navigator.clipboard.readText()"), "a report")
        self.assertRegex(report, r"all \d+ pictures are right(.|\n)*Driver: ANGLE(.|\n)*10000 segments: whole frame")
        self.assertEqual(self.saved(tab), scene)

    def test_the_lines_of_a_large_skeleton_are_all_drawn(self):
        """They fill a square, and need more than 65,536 vertices."""
        places = [(i % 200 / 100 - 1, i // 200 / 50 - 1) for i in range(20_000)]
        self.write("grid.seg", "segmarch 1\ncamera 0 0 6  0 0 0  25 ortho\n" + "".join(
            f"node {2 * i + 1} {x} {y} 0 0.001 color=000000\nnode {2 * i + 2} {x} {y + 0.016} 0 0.001 color=000000\n"
            f"segment {2 * i + 1} {2 * i + 2}\n" for i, (x, y) in enumerate(places)))
        tab = self.served("grid.seg")
        tab.key("Tab")
        tab.key("w")

        def darkest():
            shown = picture(tab.screenshot()).convert("L").crop((140, 50, 340, 250))
            return shown.resize((10, 10), Image.BOX).getextrema()[0]

        tab.until(lambda: darkest() > 80, "lines all over the square")

    def test_the_extensions_that_real_drivers_need_are_used(self):
        """Those that this browser lacks are mocked."""
        tab = self.tab("about:blank")
        tab.call("Page.addScriptToEvaluateOnNewDocument", source=SPY)
        tab.call("Page.navigate", url=f"{self.site}/segmarch.html?controls&open=arm.seg")
        tab.titled("arm.seg")
        tab.until(lambda: tab.draws_during(1) == 0, "a finished picture")
        seen = tab.value("seen")
        self.assertEqual(seen["provoking"], "first")
        self.assertIn("EXT_conservative_depth", seen["asked"])
        self.assertEqual(seen["earlyDepth"], seen["hasConservativeDepth"])
        self.assertEqual((seen["blocked"], seen["lateLinks"]), (0, 0))

    def test_the_picture_has_fewer_pixels_than_a_large_dense_screen(self):
        tab = self.tab("about:blank", size=(1440, 900), ratio=2)
        tab.call("Page.addScriptToEvaluateOnNewDocument", source=SPY)
        tab.call("Page.navigate", url=f"{self.site}/segmarch.html?controls&open=arm.seg")
        tab.titled("arm.seg")
        tab.until(lambda: tab.value("seen.widestSum"), "a refinement")
        self.assertEqual(tab.value("[graphics.canvas.width, seen.widestSum]"), [2880, 1920])

    def test_names_in_scripts_that_our_font_lacks_are_drawn(self):
        """As question marks, names of one length would look alike."""
        shown = []
        for name in ("שלום", "עולם", "سلام", "????"):
            self.write("named.seg", f"segmarch 2\ngroup {name}\nnode 1 0 0 0 0.01\n")
            tab = self.served("named.seg", size=(820, 300))
            tab.click("Groups")
            tab.redrawn()
            _, _, y = tab.find(f"Hide {name}")
            row = picture(tab.screenshot()).convert("L").crop((20, int(y) - 8, 150, int(y) + 8))
            shown.append(row.point(lambda level: level > 150).tobytes())
        self.assertEqual(len(set(shown)), len(shown))

    def test_what_cannot_be_opened_gets_a_message(self):
        for address, words in (("missing.seg", "404"), ("http://127.0.0.1:1/arm.seg", "only a file on")):
            tab = self.tab(f"{self.site}/segmarch.html?controls&open={address}")
            tab.until(lambda: words in tab.message(), words)
        tab.drop(self.write("bad.seg", "segmarch 1\nnode 1 0 nan 0 1\n"))
        self.assertTrue(tab.find("bad.seg:2")[0].startswith("Not opened: bad.seg:2"))
        tab.drop(self.write("huge.swc", chain(1_000_001)))
        tab.find("limit of 1,000,000")

    def test_no_webgl_gets_a_message(self):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            chromium = Chromium(folder, "--disable-3d-apis")
            try:
                tab = Tab(chromium, PAGE.as_uri())
                tab.until(lambda: "no WebGL 2" in tab.message(), "a message")
            finally:
                chromium.close()
