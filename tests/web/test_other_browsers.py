"""Open, drag and save in the two other engines."""

import math

from page_case import SiteCase, numbers, picture
from webdriver import Firefox, WebKit, until


class OtherBrowsersTest(SiteCase):
    def open_drag_and_save(self, kind):
        browser = self.enterContext(kind(self.folder / kind.__name__))
        browser.start()
        print(f"{kind.__name__} {browser.version}", end=" ", flush=True)
        browser.go(f"{self.site}/segmarch.html?open=arm.seg&exact-camera")

        def titled(title):
            self.assertNotIn("cannot run", browser.value("document.getElementById('message').textContent"))
            return browser.value("graphics.frames && document.title") == f"{title} - segmarch"

        def is_red(x, y):
            red, green, _ = picture(browser.screenshot()).getpixel((x, y))
            return red > 1.5 * green

        until(lambda: titled("arm.seg"), "the scene")
        width, height = browser.value("[innerWidth, innerHeight]")
        x, y = width // 2, height // 2
        until(lambda: is_red(x + 10, y), "the node's colour")
        browser.drag((x, y), (x, y - 80))
        until(lambda: titled("arm.seg *") and is_red(x + 10, y - 80) and not is_red(x + 10, y), "the moved node")
        browser.control_key("s")
        moved = numbers(browser.download("arm.seg"), "node 1")[:3]
        self.assertLess(math.dist(moved, (0, 80 / (height / 2) * 6 * math.tan(math.radians(20)), 0)), 0.02)

    def test_webkit(self):
        self.open_drag_and_save(WebKit)

    def test_firefox(self):
        self.open_drag_and_save(Firefox)
