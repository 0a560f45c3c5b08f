"""What the two processes say to each other. Both are the same code, run by the same user."""

import marshal
from _socket import socket

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

READY = "ready"
"""The resident's first word. Until it is said, nothing was done, so the client may go elsewhere."""


def send(connection: socket, message: "Any") -> None:
    data = marshal.dumps(message)
    connection.sendall(len(data).to_bytes(8) + data)


def receive(connection: socket) -> "Any":
    return marshal.loads(_exactly(connection, int.from_bytes(_exactly(connection, 8))))


def _exactly(connection: socket, size: int) -> bytearray:
    data = bytearray()
    while len(data) < size:
        if not (piece := connection.recv(min(size - len(data), 2**20))):
            raise ConnectionResetError
        data += piece
    return data
