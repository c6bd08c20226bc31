"""The phone's screen, with touch events alone."""

import math
from urllib.parse import unquote

from page_case import ARM, PageCase, numbers, picture

UPRIGHT, SIDEWAYS = (390, 664), (750, 340)


def nodes(scene):
    """Each as its x, y, z and radius, and its colour."""
    rows = [line.split()[2:] for line in scene.decode().splitlines() if line.startswith("node ")]
    return [([float(word) for word in row if "=" not in word],
             next((word[6:] for word in row if word.startswith("color=")), None)) for row in rows]


def middle(size):
    return size[0] / 2, size[1] / 2


def beside(place, across, down):
    return place[0] + across, place[1] + down


class TouchTest(PageCase):
    def phone(self, size=UPRIGHT, name="arm.seg"):
        tab = self.served(name, "&grid=0", size=size, touch=True)
        tab.find("Menu")
        return tab

    def saved(self, tab, name="arm.seg"):
        tab.tap("Save")
        return tab.download(name)

    def choose(self, tab, *labels):
        """Scrolls the menu down to each."""
        tab.tap("Menu")
        x, y = tab.find("Edit")[1:]
        for label in labels:
            for _ in range(10):
                if not any(label in shown for shown in tab.labels()):
                    tab.swipe((x, y + 200), (x, y + 20))
            tab.tap(label)

    def test_a_menu_unfolds_and_scrolls_and_runs_only_what_is_tapped(self):
        for size in (UPRIGHT, SIDEWAYS):
            tab = self.phone(size)
            scene = self.saved(tab)
            tab.tap("Menu")
            for menu, item in (("Sculpt", "Smooth"), ("Edit", "Undo")):
                tab.tap(menu)
                tab.find(item)
                _, x, y = tab.find(menu)
                before = tab.controls()
                tab.swipe((x, y + 200), (x, y + 100))
                self.assertNotEqual(tab.controls(), before)
                tab.swipe((x, 80), (x, size[1] - 10))
            tab.tap((size[0] - 80, size[1] / 2))
            self.assertEqual(self.saved(tab), scene)
            self.choose(tab, "Sculpt", "Flip")
            self.assertEqual(numbers(self.saved(tab), "node 2")[0], 1.5)

    def test_a_gesture_follows_the_finger_until_it_is_done_or_cancelled(self):
        tab, node = self.phone(), middle(UPRIGHT)
        scene = self.saved(tab)
        for ending in ("Cancel", "Done"):
            self.assertEqual(self.saved(tab), scene)
            tab.tap(node, "Add")
            tab.swipe(beside(node, 20, -20), beside(node, 60, -150))
            tab.tap(ending)
        (x, y, z, _), _ = nodes(self.saved(tab))[3]
        self.assertGreater(y, 1)
        self.assertAlmostEqual(x / y, 60 / 150, delta=0.02)
        tab.tap("Undo")
        self.assertEqual(self.saved(tab), scene)

    def test_a_finger_need_not_be_exact_and_a_pinch_moves_no_node(self):
        self.write("thin.seg", ARM.replace("0.3  color", "0.02  color"))
        tab, node = self.phone(SIDEWAYS, "thin.seg"), middle(SIDEWAYS)
        scene = self.saved(tab, "thin.seg")
        tab.swipe(beside(node, 16, 0), beside(node, 16, -60))
        moved = self.saved(tab, "thin.seg")
        self.assertGreater(numbers(moved, "node 1")[1], 0.5)
        self.assertEqual(numbers(moved, "camera"), numbers(scene, "camera"))
        tab.tap("Undo")

        dragged, second = beside(node, -20, 0), beside(node, 60, 0)
        for kind, places in (("touchStart", [node]), ("touchMove", [dragged]), ("touchStart", [dragged, second]),
                             ("touchMove", [beside(node, -60, 0), beside(node, 100, 0)]), ("touchEnd", [])):
            tab.touch(kind, places)
            tab.redrawn()
        zoomed = self.saved(tab, "thin.seg")
        self.assertEqual(nodes(zoomed), nodes(scene))
        camera = numbers(zoomed, "camera")
        self.assertAlmostEqual(math.dist(camera[:3], camera[3:6]), 6 / 2, delta=0.01)

    def test_the_sheet_and_the_toolbars_cover_none_of_a_framed_scene(self):
        self.write("red.seg", "segmarch 1\n" + "".join(f"node {i + 1} {i % 2} {i // 2} 0 0.1 color=ff0000\n"
                                                       for i in range(4)))
        for size in (UPRIGHT, SIDEWAYS):
            tab = self.phone(size, "red.seg")
            tab.tap("Panel", "Frame")
            self.assertLessEqual({"Save", "Undo", "Selection"}, set(tab.labels()))

            def balls():
                shown = picture(tab.screenshot())
                red = {(x, y) for x in range(size[0]) for y in range(size[1])
                       if shown.getpixel((x, y))[0] > 50 + 2 * shown.getpixel((x, y))[1]}
                sizes = []
                while red:
                    ball = [red.pop()]
                    for x, y in ball:
                        near = red & {(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)}
                        red -= near
                        ball += near
                    sizes += [len(ball)] if len(ball) > 20 else []
                return sizes

            tab.until(lambda: len(found := balls()) == 4 and min(found) > 0.5 * max(found), "four whole balls")

    def test_a_field_brings_up_the_keyboard_within_the_tap(self):
        tab = self.phone()
        tab.tap(middle(UPRIGHT), "Panel")
        tab.value("addEventListener('touchend', () => window.focused = document.activeElement.tagName)")
        tab.tap("X")
        self.assertEqual(tab.value("[focused, keyboard.field.value]"), ["INPUT", "0"])
        tab.call("Input.insertText", text="3/4")  # as an on-screen keyboard does, with no key events
        tab.tap(tab.place_of("button[type=submit]"))
        self.assertTrue(tab.value("keyboard.form.hidden"))
        self.assertEqual(numbers(self.saved(tab), "node 1")[0], 0.75)

    def test_a_typed_emoji_is_saved_and_outlives_an_edit(self):
        tab = self.served("wave.seg", "&pose=up", size=UPRIGHT, touch=True)
        tab.tap("Panel")
        tab.swipe((30, 560), (30, 440))
        for typed, name in (("é🙌", "é🙌"), ("🦊", "é🙌🦊")):
            tab.tap("pose name")
            tab.value("keyboard.field.value === 'up' || keyboard.field.setSelectionRange(99, 99)")
            tab.call("Input.insertText", text=typed)
            tab.tap(tab.place_of("button[type=submit]"))
            self.assertIn(f"\npose {name}\n", unquote(self.saved(tab, "wave.seg").decode()))

    def test_the_sheet_starts_at_its_top_for_other_content(self):
        tab = self.phone()
        tab.tap(middle(UPRIGHT), "Panel")
        for tool in ("Sketch", "Size"):
            tab.swipe((30, 560), (30, 380))
            self.assertNotIn("Groups", tab.labels())
            tab.tap(tool)
            tab.find("Groups")

    def test_a_lock_says_which_way_the_gesture_goes(self):
        tab, node = self.phone(), middle(UPRIGHT)
        tab.tap(node, "Add")
        tab.swipe(beside(node, 20, -20), beside(node, 60, -150))
        tab.tap("Along Y", "Done")
        (x, y, z, _), _ = nodes(self.saved(tab))[3]
        self.assertEqual((x, y > 1, z), (0, True, 0))
        self.choose(tab, "Edit", "Rotate")
        tab.find("About Y")

    def test_a_link_opens_the_lesson_that_has_a_segment_through_the_origin(self):
        tab = self.tab(f"{self.site}/segmarch.html?controls&learn=crossing", size=UPRIGHT, touch=True)
        tab.find("Parallel")
        tab.reload()
        tab.find("Parallel")

    def test_a_long_dialog_keeps_its_buttons_in_sight_and_scrolls(self):
        tab = self.phone(SIDEWAYS)
        self.choose(tab, "Export", "STL")
        self.assertNotIn("Thin branches", tab.labels())
        tab.find("Cancel")
        for _ in range(2):
            tab.swipe((200, 300), (200, 60))
        tab.find("Thin branches")
        for _ in range(2):
            tab.swipe((200, 100), (200, 320))
        tab.tap("Export")
        self.assertGreater(len(tab.download("arm.stl")), 5000)

    def test_a_stroke_is_sketched_from_beside_a_node(self):
        tab, node = self.phone(), middle(UPRIGHT)
        tab.tap("Sketch")
        tab.swipe(beside(node, 12, 0), beside(node, 120, -120))
        scene = self.saved(tab)
        self.assertGreater(len(nodes(scene)), 3)
        self.assertEqual(scene.count(b"\nsegment "), len(nodes(scene)) - 1)

    def test_the_timeline_scrubs_and_a_key_is_dragged(self):
        tab = self.phone(name="wave.seg")
        tab.tap("Play", "Pause")
        first, key = tab.find("key 1")[1:], tab.find("key 2")[1:]
        half = (key[0] - first[0]) / 2
        tab.swipe(beside(key, 0, 24), beside(key, -half, 24))
        tab.find("wave at 0.50 s")
        tab.titled("wave.seg")
        tab.swipe(beside(key, 12, -10), beside(key, half, -10))
        tab.tap("Model")
        self.assertIn(b"\nkey 1.5 up\n", self.saved(tab, "wave.seg"))

    def test_a_link_opens_a_lesson_whose_points_follow_a_finger(self):
        tab = self.served(more="&learn=raymarching", size=UPRIGHT, touch=True)
        tab.find("Newton's steps")
        eye = tab.find("point 1")[1:]
        tab.swipe(beside(eye, 12, 0), beside(eye, 12, -50))
        self.assertAlmostEqual(tab.find("point 1")[2], eye[1] - 50, delta=2)
        tab.tap("Close")
        tab.find("Menu")

    def test_a_mirrored_coloured_and_posed_figure_is_made_and_saved(self):
        tab, body = self.phone(), middle(UPRIGHT)
        self.choose(tab, "File", "New")
        tab.titled("untitled.seg")
        hand = beside(body, 150, 0)
        tab.tap("Mirror", "Add", "Size")
        tab.swipe(beside(body, 0, 150), beside(body, 60, 150))
        tab.tap("Done", "Add", beside(body, 75, 0), "Next", hand, "Done")
        tab.tap("Panel", "#e0605a", "Panel", "Pose")
        tab.swipe(hand, beside(body, 90, -80))
        tab.tap("Save")
        tab.find("Cancel")
        tab.tap("Save")
        figure = sorted(nodes(tab.download("untitled.seg")))
        self.assertEqual([color for _, color in figure], ["e0605a", None, None, None, "e0605a"])
        for (left, _), (right, _) in zip(figure, reversed(figure)):
            self.assertLess(math.dist(left, [-right[0], *right[1:]]), 1e-6)
        centre, elbow, tip = (place[:3] for place, _ in figure[2:])
        self.assertAlmostEqual(math.dist(centre, elbow) / math.dist(elbow, tip), 1, delta=0.05)
        self.assertAlmostEqual((tip[1] - centre[1]) / tip[0], 80 / 90, delta=0.1)
