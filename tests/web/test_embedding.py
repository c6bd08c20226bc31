"""The picture alone, in an iframe of another page."""

from page_case import PageCase, difference, picture

HOST = """<!DOCTYPE html><meta name="viewport" content="width=device-width"><body style="margin: 0">
<iframe src="{}" style="border: 0; width: 320px; height: 240px; margin: {}px 0 2000px; display: block"></iframe>"""
NODE, BACKDROP = (160, 120), (260, 60)


class EmbeddingTest(PageCase):
    def host(self, address="segmarch.html?embed&controls&open=arm.seg", below=0, **options):
        self.write("host.html", HOST.format(address, below))
        tab = self.tab(f"{self.site}/host.html", size=(320, 240), **options)
        tab.until(lambda: tab.value("window.frames[0]?.eval('typeof start') === 'function'"), "the frame")
        tab.frame = "frames[0]"
        return tab

    def test_a_visitor_orbits_and_drags_and_the_host_keeps_its_keys_and_wheel(self):
        tab = self.host()
        tab.titled("arm.seg")
        tab.until(lambda: tab.labels() == [], "the picture alone")
        tab.value("parent.keys = ''; parent.addEventListener('keydown', event => parent.keys += event.key)")
        tab.drag(NODE, (NODE[0], NODE[1] - 40))
        tab.find("Undo")
        before = picture(tab.screenshot())
        tab.drag(BACKDROP, (160, 60))
        tab.until(lambda: difference(picture(tab.screenshot()), before) > 2, "an orbit")
        tab.type("ax")
        self.assertEqual(tab.value("parent.keys"), "ax")
        tab.mouse("mouseWheel", *BACKDROP, deltaX=0, deltaY=120)
        tab.until(lambda: tab.value("parent.scrollY"), "a scroll")

        self.assertEqual(tab.value("document.querySelector('a').search"), "?embed=0&controls=&open=arm.seg")
        self.assertFalse(tab.reload())
        tab.frame = None
        self.assertEqual(tab.value("indexedDB.databases().then(all => all.length + localStorage.length)"), 0)

    def test_a_swipe_scrolls_the_host_unless_it_starts_on_a_node_after_a_tap(self):
        tab = self.host(touch=True)
        tab.titled("arm.seg")

        def scrolls_from(x, y):
            tab.swipe((x, y), (x, y - 60))
            tab.until(lambda: tab.value("parent.scrollY"), "a scroll")
            tab.until(lambda: tab.value("parent.scrollTo(0, 0), new Promise(resolve => "
                                        "setTimeout(() => resolve(parent.scrollY === 0), 300))"), "the top")
            tab.redrawn()
            self.assertEqual(tab.labels(), [])

        scrolls_from(*NODE)
        tab.tap(BACKDROP)
        scrolls_from(260, 160)
        scrolls_from(*NODE)
        tab.tap(NODE)
        tab.swipe(NODE, (NODE[0], NODE[1] - 60))
        tab.find("Undo")
        self.assertEqual(tab.value("parent.scrollY"), 0)

    def test_a_clip_plays_but_nothing_is_drawn_out_of_sight(self):
        tab = self.host("segmarch.html?embed&controls&open=wave.seg&play", below=1000)
        self.assertIsNone(tab.value("new Promise(resolve => setTimeout(() => resolve(program), 1000))"))
        tab.value("parent.scrollTo(0, 1000)")
        tab.find("Pause")
        tab.value("parent.scrollTo(0, 0)")
        tab.until(lambda: not tab.value("embed.isInSight"), "news of the scroll")
        self.assertEqual(tab.draws_during(1), 0)
        frames = tab.frames()
        tab.value("parent.scrollTo(0, 1000)")
        tab.until(lambda: tab.frames() > frames + 3, "more frames")
        tab.click("Pause")
        tab.find("Play")
        tab.titled("wave.seg")


class SharedPictureTest(PageCase):
    def test_share_can_give_the_picture_alone_which_links_to_the_editor(self):
        tab = self.served("wave.seg", "&clip=wave&time=0.5")
        page = self.folder / "alone.html"
        page.write_bytes(self.export(tab, "wave.html", "File", "Share", "The picture alone"))
        tab = self.tab(page.as_uri() + "?controls")
        tab.until(lambda: tab.labels() == ["Play"], "the picture alone")
        tab = self.tab(tab.value("document.querySelector('a').href"))
        tab.find("wave at 0.50 s")
