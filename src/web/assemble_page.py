"""Makes the one-file page: assemble_page.py PROGRAM.js PROGRAM.wasm ICON.svg NOTICES OUT.html."""

import base64
import gzip
import html
import re
import sys
from pathlib import Path

MOST_BYTES = 5_000_000
SCRIPTS = ("link", "threads", "graphics", "input", "touch", "keyboard", "embed", "glyphs", "clipboard",
           "files", "recovery", "start")


def assemble(program: Path, code: Path, icon: Path, notices: Path) -> str:
    folder = Path(__file__).parent / "page"
    scripts = "\n".join(path.read_text("utf-8") for path in [program, *(folder / f"{name}.js" for name in SCRIPTS)])
    if re.search("</script|<!--", scripts, re.IGNORECASE):
        sys.exit("a script holds text that would end its element")
    wasm = gzip.compress(code.read_bytes(), mtime=0)
    licences = [f"== {path.relative_to(notices)}\n{path.read_text('utf-8', 'replace')}"
                for path in sorted(notices.glob("*/*"))]
    parts = {
        "NOTICES": html.escape("\n".join(licences), quote=False),
        "ICON": base64.b64encode(icon.read_bytes()).decode(),
        "WASM": base64.b64encode(wasm).decode(),
        "SCRIPTS": scripts,
    }
    return re.sub("@([A-Z]+)@", lambda mark: parts[mark[1]], (folder / "page.html").read_text("utf-8"))


def main() -> None:
    program, code, icon, notices, output = map(Path, sys.argv[1:])
    page = assemble(program, code, icon, notices).encode()
    if len(page) > MOST_BYTES:
        sys.exit(f"the page is {len(page):,} bytes, past its limit of {MOST_BYTES:,}")
    output.write_bytes(page)


if __name__ == "__main__":
    main()
