#!/usr/bin/env python3
"""Checks that a real model can FILL and CLICK through the loop. It needs a server, so CI does not run it.

Usage: scripts/check_local_model.py BASE_URL [PELORUS OPTIONS]

BASE_URL is an OpenAI-compatible base, such as that of `llama-server --jinja`: http://127.0.0.1:8080/v1.
The binary is $PELORUS_BIN, or else target/release/pelorus.
"""

import json
import os
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

# A goal, and no list of instructions, so that the embedded picker leaves it to the model.
TASK = "Sign the guest book: fill the Name textbox with Ada, and then click the Sign button."
FORM = "<title>Guest book</title><form action=/signed><label>Name <input name=name></label><button>Sign</button></form>"
THANKS = "<title>Signed</title><p>The guest book is signed.</p>"
# A small model on a CPU reads a few dozen tokens a second.
LIMITS = ["--max-steps", "6", "--timeout", "900", "--model-timeout", "600"]

signatures: list[str] = []


class GuestBook(BaseHTTPRequestHandler):
    """A form, and the page that records what it sends."""

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        signatures.extend(parse_qs(url.query).get("name", []))
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write((THANKS if url.path == "/signed" else FORM).encode())


def main(base_url: str, options: list[str]) -> int:
    binary = Path(os.environ.get("PELORUS_BIN", Path(__file__).parent.parent / "target/release/pelorus")).resolve()
    if not binary.is_file():
        sys.exit(f"{binary} is missing; run `cargo build --release`, or set PELORUS_BIN")
    server = ThreadingHTTPServer(("127.0.0.1", 0), GuestBook)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    page = f"http://127.0.0.1:{server.server_port}/"
    command = [str(binary), "run", TASK, "--url", page, "--model", "local", "--model-url", base_url, "--json", "-v"]
    with tempfile.TemporaryDirectory() as folder:
        result = subprocess.run([*command, *LIMITS, *options], cwd=folder, stdout=subprocess.PIPE, check=False)
    verdict = json.loads(result.stdout or "{}")
    passed = "Ada" in signatures and verdict.get("model_calls", 0) > 0
    sys.stdout.write(f"{json.dumps(verdict)}\n{'passed' if passed else 'FAILED'}: the server received {signatures}\n")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2:]) if sys.argv[1:] and sys.argv[1].startswith("http") else __doc__)
