"""Running an ablation of `linear`, whose variants can share nearly all their work."""

from functools import partial
from typing import cast

import numpy as np

from senseval.execution.backends import parallel_map
from senseval.execution.isolation import JobKey, Results
from senseval.execution.jobs import Plan, Scheduler
from senseval.execution.predict import Output
from senseval.systems.linear.ablation import MOST_EXAMPLES, ablated_answers
from senseval.systems.linear.classifier import Linear
from senseval.tasks.splits import Split, order_for_systems


class AblationScheduler(Scheduler):
    """For one plan, whose recipes are a system and then the same with fewer feature types."""

    def outputs(self, plans: list[Plan]) -> Results:
        (plan,) = plans
        whole, splits = plan.recipes[0], plan.evaluations[0].splits
        is_plain = whole.spec.name == "linear" and not (whole.pos or whole.backoff or whole.has_dial)
        if self.address or not is_plain or not all(map(_is_small, splits)):
            return super().outputs(plans)
        by_fold = parallel_map(partial(_outputs_of_fold, plan), list(range(len(splits))), self.cores, patience=1)
        return {
            JobKey(0, system, 0, fold): output
            for fold, outputs in enumerate(by_fold)
            for system, output in enumerate(outputs)
        }


def _is_small(split: Split) -> bool:
    return len(split.shards) == 1 and max(split.train.items.counts(), default=0) <= MOST_EXAMPLES


def _outputs_of_fold(plan: Plan, fold: int) -> list[Output]:
    evaluation = plan.evaluations[0]
    split = evaluation.splits[fold]
    examples = split.train.take(order_for_systems(split.train, evaluation.seed))
    systems = [cast(Linear, recipe.make(evaluation.seed)) for recipe in plan.recipes]
    in_use = np.array([list(system.feature_types(examples).values()) for system in systems])
    return [Output(answers, was_trained=True) for answers in ablated_answers(systems[0], examples, split.test, in_use)]
