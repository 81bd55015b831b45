#!/usr/bin/env python3
"""Time `amerikaner-replay solve` beside DDS (Debian's libdds0), and compare their answers.

Ours is the CPU time of the whole process on one thread; DDS's is the time inside SolveBoard.
The runs are interleaved, and each figure is a median.
"""

from __future__ import annotations

import argparse
import json
import random
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
DECK = [suit + rank for suit in "SHRK" for rank in (*"23456789", "10", *"JQKA")]
# Seconds, answers and nodes. Both programs count the start of a trick as a node.
Run = tuple[float, list[Any], int]


def answers(output: str) -> tuple[list[Any], int]:
    rows = [json.loads(line) for line in output.splitlines()]
    nodes = sum(row["nodes"] for row in rows)
    return [(row["id"], row["tricks"], row.get("cards")) for row in rows], nodes


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def ours(binary: str, path: Path, flags: list[str]) -> Run:
    before = children_cpu()
    command = [binary, "solve", str(path), "--json", "--threads", "1", *flags]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return children_cpu() - before, *answers(output)


def dds(path: Path, flags: list[str]) -> Run:
    command = [sys.executable, str(ROOT / "tools/dds_peer.py"), str(path), *flags]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    return float(result.stderr.split("cpu_seconds=")[1]), *answers(result.stdout)


def deal(path: Path, rng: random.Random, seats: int, cards: int, count: int) -> Path:
    """New deals. The leader's longest suit is trump, and at four seats partners sit opposite."""
    with path.open("w") as file:
        for number in range(count):
            deck = rng.sample(DECK, len(DECK))
            hands = [deck[seat * cards : (seat + 1) * cards] for seat in range(seats)]
            trump = max("SHRK", key=[card[0] for card in hands[0]].count)
            team = [0, 2 if seats == 4 else rng.randrange(1, seats)]
            position = {"id": str(number), "hands": hands, "trump": trump, "leader": 0}
            print(json.dumps({**position, "team": team}), file=file)
    return path


def beside_dds(binary: str, paths: list[Path], rounds: int) -> None:
    ratios = []
    for path in paths:
        for flags in ([], ["--all-cards"]):
            runs = [(ours(binary, path, flags), dds(path, flags)) for _ in range(rounds)]
            if any(own[1] != peer[1] for own, peer in runs):
                sys.exit(f"{path.name}: the answers differ")
            per_position = 1000 / len(runs[0][0][1])
            own_ms, peer_ms = (
                statistics.median(run[side][0] for run in runs) * per_position for side in (0, 1)
            )
            ratios.append(peer_ms / own_ms)
            job = f"{path.stem}, {'every lead' if flags else 'value'}"
            times = f"{own_ms:7.2f} ms   DDS {peer_ms:6.2f} ms   {ratios[-1]:5.2f} times"
            print(f"{job:26} {times}   DDS has {runs[0][1][2] / runs[0][0][2]:.2f} times the nodes")
    print(f"geometric mean {statistics.geometric_mean(ratios):.2f} times\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", default=str(ROOT / "target/release/amerikaner-replay"))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seed", type=int, default=1, help="for the new deals")
    args = parser.parse_args()
    rng, known = random.Random(args.seed), ROOT / "fixtures/positions"
    opposite = [known / "opposite-12.ndjson", known / "opposite-13.ndjson"]
    beside_dds(args.binary, opposite, args.rounds)
    with tempfile.TemporaryDirectory() as name:
        new = Path(name)
        fresh = [deal(new / "new-12", rng, 4, 12, 200), deal(new / "new-13", rng, 4, 13, 100)]
        beside_dds(args.binary, fresh, args.rounds)
        jobs: list[tuple[Path, list[str]]] = [
            (known / "three-17.ndjson", []),
            (deal(new / "new-three-17", rng, 3, 17, 40), []),
            (deal(new / "new-five-10", rng, 5, 10, 200), []),
            (deal(new / "new-six-8", rng, 6, 8, 200), []),
            (opposite[0], ["--portable"]),
        ]
        for path, flags in jobs:
            runs = [ours(args.binary, path, flags) for _ in range(args.rounds)]
            mean_ms = statistics.median(run[0] for run in runs) * 1000 / len(runs[0][1])
            print(f"{' '.join([path.stem, *flags]):26} {mean_ms:7.2f} ms")


if __name__ == "__main__":
    main()
