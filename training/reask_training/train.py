"""Trains on a prepared corpus. Run it again after an interruption, and it carries on."""

import argparse
import dataclasses
import itertools
import json
from pathlib import Path

import torch
from tqdm import tqdm

from . import losses
from .batches import Batch, Batcher
from .corpus import load_corpus
from .export import export_onnx, export_weights
from .network import Network
from .optimizer import Optimizer
from .presets import PRESETS, Preset
from .templates import commonest

CHECKPOINT_EVERY = 250
WARM_UP_STEPS = 40
DEV_BATCHES = 16


def pace(step: int, steps: int) -> float:
    """A short warm-up, a plateau, and a straight decline over the last two thirds."""
    return min((step + 1) / WARM_UP_STEPS, 1.0, 1.5 * (steps - step) / steps)


@torch.no_grad()
def evaluate(network: Network, batches: list[Batch]) -> dict[str, float]:
    network.eval()
    results = [losses.measure(network, batch) for batch in batches]
    network.train()
    return {
        name: round(sum(float(r[name]) for r in results) / len(results), 4) for name in results[0]
    }


def train(run: Path, preset: Preset, seed: int, device: torch.device, stop_at: int) -> None:
    """Trains up to step `stop_at`, adding held-out figures to `dev.jsonl` at each checkpoint."""
    corpus = load_corpus(run)
    torch.manual_seed(seed)
    network = Network(corpus.sizes, preset).to(device)
    optimizer = Optimizer(network)
    table = commonest(corpus.train, preset.templates)
    dev_batches = Batcher(corpus.dev or corpus.train, preset.clusters_per_step, 0).from_step(0)
    dev = [batch.to(device) for batch in itertools.islice(dev_batches, DEV_BATCHES)]

    # The number of steps is left out, so that a run can be lengthened.
    settings = {**vars(preset), **vars(corpus.sizes), "seed": seed, "steps": None}
    checkpoint = run / "checkpoint.pt"
    first = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device)
        if saved["settings"] != settings:
            raise SystemExit(f"{checkpoint} is from another corpus, preset or seed")
        network.load_state_dict(saved["network"])
        optimizer.load_state_dict(saved["optimizer"])
        first = saved["step"]

    def save(step: int) -> None:
        state = {"network": network.state_dict(), "optimizer": optimizer.state_dict()}
        torch.save({**state, "settings": settings, "step": step}, checkpoint.with_suffix(".new"))
        checkpoint.with_suffix(".new").replace(checkpoint)
        export_weights(network, preset, table, run)
        with (run / "dev.jsonl").open("a", encoding="utf-8") as log:
            print(json.dumps({"step": step, **evaluate(network, dev)}), file=log)

    if first == 0:
        save(0)
    batches = Batcher(corpus.train, preset.clusters_per_step, seed).from_step(first)
    progress = tqdm(range(first, stop_at), initial=first, total=preset.steps, unit="step")
    for step, batch in zip(progress, batches, strict=False):
        # Seeding each step makes a resumed run the same as an unbroken one.
        torch.manual_seed(seed * 1_000_003 + step)
        figures = losses.measure(network, batch.to(device))
        losses.total(figures).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step(pace(step, preset.steps))
        progress.set_postfix(infill=f"{figures['infill'].item():.2f}", refresh=False)
        if (step + 1) % CHECKPOINT_EVERY == 0 or step + 1 == stop_at:
            save(step + 1)
    export_onnx(network, preset, run)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="the folder that `reask prepare` wrote")
    parser.add_argument("--preset", choices=PRESETS, default="full")
    parser.add_argument("--steps", type=int, help="instead of the preset's")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--device", default="cuda" if torch.cuda.is_available() else "cpu")
    args = parser.parse_args()

    preset = PRESETS[args.preset]
    preset = dataclasses.replace(preset, steps=args.steps or preset.steps)
    torch.set_flush_denormal(True)
    train(args.run, preset, args.seed, torch.device(args.device), preset.steps)


if __name__ == "__main__":
    main()
