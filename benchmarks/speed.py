"""Times scoring against other engines and a release: python -m benchmarks.speed DATA_FOLDER

With HOTELPLATFORM_DEVICE=cuda it runs on the GPU, checks that against the CPU, and trains there.
With --random-weights it needs no download and no Django, and leaves out the bundled model.
"""

import argparse
import csv
import gzip
import os
import random
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from itertools import compress
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import torch

from benchmarks import contenders, peers
from benchmarks.speed_commands import print_against_release, print_whole_job
from benchmarks.tables import head, row
from mlcore.inference.hardware import best_device, best_precision
from mlcore.sentiment.card import BUNDLED, DEFAULT_ENCODER
from mlcore.sentiment.model import SentimentModel
from mlcore.sentiment.own.recipe import Recipe
from mlcore.sentiment.own.splits import Labelled, split_reviews
from mlcore.sentiment.own.trainer import train
from mlcore.sentiment.prior import DEFAULT_PRIOR, label_of
from mlcore.training.fitting import Tracker

PEER_MODEL = "nlptown/bert-base-multilingual-uncased-sentiment"
WHOLE_JOB, COMPARED = 15_000, 5000
TURN = 500  # Reviews, as in a worker's chunk.
MAX_ERROR = 0.1
PIPELINE = "`transformers.pipeline`"
TABLES = ("engines", "job", "release", "agreement", "training")


def apart(function, *arguments):
    """Work in a new process, so that this one stays small and off the GPU."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def wait_until_idle():
    """Threads spin for a while after their work, which would slow the next contender."""
    for _ in range(100):
        used = time.process_time()
        time.sleep(0.1)
        if time.process_time() - used < 0.002:
            return
    raise RuntimeError("A contender's threads keep spinning after its turn.")


def start(contender, arguments, warm_up, device):
    global run
    os.environ["HOTELPLATFORM_DEVICE"] = device
    run = contender(*arguments)
    run(warm_up)
    wait_until_idle()


def timed(texts):
    started = time.perf_counter()
    logits = run(texts)
    seconds = time.perf_counter() - started
    wait_until_idle()
    memory = f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.1f} GB"
    if torch.cuda.is_initialized():
        memory += f", and {torch.cuda.max_memory_allocated() / 2**30:.1f} GB on the GPU"
    return logits, seconds, memory


def race(entries, texts, warm_up):
    """Run each in its own process and in short turns, since a shared machine's speed drifts."""
    turns = {name: [] for name in entries}
    with ExitStack() as stack:
        pools = {
            n: stack.enter_context(ProcessPoolExecutor(1, get_context("spawn"))) for n in entries
        }
        starting = [
            pools[name].submit(start, contender, arguments, warm_up, device)
            for name, (contender, arguments, device) in entries.items()
        ]
        for future in starting:
            future.result()
        for at in range(0, len(texts), TURN):
            for name, pool in pools.items():
                if name != PIPELINE or at == 0:  # It would take longer than all the others.
                    turns[name].append(pool.submit(timed, texts[at : at + TURN]).result())
    results = {name: list(zip(*timings, strict=True)) for name, timings in turns.items()}
    return {
        name: (np.concatenate(logits), sum(seconds), memory[-1])
        for name, (logits, seconds, memory) in results.items()
    }


def ceiling():
    """Return the operations a second in the fastest large matrix product that torch has here."""
    device = best_device()
    size = 8192 if device.type == "cuda" else 1536
    a, b = torch.randn(2, size, size, device=device).to(best_precision(device))
    products = [lambda: a @ b.T]
    if device.type == "cpu":
        packed = torch.ops.mkldnn._reorder_linear_weight(b, size)
        products.append(lambda: torch.ops.mkldnn._linear_pointwise(a, packed, None, "none", [], ""))
    times = []
    for product in products * 100:
        started = time.perf_counter()
        product()[0, 0].item()
        times.append(time.perf_counter() - started)
    return 2 * size**3 / min(times)


def pipeline_entry(model):
    return {PIPELINE: (contenders.pipeline, [model], best_device().type)}


def pipeline_rate_of(results):
    logits, seconds, _ = results[PIPELINE]
    return len(logits) / seconds


def peer_entries(model, warm_up, keep):
    entries = {}
    for name, (folder_name, write, contender) in peers.PEERS.items():
        if not (folder := keep / Path(model).name / folder_name).exists():
            apart(peers.convert, write, model, folder, warm_up)
        entries[name] = (contender, [model, folder], "cpu")
    return entries


