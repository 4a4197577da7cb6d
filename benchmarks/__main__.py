"""Time the package beside its peers: `python -m benchmarks [MODULE[.GROUP] ...]`.

Every module here but the harness holds `bench_*` generators of rows. The exit status is 1 if a
target is missed.
"""

import importlib
import pkgutil
import sys
from pathlib import Path


def groups(wanted):
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        if module.name == "__main__" or (wanted and module.name not in {w[0] for w in wanted}):
            continue
        for name, group in vars(importlib.import_module(f"benchmarks.{module.name}")).items():
            path = [module.name, name.removeprefix("bench_")]
            if name.startswith("bench_") and (not wanted or path in wanted or path[:1] in wanted):
                yield ".".join(path), group


def seconds(value):
    return f"{value:.3g} s" if value >= 0.1 else f"{value * 1000:.3g} ms"


def main(arguments):
    chosen = list(groups([argument.split(".") for argument in arguments]))
    if not chosen:
        sys.exit("No such benchmark. Choose from: " + ", ".join(name for name, _ in groups([])))
    missed = 0
    for name, group in chosen:
        print(f"\n### {name}\n\n| Work | Ours | Peer | Ratio | Target |\n|---|--:|---|--:|--:|")
        for row in group():
            target = "" if row.target is None else f"{row.target:g}x" + " **missed**" * row.missed
            peer = f"{row.peer_name} {seconds(row.peer)}"
            cells = [row.work, seconds(row.ours), peer, f"{row.ratio:.1f}x", target]
            print("| " + " | ".join(cells) + " |", flush=True)
            missed += row.missed
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
