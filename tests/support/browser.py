"""Exported games in Debian's Chromium, inside a frame from another origin, as on itch.io."""

import functools
import io
import json
import os
import shutil
import socket
import threading
import time
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from PIL import Image

FLAGS = """--use-angle=swiftshader --enable-unsafe-swiftshader --disable-background-networking
--disable-component-update --disable-sync --disable-quic --no-first-run
--autoplay-policy=document-user-activation-required"""
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
PEERS_ON_LOOPBACK = (
    "--allow-loopback-in-peer-connection --disable-features=WebRtcHideLocalIpsWithMdns"
)
TIMEOUT_MILLISECONDS = 240_000
HOST_PAGE = """<link rel="icon" href="data:,"><body style="margin: 0">
<iframe src="{url}" allow="autoplay; fullscreen; gamepad"
  style="border: 0; display: block; width: 100vw; height: 100vh"></iframe>"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def served(folder):
    handler = functools.partial(QuietHandler, directory=str(folder))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def is_cut_off():
    """Whether this is check_web.py's namespace. WebRTC announces itself on any real network."""
    return {name for _, name in socket.if_nameindex()} == {"lo", "nowhere", "nowhere2"}


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        arguments = [*FLAGS.split(), LOOPBACK_ONLY, *PEERS_ON_LOOPBACK.split() * is_cut_off()]
        path = shutil.which("chromium")
        with playwright.chromium.launch(executable_path=path, args=arguments) as browser:
            yield browser


class Tab:
    """`lines` is what the game has printed, and `requests` every address that was asked for."""

    def __init__(self, page):
        self.page, self.lines, self.requests = page, [], []
        page.on("console", lambda message: self.lines.append(message.text))
        page.on("request", lambda request: self.requests.append(request.url))

    @property
    def frame(self):
        return self.page.frames[-1]

    @property
    def error(self):
        return self.frame.locator("#error").text_content()

    def wait_to_start(self):
        """Until the first frame, an error or the game's end."""
        is_over = "document.getElementById('again')?.hidden === false"
        self.frame.wait_for_function(f"performance.getEntriesByName('first frame')[0] || {is_over}")

    def wait_for(self, start):
        """The next line that the game prints which starts so."""
        for _ in range(TIMEOUT_MILLISECONDS // 100):
            for at, line in enumerate(self.lines):
                if line.startswith(start):
                    del self.lines[: at + 1]
                    return line
            assert not self.error, self.error
            self.page.wait_for_timeout(100)
        raise AssertionError(f"no line starts with {start!r}: {self.lines[-20:]}")

    def run(self, code):
        """Runs Python in the game's script, between two frames."""
        return self.frame.evaluate("(code) => pyodide.runPython(code)", code)

    def value(self, expression):
        return json.loads(self.run(f"__import__('json').dumps({expression})"))

    def until(self, expression):
        """Its value, once that is true."""
        deadline = time.monotonic() + TIMEOUT_MILLISECONDS / 1000
        while not (value := self.value(expression)):
            assert not self.error, self.error
            assert time.monotonic() < deadline, expression
            self.page.wait_for_timeout(50)
        return value

    def frames(self, count):
        wait = "async (n) => { while (n--) await new Promise(requestAnimationFrame) }"
        self.frame.evaluate(wait, count)

    def picture(self, name=None):
        """With HYPERVIEW_WEB_PICTURES set to a folder, it is kept there too."""
        picture = Image.open(io.BytesIO(self.page.screenshot())).convert("RGB")
        if name and (folder := os.environ.get("HYPERVIEW_WEB_PICTURES")):
            picture.save(f"{folder}/{name}.png")
        return picture


@contextmanager
def opened(browser, folder, size=(400, 300), *, before="", part="", **options):
    """Plays the export in `folder`. `before` is a script that runs first, `part` the URL's end."""
    host = folder.with_name(f"{folder.name}-host")
    host.mkdir(exist_ok=True)
    viewport = dict(zip(("width", "height"), size, strict=True))
    with served(folder) as url, served(host) as outer:
        (host / "index.html").write_text(HOST_PAGE.format(url=url + part))
        with browser.new_context(viewport=viewport, **options) as context:
            context.set_default_timeout(TIMEOUT_MILLISECONDS)
            context.add_init_script(before)
            tab = Tab(context.new_page())
            tab.page.goto(outer)
            tab.wait_to_start()
            yield tab
            assert all(it.startswith((url, outer)) for it in tab.requests), tab.requests
