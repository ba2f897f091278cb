"""The Spark driver that `dart-agent fleet --spark MASTER` submits: fleet.py PLAN RETURNED.

It holds no logic of the investigation. The plan gives a job for each host; the binary then traces the
union of their runs.
"""

import json
import subprocess
import sys
from functools import partial
from pathlib import Path
from typing import Any

from pyspark.sql import SparkSession

Json = dict[str, Any]


def run_job(program: str, job: Json) -> Json:
    """A host that fails is an answer. An error is this executor's own, so Spark tries another."""
    done = subprocess.run([program, "fleet", "--job", json.dumps(job)], capture_output=True, check=False)
    messages = done.stderr.decode(errors="replace")
    if done.returncode != 0:
        raise RuntimeError(f"{program} ended with {done.returncode}: {messages}")
    return {**json.loads(done.stdout), "messages": messages}


def main(plan_file: str, returned_file: str) -> None:
    plan = json.loads(Path(plan_file).read_bytes())
    spark = SparkSession.Builder().appName("dart-agent fleet").getOrCreate()
    spark.sparkContext.setLogLevel("WARN")
    # One task for each host, so that a lost worker costs only the hosts that it was on.
    jobs = spark.sparkContext.parallelize(plan["jobs"], len(plan["jobs"]))
    hosts = jobs.map(partial(run_job, plan["program"])).collect()
    sys.stderr.writelines(host["messages"] for host in hosts)
    Path(returned_file).write_text(json.dumps(hosts))
    spark.stop()


if __name__ == "__main__":
    main(*sys.argv[1:])
