"""Packs the IANA zone database and Java's zone names into the C++ tables that time_zone.cpp includes.

Usage: embed_zones.py ZONEINFO_FOLDER NAMES_TSV OUTPUT

A zone is a run of zigzag varints, with times in seconds:

    count of offsets, then (offset, daylight saving) for each
    count of periods, then (time since the last start, index of the offset) for each
    count of yearly rules, then (month, week, weekday, UTC time of day, index of the offset) for each

Periods that the yearly rules predict are left out.
"""

import calendar
import re
import struct
import sys
from pathlib import Path
from typing import Any
from typing import NamedTuple

YEAR_1900 = calendar.timegm((1900, 1, 1, 0, 0, 0))
HOUR = 3600

# The ids that Java adds to the database, or reads differently.
JAVA_IDS = {
    "ACT": "Australia/Darwin", "AET": "Australia/Sydney", "AGT": "America/Argentina/Buenos_Aires",
    "ART": "Africa/Cairo", "AST": "America/Anchorage", "BET": "America/Sao_Paulo", "BST": "Asia/Dhaka",
    "CAT": "Africa/Harare", "CNT": "America/St_Johns", "CST": "America/Chicago", "CTT": "Asia/Shanghai",
    "EAT": "Africa/Addis_Ababa", "ECT": "Europe/Paris", "EST": "Etc/GMT+5", "HST": "Etc/GMT+10",
    "IET": "America/Indiana/Indianapolis", "IST": "Asia/Kolkata", "JST": "Asia/Tokyo", "MIT": "Pacific/Apia",
    "MST": "Etc/GMT+7", "NET": "Asia/Yerevan", "NST": "Pacific/Auckland", "PLT": "Asia/Karachi",
    "PNT": "America/Phoenix", "PRT": "America/Puerto_Rico", "PST": "America/Los_Angeles",
    "SST": "Pacific/Guadalcanal", "VST": "Asia/Ho_Chi_Minh",
}


class Offset(NamedTuple):
    total: int
    daylight: int


class Period(NamedTuple):
    start: int
    offset: Offset


class Rule(NamedTuple):
    month: int
    week: int
    weekday: int
    time: int
    offset: Offset

    def period_in(self, year: int) -> Period:
        first_weekday, length = calendar.monthrange(year, self.month)
        days = range(1 + (self.weekday - first_weekday - 1) % 7, length + 1, 7)
        day = days[min(self.week, len(days)) - 1]
        return Period(calendar.timegm((year, self.month, day, 0, 0, 0)) + self.time, self.offset)


def seconds(clock: str) -> int:
    total = sum(int(part) * unit for part, unit in zip(clock.lstrip("+-").split(":"), (HOUR, 60, 1)))
    return -total if clock.startswith("-") else total


def read_rules(footer: str) -> list[Rule]:
    """Reads a POSIX TZ string, such as CET-1CEST,M3.5.0,M10.5.0/3."""
    names, *changes = footer.split(",")
    if not changes:
        return []
    offsets = [-seconds(clock) for clock in re.findall(r"[-+]?[\d:]+", re.sub("<.*?>", " ", names))]
    standard, other = (offsets + [offsets[0] + HOUR])[:2]
    rules = []
    for change, before, after in zip(changes, (standard, other), (other, standard)):
        date, _, clock = change.partition("/")
        month, week, weekday = map(int, date.removeprefix("M").split("."))
        offset = Offset(after, max(after - before, 0))
        rules.append(Rule(month, week, weekday, seconds(clock or "2") - before, offset))
    return sorted(rules)


