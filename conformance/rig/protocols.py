"""`whatif prove` over HTTP/1.1 and HTTP/2, with and without TLS, held against nginx's own log."""

from __future__ import annotations

import subprocess
from collections.abc import Iterator
from pathlib import Path

from rig import nginx
from rig.whatif import ask

REQUESTS = 40
LOAD = [f"--rate={2 * REQUESTS}", "--duration=500ms"]
ROUTES = "location / { return 200 ok; } location /broken { return 502; }"
CERTIFICATE = "ssl_certificate site.crt; ssl_certificate_key site.key;"


def differences(whatif: str, folder: Path) -> Iterator[str]:
    """Each way in which a count is not what nginx logged, or a failure is not named as it should be."""
    make_certificate(folder)
    trusted = f"--cacert={folder}/site.crt"
    # The URL, the flags, whether nginx offers HTTP/2, and how every request should fail.
    trials = [
        ("http://shop.test", [], True, None),
        ("http://shop.test", ["--http2"], True, None),
        ("https://shop.test", [trusted], True, None),
        ("https://shop.test", [trusted, "--http2", "--body=hello"], True, None),
        ("https://shop.test/broken", [trusted, "--http2"], True, "502"),
        ("https://other.test", ["--insecure"], True, None),
        ("https://other.test", [trusted], True, "tls"),
        ("https://shop.test", [], True, "tls"),
        ("https://shop.test", [trusted, "--http2"], False, "tls"),
    ]
    for url, flags, offers_http2, fault in trials:
        server = f"{ROUTES} {CERTIFICATE} http2 {'on' if offers_http2 else 'off'};"
        with nginx.serving(folder, server, tls=url.startswith("https")) as port:
            answer = ask(whatif, "prove", url, f"--connect-to=127.0.0.1:{port}", *LOAD, *flags)
        log = nginx.logged(folder)
        line = [fault or "200", "HTTP/2.0" if "--http2" in flags else "HTTP/1.1"]
        expected = (REQUESTS, {fault: REQUESTS} if fault else {}, [] if fault == "tls" else [line] * REQUESTS)
        found = (answer["requests"], answer["failures"], [entry[:2] for entry in log])
        if found != expected:
            yield f"{url} {' '.join(flags)}: expected {expected}, found {found}"


def make_certificate(folder: Path) -> None:
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-keyout", "site.key"]
    site = ["-subj", "/CN=shop.test", "-addext", "subjectAltName=DNS:shop.test", "-addext", "basicConstraints=CA:FALSE"]
    subprocess.run(
        ["openssl", "req", "-x509", *key, *site, "-out", "site.crt"], cwd=folder, capture_output=True, check=True
    )
