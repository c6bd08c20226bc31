"""The page's size, its time to the first picture, and a drag, as tests/bench/bench_viewer.c times one in the window.

`./dev web bench [SEGMENTS...]` runs it. --gpu asks Chromium for the machine's GPU, and not for SwiftShader.
"""

import math
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from chromium import Chromium, Tab

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "build-web/segmarch.html"
SIZE = (1280, 720)
SHARPENING_SECONDS, SETTLING_SECONDS, TIMED_SECONDS = 20, 1.5, 5
EAR, BRANCH = (742, 176), (490, 500)  # of the dragon, and of the trees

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
# no arrays.
COUNT_PICTURES = """
    window.pictures = 0;
    const {drawArrays} = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.drawArrays = function (...values) {
        const offScreen = this.getParameter(this.DRAW_FRAMEBUFFER_BINDING);
        const texture = offScreen ? this.getFramebufferAttachmentParameter(
            this.DRAW_FRAMEBUFFER, this.COLOR_ATTACHMENT0, this.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME)
            : this.getParameter(this.TEXTURE_BINDING_2D);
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


def drag(tab, x, y):
    """New pictures a second, while what is at that place goes round and round."""
    time.sleep(SHARPENING_SECONDS)  # A drag redraws only what it moves once there is a sharp picture.
    tab.mouse("mouseMoved", x, y)
    tab.mouse("mousePressed", x, y, button="left", buttons=1, clickCount=1)
    step = 0
    for seconds in (SETTLING_SECONDS, TIMED_SECONDS):
        start, frames = time.monotonic(), tab.value("pictures")
        while time.monotonic() < start + seconds:
            step += 1
            tab.chromium.post("Input.dispatchMouseEvent", tab.session, type="mouseMoved", button="left", buttons=1,
                              x=x + 60 * math.sin(step / 30), y=y - 40 + 40 * math.cos(step / 30))
            time.sleep(0.008)
            if step % 50 == 0:
                tab.value("0")  # which reads the answers, before they fill the pipe
        rate = (tab.value("pictures") - frames) / (time.monotonic() - start)
    tab.key("Escape")
    tab.mouse("mouseReleased", x, y, button="left", buttons=0, clickCount=1)
    return rate


def main():
    flags = ["--enable-gpu"] if "--gpu" in sys.argv else []
    counts = [word for word in sys.argv[1:] if word != "--gpu"] or ["10000", "1000000"]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        chromium = Chromium(folder, *flags)
        try:
            tab = Tab(chromium, "about:blank", SIZE)
            tab.call("Page.addScriptToEvaluateOnNewDocument", source=COUNT_PICTURES)
            tab.call("Page.navigate", url=PAGE.as_uri())
            first_s = first_picture_ms(tab, "creature.seg") / 1000
            device = tab.value("graphics.screen.getParameter("
                               "graphics.screen.getExtension('WEBGL_debug_renderer_info').UNMASKED_RENDERER_WEBGL)")
            print(f"A page of {PAGE.stat().st_size / 1e6:.2f} MB at {SIZE[0]}x{SIZE[1]}, on {device}\n")
            print("| Scene | To the first picture | Longest pause | Frames a second, dragging | Memory |")
            print("| --- | --- | --- | --- | --- |")

            def report(name, seconds, pause, place):
                rate, memory = drag(tab, *place), tab.value("program.HEAPU8.length")
                print(f"| {name} | {seconds:.2f} s | {pause} | {rate:.1f} | {memory / 1e6:.0f} MB |", flush=True)

            report("The default scene", first_s, "", EAR)
            for count in counts:
                scene = Path(folder, f"tree-{count}.seg")
                subprocess.run([ROOT / "build/tests/bench/make_scene", f"tree {count}", scene], check=True)
                start_ms = tab.value(WATCH_FOR_FREEZES + "performance.now()")
                tab.drop(scene)
                report(f"`tree {count}`", (first_picture_ms(tab, scene.name) - start_ms) / 1000,
                       f"{tab.value('longest'):.0f} ms", BRANCH)
        finally:
            chromium.close()


if __name__ == "__main__":
    main()
