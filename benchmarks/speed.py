#!/usr/bin/env python3
"""Time a build beside an older one, Hayabusa, and the floor that reading, hashing and parsing set.

The builds take turns. Every round starts from nothing and writes its output. Exit 0 when each target
that was measured holds.
"""

import argparse
import hashlib
import json
import os
import re
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from text_logs import KINDS, write_fleet, write_log
from timing import Timing, median, median_of, run, spread_over
from tool_calls import time_calls

MANY_CORES = 16
MAX_TEXT_LOG_MB, MAX_MEMORY_AT_TENFOLD = 700, 1.5
# Ten times the hosts or events may take a tenth more than ten times as much.
MAX_GROWTH_AT_TENFOLD = 11
SPARSE_BYTES = 4 << 30
IDLE_RULE = """title: Matches nothing
logsource: {product: windows, service: security}
detection: {selection: {EventID: 0}, condition: selection}
"""


class Bench:
    def __init__(self, args: argparse.Namespace, work: Path) -> None:
        self.args, self.work = args, work
        self.builds: list[Path] = [args.bin, *filter(None, [args.older])]
        self.rules = [word for folder in args.rules for word in ("--rules", folder)]
        self.missed: list[str] = []

    def out(self, build: Path) -> Path:
        return self.work / f"run-{self.builds.index(build)}"

    def analyze(self, build: Path, evidence: Path, *more: str | Path) -> list[str | Path]:
        shutil.rmtree(self.out(build), ignore_errors=True)
        return [
            build / "dart-agent",
            "analyze",
            "--quiet",
            "--evidence",
            evidence,
            "--out",
            self.out(build),
            *more,
        ]

    def in_turns(self, measure: Callable[[Path], Timing]) -> list[Timing]:
        rounds = [[measure(build) for build in self.builds] for _ in range(self.args.rounds)]
        return [median(timings) for timings in zip(*rounds, strict=True)]

    def row(self, work: str, figures: list[str], result: str, holds: bool = True, floor: str = "") -> None:
        this, older = [*figures, ""][:2]
        print(
            f"| {work} | {this} | {older} | {result}{'' if holds else ' **Missed.**'} | {floor} |", flush=True
        )
        if not holds:
            self.missed.append(work)

    def compare(
        self, work: str, timings: list[Timing], target: float, floor: str, more: str = "", holds: bool = True
    ) -> None:
        result = more
        if len(timings) > 1:
            gain = timings[1].seconds / timings[0].seconds
            result, holds = f"{gain:.2f} times as fast (target {target}). {more}", holds and gain >= target
        self.row(work, [str(timing) for timing in timings], result.strip(), holds, floor)

    def many_cores(self, work: str, words: list[str | Path]) -> None:
        spread = spread_over(MANY_CORES, *words)
        self.row(
            f"{work} on {MANY_CORES} cores, estimated",
            [f"{spread.seconds:.1f} s"],
            f"{spread.serial_share:.0%} of its work is serial.",
        )


def one_pass(evidence: Path, take: Callable[[bytes], object]) -> float:
    """The seconds that one core takes to give every byte to `take`."""
    started = time.perf_counter()
    for path in filter(Path.is_file, evidence.rglob("*")):
        with path.open("rb", buffering=0) as file:
            while block := file.read(1 << 18):
                take(block)
    return time.perf_counter() - started


def floor(evidence: Path, parsing: Timing) -> str:
    reading, hashing = one_pass(evidence, len), one_pass(evidence, hashlib.sha256().update)
    return f"{reading:.1f}, {hashing:.1f}, {parsing.seconds:.1f}"


def time_peer(bench: Bench) -> Timing:
    program, rules = bench.args.peer, bench.args.peer.parent / "rules"
    words = ["dfir-timeline", "--directory", bench.args.logs, "--output", bench.work / "peer.csv"]
    words += ["--rules", rules / "sigma", "--rules-config", rules / "config"]
    return run(program, *words, "--no-wizard", "--clobber", "--quiet", "-Q")


def compare_hits(this: Path, older: Path, folders: list[Path]) -> tuple[int, int, int]:
    """How many hits are the same, new and gone. Built-in rules differ, so only the given ones count."""
    texts = (path.read_text() for folder in folders for path in folder.rglob("*.yml"))
    given = {rule for text in texts for rule in re.findall(r"(?m)^id:\W*([\w-]+)", text)}

    def hits_of(output: Path) -> set[tuple[str, str]]:
        with output.open("rb") as lines:
            hits = ((hit["rule"]["id"], hit["record"]["ref"]) for hit in map(json.loads, lines))
            return {hit for hit in hits if hit[0] in given}

    now, before = hits_of(this), hits_of(older)
    return len(now & before), len(now - before), len(before - now)


