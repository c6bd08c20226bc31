"""Drives headless Chromium through its DevTools pipe, as a user would: with the mouse, the keys and fingers."""

import base64
import json
import os
import select
import shutil
import subprocess
import time
from pathlib import Path

PATIENCE_SECONDS = float(os.environ.get("SEGMARCH_PATIENCE", 180))
ALT, CTRL, SHIFT = 1, 2, 8


class Chromium:
    def __init__(self, folder, *flags):
        self.downloads = Path(folder, "downloads")
        self.downloads.mkdir(exist_ok=True)
        self.events, self.serial, self.unread = [], 0, b""
        command = [shutil.which("chromium") or "chromium-browser", "--headless", "--remote-debugging-pipe",
                   f"--user-data-dir={folder}/profile", "--no-first-run", "--disable-background-networking",
                   "--disable-component-update", "--disable-extensions", "--no-proxy-server", "--disable-gpu-watchdog",
                   "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-dev-shm-usage",
                   *(["--no-sandbox"] if os.geteuid() == 0 else []),
                   *(flags or ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"])]
        # It reads descriptor 3 and writes 4.
        self.process = subprocess.Popen(["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", *command],
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.allow_downloads()

    def allow_downloads(self):
        self.call("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(self.downloads))

    def close(self):
        self.process.stdin.close()  # It ends with its pipe.
        try:
            self.process.wait(20)
        except subprocess.TimeoutExpired:
            self.process.kill()
        self.process.stdout.close()

    def cpu_seconds(self):
        return sum(process["cpuTime"] for process in self.call("SystemInfo.getProcessInfo")["processInfo"])

    def post(self, method, session=None, **params):
        self.serial += 1
        message = {"id": self.serial, "method": method, "params": params, **({"sessionId": session} if session else {})}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        return self.serial

    def call(self, method, session=None, **params):
        serial = self.post(method, session, **params)
        while True:
            while b"\0" not in self.unread:
                ready = select.select([self.process.stdout], [], [], PATIENCE_SECONDS)[0]
                more = self.process.stdout.read(1 << 20) if ready else b""
                if not more:
                    raise RuntimeError(f"Chromium did not answer {method}")
                self.unread += more
            text, self.unread = self.unread.split(b"\0", 1)
            message = json.loads(text)
            if message.get("id") != serial:
                self.events.append(message)
            elif "error" in message:
                raise RuntimeError(f"{method}: {message['error']}")
            else:
                return message["result"]


class Tab:
    """Places are in CSS pixels."""

    def __init__(self, chromium, url, size=(640, 400), ratio=1, touch=False, keeps_jspi=False):
        self.chromium = chromium
        self.frame = None  # the window of an iframe, if the editor is in one
        self.target = chromium.call("Target.createTarget", url="about:blank", newWindow=True)["targetId"]
        self.session = chromium.call("Target.attachToTarget", targetId=self.target, flatten=True)["sessionId"]
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.call("Page.setInterceptFileChooserDialog", enabled=True)
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)
        self.call("Emulation.setTouchEmulationEnabled", enabled=touch, maxTouchPoints=2)
        self.call("Page.addScriptToEvaluateOnNewDocument",  # as in Safari
                  source="delete WebAssembly.Suspending; delete WebAssembly.promising" if not keeps_jspi else "")
        self.resize(size, ratio)
        self.call("Page.navigate", url=url)

    def call(self, method, **params):
        return self.chromium.call(method, self.session, **params)

    def close(self):
        self.chromium.call("Target.closeTarget", targetId=self.target)

    def events(self, method):
        return [event["params"] for event in self.chromium.events
                if event.get("method") == method and event.get("sessionId") == self.session]

    def problems(self):
        """Exceptions, errors on the console, and WebGL's complaints about anything but speed."""
        logged = [event["entry"]["text"] for event in self.events("Log.entryAdded")]
        return ([str(event["exceptionDetails"]) for event in self.events("Runtime.exceptionThrown")] +
                [str(event["args"]) for event in self.events("Runtime.consoleAPICalled") if event["type"] == "error"] +
                [text for text in logged if "INVALID" in text])

    def value(self, expression):
        if self.frame:
            expression = f"{self.frame}.eval({json.dumps(expression)})"
        answer = self.call("Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True)
        if "exceptionDetails" in answer:
            raise RuntimeError(f"{expression}: {answer['exceptionDetails']}")
        return answer["result"].get("value")

    def until(self, find, what):
        end = time.monotonic() + PATIENCE_SECONDS
        while not (found := find()):
            if time.monotonic() > end:
                raise AssertionError(f"no sign of {what}: {self.problems()} {self.message()!r} {self.controls()}")
            time.sleep(0.05)
        return found

    def resize(self, size, ratio):
        self.ratio = ratio
        self.call("Emulation.setDeviceMetricsOverride", width=size[0], height=size[1], deviceScaleFactor=ratio,
                  mobile=False)

    def frames(self):
        return self.value("typeof graphics === 'object' ? graphics.frames : 0")

    def message(self):
        return self.value("document.getElementById('message')?.textContent ?? ''")

    def controls(self):
        """The panel's controls and text, each as (label, x, y)."""
        text = self.frames() and self.value("program.FS.readFile('/tmp/controls', {encoding: 'utf8'})")
        rows = [line.split(" ", 3) for line in (text or "").splitlines()[1:]]
        return [(label, int(x) / self.ratio, int(y) / self.ratio) for _, x, y, label in rows]

    def find(self, words):
        def look():
            controls = self.controls()
            return [c for c in controls if c[0] == words] or [c for c in controls if words in c[0]]
        return self.until(look, words)[-1]

    def titled(self, title):
        self.until(lambda: self.value("document.title") == f"{title} - segmarch" and self.frames(), f"title {title}")

    def reload(self):
        """Agrees to leave, if it is asked. Returns whether it was."""
        def news(method):
            return len(self.events(method))
        loads, questions = news("Page.loadEventFired"), news("Page.javascriptDialogOpening")
        self.chromium.post("Page.reload", self.session)
        self.until(lambda: self.chromium.call("Browser.getVersion") and
                   (news("Page.loadEventFired") > loads or news("Page.javascriptDialogOpening") > questions), "leaving")
        asked = news("Page.javascriptDialogOpening") > questions
        if asked:
            self.call("Page.handleJavaScriptDialog", accept=True)
        self.until(lambda: self.chromium.call("Browser.getVersion") and news("Page.loadEventFired") > loads, "a load")
        return asked

    def labels(self):
        return [label for label, *_ in self.controls()]

    def caught_up(self):
        self.until(lambda: self.value("input.queue.length === 0"), "an empty queue")

    def draws_during(self, seconds):
        return self.value(f"""new Promise(resolve => {{
            let count = 0;
            for (const name of ["clear", "drawArrays", "drawElements", "drawElementsInstanced"])
                graphics.screen[name] = function (...values) {{
                    count++;
                    WebGL2RenderingContext.prototype[name].apply(this, values);
                }};
            setTimeout(() => resolve(count), {1000 * seconds});
        }})""")

    def settle(self):
        """Until the picture is finished. A slow device may be silent for a while, with work still to do."""
        self.until(lambda: self.draws_during(1) == 0 and self.value(
            "threads.all[0].reason === 'page_wait' && !graphics.framePending && "
            "Object.values(program.GL.contexts).every(context => !context?.timers.waiting.length)") and
            self.draws_during(0.3) == 0, "a finished picture")

    def mouse(self, kind, x, y, **more):
        self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, **more)

    def scroll(self, x, y, **more):
        """Returns how far the page was told that it went, which an emulated pixel ratio changes."""
        self.value("window.turn = null; addEventListener('wheel', e => turn = [e.deltaX, e.deltaY], {once: true})")
        self.mouse("mouseWheel", x, y, **more)
        return self.until(lambda: self.value("turn"), "a wheel event")

    def drag(self, start, end):
        self.mouse("mouseMoved", *start)
        self.mouse("mousePressed", *start, button="left", buttons=1, clickCount=1)
        self.mouse("mouseMoved", *end, button="left", buttons=1)
        self.mouse("mouseReleased", *end, button="left", buttons=0, clickCount=1)

    def click(self, *labels):
        for label in labels:
            place = self.find(label)[1:]
            self.drag(place, place)
            self.redrawn()

    def key(self, key, modifiers=0, **more):
        code = key if len(key) > 1 else f"Digit{key}" if key.isdigit() else f"Key{key.upper()}" if key.isalpha() else ""
        self.call("Input.dispatchKeyEvent", type="rawKeyDown", key=key, code=code, modifiers=modifiers, **more)
        self.call("Input.dispatchKeyEvent", type="keyUp", key=key, code=code)

    def type(self, keys):
        for key in keys:
            self.key(key)

    def type_in(self, label, text):
        self.click(label)
        self.key("a", CTRL)
        self.type([*text, "Enter"])

    def fingers(self, *steps):
        """Each step lists where the fingers are."""
        for kind, step in zip(["touchStart"] + ["touchMove"] * (len(steps) - 1) + ["touchEnd"], [*steps, []]):
            self.touch(kind, step)

    def touch(self, kind, places):
        self.call("Input.dispatchTouchEvent", type=kind,
                  touchPoints=[{"x": x, "y": y, "id": i} for i, (x, y) in enumerate(places)])

    def place_of(self, selector):
        box = self.value(f"document.querySelector({json.dumps(selector)}).getBoundingClientRect().toJSON()")
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def swipe(self, start, end):
        self.fingers(*[[(start[0] + (end[0] - start[0]) * i / 4, start[1] + (end[1] - start[1]) * i / 4)]
                       for i in range(5)])
        self.redrawn()

    def tap(self, *targets):
        """Each is a label or a place."""
        for target in targets:
            self.fingers([self.find(target)[1:] if isinstance(target, str) else target])
            self.redrawn()

    def redrawn(self):
        """Until a frame shows what the input so far has done."""
        self.caught_up()
        frames = self.value("input.push({kind: EVENT_REDRAW}), graphics.frames")
        self.until(lambda: self.frames() > frames, "a frame")

    def pick(self, *paths, modifiers=CTRL):
        earlier = len(self.events("Page.fileChooserOpened"))
        self.key("o", modifiers)
        chooser = self.until(lambda: self.value("1") and self.events("Page.fileChooserOpened")[earlier:], "the picker")
        self.call("DOM.setFileInputFiles", files=list(map(str, paths)), backendNodeId=chooser[0]["backendNodeId"])

    def drop(self, *paths):
        data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
        for kind in ("dragEnter", "dragOver", "drop"):
            self.call("Input.dispatchDragEvent", type=kind, x=100, y=100, data=data)

    def download(self, name):
        """Waits for it, and takes it away."""
        path = self.chromium.downloads / name
        self.until(lambda: self.value("1") and path.exists() and path.stat().st_size, f"a download of {name}")
        content = path.read_bytes()
        path.unlink()
        time.sleep(0.11)  # Chromium drops downloads that come in a burst.
        return content

    def screenshot(self):
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])
