"""The page's size, its time to the first picture, and a drag, as tests/bench/bench_viewer.c times one in the window.

`./dev web bench` runs it, and passes on its arguments.
"""

import argparse
import math
import subprocess
import tempfile
import time
from pathlib import Path

from chromium import CTRL, Chromium, Tab

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "build-web/segmarch.html"
SIZE = (1280, 720)
SETTLING_SECONDS, TIMED_SECONDS, MOST_PLAYED_SECONDS = 1.5, 5, 90
DRAGON, EAR_ID = ROOT / "assets/creature.seg", 11

# Notes the longest that the tab went without turning to its events.
WATCH_FOR_FREEZES = """
    window.longest = 0;
    window.last = performance.now();
    window.watch = setInterval(() => {
        longest = Math.max(longest, performance.now() - last);
        last = performance.now();
    }, 10);
"""

# A frame may show the last picture again. A new one is in another texture, or was drawn into this one. The panel draws
# no arrays. The picture is sharp once it has been composed, and the renderer has gone on to refine it.
COUNT_PICTURES = """
    window.pictures = 0;
    window.heights = new WeakMap();
    const {drawArrays, linkProgram, texImage2D} = WebGL2RenderingContext.prototype, composers = new Set();
    WebGL2RenderingContext.prototype.texImage2D = function (...values) {
        heights.set(this.getParameter(this.TEXTURE_BINDING_2D), values[4]);
        texImage2D.apply(this, values);
    };
    WebGL2RenderingContext.prototype.linkProgram = function (linked) {
        const source = this.getAttachedShaders(linked).map(shader => this.getShaderSource(shader)).join();
        if (source.includes("place_from_px") && source.includes("quick_picture"))
            composers.add(linked);
        linkProgram.call(this, linked);
    };
    WebGL2RenderingContext.prototype.drawArrays = function (...values) {
        const offScreen = this.getParameter(this.DRAW_FRAMEBUFFER_BINDING);
        const texture = offScreen ? this.getFramebufferAttachmentParameter(
            this.DRAW_FRAMEBUFFER, this.COLOR_ATTACHMENT0, this.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME)
            : this.getParameter(this.TEXTURE_BINDING_2D);
        if (composers.has(this.getParameter(this.CURRENT_PROGRAM)))
            window.composed = document.title;
        else if (offScreen)
            window.sharp = window.composed;
        if (offScreen)
            window.redrawn ||= texture === window.shown;
        else if (texture && (texture !== window.shown || window.redrawn))
            Object.assign(window, {shown: texture, redrawn: false, pictured: document.title, pictures: pictures + 1});
        drawArrays.apply(this, values);
    };
"""


def first_picture_ms(tab, title):
    """When the device had finished the first frame of that scene, by the page's clock."""
    tab.until(lambda: tab.value("window.pictured") == f"{title} - segmarch", "a picture")
    tab.value("clearInterval(window.watch)")  # Reading a pixel is a pause of our own.
    return tab.value("graphics.screen.readPixels(0, 0, 1, 1, graphics.screen.RGBA, graphics.screen.UNSIGNED_BYTE, "
                     "new Uint8Array(4)), performance.now()")


def place_of_node(scene, node_id):
    """Through the file's own camera, which is in perspective with Y up."""
    records = {}
    with open(scene) as lines:
        for line in lines:
            for name in ("camera ", f"node {node_id} "):
                if line.startswith(name):
                    records[name[0]] = [float(word) for word in line[len(name):].split() if "=" not in word]
    eye, target, fov = records["c"][:3], records["c"][3:6], records["c"][6]
    x, y, z = forward = [(b - a) / math.dist(eye, target) for a, b in zip(eye, target)]
    level = math.hypot(x, z)
    right, up = (-z / level, 0, x / level), (-x * y / level, level, -z * y / level)
    across, above, depth = (sum(c * (p - e) for c, p, e in zip(axis, records["n"], eye))
                            for axis in (right, up, forward))
    pixels = SIZE[1] / 2 / math.tan(math.radians(fov / 2)) / depth
    return SIZE[0] / 2 + across * pixels, SIZE[1] / 2 - above * pixels


