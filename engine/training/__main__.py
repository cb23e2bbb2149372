"""`python -m kinarow.engine.training FOLDER [NETWORK...]`: trains networks from nothing, in generations.

Each generation plays games with the latest network and fits it to the recent games. FOLDER keeps them,
so the same command goes on where it stopped, and receives the finished `NETWORK.bin`.
"""

import pickle
import sys
from pathlib import Path

from kinarow.engine.training.examples import Batch, batches
from kinarow.engine.training.games import Variant, play_games
from kinarow.engine.training.hunts import play_hunts
from kinarow.engine.training.network import first_guess, fit, losses, parts_matrix, to_weights

SEED = 1
LEAST_STEPS = 500
REMEMBERED_GENERATIONS = 5

# Each network's games, and its generations as (positions, nodes a move).
WARM_UP = [(10_000, 500), (20_000, 1000), (40_000, 1000)]
NETWORKS = {
    "k4": (Variant((4,), (4, 5, 5, 6, 6, 7, 9)), [*WARM_UP, (80_000, 1000)]),
    "k5": (
        Variant((5,), (7, 8, 12, 15, 15, 15, 15, 15, 20)),
        [*WARM_UP, (100_000, 1500), (150_000, 2000), *[(250_000, 2500)] * 5],
    ),
    # With longer lines, only mistakes decide a game.
    "k6": (Variant((6,), (9, 11, 13, 15, 19), slips=0.2, counts_on_slips=True), [*WARM_UP, (100_000, 1000)]),
    "k7": (Variant((7,), (11, 13, 15, 19), slips=0.45, counts_on_slips=True), [*WARM_UP, (100_000, 1000)]),
    "hunter": (
        Variant((4, 5, 5, 5, 6), (5, 6, 7, 7, 8, 8), hunts=True),
        [(40_000, 0)] * 5 + [(120_000, 0)] * 5 + [(300_000, 0)] * 7,
    ),
    "gravity": (
        Variant((4, 4, 4, 5), (6, 6, 7, 7, 8, 10), gravity=True, slips=0.2, proves=True),
        [*WARM_UP, *[(200_000, 500)] * 4, *[(200_000, 2000)] * 3],
    ),
}


def train(name: str, folder: Path) -> None:
    variant, generations = NETWORKS[name]
    parameters = first_guess(variant.gravity, SEED)
    recent: list[list[Batch]] = []
    for number, (positions, nodes) in enumerate(generations):
        kept, seed = folder / f"{name}-{number}.pickle", SEED * 1000 + number
        if kept.exists():
            games, parameters = pickle.loads(kept.read_bytes())
        elif variant.hunts:
            games = play_hunts(variant, to_weights(parameters), positions, seed)
        else:
            games = play_games(variant, to_weights(parameters), positions, nodes, seed)
        recent = [*recent[1 - REMEMBERED_GENERATIONS :], batches(games, to_weights(parameters), seed)]
        if not kept.exists():
            unseen = losses(parameters, parts_matrix(parameters), recent[-1][0])
            pool = [batch for generation in recent for batch in generation]
            fit(parameters, pool, steps=LEAST_STEPS + 4 * len(pool), rate=0.01, seed=seed)
            kept.with_suffix(".part").write_bytes(pickle.dumps((games, parameters)))
            kept.with_suffix(".part").replace(kept)
            print(f"{name} generation {number}: losses {unseen[0]:.4f} and {unseen[1]:.3f}", flush=True)
        (folder / f"{name}.bin").write_bytes(to_weights(parameters))


def main(arguments: list[str]) -> int:
    if not arguments or arguments[0].startswith("-") or not NETWORKS.keys() >= {*arguments[1:]}:
        print(f"usage: python -m kinarow.engine.training FOLDER [{' '.join(NETWORKS)}]", file=sys.stderr)
        return 2
    folder = Path(arguments[0])
    folder.mkdir(parents=True, exist_ok=True)
    try:
        for name in arguments[1:] or NETWORKS:
            train(name, folder)
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
