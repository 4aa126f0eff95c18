"""`senseval.reproduce`: Martinez and Agirre's paper, or the tables of a campaign of shared tasks."""

from senseval.campaigns.paper import paper_exhibits
from senseval.campaigns.shared_tasks import CAMPAIGNS, campaign_exhibits
from senseval.reports.exhibits import Exhibits
from senseval.tasks.util.errors import one_of


def reproduce(what: str = "paper", *, seed: int = 0, jobs: int | None = None) -> Exhibits:
    """`what` is `paper`, `senseval2`, `semeval2007` or `modern`. Only the paper runs any system."""
    if one_of("thing to reproduce", what, ["paper", *CAMPAIGNS]) == "paper":
        return paper_exhibits(seed, jobs)
    return campaign_exhibits(CAMPAIGNS[what])
