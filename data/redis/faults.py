"""The adapter with one seeded fault: `faults.py NAME`. Without a name it lists them."""

import sys
from typing import Any

from adapter import Redis, serve


class SetKeepsTheLifetime(Redis):
    def words(self, command: str, arguments: dict[str, Any]) -> list[object]:
        return super().words(command, arguments) + (["KEEPTTL"] if command == "set" else [])


class KeysExpireEarly(Redis):
    def words(self, command: str, arguments: dict[str, Any]) -> list[object]:
        halved = {"ms": arguments["ms"] // 2} if command == "pexpire" else {}
        return super().words(command, arguments | halved)


class MessagesAreCut(Redis):
    def words(self, command: str, arguments: dict[str, Any]) -> list[object]:
        cut = {"text": arguments["text"][:3]} if command == "publish" else {}
        return super().words(command, arguments | cut)


class AppendReversesLongTexts(Redis):
    def call(self, command: str, arguments: dict[str, Any]) -> dict[str, Any]:
        if command == "append" and len(arguments["text"]) > 2:
            arguments["text"] = arguments["text"][::-1]
        return super().call(command, arguments)


FAULTS = {fault.__name__: fault for fault in Redis.__subclasses__()}

if len(sys.argv) > 1:
    serve(FAULTS[sys.argv[1]]())
else:
    print(*FAULTS, sep="\n")
