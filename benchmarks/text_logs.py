"""Writes large text logs, the same each time. Each is a month of ordinary activity, with some noise."""

import json
import random
import uuid
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from pathlib import Path

from cloudtrail import event

START = datetime(2025, 3, 1, tzinfo=UTC)
MONTH = timedelta(days=30)
USERS = ["ana", "ben", "deploy", "kim", "lee"]
AGENTS = [
    "Mozilla/5.0 (Windows NT 10.0; Win64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/133.0 Safari/537.36",
    "Mozilla/5.0 (iPhone; CPU iPhone OS 18_3 like Mac OS X) AppleWebKit/605.1.15 Mobile/15E148 Safari/604.1",
    "Mozilla/5.0 (X11; Linux x86_64; rv:135.0) Gecko/20100101 Firefox/135.0",
]
VISITORS = 20_000
LINES_TO_A_SCAN, PROBES_IN_A_SCAN, LINES_TO_AN_ADMIN_PAGE = 200_000, 100, 5_000
# Each message, and how often it is logged.
MESSAGES = {
    "systemd[1]: Started session-{n}.scope - Session {n} of User {user}.": 15,
    "kernel: [{n}.{pid}] [UFW BLOCK] IN=eth0 OUT= SRC={outside} DST=10.0.0.5 PROTO=TCP SPT={pid} DPT=23": 25,
    "postfix/smtpd[{pid}]: connect from unknown[{outside}]": 15,
    "shop[{pid}]: order {n} for customer {pid} was stored in {small} ms": 35,
    "CRON[{pid}]: (root) CMD (/usr/local/bin/report --part {small})": 3,
    "CRON[{pid}]: pam_unix(cron:session): session closed for user root": 3,
    "sshd[{pid}]: Failed password for invalid user test{small} from {outside} port {pid} ssh2": 2,
    "sshd[{pid}]: Connection closed by {outside} port {pid} [preauth]": 1.9,
    "sshd[{pid}]: Accepted publickey for {user} from 10.0.0.{small} port {pid} ssh2": 0.1,
}
# Each request, its status, and how often it is made.
REQUESTS = {
    ("GET /static/app-{small}.js", 200): 25,
    ("GET /images/{n}.jpg", 200): 25,
    ("GET /static/site.css", 304): 10,
    ("GET /products/{n}?page={small}", 200): 25,
    ("GET /search.php?q=item+{n}", 200): 8,
    ("POST /api/cart", 200): 5,
    ("GET /old/{n}.html", 404): 2,
}

PROGRAMS = [
    r"C:\Program Files\Mozilla Firefox\firefox.exe",
    r"C:\Program Files\Example\Ledger\ledger.exe",
    r"C:\Windows\System32\svchost.exe",
    r"C:\Windows\System32\taskhostw.exe",
]
# Each event, how often it is logged, and its fields beside those of its process.
SYSMON_EVENTS = {
    1: (
        10,
        {
            "CommandLine": '"{image}" --task {n}',
            "ParentImage": r"C:\Windows\explorer.exe",
            "LogonId": "0x5a3f1",
        },
    ),
    3: (
        15,
        {"Initiated": "true", "SourceIp": "10.0.0.7", "DestinationIp": "{outside}", "DestinationPort": "443"},
    ),
    7: (
        20,
        {"ImageLoaded": r"C:\Windows\System32\library{n}.dll", "Signed": "true", "SignatureStatus": "Valid"},
    ),
    11: (20, {"TargetFilename": r"C:\Users\kim\AppData\Local\Example\cache\{n}.tmp"}),
    13: (25, {"EventType": "SetValue", "TargetObject": r"HKLM\SOFTWARE\Example\State\{n}", "Details": "1"}),
    22: (10, {"QueryName": "www.site{n}.example", "QueryStatus": "0", "QueryResults": "::ffff:{outside};"}),
}


def outside_address(chance: random.Random) -> str:
    number = chance.randrange(VISITORS)
    return f"198.18.{number // 250}.{number % 250 + 1}"


def syslog_lines(times: Iterator[datetime], chance: random.Random) -> Iterator[str]:
    messages = list(MESSAGES)
    weights = list(accumulate(MESSAGES.values()))
    for time in times:
        message = chance.choices(messages, cum_weights=weights)[0].format(
            n=chance.randrange(1_000_000),
            pid=chance.randrange(1_024, 60_000),
            small=chance.randrange(10, 30),
            user=chance.choice(USERS),
            outside=outside_address(chance),
        )
        yield f"{time:%b} {time.day:2} {time:%H:%M:%S} web01 {message}\n"


