"""Times the commands on inputs of many shapes, and at a tenth of their size, and prints a Markdown table.

python benchmarks/shapes.py [WORD...]    Only the shapes whose name holds one of the words.
"""

import sys

import inputs
from measuring import command, header, row, scratch_folder, side_by_side

SHAPES = {
    "Wide, 10 million ratings": (2_000_000, inputs.wide),
    "Long, 10 million ratings by 50 raters": (2_000_000, lambda items: inputs.long(items, 50, 5)),
    "Long, shuffled": (400_000, lambda items: inputs.long(items, 50, 5).sample(fraction=1, shuffle=True, seed=0)),
    "2 raters, 2 labels": (1_000_000, lambda items: inputs.long(items, 2, 2, each=2)),
    "5,000 raters": (200_000, lambda items: inputs.long(items, 5000, 4)),
    "1,000 labels": (200_000, lambda items: inputs.long(items, 20, 1000)),
    "500 ratings an item": (2000, lambda items: inputs.long(items, 500, 4, each=500)),
    "Chinese texts of 600 characters": (100_000, lambda items: inputs.chinese(items, 600)),
    "100 questions": (10_000, lambda items: inputs.questions(items, 100)),
    "Measurements": (200_000, inputs.measurements),
    "Sets of 30 tags": (200_000, lambda items: inputs.sets(items, 30)),
    "900,000 spans": (100_000, inputs.spans),
    "180,000 boxes": (20_000, inputs.boxes),
}


def main(words):
    header("Input", "Items", "`stats`", "Against a tenth: time, memory", "`new`", "`conflicts`", "`export` to CSV")
    with scratch_folder() as folder:
        project = folder / "project.review"
        for name, (items, make) in SHAPES.items():
            if words and not any(word in name for word in words):
                continue
            whole, tenth = (inputs.saved(make(n), folder / f"{n}.csv") for n in (items, items // 10))
            large, small = side_by_side(command("stats", whole), command("stats", tenth))
            growth = f"{large.seconds / small.seconds:.1f}x, {large.megabytes / small.megabytes:.1f}x"
            others = side_by_side(
                command("new", whole, "-o", project),
                command("conflicts", project),
                command("export", project, "--labels", folder / "labels.csv"),
                runs=1,
            )
            row(name, items, large, growth, *others)
            for path in folder.glob("*.*"):
                path.unlink()


if __name__ == "__main__":
    main(sys.argv[1:])
