"""An external command: senseval run demo -s 'command(run="python examples/word_votes.py")'

It imports nothing of senseval, and could be written in any language. Each context word votes for the senses
that it was seen with.
"""

import json
import sys
from collections import Counter, defaultdict

seen = defaultdict(Counter)
for line in sys.stdin:
    row = json.loads(line)
    counts = [seen[row["item"], word] for word in sorted(set(row["lemmas"]))]
    if row["type"] == "example":
        for count in counts:
            count.update(row["senses"])
    else:
        votes = Counter()
        for count in counts:
            votes.update({sense: times / count.total() for sense, times in count.items()})
        sense, weight = max(votes.items(), key=lambda vote: vote[1], default=(None, 0))
        print(json.dumps({"id": row["id"], "sense": sense, "confidence": weight / (votes.total() or 1)}))
