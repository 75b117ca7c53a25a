"""Many clients at once against one server: python benchmarks/load.py DATA [SECONDS]"""

import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from harness import MADEBY, essays, megabytes, run, seconds, server, write_table

CLIENTS = 40


def main(data: Path, duration: float, work: Path) -> None:
    texts = essays(data, 120)
    table = write_table(work / "texts.jsonl", texts)
    command_rate = len(texts) / seconds(partial(run, *MADEBY, "scan", "--json", table))
    statuses, health, memory = [], [], []
    with server(work) as (client, process), ThreadPoolExecutor(CLIENTS) as pool:
        started = time.monotonic()

        def keep_scanning(turn: int) -> None:
            while time.monotonic() < started + duration:
                body = {"text": texts[turn % len(texts)]}
                statuses.append(client.post("/v1/scans", json=body).status_code)
                turn += CLIENTS

        clients = [pool.submit(keep_scanning, number) for number in range(CLIENTS)]
        while not all(each.done() for each in clients):
            health.append(seconds(lambda: client.get("/healthz").raise_for_status()))
            memory.append(megabytes(process))
            time.sleep(1)
        rate = statuses.count(200) / (time.monotonic() - started)
        for each in clients:
            each.result()
    print(f"Statuses: {dict(Counter(statuses))}")
    print(f"Scans a second: {rate:.2f}, {rate / command_rate:.0%} of the command's")
    print(f"/healthz: {len(health)} answers, the slowest {max(health[1:]):.2f} s")
    print("MB at each fifth:", *(f"{memory[len(memory) * n // 5 - 1]:.0f}" for n in range(1, 6)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), float(sys.argv[2]) if sys.argv[2:] else 300, Path(folder))
