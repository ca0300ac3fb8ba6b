"""Records what a released commit prints and saves. Run it with that commit on PYTHONPATH:

PYTHONPATH=path/to/the/release python tests/released/record.py
"""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).resolve().parent.parent / "fixtures" / "released"
KINDS = {
    "counts": "--context 2 --smoothing 0.3",
    "kneser-ney": "--model kneser-ney --context 3",
    "neural": "--model neural --steps 30",
    "mlp": "--model mlp --steps 60 --width 16",
    "blend": "--model blend --steps 60 --width 16",
}
SPLITS = {
    "seed": "--data births.csv --weights count --split-seed 7",
    "files": "--data births.csv --validation validation.txt --test test.txt",
}
SAVES = {
    f"{kind}-{split}.bigram": f"{model} {data}"
    for kind, model in KINDS.items()
    for split, data in SPLITS.items()
} | {"tie-bars.bigram": "--data tie-bars.txt --keep-case"}
ON_SAVED_WORK = ["fit --json", "info --json", "sample -n 6 --json", "score --json tami emma"]
COMMANDS = [
    "info",
    "info --json --built-in towns --holdout",
    "words --data births.csv --merge-repeats --keep-case",
    "fit --json",
    "fit --json --model neural",
    "fit --json --model best --built-in towns",
    "fit --json --data births.csv --weights count --log-weights --context 3",
    *(f"fit --json {options}" for options in SAVES.values() if "births" in options),
    "table --data validation.txt",
    "table --json --data validation.txt --context 2 --show surprise",
    "table --data validation.txt --model neural --steps 5 --show weights",
    *(f"sample --draw {rule}" for rule in ("auto", "torch-1.13", "torch-2.7", "fast")),
    "sample -n 300 --seed -5 --temperature 0.8 --top-k 9 --top-p 0.9",
    "sample --json --model kneser-ney --starts-with Em --new --unique",
    "sample --model kneser-ney --draw torch-2.6 --contains an,e --excludes y --max-length 7",
    "sample --built-in towns --model best --ends-with by --min-length 5 --max-length 8 --new",
    "sample --context 3 --smoothing 0.01 --regex ^[aeiou].*n$ --min-distance 2",
    "score emma jagqcob zoë --smoothing 0",
    "score --json --unit bits --model kneser-ney --file test.txt",
    "compare --json --show-test --seed 4 --data births.csv",
    "export --data validation.txt --model kneser-ney --context 2 --format arpa -o out",
    "export --data validation.txt --format csv --show probabilities -o out",
    *(f"{command} --open {name}" for name in SAVES for command in ON_SAVED_WORK),
]


def bigram(line):
    command = [sys.executable, "-m", "bigram_gui.cli", *shlex.split(line)]
    printed = subprocess.check_output(command, cwd=FOLDER, stderr=subprocess.DEVNULL).decode()
    if (written := FOLDER / "out").exists():
        printed = written.read_text("utf-8")
        written.unlink()
    return printed


if __name__ == "__main__":
    assert os.environ["PYTHONPATH"]
    for name, options in SAVES.items():
        bigram(f"fit {options} -o {name}")
    outputs = {line: bigram(line) for line in COMMANDS}
    (FOLDER / "outputs.json").write_text(json.dumps(outputs, indent=1, ensure_ascii=False), "utf-8")
