"""The network between the proxy and a pod.

A request fails if it crosses the pod's closing of an idle connection. On a real network that window is a round trip,
and on loopback it is next to nothing. This widens it, in every case alike, so that a few requests are enough to hit it.
"""

from __future__ import annotations

import selectors
import socket
import socketserver
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

CLOSE_TRAVELS_FOR = 3


class Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128


@contextmanager
def to_pod(path: Path) -> Iterator[int]:
    """Gives a port that leads to the pod's socket."""

    class Handler(socketserver.BaseRequestHandler):
        def handle(self) -> None:
            with suppress(OSError), socket.socket(socket.AF_UNIX) as pod:
                pod.connect(str(path))
                relay(self.request, pod)

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()


def relay(proxy: socket.socket, pod: socket.socket) -> None:
    with selectors.PollSelector() as selector:
        selector.register(proxy, selectors.EVENT_READ, (proxy, pod))
        selector.register(pod, selectors.EVENT_READ, (pod, proxy))
        while True:
            source, sink = selector.select()[0][0].data
            if not (data := source.recv(65536)):
                break
            sink.sendall(data)
        if source is pod:
            selector.unregister(pod)
            selector.select(CLOSE_TRAVELS_FOR)
