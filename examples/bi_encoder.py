"""A small gloss bi-encoder, after Blevins and Zettlemoyer (2020): a target chooses the gloss nearest to its vector.

It trains on SemCor, keeps the step that is best on the development set, and prints the paper's table over seeds.

    python examples/bi_encoder.py --steps 400 --seeds 3
"""

import argparse
import copy
import itertools

import torch
from torch.utils.data import DataLoader
from transformers import AutoModel, AutoTokenizer

import senseval


class BiEncoder(torch.nn.Module):
    def __init__(self, name):
        super().__init__()
        self.tokenizer, self.encoder = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)

    def vectors(self, texts, spans, longest=512):
        """For each text, the mean vector of the subwords within its span of characters."""
        options = {"padding": True, "truncation": True, "max_length": longest, "return_offsets_mapping": True}
        tokens = self.tokenizer(texts, return_tensors="pt", **options)
        offsets, spans = tokens.pop("offset_mapping"), torch.tensor(spans)
        inside = (offsets[..., 1] > spans[:, :1]) & (offsets[..., 0] < spans[:, 1:])
        states = self.encoder(**tokens.to(self.encoder.device)).last_hidden_state
        return torch.nn.functional.normalize((states * inside.to(states)[..., None]).sum(dim=1), dim=-1)

    def forward(self, instances):
        """For each instance, a score for each of its candidates."""
        targets = self.vectors([one.sentence for one in instances], [(one.start, one.end) for one in instances])
        texts = [f"{one.lemma}: {one.definition(sense)}" for one in instances for sense in one.candidates]
        row_of = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        glosses = self.vectors(list(row_of), [(0, len(text)) for text in row_of], longest=32)
        by_instance = glosses[[row_of[text] for text in texts]].split([len(one.candidates) for one in instances])
        return [20 * own @ target for own, target in zip(by_instance, targets, strict=True)]


@torch.no_grad()
def answers(model, benchmark):
    model.eval()
    chosen = {}
    by_word = sorted(benchmark.test, key=lambda one: one.item)  # A batch then shares most of its glosses.
    for batch in DataLoader(by_word, batch_size=16, collate_fn=list):
        for one, scores in zip(batch, model(batch), strict=True):
            chosen[one.id] = one.candidates[scores.argmax()]
    return chosen


def train(options, seed, examples, development):
    torch.manual_seed(seed)
    model = BiEncoder(options.model).to("cuda" if torch.cuda.is_available() else "cpu")
    optimiser = torch.optim.AdamW(model.parameters(), lr=5e-5)
    batches = DataLoader(examples, batch_size=16, shuffle=True, collate_fn=list)
    best_f1, best_model = -1, model
    for step, batch in enumerate(itertools.islice(itertools.cycle(batches), options.steps), 1):
        model.train()
        pairs = zip(batch, model(batch), strict=True)
        loss = sum(-scores.log_softmax(0)[one.candidates.index(one.sense)] for one, scores in pairs) / len(batch)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        if step % 200 == 0 or step == options.steps:
            f1 = development.score(answers(model, development)).f1
            print(f"seed {seed}, step {step}: F1 on the development set {f1:.1%}", flush=True)
            if f1 > best_f1:
                best_f1, best_model = f1, copy.deepcopy(model)
    return best_model


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="sentence-transformers/all-MiniLM-L6-v2")
    parser.add_argument("--steps", type=int, default=400)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--limit", type=int, help="score only a sample of each test set")
    options = parser.parse_args()

    development = senseval.load_task("unified-semeval2007", limit=options.limit)
    benchmark = senseval.load_task("unified-all", limit=options.limit)
    examples = [one for one in benchmark.train if len(one.candidates) > 1]
    seeds = [answers(train(options, seed, examples, development), benchmark) for seed in range(options.seeds)]
    print(senseval.table({"bi-encoder": seeds}, task=benchmark, published=True))


if __name__ == "__main__":
    main()
