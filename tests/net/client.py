"""A client of foraged, written from forage.capnp and docs/protocol.md alone.

Usage: client.py SCHEMA PORT
"""

import socket
import struct
import sys
from typing import Any

import capnp


class Connection:
    def __init__(self, schema_path: str, port: int) -> None:
        self.schema = capnp.load(schema_path)
        self.socket = socket.create_connection(("127.0.0.1", port))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.input = self.socket.makefile("rb")
        self.calls = 0
        self.send(hello={"version": 1})
        self.receive()

    def send(self, **body: dict[str, Any]) -> None:
        self.calls += 1
        call = self.schema.Call.new_message(id=self.calls, body=body)
        self.socket.sendall(call.to_bytes())

    def receive(self) -> dict[str, Any]:
        table = self.input.read(8)
        segments = struct.unpack_from("<I", table)[0] + 1
        table += self.input.read(segments // 2 * 8)
        words = sum(struct.unpack_from(f"<{segments}I", table, 4))
        with self.schema.Reply.from_bytes(table + self.input.read(words * 8)) as reply:
            body: dict[str, Any] = reply.body.to_dict()
            return body


def main() -> None:
    daemon = Connection(sys.argv[1], int(sys.argv[2]))
    edges = [{"add": {"user": "ben", "item": item}} for item in ("kettle", "teapot")]
    daemon.send(importBegin={})
    daemon.send(importRows={"rows": edges})
    daemon.send(importEnd={})
    daemon.send(request={"write": {"changes": [{"add": {"user": "ana", "item": "kettle"}}]}})
    daemon.send(request={"recommend": {"user": "ana"}})
    daemon.send(request={"recommend": {"user": "ana", "top": 10**9}})

    _, _, imported, written, recommended, refused = (daemon.receive() for _ in range(6))
    print("imported", imported["imported"]["rows"])
    print("applied", written["answer"]["write"]["applied"])
    print("recommended", *(item["id"] for item in recommended["answer"]["recommend"]["items"]))
    print("refused", refused["error"]["code"])


if __name__ == "__main__":
    main()
