import subprocess
import sys

import numpy as np
import pandas
import pytest

import senseval
from helpers import DEMO, ENCODER, frame, write
from senseval.systems.transformer.directions import Standardiser
from senseval.systems.transformer.encoder import Encoder
from senseval.systems.transformer.network import Network, Span, open_network
from senseval.systems.transformer.spans import target_spans
from senseval.systems.transformer.synsets import SynsetVectors
from senseval.systems.transformer.threads import encoded
from senseval.tasks.inventories.wordnet import open_wordnet

SPANS = [
    Span("a bass swam", 2, 6),
    Span("a bass swam", 7, 11),
    Span("the electric bassoonist played a long solo", 13, 23),
]


def test_a_target_is_found_in_its_sentence():
    examples = senseval.read(frame([("a", "isn't here, is it?")]))
    assert target_spans(examples.source.corpus, examples.rows) == [Span("w isn't here, is it?", 0, 1)]


def test_without_the_extra_the_message_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(senseval.UsageError, match=r"\[transformer\]"):
        senseval.run("demo", "transformer")


@pytest.mark.needs("torch")
class TestWithAModel:
    @pytest.mark.slow
    def test_the_command_ends_without_warnings_of_leaks(self):
        arguments = ["run", "demo", "-s", f"transformer(model={ENCODER})", "--no-report", "--out", "out"]
        done = subprocess.run([sys.executable, "-m", "senseval", *arguments], capture_output=True, text=True)
        assert done.returncode == 0
        assert "leaked" not in done.stderr

    def test_a_vector_is_the_mean_of_its_subwords_in_the_last_four_layers(self, encoder):
        import torch
        from transformers import AutoModel, AutoTokenizer

        inputs = AutoTokenizer.from_pretrained(ENCODER)(SPANS[2].text, return_tensors="pt")
        pieces = [place for place, word in enumerate(inputs.word_ids()) if word == 2]
        layers = AutoModel.from_pretrained(ENCODER)(**inputs, output_hidden_states=True).hidden_states
        reference = torch.stack(layers[-4:])[:, 0, pieces].mean(dim=(0, 1)).detach().numpy()
        assert len(pieces) > 1
        assert Encoder(ENCODER, dtype="float32").vectors(SPANS)[2] == pytest.approx(reference, abs=0.01)
        rough = Encoder(ENCODER, dtype="bfloat16").vectors(SPANS)[2].astype(float)
        assert 0.999 < rough @ reference / np.linalg.norm(rough) / np.linalg.norm(reference) < 0.999_999

    def test_the_run_records_the_device_and_precision_and_loads_the_model_once(self, encoder):
        open_network.cache_clear()
        spec = f"transformer(model={ENCODER}, device=cpu, dtype=float32, precision=0.6)"
        senseval.run("demo", spec, out="run", report=False)
        (account,) = senseval.open_run("run").boards[0].entries[0].accounts
        assert (account["device"], account["dtype"], open_network.cache_info().misses) == ("cpu", "float32", 1)
        (failure,) = senseval.run("demo", f"transformer(model={ENCODER}, device=abacus)").failures
        assert failure.misused and "'abacus' cannot be used" in failure.cause

    def test_a_sentence_is_encoded_once_and_an_interruption_loses_one_batch(self, encoder, monkeypatch):
        encode, texts = Network.encode, []
        open_network(encoder.setup)  # Opening it tries a text of its own.

        def interrupted_once(self, batch, spans):
            texts.extend(batch)
            if len(texts) == 2:
                raise KeyboardInterrupt
            return encode(self, batch, spans)

        monkeypatch.setattr(Network, "encode", interrupted_once)
        monkeypatch.setattr(Network, "batches", lambda self, all: [[text] for text in all])
        with pytest.raises(KeyboardInterrupt):
            encoder.vectors(SPANS)
        assert np.array_equal(Encoder(ENCODER).vectors(SPANS), Encoder(ENCODER).vectors(SPANS))
        assert texts == [SPANS[0].text, SPANS[2].text, SPANS[2].text]

    def test_batches_side_by_side_give_the_vectors_of_one_at_a_time(self, small_model):
        import torch

        network = open_network(Encoder(small_model, "cpu", "float32").setup)
        spans = [Span(f"a bass swam{' on' * length}", 2, 6) for length in range(12)]
        batches, before = [([span.text], [[span]]) for span in spans], torch.get_num_threads()
        torch.set_num_threads(3)
        try:
            together = np.vstack(list(encoded(network, batches)))
            assert torch.get_num_threads() == 3
        finally:
            torch.set_num_threads(before)
        assert together == pytest.approx(np.vstack([network.encode(*batch) for batch in batches]), abs=1e-4)

    def test_it_beats_the_baseline_by_name_or_from_a_folder(self, encoder):
        network = open_network(encoder.setup)
        for part in (network.tokenizer, network.model):
            part.save_pretrained("model")
        board = senseval.run("demo", [f"transformer(model={ENCODER})", "transformer(model=model)"]).leaderboard()
        assert board.f1[0] == board.f1[1] > 0.75
        assert ENCODER in board.resources[0]

    def test_glosses_stand_in_for_senses_that_training_lacks(self, encoder):
        train = pandas.read_csv(DEMO / "train.csv").query("sense in ('fish', 'living')")
        unseen = senseval.run("demo", [f"transformer(model={ENCODER})", "dlist-all"], train=train).slices("seen")
        recall = unseen.query("seen == 'unseen'").set_index("system").recall
        assert recall["dlist-all"] == 0 < recall[f"transformer(model={ENCODER})"]

    def test_an_absent_model_is_a_named_failure(self):
        assert "could not be loaded" in senseval.run("demo", "transformer(model=./absent)").failures[0].cause


