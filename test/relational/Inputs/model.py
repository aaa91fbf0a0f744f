"""`model.py COUNT` writes rows.csv, and into expected/ what any-size.test must make of it."""

import random
import sys
from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple


class Row(NamedTuple):
    id: int
    word: str
    whole: int | None
    big: Decimal
    price: float


def write(name: str, rows: Iterable[Iterable[object]]) -> None:
    lines = (";".join("" if cell is None else str(cell) for cell in row) + "\n" for row in rows)
    Path(name).write_text("".join(lines), encoding="utf-8")


def units(text: str) -> bytes:
    return text.encode("utf-16-be")


def make_row(index: int) -> Row:
    prefix = random.choice(["", "a prefix that is longer than two words ", "x" * 300 if index % 50 == 0 else "y"])
    word = prefix + "".join(random.choices("aAb_\x01éÉ\uff5e\U0001f600", k=random.randrange(5)))
    whole = random.choice([None, random.randint(-3, 3), random.randint(-300, 300), random.randint(-(2**63), 2**63 - 1)])
    big = Decimal(random.randint(-999, 999)).scaleb(-random.randrange(4))
    return Row(index, word, whole, big, random.randrange(10**7) / 100)


random.seed(1)
rows = [make_row(index) for index in range(int(sys.argv[1]))]
write("rows.csv", rows)
Path("expected").mkdir(exist_ok=True)

descending = sorted(rows, key=lambda row: (row.whole is not None, row.whole or 0), reverse=True)
write("expected/sorted", ([row.id] for row in sorted(descending, key=lambda row: units(row.word))))
write("expected/folded", ([row.id] for row in sorted(rows, key=lambda row: (row.big, units(row.word.lower())))))

groups: dict[str, list[Row]] = {}
for row in rows:
    groups.setdefault(row.word, []).append(row)
write("expected/unique", ([group[0].id] for group in groups.values()))
write("expected/found", ([groups[row.word][-1].id] for row in rows))


def sum_in_order(group: list[Row]) -> float:
    total = 0.0
    for row in group:
        total += row.price
    return total


in_order = [groups[word] for word in sorted(groups, key=units)]
write("expected/sums",
      ([group[0].id, Decimal(repr(sum_in_order(group))).normalize().__format__("f")] for group in in_order))
write("expected/counts", ([len(group), max(row.id for row in group)] for group in in_order))
write("expected/whole", [[len(groups.keys() - {""}), (len(rows) - 1) // 2]])