def event_logs(bench: Bench) -> None:
    logs, listing = bench.args.logs, bench.work / "logs.txt"
    listing.write_text("".join(f"{log}\n" for log in sorted(logs.rglob("*.evtx"))))
    least = floor(logs, run(bench.args.floor or bench.args.bin / "evtx-floor", stdin=listing))

    def hunt(build: Path) -> Timing:
        return run(
            build / "dart-agent", "hunt", logs, *bench.rules, stdout=bench.out(build).with_suffix(".hits")
        )

    hunts = bench.in_turns(hunt)
    hits, gone = "", 0
    if bench.args.older:
        # A program's peak memory starts at that of its parent, which must stay small.
        with ProcessPoolExecutor(1) as pool:
            ours, theirs = (bench.out(build).with_suffix(".hits") for build in bench.builds)
            same, new, gone = pool.submit(compare_hits, ours, theirs, bench.args.rules).result()
        hits = f"Of the given rules' hits, {same:,} are the same, {new:,} new and {gone:,} gone."
    bench.compare("`hunt`", hunts, 1.75, least, hits, not gone)

    analyses = bench.in_turns(lambda build: run(*bench.analyze(build, logs, *bench.rules)))
    memory = analyses[0].peak_mb / analyses[-1].peak_mb
    more = f"{memory:.2f} times the memory (target 1)." if bench.args.older else ""
    bench.compare("`analyze`", analyses, 1.5, least, more, memory <= 1)
    tool_calls(bench)
    if bench.args.peer:
        peer = time_peer(bench)
        gains = [peer.seconds / timings[0].seconds for timings in (hunts, analyses)]
        result = f"`hunt` is {gains[0]:.0f} times as fast (goal 60), and `analyze` {gains[1]:.0f} (goal 25)."
        bench.row("Hayabusa", [str(peer)], result)
    bench.many_cores("`hunt`", [bench.args.bin / "dart-agent", "hunt", logs, *bench.rules])
    bench.many_cores("`analyze`", bench.analyze(bench.args.bin, logs, *bench.rules))


def scaling(bench: Bench) -> None:
    def hunt(logs: Path, *under: str) -> Timing:
        command = partial(run, *under, bench.args.bin / "dart-agent", "hunt", logs, *bench.rules)
        return median_of(bench.args.rounds, command)

    if bench.args.one_core:
        one, every = hunt(bench.args.logs, "taskset", "--cpu-list", "0"), hunt(bench.args.logs)
        result = f"All cores are {one.seconds / every.seconds:.1f} times as fast."
        bench.row("`hunt` on one core", [str(one)], result)
    for fewer, more in bench.args.tenfold:
        few, many = hunt(fewer), hunt(more)
        slower, larger = many.seconds / few.seconds, many.peak_mb / few.peak_mb
        result = f"{slower:.1f} times the time and {larger:.2f} times the memory of a tenth of the events."
        holds = slower <= MAX_GROWTH_AT_TENFOLD and larger <= MAX_MEMORY_AT_TENFOLD
        bench.row(f"`hunt` on {more.name}", [str(many)], result, holds)


def tool_calls(bench: Bench) -> None:
    """On the runs that `analyze` has just left."""
    rounds = [
        [time_calls(build / "dart-agent", bench.out(build)) for build in bench.builds]
        for _ in range(bench.args.rounds)
    ]
    for work, figure, target in [
        ("A tool call, at the median", "median", 4),
        ("The first call on a reopened run", "first", 2),
    ]:
        took = [
            statistics.median(getattr(calls, figure) for calls in own) for own in zip(*rounds, strict=True)
        ]
        gain = took[-1] / took[0]
        result = f"{gain:.2f} times as fast (target {target})." if len(took) > 1 else ""
        bench.row(work, [f"{ms:,.0f} ms" for ms in took], result, gain >= target or len(took) == 1)


