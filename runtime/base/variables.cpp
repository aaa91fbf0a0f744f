// A space is a short stack of hash tables. Changing a shared one pushes a new layer rather than copying it,
// so starting a child run or a step costs only the names that it sets.
#include "runtime/base/variables.h"

#include "runtime/base/ascii.h"
#include "runtime/base/environment.h"
#include "runtime/base/error.h"
#include "runtime/text/wtf8.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <vector>

namespace ktrc {
namespace {

constexpr size_t stride = sizeof(__m128i);

template <class Word>
uint64_t load(const char *bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

uint64_t mix(uint64_t a, uint64_t b) {
  __uint128_t product = static_cast<__uint128_t>(a ^ 0x9E3779B97F4A7C15) * (b ^ 0xD6E8FEB86659FD93);
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

/// A name with its two ends as words, which hold all of a name of up to 16 bytes.
struct Key {
  [[gnu::always_inline]] explicit Key(std::string_view name) : name(name) {
    const char *bytes = name.data();
    size_t size = name.size();
    if (size >= 8) {
      head = load<uint64_t>(bytes);
      tail = load<uint64_t>(bytes + size - 8);
    } else if (size >= 4) {
      head = load<uint32_t>(bytes);
      tail = load<uint32_t>(bytes + size - 4);
    } else if (size > 0) {
      head = load<uint8_t>(bytes) | load<uint8_t>(bytes + size / 2) << 8;
      tail = load<uint8_t>(bytes + size - 1);
    }
    hash = mix(head + size, tail);
    for (size_t offset = 8; offset + 8 < size; offset += 8)
      hash = mix(hash, load<uint64_t>(bytes + offset));
  }

  std::string_view name;
  uint64_t head = 0;
  uint64_t tail = 0;
  uint64_t hash;
};

struct Variable {
  bool isNamed(const Key &key) const {
    return head == key.head && tail == key.tail && name.size() == key.name.size() &&
           (name.size() <= 16 || name == key.name);
  }

  uint64_t head;
  uint64_t tail;
  std::string name;
  /// Its storage may be read a whole stride at a time.
  std::string value;
  /// An unset variable hides those of the layers below.
  bool isSet;
  /// Whether the value holds a `$` or a `%`.
  bool hasMarks;
};

/// The first of the bytes at or after `from`, or `end`. It overreads.
template <char... wanted>
[[gnu::always_inline]] inline const char *scan(const char *from, const char *end) {
  for (; from < end; from += stride) {
    __m128i bytes = load16(from);
    if (unsigned hits = _mm_movemask_epi8((_mm_cmpeq_epi8(bytes, _mm_set1_epi8(wanted)) | ...)))
      return std::min(from + std::countr_zero(hits), end);
  }
  return end;
}

template <char first, char second>
[[gnu::always_inline]] inline const char *scanPair(const char *from, const char *end) {
  for (; (from = scan<first>(from, end)) < end - 1; ++from)
    if (from[1] == second)
      return from;
  return end;
}

/// Quicker than memcpy for short pieces. The last stride runs over on both sides.
[[gnu::always_inline]] inline void appendOverreading(Arena &arena, TextBuilder &out, Str text) {
  copyInBlocks(out.reserve(arena, text.size() + stride), text);
  out.size += static_cast<uint32_t>(text.size());
}

/// Each byte is decoded alone, so that in UTF-8 only ASCII survives.
void appendHexByte(Arena &arena, TextBuilder &out, std::string_view digits) {
  int32_t number = 0;
  if (std::from_chars(digits.begin(), digits.end(), number, 16).ptr != digits.end())
    number = 0;
  auto byte = static_cast<uint8_t>(number);
  appendCodePoint(arena, out, byte >= 0x80 && environment.defaultEncoding == "UTF-8" ? 0xFFFD : byte);
}

Str expandHex(Arena &arena, Str text) {
  if (text.find("$[") == text.npos)
    return text;
  TextBuilder out = TextBuilder::start(arena, text.size());
  for (size_t open; (open = text.find("$[")) != text.npos;) {
    size_t close = text.find(']', open);
    if (close == text.npos || close == open + 2)
      break;
    out.append(arena, text.substr(0, open));
    std::string_view list = text.substr(open + 2, close - open - 2);
    while (list.find_first_not_of(',') != list.npos) {
      std::string_view digits = list.substr(0, list.find(','));
      appendHexByte(arena, out, digits);
      list.remove_prefix(std::min(digits.size() + 1, list.size()));
    }
    text.remove_prefix(close + 1);
  }
  out.append(arena, text);
  return out.finish(arena);
}

} // namespace

struct Variables::Table {
  static constexpr unsigned maxDepth = 6;
  static constexpr unsigned maxNesting = 50;

  static uint64_t filterBit(const Key &key) { return uint64_t{1} << (key.hash >> 58); }

  /// The slot that holds the name, or the free one where it belongs.
  [[gnu::always_inline]] size_t slotOf(const Key &key) const {
    size_t mask = slots.size() - 1, slot = key.hash & mask;
    while (slots[slot] != 0 && !variables[slots[slot] - 1].isNamed(key))
      slot = (slot + 1) & mask;
    return slot;
  }

  [[gnu::always_inline]] const Variable *find(std::string_view name) const {
    Key key(name);
    for (const Table *layer = this; layer; layer = layer->below.get()) {
      if (!(layer->filter & filterBit(key)))
        continue;
      if (uint32_t position = layer->slots[layer->slotOf(key)]) {
        const Variable &variable = layer->variables[position - 1];
        return variable.isSet ? &variable : nullptr;
      }
    }
    return nullptr;
  }

  void put(std::string_view name, std::string value, bool isSet) {
    if (variables.size() * 2 >= slots.size())
      grow();
    Key key(name);
    uint32_t &position = slots[slotOf(key)];
    if (position == 0) {
      variables.push_back({key.head, key.tail, std::string(name)});
      position = static_cast<uint32_t>(variables.size());
      filter |= filterBit(key);
    }
    Variable &variable = variables[position - 1];
    variable.hasMarks = value.find('$') != value.npos || value.find('%') != value.npos;
    variable.isSet = isSet;
    variable.value = std::move(value);
    variable.value.reserve(variable.value.size() | (stride - 1));
  }

  void grow() {
    slots.assign(std::max<size_t>(16, slots.size() * 2), 0);
    variables.reserve(slots.size() / 2);
    for (uint32_t i = 0; i < variables.size(); ++i)
      slots[slotOf(Key(variables[i].name))] = i + 1;
  }

  /// The usual case in a single pass: every `$` and `%` belongs to a reference to a value that holds neither,
  /// so the order of Kettle's three passes cannot matter. Gives nothing for any other text.
  std::optional<Str> substitutePlain(Arena &arena, Str text, const char *mark) const {
    const char *copied = text.data(), *end = copied + text.size();
    TextBuilder out = TextBuilder::start(arena, text.size() + 128);
    for (; mark != end; mark = scan<'$', '%'>(copied, end)) {
      const char *close = scan<'$', '%', '}'>(mark + 2, end);
      bool isUnix = mark[0] == '$' && mark[1] == '{' && close < end && *close == '}';
      bool isWindows =
          mark[0] == '%' && mark[1] == '%' && close + 1 < end && close[0] == '%' && close[1] == '%';
      const Variable *variable = isUnix || isWindows ? find({mark + 2, close}) : nullptr;
      if (!variable || variable->hasMarks) {
        arena.shrink(out.data, out.capacity, 0);
        return std::nullopt;
      }
      appendOverreading(arena, out, {copied, mark});
      appendOverreading(arena, out, variable->value);
      copied = close + 1 + isWindows;
    }
    appendOverreading(arena, out, {copied, end});
    return out.finish(arena);
  }

  /// One of Kettle's passes, for references that open with the two characters.
  template <char first, char second>
  Str substitute(Arena &arena, Str text, unsigned nesting = 0) const {
    constexpr bool isWindows = first == '%';
    const char *copied = text.data(), *end = copied + text.size();
    const char *open = scanPair<first, second>(copied, end);
    if (open == end)
      return text;
    TextBuilder out = TextBuilder::start(arena, text.size() + 128);
    while (open != end) {
      const char *close = isWindows ? scanPair<'%', '%'>(open + 2, end) : scan<'}'>(open + 2, end);
      if (close == end)
        break;
      const char *after = close + (isWindows ? 2 : 1);
      if (const Variable *variable = find({open + 2, close})) {
        Str value = variable->value;
        if (variable->hasMarks) [[unlikely]] {
          if (value == text)
            return text;
          if (nesting > maxNesting)
            fail("the variable {} refers to itself without end", variable->name);
          value = substitute<first, second>(arena, arena.copy(value), nesting + 1);
        }
        appendOverreading(arena, out, {copied, open});
        appendOverreading(arena, out, value);
        copied = after;
      }
      open = scanPair<first, second>(after, end);
    }
    appendOverreading(arena, out, {copied, end});
    return out.finish(arena);
  }

  std::shared_ptr<const Table> below;
  unsigned depth = 0;
  /// One bit for each hash, which lets most searches skip a small layer.
  uint64_t filter = 0;
  /// Positions in `variables`, from one.
  std::vector<uint32_t> slots;
  std::vector<Variable> variables;
};

Variables::Table &Variables::ownTable() {
  if (table.use_count() == 1)
    return *table;
  std::shared_ptr<const Table> shared = std::exchange(table, std::make_shared<Table>());
  if (shared && shared->depth == Table::maxDepth) {
    for (const Variable &variable : shared->variables)
      table->put(variable.name, variable.value, variable.isSet);
    shared = shared->below;
  }
  table->depth = shared ? shared->depth + 1 : 0;
  table->below = std::move(shared);
  return *table;
}

const std::string *Variables::find(std::string_view name) const {
  const Variable *variable = table ? table->find(name) : nullptr;
  return variable ? &variable->value : nullptr;
}

std::string Variables::get(std::string_view name, std::string_view fallback) const {
  const std::string *value = find(name);
  return value ? *value : std::string(fallback);
}

bool Variables::isOn(std::string_view name) const {
  std::string value = asciiLower(get(name));
  return value == "y" || value == "yes" || value == "true";
}

void Variables::set(std::string_view name, std::string value) {
  ownTable().put(name, std::move(value), true);
}

void Variables::unset(std::string_view name) {
  if (find(name))
    ownTable().put(name, {}, false);
}

void Variables::forEach(FunctionRef<void(const std::string &name, const std::string &value)> visit) const {
  for (const Table *layer = table.get(); layer; layer = layer->below.get())
    for (const Variable &variable : layer->variables)
      if (find(variable.name) == &variable.value)
        visit(variable.name, variable.value);
}

std::string Variables::expand(std::string_view text) const {
  if (!hasReferences(text))
    return std::string(text);
  thread_local Arena arena;
  arena.reset();
  return std::string(expand(arena, arena.copy(text)));
}

Str Variables::expand(Arena &arena, Str text) const {
  const char *mark = scan<'$', '%'>(text.begin(), text.end());
  if (mark == text.end())
    return text;
  if (table) {
    if (std::optional<Str> plain = table->substitutePlain(arena, text, mark))
      return *plain;
    text = table->substitute<'$', '{'>(arena, table->substitute<'%', '%'>(arena, text));
  }
  return expandHex(arena, text);
}

bool Variables::hasReferences(std::string_view text) {
  return text.find("${") != text.npos || text.find("$[") != text.npos || text.find("%%") != text.npos;
}

} // namespace ktrc
