"""What the page's tests share: a browser, a web server, and a scene."""

import functools
import http.server
import io
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path

from PIL import Image, ImageChops, ImageStat

from chromium import CTRL, Chromium, Tab

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "build-web/segmarch.html"
SIZE = (480, 300)
MIDDLE = (240, 150)

# Node 1 is in the middle of the window.
ARM = """segmarch 1
note An arm </script><script>window.injected = 1</script> <!-- é
blend 0.1
camera 0 0 6  0 0 0  40
node 1  0 0 0  0.3  color=d04030
node 2  -1.5 0.5 0  0.2
node 3  -1.5 -1 0  0.25
segment 1 2
segment 2 3
"""
WAVE = ARM.replace("segmarch 1", "segmarch 3") + """pose up
turn 3 0 0 1 -90
clip wave loop=1
key 0 rest
key 1 up
key 2 rest
"""


def numbers(scene, record):
    words = next(line for line in scene.decode().splitlines() if line.startswith(record + " "))[len(record):].split()
    return [float(word) for word in words if "=" not in word]


def picture(png):
    return Image.open(io.BytesIO(png)).convert("RGB")


def difference(a, b):
    """In levels of 255, on average."""
    return sum(ImageStat.Stat(ImageChops.difference(a, b)).mean) / 3


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class SiteCase(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name)
        cls.arm = cls.write("arm.seg", ARM)
        cls.write("wave.seg", WAVE)
        (cls.folder / "segmarch.html").symlink_to(PAGE)
        handler = functools.partial(QuietHandler, directory=cls.folder)
        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        cls.addClassCleanup(server.server_close)
        cls.addClassCleanup(server.shutdown)
        cls.site = f"http://127.0.0.1:{server.server_port}"

    @classmethod
    def write(cls, name, text):
        (cls.folder / name).write_text(text, "utf-8")
        return cls.folder / name


class PageCase(SiteCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.chromium = Chromium(cls.folder)
        cls.addClassCleanup(cls.chromium.close)

    def tab(self, url, **options):
        tab = Tab(self.chromium, url, **{"size": SIZE, **options})
        self.addCleanup(self.finish, tab)
        return tab

    def finish(self, tab):
        problems = tab.problems()
        tab.value("typeof threads === 'object' && (threads.all = [], recovery.database) && recovery.result("
                  "recovery.database.transaction('slots', 'readwrite').objectStore('slots').clear())")
        tab.close()
        self.assertEqual(problems, [])

    def served(self, name="arm.seg", more="", **options):
        tab = self.tab(f"{self.site}/segmarch.html?controls&open={name}{more}", **options)
        tab.titled(name)
        return tab

    def native(self, *arguments):
        return subprocess.run([ROOT / "build/segmarch", *arguments], check=True, capture_output=True).stdout

    def saved(self, tab, name="arm.seg"):
        tab.key("s", CTRL)
        return tab.download(name)

    def export(self, tab, name, *menus):
        tab.click(*(() if menus[0] in tab.labels() else ("More",)), *menus)
        tab.find("Name")
        tab.key("Enter")
        return tab.download(name)
