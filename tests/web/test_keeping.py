"""Nothing is lost: recovery, downloads, and what a shared page shows."""

from PIL import Image

from chromium import ALT, CTRL, SHIFT
from page_case import ARM, MIDDLE, PageCase, difference, numbers, picture

ABOVE = (MIDDLE[0], MIDDLE[1] - 50)
COPIES = "recovery.result(recovery.database.transaction('slots').objectStore('slots').count())"
PICTURES = "recovery.result(recovery.records(recovery.pictureDatabase).count())"

# The program's clock stands still, so no copy comes due.
STOP_THE_CLOCK = "{const now = performance.now(); performance.now = () => now}"


class KeepingTest(PageCase):
    def test_unsaved_work_is_offered_after_a_reload_but_not_to_another_tab(self):
        tab = self.served()
        tab.drag(MIDDLE, ABOVE)
        tab.until(lambda: tab.value(COPIES), "a recovery copy")
        self.assertNotIn("Recover", self.served().labels())
        self.assertTrue(tab.reload())
        tab.titled("arm.seg")
        tab.click("Recover")
        tab.titled("arm.seg *")
        self.assertGreater(numbers(self.saved(tab), "node 1")[1], 0.5)

    def test_a_reference_picture_comes_back_with_its_scene_and_goes_with_its_copy(self):
        Image.new("RGB", (40, 30), "red").save(self.folder / "red.png")

        def shows():
            red, _, blue = picture(tab.screenshot()).getpixel((MIDDLE[0] + 35, MIDDLE[1] + 35))[:3]
            return red > blue + 80

        tab = self.served()
        tab.drop(self.folder / "red.png")
        tab.until(shows, "the reference picture")
        for _ in range(2):
            tab.until(lambda: tab.value(PICTURES), "a copy of the picture")
            tab.reload()
            tab.titled("arm.seg")
            self.assertFalse(shows())
            tab.click("Recover")
            tab.until(shows, "the recovered picture")
        tab.reload()
        tab.click("Discard")
        tab.until(lambda: tab.value(COPIES) + tab.value(PICTURES) == 0, "empty storage")

    def test_an_edit_just_before_a_page_is_hidden_or_left_is_kept(self):
        tab = self.served()
        tab.value(STOP_THE_CLOCK)
        tab.drag(MIDDLE, ABOVE)
        tab.titled("arm.seg *")
        self.assertEqual(tab.value(COPIES), 0)
        tab.value("Object.defineProperty(document, 'hidden', {value: true, configurable: true});"
                  "document.dispatchEvent(new Event('visibilitychange')); delete document.hidden")
        self.assertEqual(tab.value(COPIES), 1)
        tab.type([*"gx2", "Enter"])
        tab.reload()
        tab.titled("arm.seg")
        tab.click("Recover")
        tab.titled("arm.seg *")
        self.assertEqual(numbers(self.saved(tab), "node 1")[0], 2)

    def test_a_download_that_is_refused_can_be_recovered_until_the_next(self):
        self.addCleanup(self.chromium.allow_downloads)
        self.chromium.call("Browser.setDownloadBehavior", behavior="deny")
        tab = self.served()
        tab.drag(MIDDLE, ABOVE)
        tab.key("s", CTRL)
        tab.find("Downloaded arm.seg")
        tab.key("n", ALT)
        tab.titled("untitled.seg")
        self.assertFalse(tab.reload())
        tab.find("downloaded just now")
        tab.click("Recover")
        tab.titled("arm.seg *")
        self.chromium.allow_downloads()
        self.assertGreater(numbers(self.saved(tab), "node 1")[1], 0.5)

        tab.drop(self.write("leg.seg", ARM))
        tab.titled("leg.seg")
        self.saved(tab, "leg.seg")
        tab.reload()
        tab.find("leg.seg")
        self.assertEqual(tab.labels().count("Recover"), 1)

    def test_all_waiting_copies_are_offered_by_name(self):
        tab = self.served(size=(800, 500))
        for name in ("first.seg", "second.seg"):
            tab.drop(self.write(name, ARM))
            tab.titled(name)
            tab.key("a", CTRL)
            tab.type([*"gx2", "Enter"])
            tab.reload()
            tab.titled("arm.seg")
        tab.find("first.seg")
        self.assertEqual([label for label in tab.labels() if label in ("first.seg", "second.seg")],
                         ["second.seg", "first.seg"])
        tab.click("Recover")  # the lowest
        tab.titled("first.seg *")
        tab.find("second.seg")

    def test_a_name_is_only_a_name(self):
        tab = self.served(size=(800, 500))
        scene = self.saved(tab)
        for typed, name in (("/tmp/one.seg", "one.seg"), ("../state/segmarch/recovery-1.seg", "recovery-1.seg"),
                            ("C:\\work\\two", "two.seg")):
            tab.key("s", CTRL | SHIFT)
            tab.type_in("name", typed)
            self.assertEqual(tab.download(name), scene)
            tab.find(f"Downloaded {name}")
            self.assertEqual(self.saved(tab, name), scene)

    def test_an_export_may_have_the_name_of_the_open_file(self):
        self.native("convert", self.arm, "-o", self.folder / "wire.vtk")
        tab = self.served("wire.vtk")
        self.assertIn(b"CELLS 2", self.export(tab, "wire.vtk", "Export", "VTK"))

    def test_a_shared_page_shows_what_the_sender_saw(self):
        def finished(tab):
            tab.key("Tab")
            tab.until(lambda: not any("Downloaded" in label for label in tab.labels()), "the notice's end")
            tab.settle()
            return picture(tab.screenshot())

        size = (320, 240)
        plain = finished(self.served(size=size))
        sender = self.served(more="&color-by=radius&scale-bar&line-width=40&unit-name=px&skeleton=0", size=size)
        sender.resize((800, 700), 1)
        sender.find("Sculpt")
        sender.click("View", "Ground")
        page = self.folder / "shared.html"
        page.write_bytes(self.export(sender, "arm.html", "File", "Share"))
        sender.resize(size, 1)
        sent = finished(sender)
        receiver = self.tab(page.as_uri() + "?controls", size=size)
        receiver.titled("arm.seg")
        self.assertGreater(difference(sent, plain), 3)
        self.assertLess(difference(finished(receiver), sent), 0.3)

    def test_a_bad_option_in_a_link_is_named(self):
        self.served(more="&color-by=mood").find('color-by must be one of own|type|group|order|distance|radius')

    def test_an_upright_page_opens_what_it_saved_as_it_was(self):
        tab = self.served(size=(200, 340))
        tab.key("Tab")
        self.assertEqual(numbers(self.saved(tab), "camera"), numbers(ARM.encode(), "camera"))
        for notches in (2, -6):  # with the sides cut off, and in sight
            tab.mouse("mouseMoved", 100, 30)
            tab.value(f"input.send(INPUT_WHEEL, {{wheel: {notches}}})")
            cameras = []
            for again in range(3):
                scene = self.saved(tab)
                cameras.append(numbers(scene, "camera"))
                tab.drop(self.write("other.seg", ARM))
                tab.titled("other.seg")
                tab.drop(self.write("arm.seg", scene.decode()))
                tab.titled("arm.seg")
                tab.value("input.pinch(1, 0, 1)")  # so that the file's camera is not merely kept
            for first, last in zip(cameras[0], cameras[-1]):
                self.assertAlmostEqual(first, last, delta=0.15)
        self.write("arm.seg", ARM)