def text_log(bench: Bench, kind: str) -> None:
    megabytes, evidence, idle = bench.args.megabytes, bench.work / kind, bench.work / "idle"
    idle.mkdir(exist_ok=True)
    (idle / "idle.yml").write_text(IDLE_RULE)
    write_log(kind, megabytes // 10, evidence / "tenth")
    write_log(kind, megabytes, evidence / "whole")
    tenth = median_of(bench.args.rounds, lambda: run(*bench.analyze(bench.args.bin, evidence / "tenth")))
    timings = bench.in_turns(lambda build: run(*bench.analyze(build, evidence / "whole")))
    parsing = run(
        bench.args.bin / "dart-agent", "hunt", evidence / "whole", "--no-builtin-rules", "--rules", idle
    )
    growth = timings[0].peak_mb / tenth.peak_mb
    more = f"{growth:.2f} times the memory of a tenth of the lines (target {MAX_MEMORY_AT_TENFOLD})."
    holds = growth <= MAX_MEMORY_AT_TENFOLD and timings[0].peak_mb < MAX_TEXT_LOG_MB
    bench.compare(
        f"`analyze`, {megabytes:,} MB of {kind}", timings, 5, floor(evidence / "whole", parsing), more, holds
    )
    bench.many_cores("The same", bench.analyze(bench.args.bin, evidence / "whole"))
    shutil.rmtree(evidence)


def sparse_file(bench: Bench) -> None:
    evidence = bench.work / "sparse"
    (evidence / "var/log").mkdir(parents=True)
    (evidence / "var/log/lastlog").touch()
    os.truncate(evidence / "var/log/lastlog", SPARSE_BYTES)
    timings = bench.in_turns(lambda build: run(*bench.analyze(build, evidence)))
    hashing = one_pass(evidence, hashlib.sha256().update)
    passes = timings[0].seconds / hashing
    result = f"{passes:.2f} times one pass of SHA-256 (target 1.3)."
    bench.row(
        "`analyze`, a sparse file of 4 GiB",
        [str(it) for it in timings],
        result,
        passes <= 1.3,
        f"Hashing {hashing:.1f}",
    )


def fleet(bench: Bench) -> None:
    measured = []
    for hosts in (bench.args.hosts // 10, bench.args.hosts):
        evidence, out = bench.work / f"hosts-{hosts}", bench.work / f"fleet-{hosts}"
        write_fleet(hosts, evidence)
        command = partial(run, bench.args.bin / "dart-agent", "fleet", "--evidence", evidence, "--out", out)
        # Under another case id the hosts' runs stand, and only the correlation is done again.
        measured.append((command(), command("--case-id", "again")))
    for work, few, many in zip(["`fleet`", "Its correlation alone"], *measured, strict=True):
        growths = many.seconds / few.seconds, many.peak_mb / few.peak_mb
        result = "{:.1f} times the time and {:.1f} times the memory of a tenth of the hosts.".format(*growths)
        bench.row(
            f"{work}, {bench.args.hosts:,} small hosts",
            [str(many)],
            result,
            max(growths) <= MAX_GROWTH_AT_TENFOLD,
        )


def fresh_build(bench: Bench) -> None:
    took = []
    for number, source in enumerate(bench.args.sources):
        target = bench.work / f"build-{number}"
        took.append(
            run("make", "-C", source, "install", f"CARGO_TARGET_DIR={target}", f"PREFIX={target}/installed")
        )
        shutil.rmtree(target)
    share = took[0].processor_seconds / took[1].processor_seconds
    figures = [f"{timing.processor_seconds / 60:.1f} processor minutes" for timing in took]
    bench.row(
        "A fresh `make install`", figures, f"{share:.2f} times the processor time (target 1).", share <= 1
    )


WORK: dict[str, Callable[[Bench], None]] = {
    "events": event_logs,
    "scaling": scaling,
    **{kind: partial(text_log, kind=kind) for kind in KINDS},
    "sparse": sparse_file,
    "fleet": fleet,
    "build": fresh_build,
}


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", type=Path, help="a folder of event logs")
    parser.add_argument("--bin", type=Path, required=True, help="the folder with dart-agent")
    parser.add_argument("--older", type=Path, help="the folder with an older build's dart-agent")
    parser.add_argument("--floor", type=Path, help="evtx-floor, if it is not in the folder of --bin")
    parser.add_argument("--peer", type=Path, help="Hayabusa's binary, with its rules/ and config/ beside it")
    parser.add_argument(
        "--sources", type=Path, nargs=2, help="this and the older checkout, to time their builds"
    )
    parser.add_argument("--rules", type=Path, action="append", default=[], help="a folder of Sigma rules")
    parser.add_argument("--one-core", action="store_true", help="also time `hunt` on one core, with taskset")
    parser.add_argument(
        "--tenfold", nargs=2, type=Path, action="append", default=[], metavar=("LOGS", "TEN_TIMES_AS_MANY")
    )
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--megabytes", type=int, default=1000, help="the size of each text log")
    parser.add_argument("--hosts", type=int, default=1000, help="the size of the fleet")
    parser.add_argument(
        "--only", nargs="+", choices=WORK, default=[name for name in WORK if name != "cloudtrail"]
    )
    args = parser.parse_args()
    if "events" in args.only and not args.rules:
        parser.error("event logs are timed with SigmaHQ's rules, so give --rules")
    return args


def main() -> int:
    args = arguments()
    with tempfile.TemporaryDirectory() as work:
        bench = Bench(args, Path(work))
        print(
            "| Work | This build | Older build | Compared | Seconds to read, hash, parse |",
            "|---" * 5 + "|",
            sep="\n",
        )
        for name in args.only:
            if name != "build" or args.sources:
                WORK[name](bench)
    return int(bool(bench.missed))


if __name__ == "__main__":
    sys.exit(main())
