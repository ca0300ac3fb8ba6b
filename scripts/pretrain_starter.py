"""Pretrain the starter, into data/starter.safetensors. Needs npm and pip.

A step shows the network a few examples of each of several styles, and asks it for other words of
those styles. That is the job that it will have with a user's list.
"""

import argparse
import random
import time
import unicodedata
from pathlib import Path

import torch
from safetensors.torch import save

from bigram_gui.core.models.starter import plain_letter
from bigram_gui.networks.starter import Starter
from bigram_gui.neural.starter import (
    IDS,
    LONGEST,
    TOKENS,
    count_features,
    encode_styles,
    new_encoder,
    surprise,
)
from scripts import name_sources
from scripts.make_lists import DATA

STYLES_A_STEP, WORDS_A_STYLE = 32, 9
PEAK_RATE, WARM_UP = 8e-3, 100
SMALLEST_STYLE, LARGEST_STYLE = 70, 6000

Style = list[str]  # sorted by ending


def cleaned(words: set[str]) -> set[str]:
    """The words that are in the starter's alphabet, once rare accents are removed."""
    kept = set()
    for word in words:
        word = unicodedata.normalize("NFC", word.replace("İ", "i").lower().strip())
        letters = [letter if letter in IDS else plain_letter(letter) for letter in word]
        if all(letters) and 2 <= len(letters) <= LONGEST:
            kept.add("".join(letters))
    return kept


def kinds_of_thing() -> dict[str, set[str]]:
    """WordNet's classes, each kept only if a fair part of it is in no smaller one."""
    kept: dict[str, set[str]] = {}
    covered: set[str] = set()
    for name, words in sorted(name_sources.things().items(), key=lambda item: len(item[1])):
        single = {word for word in words if " " not in word}
        if SMALLEST_STYLE <= len(single) <= 3000 and len(single - covered) > len(single) / 2:
            covered |= single
            kept[name] = single
            kept[f"{name}, phrases"] = {word for word in words if word.count(" ") == 1}
    return kept


def all_styles() -> dict[str, Style]:
    sources = {
        "places": name_sources.places(),
        "people": name_sources.people(),
        "english": name_sources.english(),
        "things": kinds_of_thing(),
    }
    sources["people"]["US"] = set((DATA / "names.txt").read_text("utf-8").split())
    styles = {}
    for source, lists in sources.items():
        for name, words in sorted(lists.items()):
            if len(kept := cleaned(words)) >= SMALLEST_STYLE:
                styles[f"{source} {name}"] = sorted(kept, key=lambda word: word[::-1])
    return styles


def share(name: str, style: Style) -> float:
    """How often a style is shown. Names of people are what most users want."""
    emphasis = 1.0
    if name.startswith("people"):
        emphasis = 1.6
    elif name.endswith("phrases"):
        emphasis = 0.4
    size = len(style) if name.startswith(("english", "people")) else min(len(style), LARGEST_STYLE)
    return float(emphasis * size**0.7)


def lesson(style: Style, count: int, chance: random.Random) -> list[list[int]]:
    """Up to so many words of a style, varied as users' lists vary, as ids."""
    if len(style) > 400 and chance.random() < 0.15:  # words that end alike
        start = chance.randrange(len(style) - 150)
        style = style[start : start + 150]
    words = chance.sample(style, min(len(style), 2 * count))
    if chance.random() < 0.5:
        single = [word for word in words if word.isalpha()]
        words = single if len(single) > WORDS_A_STYLE + 10 else words
    words = words[:count]
    if chance.random() < 0.3:
        words = [word.replace(" ", "").replace("-", "") for word in words]
    if chance.random() < 0.6:
        words = [word if word.isascii() else "".join(map(plain_letter, word)) for word in words]
    return [[IDS[letter] for letter in word] for word in words]


def step_loss(
    starter: Starter, encoder: torch.nn.Module, chosen: list[Style], chance: random.Random
) -> torch.Tensor:
    counts, examples, asked = [], [], []
    for row, style in enumerate(chosen):
        shown = chance.choice([3, 10, 20, 30, 40, 60, 120])
        words = lesson(style, WORDS_A_STYLE + shown, chance)
        counts.append(count_features(words[WORDS_A_STYLE:]))
        examples.append(len(words) - WORDS_A_STYLE)
        asked += [(row, torch.tensor([*word, 0])) for word in words[:WORDS_A_STYLE]]
    styles = encode_styles(encoder, torch.stack(counts), torch.tensor(examples))
    asked.sort(key=lambda pair: len(pair[1]))
    total = torch.zeros(())
    # Words of like length go together, to save padding.
    for part in (asked[:128], asked[128:256], asked[256:]):
        rows, tensors = zip(*part, strict=True)
        with torch.autocast("cpu", torch.bfloat16):
            total = total + surprise(starter, tensors, styles[list(rows)])
    return total / sum(len(word) for _, word in asked)


def pretrain(styles: dict[str, Style], steps: int) -> dict[str, torch.Tensor]:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    chance = random.Random(0)
    starter, encoder = Starter(len(TOKENS)), new_encoder()
    weights: dict[str, torch.Tensor] = dict(starter.named_parameters())
    del weights["style"]  # the encoder gives each word's
    weights |= encoder.named_parameters("encoder")
    optimiser = torch.optim.AdamW(
        weights.values(), betas=(0.9, 0.98), weight_decay=0.05, fused=True
    )
    lists, shares = list(styles.values()), [share(*item) for item in styles.items()]
    losses = []
    for step in range(1, steps + 1):
        optimiser.param_groups[0]["lr"] = PEAK_RATE * min(step / WARM_UP, 1 - step / steps)
        loss = step_loss(starter, encoder, chance.choices(lists, shares, k=STYLES_A_STEP), chance)
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
        optimiser.step()
        losses.append(loss.item())
        if step % 100 == 0:
            mean = sum(losses[-100:]) / 100
            print(f"step {step}: loss {mean:.3f}, {time.process_time():.0f} CPU s", flush=True)
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=6000)
    parser.add_argument("--out", type=Path, default=DATA / "starter.safetensors")
    arguments = parser.parse_args()
    styles = all_styles()
    distinct = {word for style in styles.values() for word in style}
    print(f"{len(distinct):,} distinct words in {len(styles):,} styles", flush=True)
    weights = pretrain(styles, arguments.steps)
    arguments.out.write_bytes(save({name: w.detach().half() for name, w in weights.items()}))


if __name__ == "__main__":
    main()
