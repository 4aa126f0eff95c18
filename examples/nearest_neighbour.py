"""A plug-in: senseval run demo -s examples/nearest_neighbour.py:NearestNeighbour"""

from senseval import PerItem


class NearestNeighbour(PerItem):
    """The sense of the training example that shares the most words with the instance."""

    def train(self, examples):
        return [(set(example.lemmas), example.sense) for example in examples]

    def classify(self, model, instance):
        words = set(instance.lemmas)
        similarity, sense = max((len(words & seen) / len(words | seen), sense) for seen, sense in model)
        return sense, similarity
