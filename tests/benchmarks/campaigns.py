"""How whole campaigns go when bots play them. Run as `python -m benchmarks.campaigns [SEEDS]` from tests/."""

import sys

from helpers import steward
from outflank.core.rules.rulesets import presets


def last_state(rules, seed, pick):
    *_, (campaign, _) = steward.steps(steward.founded(rules, seed, ready=[0, None, 1, 2][seed % 4]), pick)
    return campaign


def main(seeds):
    for pick, name in ((0, "the easiest job"), (2, "the hardest job")):
        played = [
            last_state(rules, 100 * n + n + seed, pick) for n, rules in enumerate(presets()) for seed in range(seeds)
        ]
        whole = [each for each in played if len(each.chapters) == 10]
        jobs = [chapter for each in played for chapter in each.chapters]
        levels = [figure.level for each in whole for figure in each.walking]
        print(
            f"Always {name}: {len(played)} campaigns, {len(whole)} reached the last battle,",
            f"{sum(each.chapters[-1].result == 'won' for each in whole)} won it.",
            f"Of {len(jobs)} jobs, {sum(each.result == 'won' for each in jobs)} won and",
            f"{sum(each.result == 'retreated' for each in jobs)} given up;",
            f"{sum(len(each.fallen) for each in jobs)} members dead or taken.",
            f"Mean level at the end {sum(levels) / max(1, len(levels)):.1f}.",
            f"Last battles: {', '.join(each.chapters[-1].danger for each in whole)}.",
            flush=True,
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 3)