@pytest.mark.needs("torch")
def test_a_model_with_no_weights_or_no_tokenizer_fails():
    from safetensors.torch import load_file, save_file
    from transformers import BertConfig, BertModel

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "a", "bass", "plant"]
    config = BertConfig(vocab_size=9, hidden_size=16, num_hidden_layers=4, num_attention_heads=2, intermediate_size=16)
    for folder in ("prefixed", "no-tokenizer"):
        BertModel(config).save_pretrained(folder)
    write("prefixed/vocab.txt", "\n".join(words))
    weights = {f"wrapper.{name}": value for name, value in load_file("prefixed/model.safetensors").items()}
    save_file(weights, "prefixed/model.safetensors", {"format": "pt"})
    first, second = senseval.run("demo", ["transformer(model=prefixed)", "transformer(model=no-tokenizer)"]).failures
    assert "has no weights" in first.cause
    assert (
        "has no tokenizer" in second.cause or "Can't load tokenizer" in second.cause
    )  # Transformers 4 says so itself.


def test_whitening_turns_down_what_all_dimensions_share():
    generator = np.random.default_rng(0)
    sample = 100 + generator.normal(size=(2000, 50)) + 2 * generator.normal(size=(2000, 1))
    plain, white = (Standardiser.of(sample, whiten).directions(sample) for whiten in (False, True))
    assert np.linalg.norm(white, axis=1) == pytest.approx(1, abs=1e-5)
    assert np.abs(white @ white.T).mean() < 0.3 * np.abs(plain @ plain.T).mean()


@pytest.mark.needs("nltk")
def test_a_synset_with_no_example_takes_after_its_neighbours():
    wordnet = open_wordnet()
    keys = ["trout%1:05:00::", "guitar%1:06:00::", "salmon%1:05:00::", "quickly%4:02:00::"]
    synsets = [(sense.pos, sense.offset) for sense in map(wordnet.find, keys)]
    taught = SynsetVectors(synsets[:2], np.array([3, 1]), np.eye(2))
    assert taught.neighbourhoods(synsets[2:3], wordnet).tolist() == [[1, 0]]  # Both are salmonids.
    assert taught.neighbourhoods(synsets, wordnet).tolist() == [[1, 0], [0, 1], [1, 0], [0, 0]]


@pytest.mark.needs("torch")
def test_activations_too_large_for_half_precision_give_the_same_score(small_model, empty_cache):
    from transformers import AutoModel, AutoTokenizer

    for folder, scale in (("large", 1e4), ("huge", 1e7)):
        model = AutoModel.from_pretrained(small_model)
        model.encoder.layer[-1].output.LayerNorm.weight.data *= scale
        model.save_pretrained(folder)
        AutoTokenizer.from_pretrained(small_model).save_pretrained(folder)
    large, huge = senseval.run("demo", ["transformer(model=large)", "transformer(model=huge)"]).leaderboard().f1
    assert huge == pytest.approx(large, abs=0.05) and huge > 0.7


@pytest.mark.needs("torch")
def test_a_model_of_another_kind_is_refused_in_plain_words():
    from transformers import T5Config

    T5Config().save_pretrained("t5")
    assert "as BERT does" in senseval.run("demo", "transformer(model=t5)").failures[0].cause
