"""An nginx of our own on loopback. It is the one that scripts/test installs, unless NGINX_BIN names another."""

from __future__ import annotations

import grp
import os
import resource
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

TOOLS = Path(__file__).resolve().parents[2] / ".tools"
CONFIG = """
{user}
daemon off;
master_process off;
pid nginx.pid;
error_log error.log info;
events {{ worker_connections {files}; multi_accept on; }}
http {{
    log_format brief '$status $server_protocol $connection';
    access_log access.log brief buffer=64k;
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
    {upstreams}
    server {{
        listen 127.0.0.1:{port} backlog=4096 {ssl};
        {server}
    }}
}}
"""


@contextmanager
def serving(folder: Path, server: str, upstreams: str = "", tls: bool = False) -> Iterator[int]:
    """Gives the port, which accepts connections at once: nginx inherits the socket, as it does in an upgrade."""
    with socket.create_server(("127.0.0.1", 0), backlog=4096) as listener:
        listener.setblocking(False)
        port = listener.getsockname()[1]
        # As root, nginx insists on an account for its workers although it starts none.
        user = f"user root {grp.getgrgid(0).gr_name};" if os.geteuid() == 0 else ""
        config = CONFIG.format(
            files=allow_open_files(), user=user, port=port, server=server, upstreams=upstreams, ssl="ssl" * tls
        )
        (folder / "nginx.conf").write_text(config)
        (folder / "access.log").unlink(missing_ok=True)
        program = os.environ.get("NGINX_BIN") or TOOLS / "nginx/sbin/nginx"
        command = [program, "-p", folder, "-c", "nginx.conf", "-e", "error.log"]
        process = subprocess.Popen(command, env={"NGINX": f"{listener.fileno()};"}, pass_fds=[listener.fileno()])
    try:
        yield port
        if process.poll() is not None:
            raise RuntimeError(f"nginx stopped:\n{(folder / 'error.log').read_text()[-2000:]}")
    finally:
        process.terminate()
        process.wait()


def allow_open_files() -> int:
    """Enough, if the system permits, for all the requests that `prove` lets wait."""
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    files = 10_240 if hard == resource.RLIM_INFINITY else min(10_240, hard)
    resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
    return files


def logged(folder: Path) -> list[list[str]]:
    """The status, protocol and connection of each request, once nginx has stopped."""
    return [line.split() for line in (folder / "access.log").read_text().splitlines()]