def with_savings(history: list[tuple[int, int, bool]]) -> list[Period]:
    """Turns TZif's daylight flags into amounts. Java has no negative saving: there, summer is the saving."""
    _, totals, flags = zip(*history)
    count = len(history)

    def is_winter(i: int) -> bool:
        neighbours = [j for j in (i - 1, i + 1) if 0 <= j < count]
        return flags[i] and all(not flags[j] and totals[j] > totals[i] for j in neighbours)

    def saving(i: int) -> int:
        if not flags[i]:
            between_winters = i > 0 and is_winter(i - 1) and (i + 1 == count or is_winter(i + 1))
            return int(totals[i] - totals[i - 1]) if between_winters else 0
        if is_winter(i):
            return 0
        before = next((totals[j] for j in range(i, -1, -1) if not flags[j]), totals[i])
        after = next((totals[j] for j in range(i, count) if not flags[j]), before)
        amounts = [totals[i] - standard for standard in (before, after)]
        return next((amount for amount in [HOUR] + amounts if amount in amounts and 0 < amount <= 2 * HOUR), HOUR)

    return [Period(history[i][0], Offset(totals[i], saving(i))) for i in range(count)]


def read_zone(path: Path) -> tuple[list[Period], list[Rule]]:
    """Reads the 64-bit part of a TZif file (RFC 8536), from 1900 on."""
    data = path.read_bytes()
    universal, standard, leaps, times, types, chars = struct.unpack_from(">6I", data, 20)
    data = data[44 + 5 * times + 6 * types + chars + 8 * leaps + standard + universal:]
    times, types = struct.unpack_from(">2I", data, 32)
    starts = struct.unpack_from(f">{times}q", data, 44)
    kinds = [struct.unpack_from(">i?", data, 44 + 9 * times + 6 * i) for i in range(types)]
    history: list[Any] = [(YEAR_1900, *kinds[0])]
    for start, kind in zip(starts, data[44 + 8 * times:]):
        if start <= YEAR_1900:
            history[0] = (YEAR_1900, *kinds[kind])
        elif kinds[kind] != history[-1][1:]:
            history.append((start, *kinds[kind]))
    periods, rules = with_savings(history), read_rules(data.split(b"\n")[-2].decode())

    predicted = [rule.period_in(year) for year in range(1970, 2100) for rule in rules]
    previous = dict(zip(predicted[1:], predicted))
    while len(periods) > 1 and previous.get(periods[-1]) == periods[-2]:
        periods.pop()
    return periods, rules


def encode(periods: list[Period], rules: list[Rule]) -> bytes:
    offsets = sorted({period.offset for period in periods} | {rule.offset for rule in rules})
    numbers = [len(offsets), *(part for offset in offsets for part in offset), len(periods)]
    for period, last_start in zip(periods, [0] + [period.start for period in periods]):
        numbers += [period.start - last_start, offsets.index(period.offset)]
    numbers.append(len(rules))
    for rule in rules:
        numbers += [*rule[:4], offsets.index(rule.offset)]

    packed = bytearray()
    for number in numbers:
        rest = 2 * number if number >= 0 else -2 * number - 1
        while rest >= 128:
            packed.append(rest & 127 | 128)
            rest >>= 7
        packed.append(rest)
    return bytes(packed)


def main(folder: Path, names_file: Path, output: Path) -> None:
    lines = [line.split() for line in (folder / "tzdata.zi").read_text().splitlines()]
    sources = {line[1]: line[1] for line in lines if line[:1] == ["Z"]}
    links = {line[2]: line[1] for line in lines if line[:1] == ["L"]} | JAVA_IDS

    data = bytearray()
    positions = {}
    for zone in sorted(sources):
        positions[zone] = len(data)
        data += encode(*read_zone(folder / zone))
    for link, target in links.items():
        while target not in sources:
            target = links[target]
        positions[link] = positions[target]

    name_rows: list[str] = []
    name_indices: dict[str, int] = {}
    for line in names_file.read_text().splitlines()[1:]:
        *names, listed = line.split("\t")
        if zones := [zone for zone in listed.split() if zone in positions]:
            name_indices |= dict.fromkeys(zones, len(name_rows))
            name_rows.append('{{"%s", "%s", "%s", "%s"}, "%s"}' % (*names, zones[0]))
    zone_rows = [f'{{"{zone}", {positions[zone]}, {name_indices.get(zone, -1)}}}' for zone in sorted(positions)]

    tables = {"uint8_t zoneData": map(str, data), "ZoneNames zoneNames": name_rows, "ZoneRow zoneRows": zone_rows}
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text("".join(f"constexpr {name}[] = {{{', '.join(rows)}}};\n" for name, rows in tables.items()))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
