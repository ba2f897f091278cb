"""Times tool calls on a finished run. It speaks MCP itself, so that no client's own work is counted."""

import json
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

FILTERS: list[dict[str, object]] = [
    {"text": "mimikatz"},
    {"text": "C:\\Windows"},
    {"channel": "Security", "event_id": 4624},
    {"contains": {"process": "powershell"}},
]
PLAIN_TOOLS = ["get_status", "get_coverage", "get_inventory", "get_leads", "follow_leads", "get_process_tree"]
PLAIN_TOOLS += ["analyze_windows_logons", "detect_persistence", "detect_credential_access", "get_log_gaps"]
QUERY = "SELECT event_id, count(*) FROM timeline GROUP BY 1 ORDER BY 2, 1"
ROUNDS = 3


@dataclass(frozen=True)
class CallTimes:
    """In milliseconds."""

    first: float
    each: dict[str, float]

    @property
    def median(self) -> float:
        return statistics.median(self.each.values())


class Connection:
    def __init__(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        self.requests = requests
        self.replies = replies
        self.count = 0

    def send(self, message: dict[str, Any]) -> None:
        self.requests.write(json.dumps({"jsonrpc": "2.0"} | message).encode() + b"\n")
        self.requests.flush()

    def request(self, method: str, params: dict[str, Any]) -> tuple[Any, float]:
        """Gives the result, and the milliseconds until it had come."""
        self.count += 1
        started = time.perf_counter()
        self.send({"id": self.count, "method": method, "params": params})
        for line in self.replies:
            took = (time.perf_counter() - started) * 1000
            reply = json.loads(line)
            if reply.get("id") == self.count:
                return reply["result"], took
        raise SystemExit("the server ended")

    def call(self, tool: str, arguments: dict[str, Any]) -> tuple[Any, float]:
        result, took = self.request("tools/call", {"name": tool, "arguments": arguments})
        if result.get("isError"):
            raise SystemExit(f"{tool} failed: {result['content']}")
        return result["structuredContent"], took


def time_calls(agent: Path, run: Path) -> CallTimes:
    """The calls are logged, so the run gains an addendum."""
    pipe = subprocess.PIPE
    with subprocess.Popen([agent, "mcp", run], stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as server:
        assert server.stdin and server.stdout
        connection = Connection(server.stdin, server.stdout)
        client = {"name": "benchmark", "version": "1"}
        connection.request(
            "initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
        )
        connection.send({"method": "notifications/initialized"})
        leads, first = connection.call("get_leads", {"limit": 1})
        record = {"ref": leads["groups"][0]["refs"][0]}
        calls: list[tuple[str, dict[str, Any]]] = [(tool, {}) for tool in PLAIN_TOOLS]
        calls += [("search_records", wanted) for wanted in FILTERS]
        calls += [("get_record", record), ("get_records_around", record), ("query_timeline", {"sql": QUERY})]
        each = {}
        for tool, arguments in calls:
            rounds = [connection.call(tool, arguments)[1] for _ in range(ROUNDS)]
            each[f"`{tool}` {json.dumps(arguments)[:60]}"] = statistics.median(rounds)
        server.stdin.close()
        server.stdout.read()
    return CallTimes(first, each)