def drag(tab, name, x, y):
    """New pictures a second, and the browser's processor time for each, while the node there goes round and round."""
    # A drag redraws only what it moves once there is a sharp picture.
    tab.until(lambda: tab.value("window.sharp") == f"{name} - segmarch", "a sharp picture")
    tab.mouse("mouseMoved", x, y)
    tab.mouse("mousePressed", x, y, button="left", buttons=1, clickCount=1)
    step = 0
    for seconds in (SETTLING_SECONDS, TIMED_SECONDS):
        start, frames, spent = time.monotonic(), tab.value("pictures"), tab.chromium.cpu_seconds()
        while time.monotonic() < start + seconds:
            step += 1
            tab.chromium.post("Input.dispatchMouseEvent", tab.session, type="mouseMoved", button="left", buttons=1,
                              x=x + 60 * math.sin(step / 30), y=y - 40 + 40 * math.cos(step / 30))
            time.sleep(0.008)
            if step % 50 == 0:
                tab.value("0")  # which reads the answers, before they fill the pipe
        frames = tab.value("pictures") - frames
        rate, cost = frames / (time.monotonic() - start), (tab.chromium.cpu_seconds() - spent) / max(frames, 1)
    tab.mouse("mouseReleased", x + 30, y, button="left", buttons=0, clickCount=1)
    tab.titled(f"{name} *")  # An orbit would have left nothing to save.
    tab.key("z", CTRL)
    tab.titled(name)
    return rate, cost


def play(tab):
    """As `drag`, while the scene's clip plays: until it has the full resolution, and then from there on."""
    def pace_until(is_over):
        start, frames, spent = time.monotonic(), tab.value("pictures"), tab.chromium.cpu_seconds()
        while not is_over(time.monotonic() - start):
            time.sleep(0.25)
        seconds, frames = time.monotonic() - start, tab.value("pictures") - frames
        return seconds, frames / seconds, (tab.chromium.cpu_seconds() - spent) / max(frames, 1)

    def rows():
        return tab.value("heights.get(shown)")

    tab.key(" ")
    time.sleep(SETTLING_SECONDS)
    seconds, *pace = pace_until(lambda s: s > MOST_PLAYED_SECONDS or (s > 1 and rows() == SIZE[1]))
    yield f"for its first {SETTLING_SECONDS + seconds:.0f} s", *pace
    yield f"then {rows()} rows high", *pace_until(lambda s: s > TIMED_SECONDS)[1:]
    tab.key(" ")


def measure(chromium, page, trees):
    tab = Tab(chromium, "about:blank", SIZE, keeps_jspi=True)
    tab.call("Page.addScriptToEvaluateOnNewDocument", source=COUNT_PICTURES)
    spent = chromium.cpu_seconds()
    tab.call("Page.navigate", url=page.resolve().as_uri() + "?exact-camera")
    first_s, spent = first_picture_ms(tab, DRAGON.name) / 1000, chromium.cpu_seconds() - spent
    device = tab.value("graphics.screen.getParameter("
                       "graphics.screen.getExtension('WEBGL_debug_renderer_info').UNMASKED_RENDERER_WEBGL)")
    print(f"\n{page.name}, {page.stat().st_size / 1e6:.2f} MB at {SIZE[0]}x{SIZE[1]}, on {device}\n")
    print("| Scene | To the first picture | Its CPU time | Longest pause | Pictures a second | CPU time each "
          "| Memory |")
    print("| --- " * 7 + "|")

    def report(name, opening, rate, cost):
        memory = tab.value("program.HEAPU8.length")
        print(f"| {name} | {opening} | {rate:.1f} | {1000 * cost:.0f} ms | {memory / 1e6:.0f} MB |", flush=True)

    report("The dragon's ear", f"{first_s:.2f} s | {spent:.2f} s |",
           *drag(tab, DRAGON.name, *place_of_node(DRAGON, EAR_ID)))
    if page == PAGE:
        for when, *pace in play(tab):
            report(f"The dragon's clip, {when}", "| |", *pace)
    for count, scene in trees.items():
        place, spent = place_of_node(scene, count * 9 // 10), chromium.cpu_seconds()
        start_ms = tab.value(WATCH_FOR_FREEZES + "performance.now()")
        tab.drop(scene)
        first_s, spent = (first_picture_ms(tab, scene.name) - start_ms) / 1000, chromium.cpu_seconds() - spent
        report(f"`tree {count}`", f"{first_s:.2f} s | {spent:.2f} s | {tab.value('longest'):.0f} ms",
               *drag(tab, scene.name, *place))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("segments", nargs="*", type=int, default=[10_000, 1_000_000], help="of each tree")
    parser.add_argument("--gpu", action="store_true", help="ask Chromium for the machine's GPU, and not SwiftShader")
    parser.add_argument("--against", type=Path, help="another page with the same default scene, to measure first")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        trees = {count: Path(folder, f"tree-{count}.seg") for count in options.segments}
        for count, scene in trees.items():
            subprocess.run([ROOT / "build/tests/bench/make_scene", f"tree {count}", scene], check=True)
        for page in filter(None, (options.against, PAGE)):
            chromium = Chromium(tempfile.mkdtemp(dir=folder), *(["--enable-gpu"] if options.gpu else []))
            try:
                measure(chromium, page, trees)
            finally:
                chromium.close()


if __name__ == "__main__":
    main()
