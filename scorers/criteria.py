"""How answers are judged, whatever the key."""

from dataclasses import dataclass

from senseval.scorers.rules import Rule
from senseval.tasks.keys.coarse_labels import LabelMap
from senseval.tasks.keys.hierarchy import NO_MAP, SenseMap
from senseval.tasks.keys.key_format import Granularity
from senseval.tasks.util.errors import UsageError, log, one_of


@dataclass(frozen=True)
class Criteria:
    """A leaderboard and its systems' dials share one."""

    rule: Rule
    granularity: Granularity = Granularity.FINE
    sense_map: SenseMap = NO_MAP
    minimal: bool = False
    """Whether to leave out the instances that have several gold senses."""

    @staticmethod
    def of(rule: Rule, granularity: str | None, sense_map: SenseMap, minimal: bool = False) -> Criteria:
        """With no sense map there is only one granularity, and scores are labelled as fine.

        Coarse labels are named only to be scored by, so with them the default is coarse.
        """
        default = Granularity.COARSE if isinstance(sense_map, LabelMap) else Granularity.FINE
        wanted = one_of("granularity", granularity or default, list(Granularity))
        if wanted is Granularity.MIXED and isinstance(sense_map, LabelMap):
            raise UsageError(f"mixed scoring needs a hierarchy, and {sense_map.name} has only labels; use -g coarse")
        if wanted is not Granularity.FINE and not sense_map:
            log.warning("there is no sense map, so the scores are fine-grained, not %s", wanted)
        return Criteria(rule, wanted if sense_map else Granularity.FINE, sense_map, minimal)

    @property
    def labels(self) -> LabelMap | None:
        """The coarse labels, if they are what is scored."""
        is_used = self.granularity is Granularity.COARSE
        return self.sense_map if is_used and isinstance(self.sense_map, LabelMap) else None

    @property
    def signature(self) -> str:
        sense_map = "" if self.granularity is Granularity.FINE else f"map:{self.sense_map.signature}|"
        minimal = "-minimal" if self.minimal else ""
        return f"{sense_map}rule:{self.rule.name}|granularity:{self.granularity}{minimal}"

    def at_level(self, sense: str) -> str:
        """Coarse scoring sees only a sense's top ancestor."""
        return self.sense_map.top(sense) if self.granularity is Granularity.COARSE else sense
