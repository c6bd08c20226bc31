"""Drives WebKitGTK and Firefox with WebDriver's commands, each on an X server of its own."""

import base64
import contextlib
import http.client
import json
import os
import socket
import subprocess
import time
from pathlib import Path

from chromium import PATIENCE_SECONDS


def until(find, what):
    end = time.monotonic() + PATIENCE_SECONDS
    while not (found := find()):
        if time.monotonic() > end:
            raise AssertionError(f"no sign of {what}")
        time.sleep(0.1)
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def connect(port):
    def attempt():
        with contextlib.suppress(ConnectionRefusedError):
            return socket.create_connection(("127.0.0.1", port), PATIENCE_SECONDS)
    return until(attempt, "the browser")


class Browser(contextlib.ExitStack):
    """Its downloads go to `downloads`. Leaving it ends all that it started."""

    def __init__(self, folder):
        super().__init__()
        self.home = Path(folder)
        self.downloads = self.home / "Downloads"
        self.downloads.mkdir(parents=True)
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(self.home), "LANG": "C.UTF-8", "NO_AT_BRIDGE": "1",
                            "DBUS_SESSION_BUS_ADDRESS": "disabled:"}

    def run(self, *command, **options):
        options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, **options}
        process = self.enter_context(subprocess.Popen(command, env=self.environment, cwd=self.downloads, **options))
        self.callback(process.terminate)
        return process

    def start_display(self):
        server = self.run("Xvfb", "-displayfd", "1", "-screen", "0", "800x600x24", stdout=subprocess.PIPE)
        self.environment["DISPLAY"] = ":" + server.stdout.readline().decode().strip()

    def go(self, url):
        self.call("Navigate", url=url)

    def value(self, expression):
        # An element's script sees the page's own constants, which a driver's may not.
        return json.loads(self.call("ExecuteScript", args=[expression], script="""
            const script = document.createElement("script"), data = document.documentElement.dataset;
            script.textContent = `document.documentElement.dataset.answer = JSON.stringify((${arguments[0]}) ?? null)`;
            data.answer = "null";
            document.head.append(script);
            script.remove();
            return data.answer;"""))

    def drag(self, start, end):
        def move(place):
            return {"type": "pointerMove", "x": round(place[0]), "y": round(place[1])}
        self.call("PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": [
            move(start), {"type": "pointerDown", "button": 0}, move(end), {"type": "pointerUp", "button": 0}]}])

    def control_key(self, key):
        control = "\ue009"
        steps = [("keyDown", control), ("keyDown", key), ("keyUp", key), ("keyUp", control)]
        self.call("PerformActions", actions=[{"type": "key", "id": "keys",
                                              "actions": [{"type": kind, "value": value} for kind, value in steps]}])

    def screenshot(self):
        return base64.b64decode(self.call("TakeScreenshot"))

    def download(self, name):
        path = self.downloads / name
        return until(lambda: path.exists() and path.read_bytes(), f"a download of {name}")


class WebKit(Browser):
    PATHS = {"Navigate": "url", "ExecuteScript": "execute/sync", "PerformActions": "actions",
             "TakeScreenshot": "screenshot"}

    def start(self):
        self.start_display()
        self.port = free_port()
        (self.home / ".config").mkdir()
        (self.home / ".config/user-dirs.dirs").write_text('XDG_DOWNLOAD_DIR="$HOME/Downloads"\n')
        self.run("WebKitWebDriver", "--host=127.0.0.1", f"--port={self.port}")
        connect(self.port).close()
        answer = self.request("POST", "/session", {"capabilities": {}})
        self.session, self.version = f"/session/{answer['sessionId']}", answer["capabilities"]["browserVersion"]
        self.callback(self.request, "DELETE", self.session)

    def request(self, method, path, body=None):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, PATIENCE_SECONDS)) as connection:
            connection.request(method, path, body and json.dumps(body))
            response = connection.getresponse()
            answer = json.load(response)["value"]
        if response.status != 200:
            raise RuntimeError(f"{path}: {answer}")
        return answer

    def call(self, command, **params):
        return self.request("POST" if params else "GET", f"{self.session}/{self.PATHS[command]}", params or None)


class Firefox(Browser):
    """Debian has no geckodriver, so this speaks Marionette, which has the same commands."""

    def start(self):
        self.start_display()
        port = free_port()
        settings = {"marionette.port": port, "network.dns.disabled": True, "network.proxy.type": 0,
                    "browser.download.folderList": 2, "browser.download.dir": str(self.downloads),
                    "browser.download.alwaysOpenPanel": False, "webgl.force-enabled": True}
        (self.home / "user.js").write_text("".join(f'user_pref("{name}", {json.dumps(value)});\n'
                                                   for name, value in settings.items()))
        self.run("firefox-esr", "--marionette", "--no-remote", "--profile", self.home)
        self.stream = self.enter_context(self.enter_context(connect(port)).makefile("rwb"))
        self.receive()
        self.version = self.call("NewSession")["capabilities"]["browserVersion"]

    def receive(self):
        digits = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(digits)))

    def call(self, command, **params):
        message = json.dumps([0, 1, f"WebDriver:{command}", params]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, answer = self.receive()
        if error:
            raise RuntimeError(f"{command}: {error}")
        return answer.get("value", answer)
