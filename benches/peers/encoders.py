"""PyTorch's side of `benches/run encoders`: encoders.py JOBS prints a line of JSON for each job.

A line has the texts done a second, and the largest difference from thetabox's vectors.
"""

import json
import math
import sys
import time
from itertools import pairwise
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModel, AutoTokenizer

SENTENCE_BATCH = 64
WINDOW = 254
TRAINING_BATCH = 4


def sentences(model: Any, tokenizer: Any, texts: list[str], _: str) -> torch.Tensor:
    """Batches texts of like length, as sentence-transformers does."""
    order = sorted(range(len(texts)), key=lambda index: len(texts[index]))
    vectors = torch.empty(len(texts), model.config.hidden_size)
    for start in range(0, len(texts), SENTENCE_BATCH):
        batch = order[start : start + SENTENCE_BATCH]
        inputs = tokenizer(
            [texts[index] for index in batch], padding=True, return_tensors="pt"
        )
        mask = inputs.attention_mask.unsqueeze(2)
        vectors[batch] = (model(**inputs).last_hidden_state * mask).sum(1) / mask.sum(1)
    return vectors


def documents(model: Any, tokenizer: Any, texts: list[str], _: str) -> torch.Tensor:
    """The same windows and layers as thetabox, with an essay's windows in one batch."""
    depth = math.ceil(2 * model.config.num_hidden_layers / 3)
    model.encoder.layer = model.encoder.layer[:depth]
    vectors = []
    for text in texts:
        tokens = tokenizer(text, add_special_tokens=False).input_ids
        count = math.ceil(len(tokens) / WINDOW)
        edges = [len(tokens) * window // count for window in range(count + 1)]
        windows = [
            [tokenizer.cls_token_id, *tokens[a:b], tokenizer.sep_token_id]
            for a, b in pairwise(edges)
        ]
        inputs = tokenizer.pad({"input_ids": windows}, return_tensors="pt")
        layers = model(**inputs, output_hidden_states=True).hidden_states[
            1 + depth // 2 :
        ]
        vectors.append(
            torch.stack(layers).mean(0)[inputs.attention_mask.bool()].mean(0)
        )
    return torch.stack(vectors)


def fine_tune(model: Any, tokenizer: Any, texts: list[str], prompt: str) -> None:
    head = torch.nn.Sequential(
        torch.nn.Dropout(0.1), torch.nn.Linear(model.config.hidden_size, 1)
    )
    parameters = [*model.train().parameters(), *head.parameters()]
    adam = torch.optim.Adam(parameters, lr=5e-5, fused=True)
    for start in range(0, len(texts), TRAINING_BATCH):
        batch = texts[start : start + TRAINING_BATCH]
        inputs = tokenizer(
            [prompt] * len(batch),
            batch,
            truncation=True,
            max_length=512,
            return_tensors="pt",
        )
        (head(model(**inputs).pooler_output) - 1).square().mean().backward()
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        adam.step()
        adam.zero_grad()


def main(path: str) -> None:
    tasks: dict[str, Any] = {
        "sentences": sentences,
        "documents": documents,
        "fine-tune": fine_tune,
    }
    for job in json.loads(Path(path).read_text()):
        model = AutoModel.from_pretrained(job["encoder"], dtype=torch.float32)
        tokenizer, work = (
            AutoTokenizer.from_pretrained(job["encoder"]),
            tasks[job["task"]],
        )
        with torch.inference_mode(work is not fine_tune):
            work(model, tokenizer, job["texts"][:2], job["prompt"])
            start = time.perf_counter()
            vectors = work(model, tokenizer, job["texts"], job["prompt"])
        rate = len(job["texts"]) / (time.perf_counter() - start)
        difference = (
            None
            if vectors is None
            else (vectors - torch.tensor(job["vectors"])).abs().max().item()
        )
        print(json.dumps({"rate": rate, "difference": difference}))


if __name__ == "__main__":
    main(sys.argv[1])