def print_engines(model, texts, warm_up, keep):
    """Return the pipeline's reviews a second."""
    device, peak = best_device().type, apart(ceiling)
    precision = str(best_precision(best_device())).removeprefix("torch.")
    print(f"{len(texts):,} reviews. The {precision} peak is {peak / 1e9:,.0f} GFLOPS.")
    entries = {"Ours on the CPU, float32": (contenders.ours, [model, torch.float32], "cpu")}
    entries |= pipeline_entry(model)
    if device == "cpu":
        entries |= peer_entries(model, warm_up, keep)
    for size in (32, 128) * (device == "cuda"):
        arguments = [model, size, torch.float16]
        entries[f"The pipeline in float16, {size} a batch"] = (
            contenders.pipeline,
            arguments,
            device,
        )
    entries["Ours"] = (contenders.ours, [model], device)
    results = race(entries, texts, warm_up)
    (exact, *_), *_ = results.values()
    pipeline_rate = pipeline_rate_of(results)
    work = apart(contenders.operations, model, texts)
    head(
        "BERT-base",
        "Reviews a second",
        "Times the pipeline",
        "Of the peak",
        "Same label",
        "Logits' error",
        "Peak memory",
    )
    for name, (logits, seconds, memory) in results.items():
        count = len(logits)
        agreement = (logits.argmax(1) == exact[:count].argmax(1)).mean()
        figures = (
            f"{count / seconds:,.1f}",
            f"{count / seconds / pipeline_rate:.1f}",
            f"{sum(work[:count]) / seconds / peak:.0%}",
        )
        error = abs(logits - exact[:count]).mean() / exact.std(0).mean()
        gives_logits = entries[name][0] is not contenders.pipeline
        shown = f"{error:.1%}" if gives_logits else ""
        row(name, *figures, f"{agreement:.1%}", shown, memory)
    print("\nThe error is the distance from float32's logits, over their spread among reviews.")
    if not error < MAX_ERROR:
        sys.exit("Ours is more than rounding.")
    return pipeline_rate


def bundled_results(texts, device, precision):
    os.environ["HOTELPLATFORM_DEVICE"] = device
    model = SentimentModel.load(BUNDLED, DEFAULT_ENCODER, precision)
    return model.predict(texts), [model.predict([text])[0] for text in texts[: len(texts) // 10]]


def print_agreement(texts):
    exact, _ = apart(bundled_results, texts, "cpu", torch.float32)
    fast, alone = apart(bundled_results, texts, best_device().type, None)
    head("The bundled model's default path", "Reviews", "Same label", "Same opinions")
    for name, others in (
        ("Against float32 on the CPU", exact),
        ("Alone, against in a batch", alone),
    ):
        pairs = [
            (analysis, other) for analysis, other in zip(fast, others, strict=False) if analysis
        ]
        labels = [
            len({label_of(analysis.log_odds, DEFAULT_PRIOR) for analysis in pair}) == 1
            for pair in pairs
        ]
        opinions = [analysis.opinions == other.opinions for analysis, other in pairs]
        row(
            name,
            f"{len(pairs):,}",
            *(f"{sum(same) / len(same):.2%}" for same in (labels, opinions)),
        )


def print_training(model, rows):
    reviews = [
        Labelled(review["text"], float(review["rating"]) == 5, "zh")
        for review in rows
        if review["rating"]
    ]
    splits, started = split_reviews(reviews), time.perf_counter()
    _, curves = train(
        splits, Recipe(encoder=model, epochs=1), lambda reviews: [], [], Tracker(None)
    )
    losses = [point["validation_loss"] for point in curves["polarity"]]
    print(
        f"\nOne epoch of training took {time.perf_counter() - started:.0f} s. Its losses: {losses}"
    )


def sample_reviews(path, count):
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        rows = [review for review in csv.DictReader(file) if review["text"].strip()]
    return random.Random(0).sample(rows, count)


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--random-weights", action="store_true")
    parser.add_argument("--reviews", type=int, default=3000, help="for the BERT-base comparison")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="for the converted models")
    parser.add_argument("--release", type=Path, metavar="FOLDER", help="a release's source")
    parser.add_argument("--long-reviews", type=int, default=1500, help="against the release")
    parser.add_argument("--only", nargs="+", choices=TABLES, help="the tables to print")
    arguments = parser.parse_args()
    if not arguments.only:
        bundled = not arguments.random_weights
        wanted = (True, bundled, arguments.release, bundled, best_device().type == "cuda")
        arguments.only = list(compress(TABLES, wanted))
    if "release" in arguments.only and not (
        arguments.release and (arguments.release / "hotelplatform/__main__.py").exists()
    ):
        parser.error("--release must name the folder that holds a release's source.")
    return arguments


def print_tables(arguments, folder):
    rows = sample_reviews(arguments.data / "reviews/ctrip.csv.gz", WHOLE_JOB)
    texts = [review["text"] for review in rows]
    model, warm_up = PEER_MODEL, texts[-50:]
    if arguments.random_weights:
        contenders.write_random_model(model := f"{folder}/random-weights", texts)
    if "engines" in arguments.only:
        keep = arguments.keep or folder / "converted"
        pipeline_rate = print_engines(model, texts[: arguments.reviews], warm_up, keep)
    elif "job" in arguments.only:
        pipeline_rate = pipeline_rate_of(race(pipeline_entry(model), texts[:TURN], warm_up))
    if "job" in arguments.only:
        print_whole_job(rows, folder, pipeline_rate)
    if "release" in arguments.only:
        path = arguments.data / "reviews/tripadvisor.csv.gz"
        long_reviews = sample_reviews(path, arguments.long_reviews)
        print_against_release(arguments.release, long_reviews, folder)
    if "agreement" in arguments.only:
        print_agreement(texts[:COMPARED])
    if "training" in arguments.only:
        print_training(model, rows[:COMPARED])


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    with tempfile.TemporaryDirectory() as folder:
        print_tables(parse_arguments(), Path(folder))
