"""CSV files with planted costs in several contexts."""

import csv
import random


def rows_of(costs, tests=1, rounds=8, noise=0.01, seed=1, column="kernel", **more):
    """`costs` gives the cost of `default` for each value of that column."""
    chance = random.Random(seed)
    return [{"test": f"work/{test}", "config": config, "unit": "s", "better": "lower",
             "value": speed * (1 + cost * (config == "default")) * chance.gauss(1, noise),
             "round": number + 1, column: name, **more}
            for speed, (name, cost) in enumerate(costs.items(), 1) for test in range(tests)
            for number in range(rounds) for config in ("off", "default")]


def save(rows, path="history.csv"):
    with open(path, "w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path
