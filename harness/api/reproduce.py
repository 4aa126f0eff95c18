"""`senseval.reproduce`: Martinez and Agirre's paper, or the tables of a campaign of shared tasks."""

from senseval.api.campaigns.decision_lists import paper_report
from senseval.api.campaigns.shared_tasks import CAMPAIGNS, campaign_report
from senseval.reports.report import Report
from senseval.tasks.util.errors import one_of


def reproduce(what: str = "paper", *, seed: int = 0, jobs: int | None = None) -> Report:
    """`what` is `paper`, `senseval2`, `semeval2007` or `modern`. Only the paper runs any system."""
    if one_of("thing to reproduce", what, ["paper", *CAMPAIGNS]) == "paper":
        return paper_report(seed, jobs)
    return campaign_report(CAMPAIGNS[what])
