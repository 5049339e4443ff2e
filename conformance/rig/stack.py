"""nginx as the load balancer, in front of gunicorn servers as the old pods and the new ones."""

from __future__ import annotations

import http.client
import json
import os
import signal
import socket
import subprocess
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from rig import nginx, wire
from rig.cases import IDLE_TIMEOUT, REPLICAS, Case

ENVIRONMENT = {**os.environ, "PYTHONPATH": str(Path(__file__).resolve().parent.parent)}

# Pods are registered while their file exists. A reload would close connections, which a cloud's balancer does not.
# Like an ALB, it retries nothing and answers 503 when it has no target.
ROUTES = """
location / {{
    set $pods "";
    if (-f {folder}/old) {{ set $pods old; }}
    if (-f {folder}/new) {{ set $pods "${{pods}}new"; }}
    if ($pods = "") {{ return 503; }}
    proxy_pass http://$pods;
    proxy_http_version 1.1;
    proxy_set_header Connection "";
    proxy_next_upstream off;
}}
"""


@contextmanager
def running(case: Case, folder: Path) -> Iterator[str]:
    """Gives the address once all pods answer, with the old ones registered. `old.json` holds their process ids."""
    with ExitStack() as parts:
        paths = [folder / f"{index}.sock" for index in range(2 * REPLICAS)]
        processes = [parts.enter_context(pod(case, path)) for path in paths]
        for path in paths:
            wait_for_answer(path)
        ports = [parts.enter_context(wire.to_pod(path)) for path in paths]
        groups = {"old": ports[:REPLICAS], "new": ports[REPLICAS:], "oldnew": ports}
        (folder / "old.json").write_text(json.dumps(processes[:REPLICAS]))
        (folder / "old").touch()
        upstreams = "\n".join(upstream(name, ports) for name, ports in groups.items())
        yield f"127.0.0.1:{parts.enter_context(nginx.serving(folder, ROUTES.format(folder=folder), upstreams))}"


def upstream(name: str, ports: list[int]) -> str:
    servers = "".join(f"server 127.0.0.1:{port} max_fails=0; " for port in ports)
    return f"upstream {name} {{ {servers}keepalive 64; keepalive_timeout {IDLE_TIMEOUT}s; }}"


@contextmanager
def pod(case: Case, path: Path) -> Iterator[int]:
    """A process group stands for the container."""
    program = str(nginx.TOOLS / "gunicorn/bin/gunicorn")
    with socket.socket(socket.AF_UNIX) as listener, path.with_suffix(".log").open("wb") as log:
        listener.bind(str(path))
        listener.listen(128)
        command = [program, f"--bind=fd://{listener.fileno()}", "--no-control-socket", *case.gunicorn_arguments()]
        process = subprocess.Popen(command, env=ENVIRONMENT, stderr=log, pass_fds=[listener.fileno()], process_group=0)
    # Reaped at once, so that the driver sees it end.
    reaper = threading.Thread(target=process.wait)
    reaper.start()
    try:
        yield process.pid
    finally:
        if reaper.is_alive():
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        reaper.join()


def wait_for_answer(path: Path) -> None:
    connection = http.client.HTTPConnection("pod")
    with socket.socket(socket.AF_UNIX) as connection.sock:
        connection.sock.settimeout(120)
        connection.sock.connect(str(path))
        connection.request("GET", "/")
        connection.getresponse().read()