def access_lines(times: Iterator[datetime], chance: random.Random) -> Iterator[str]:
    requests = list(REQUESTS)
    weights = list(accumulate(REQUESTS.values()))
    for number, time in enumerate(times):
        client = outside_address(chance)
        request, status = chance.choices(requests, cum_weights=weights)[0]
        request = request.format(n=chance.randrange(5_000), small=chance.randrange(20))
        scan, probe = divmod(number, LINES_TO_A_SCAN)
        if probe < PROBES_IN_A_SCAN:
            client, request, status = f"203.0.113.{scan % 250 + 1}", f"GET /backup{probe}.php", 404
        elif number % LINES_TO_AN_ADMIN_PAGE == 0:
            client, request, status = "10.0.0.9", f"GET /admin/orders.php?page={number % 7}", 200
        yield (
            f'{client} - - [{time:%d/%b/%Y:%H:%M:%S} +0000] "{request} HTTP/1.1" {status} '
            f'{chance.randrange(200, 90_000)} "https://shop.example/" "{chance.choice(AGENTS)}"\n'
        )


def event_lines(times: Iterator[datetime], chance: random.Random) -> Iterator[str]:
    """Sysmon's events from one workstation, as Winlogbeat ships them."""
    ids = list(SYSMON_EVENTS)
    weights = list(accumulate(weight for weight, _ in SYSMON_EVENTS.values()))
    running = [start_process(0, chance)]
    for number, time in enumerate(times, 1):
        event_id = chance.choices(ids, cum_weights=weights)[0]
        if event_id == 1:
            running = [*running[-50:], start_process(number, chance)]
        process = running[-1] if event_id == 1 else chance.choice(running)
        values = {"n": chance.randrange(5_000), "outside": outside_address(chance), "image": process["Image"]}
        own = {name: text.format(**values) for name, text in SYSMON_EVENTS[event_id][1].items()}
        stamp = time.isoformat(timespec="milliseconds").removesuffix("+00:00")
        winlog = {
            "channel": "Microsoft-Windows-Sysmon/Operational",
            "provider_name": "Microsoft-Windows-Sysmon",
            "computer_name": "ws01.corp.example",
            "event_id": event_id,
            "record_id": number,
            "event_data": {"UtcTime": stamp.replace("T", " ")} | process | own,
        }
        yield json.dumps({"@timestamp": f"{stamp}Z", "winlog": winlog}, separators=(",", ":")) + "\n"


def start_process(number: int, chance: random.Random) -> dict[str, str]:
    return {
        "ProcessGuid": f"{{{uuid.UUID(int=chance.getrandbits(128))}}}",
        "ProcessId": str(4 * (number % 5_000 + 100)),
        "Image": chance.choice(PROGRAMS),
        "User": "CORP\\kim",
    }


def cloudtrail_lines(times: Iterator[datetime], chance: random.Random) -> Iterator[str]:
    for time in times:
        yield json.dumps(event(time, chance), separators=(",", ":")) + "\n"


Lines = Callable[[Iterator[datetime], random.Random], Iterator[str]]
# Each kind's place in the evidence, its lines, and about how many bytes one has.
KINDS: dict[str, tuple[str, Lines, int]] = {
    "syslog": ("var/log/syslog", syslog_lines, 100),
    "access": ("var/log/nginx/access.log", access_lines, 212),
    "json": ("sysmon.jsonl", event_lines, 531),
    "cloudtrail": ("cloudtrail.jsonl", cloudtrail_lines, 920),
}


def write_log(kind: str, megabytes: int, root: Path) -> None:
    name, lines, line_bytes = KINDS[kind]
    count = megabytes * 1_000_000 // line_bytes
    times = (START + MONTH * (number / count) for number in range(count))
    (root / name).parent.mkdir(parents=True)
    with (root / name).open("w", encoding="utf-8") as file:
        file.writelines(lines(times, random.Random(0)))


def write_fleet(hosts: int, root: Path) -> None:
    """Small Linux hosts."""
    for number in range(hosts):
        name, chance = f"host{number:04}", random.Random(number)
        lines = syslog_lines((START + MONTH * (line / 200) for line in range(200)), chance)
        source = f"10.1.{number // 250}.{number % 250 + 1}"
        logons = (
            f"Mar 31 09:{minute:02}:00 web01 sshd[7]: Accepted publickey for ana from {source} port 22\n"
            for minute in range(10)
        )
        (root / name / "var/log").mkdir(parents=True)
        (root / name / "var/log/syslog").write_text("".join([*lines, *logons]).replace("web01", name))
