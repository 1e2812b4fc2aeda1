"""Times the commands or the window on inputs of many shapes, and prints a Markdown table.

python benchmarks/shapes.py [window] [WORD...]    Only the shapes whose name holds one of the words.
"""

import json
import sys

import inputs
from measuring import HERE, Cost, command, header, output_of, row, scratch_folder, side_by_side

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


def commands(folder, items, make):
    project = folder / "project.review"
    whole, tenth = (inputs.saved(make(n), folder / f"{n}.csv") for n in (items, items // 10))
    large, small = side_by_side(command("stats", whole), command("stats", tenth))
    growth = f"{large.seconds / small.seconds:.1f}x, {large.megabytes / small.megabytes:.1f}x"
    others = side_by_side(
        command("new", whole, "-o", project),
        command("conflicts", project),
        command("export", project, "--labels", folder / "labels.csv"),
        runs=1,
    )
    return large, growth, *others


def window(folder, items, make):
    found = json.loads(output_of(HERE / "window.py", inputs.saved(make(items), folder / "ratings.csv")))
    times, stalls = found["times"], found["stalls"]
    shown = ("open to the Overview's headline", "reopen the project", "key to next item after 100,000 steps")
    worst, smooth = max(stalls, key=stalls.get), sum(gap <= 0.1 for gap in stalls.values())
    return *(Cost(times[name]) for name in shown), f"{smooth} of {len(stalls)}", f"{Cost(stalls[worst])}: {worst}"


COLUMNS = {
    commands: ("`stats`", "Against a tenth: time, memory", "`new`", "`conflicts`", "`export` to CSV"),
    window: ("Open", "Reopen", "Key", "Actions with no gap over 100 ms", "Longest gap"),
}


def main(measure, words):
    header("Input", "Items", *COLUMNS[measure])
    with scratch_folder() as folder:
        for name, (items, make) in SHAPES.items():
            if not words or any(word in name for word in words):
                row(name, items, *measure(folder, items, make))
                for path in folder.glob("*.*"):
                    path.unlink()


if __name__ == "__main__":
    main(window if "window" in sys.argv else commands, [word for word in sys.argv[1:] if word != "window"])
