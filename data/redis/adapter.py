"""Starts redis-server on loopback, and drives it through two connections in RESP3."""

import json
import queue
import socket
import subprocess
import sys
import threading
import time
from typing import Any

ARGUMENTS = ("key", "channel", "text", "ms", "amount")  # in the order in which Redis takes them
printing = threading.Lock()


def say(line: dict[str, Any]) -> None:
    with printing:
        print(json.dumps(line), flush=True)


class Client:
    """A thread reads all that the server sends, and reports a published message as it comes."""

    def __init__(self, number: int, port: int) -> None:
        self.number, self.link = number, socket.create_connection(("127.0.0.1", port))
        self.link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.incoming = self.link.makefile("rb")
        self.replies: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(target=self.listen, daemon=True).start()
        self.ask("HELLO", 3)

    def read(self) -> Any:
        """Redis 7.0 also sends a message in the middle of the reply to EXEC."""
        line = self.incoming.readline()
        kind, rest = line[:1], line[1:-2].decode()
        if kind == b"$":
            return "$" + self.incoming.read(int(rest) + 2)[:-2].decode()
        if kind not in (b"*", b">", b"%"):
            return "nil" if kind == b"_" else rest if line else None
        parts = [self.read() for _ in range(int(rest) * (2 if kind == b"%" else 1))]
        if kind != b">" or parts[0] != "$message":
            return parts
        data = {"client": self.number, "channel": parts[1][1:], "text": parts[2][1:]}
        say({"event": "message", "data": data})
        return self.read()

    def listen(self) -> None:
        while (reply := self.read()) is not None:
            self.replies.put(reply)

    def ask(self, *words: object) -> Any:
        parts = [str(word).encode() for word in words]
        sized = b"".join(b"$%d\r\n%s\r\n" % (len(part), part) for part in parts)
        self.link.sendall(b"*%d\r\n%s" % (len(parts), sized))
        return self.replies.get()


class Redis:
    def __init__(self) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.server = subprocess.Popen(["redis-server", *options], stdout=subprocess.DEVNULL)
        self.clients: dict[int, Client] = {}
        while not self.clients and self.server.poll() is None:
            try:
                self.clients = {number: Client(number, self.port) for number in (1, 2)}
            except ConnectionRefusedError:
                time.sleep(0.01)

    def reset(self) -> dict[str, Any]:
        for client in self.clients.values():
            client.ask("RESET")
            about = client.ask("HELLO", 3)
        self.clients[1].ask("FLUSHALL")
        return {"version": "Redis " + about[about.index("$version") + 1][1:]}

    def words(self, command: str, arguments: dict[str, Any]) -> list[object]:
        first: dict[str, list[object]] = {"id": ["CLIENT", "ID"], "incrby": ["INCRBY", "counter"]}
        return first.get(command, [command]) + [arguments[a] for a in ARGUMENTS if a in arguments]

    def call(self, command: str, arguments: dict[str, Any]) -> dict[str, Any]:
        reply = self.clients[arguments["client"]].ask(*self.words(command, arguments))
        if command in ("multi", "discard", "subscribe", "unsubscribe"):
            return {}
        return {"output": int(reply) if command == "id" else reply if command == "exec" else [reply]}


def serve(redis: Redis) -> None:
    try:
        for request in map(json.loads, sys.stdin):
            is_reset = "reset" in request
            say(redis.reset() if is_reset else redis.call(request["command"], request["arguments"]))
    finally:
        redis.server.terminate()


if __name__ == "__main__":
    serve(Redis())
