"""Writes the tables of charset.h from Python's codecs: generate_tables.py CHARSETS.tsv SMALL.cpp LARGE.cpp"""

import sys
from collections.abc import Iterable
from pathlib import Path

UNASSIGNED = 0xFFFD
PRELUDE = '#include "runtime/encoding/charset.h"\nusing namespace ktrc;\n'


def character(code: bytes, codec: str) -> int:
    try:
        text = code.decode(codec)
    except UnicodeDecodeError:
        return UNASSIGNED
    return ord(text) if len(text) == 1 else UNASSIGNED


def literal(units: Iterable[int], prefix: str = "u") -> str:
    return prefix + '"' + "".join(f"\\x{unit:x}" for unit in units) + '"'


def view(units: list[int]) -> str:
    return f"{{{literal(units)}, {len(units)}}}"


def pairs(corrections: str, sign: str) -> dict[int, int]:
    found = (word.split(sign) for word in corrections.split() if sign in word)
    return {int(code, 16): int(unit, 16) for code, unit in found}


def single_byte_members(codec: str, corrections: str) -> str:
    corrected = pairs(corrections, "=")
    characters = [corrected.get(byte, character(bytes([byte]), codec)) for byte in range(256)]
    extends_ascii = characters[:128] == list(range(128))
    order = sorted(range(256), key=characters.__getitem__)
    return (f".extendsAscii = {int(extends_ascii)}, .characters = {literal(characters)}, "
            f".sortedBytes = {literal(order, '')}")


def bytes_of(code: int, scheme: str) -> bytes:
    if scheme == "EucJp" and code > 0xFF and not code & 0x80:
        return b"\x8f" + (code | 0x80).to_bytes(2, "big")
    return code.to_bytes(1 if code <= 0xFF else 2, "big")


def four_byte_runs(codec: str) -> list[int]:
    runs: list[int] = []
    for ordinal in range(39420):
        code = [0x81 + ordinal // 12600, 0x30 + ordinal // 1260 % 10, 0x81 + ordinal // 10 % 126, 0x30 + ordinal % 10]
        unit = character(bytes(code), codec)
        if not runs or unit - runs[-1] != ordinal - runs[-2]:
            runs += [ordinal, unit]
    return runs


def multi_byte_table(codec: str, scheme: str, corrections: str) -> str:
    codes = [*range(0x80, 0x100), *range(0x8000, 0x10000)]
    corrected = pairs(corrections, "=")
    characters = [corrected.get(code, character(bytes_of(code, scheme), codec)) for code in codes]
    code_of = {bytes_of(code, scheme): code for code in [*range(0x80), *codes] if code not in corrected}
    first = dict(zip(reversed(characters), reversed(codes)))
    last = dict(zip(characters, codes))
    written = {unit: code_of.get(chr(unit).encode(codec, "ignore")) for unit in range(0x80, 0x10000)}
    if codec == "cp932":
        # Of the two copies of IBM's extensions, Java writes the later one.
        written |= {unit: last[unit] for unit, code in written.items() if code and 0xED40 <= code <= 0xEEFC}
    written |= {unit: code for code, unit in pairs(corrections, "<").items()}
    preferred = [n for unit, code in written.items() if code not in (None, first.get(unit)) for n in (unit, code or 0)]
    runs = four_byte_runs(codec) if scheme == "Gb18030" else []
    return f"{{{literal(characters[:128])}, {literal(characters[128:])}, {view(preferred)}, {view(runs)}}},\n"


def main(listing: Path, small: Path, large: Path) -> None:
    rows = ""
    tables: list[str] = []
    for line in listing.read_text().splitlines()[1:]:
        name, scheme, codec, aliases, corrections = [*line.split("\t"), "", ""][:5]
        if scheme == "Utf8":
            members = ".extendsAscii = 1"
        elif scheme.startswith("Utf"):
            members = f".isBigEndian = {int(codec.startswith('be'))}, .writesMark = {int(codec.endswith('marked'))}"
        elif scheme == "SingleByte":
            members = single_byte_members(codec, corrections)
        else:
            members = f".extendsAscii = 1, .table = {len(tables)}"
            tables.append(multi_byte_table(codec, scheme, corrections))
        names = f"{name.lower()} {aliases}".strip()
        rows += f'{{.name = "{name}", .aliases = " {names} ", .scheme = Scheme::{scheme}, {members}}},\n'
    small.write_text(
        f"{PRELUDE}static constexpr Charset charsets[] = {{\n{rows}}};\n"
        "std::span<const Charset> ktrc::allCharsets() { return charsets; }\n"
    )
    large.write_text(f"{PRELUDE}const MultiByteTable ktrc_multi_byte_tables[] = {{\n{''.join(tables)}}};\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
