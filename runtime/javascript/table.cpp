#include "runtime/javascript/table.h"

#include "runtime/base/builtin.h"
#include "runtime/javascript/errors.h"
#include "runtime/javascript/numbers.h"
#include "runtime/number/java_number.h"
#include "runtime/text/compare.h"
#include "runtime/text/text_list.h"

#include <algorithm>
#include <charconv>

namespace ktrc::javascript {

/// An index further out than this is kept by name, so that `seen[20240229]` costs no memory.
constexpr size_t widestGap = 1 << 16;
constexpr uint32_t longestSearch = 8;
static constinit const Item missing{};

static std::optional<int64_t> indexNamed(Str key) {
  uint32_t index;
  auto [end, problem] = std::from_chars(key.begin(), key.end(), index);
  if (problem != std::errc() || end != key.end() || (key[0] == '0' && key.size() > 1) || index == UINT32_MAX)
    return std::nullopt;
  return index;
}

void Table::trace(Collector &collector) {
  auto visit = [&](Item &item) {
    if (Type type = storageOf(item.tag); type == Type::Object)
      collector.visitRoot(item.value);
    else
      collector.visit(item.value, type);
  };
  collector.moveItems(items, count, capacity);
  collector.moveItems(named, namedCount, namedCapacity);
  if (buckets)
    collector.moveItems(buckets, 2 * size_t{namedCapacity}, 2 * size_t{namedCapacity});
  std::ranges::for_each(denseItems(), visit);
  for (Property &property : properties()) {
    collector.visit(property.key);
    visit(property.item);
  }
}

uint32_t &Table::bucketOf(Str key) const noexcept {
  for (uint64_t at = hashText(key);; ++at)
    if (uint32_t &bucket = buckets[at & (2 * namedCapacity - 1)];
        bucket == 0 || equalText(named[bucket - 1].key, key))
      return bucket;
}

Table::Property *Table::find(Str key) const noexcept {
  if (buckets)
    return bucketOf(key) ? &named[bucketOf(key) - 1] : nullptr;
  for (Property &property : properties())
    if (equalText(property.key, key))
      return &property;
  return nullptr;
}

void Table::reindex(Context &context) noexcept {
  if (namedCapacity <= longestSearch)
    return;
  if (!buckets)
    buckets = objectArena(context).allocateArray<uint32_t>(2 * size_t{namedCapacity});
  std::fill_n(buckets, 2 * size_t{namedCapacity}, 0);
  for (uint32_t i = 0; i < namedCount; ++i)
    bucketOf(named[i].key) = i + 1;
}

const Item &Table::distant(int64_t index) const noexcept {
  char digits[24 + overread];
  Property *found = namedCount ? find({digits, std::to_chars(digits, digits + 24, index).ptr}) : nullptr;
  return found ? found->item : missing;
}

const Item &Table::at(Str key) const noexcept {
  if (std::optional<int64_t> index = isArray ? indexNamed(key) : std::nullopt)
    return at(*index);
  Property *found = find(key);
  return found ? found->item : missing;
}

Item &Table::placeNamed(Context &context, Str key) noexcept {
  if (Property *found = find(key))
    return found->item;
  if (namedCount == namedCapacity) {
    namedCapacity = std::max(longestSearch, 2 * namedCapacity);
    named = std::copy_n(named, namedCount, objectArena(context).allocateArray<Property>(namedCapacity)) -
            namedCount;
    buckets = nullptr;
    reindex(context);
  }
  named[namedCount++] = {kept(context, key), {}};
  if (buckets)
    bucketOf(key) = namedCount;
  return named[namedCount - 1].item;
}

Item &Table::place(Context &context, Str key) noexcept {
  std::optional<int64_t> index = isArray ? indexNamed(key) : std::nullopt;
  return index ? place(context, *index) : placeNamed(context, key);
}

Item &Table::placeSlowly(Context &context, int64_t index) noexcept {
  if (isArray && index >= length && index < UINT32_MAX)
    setLength(context, index + 1);
  return static_cast<uint64_t>(index) < count ? items[index]
                                              : placeNamed(context, javaIntegerText(context.arena, index));
}

void Table::setLength(Context &context, size_t size) noexcept {
  if (size < length && count < length) {
    auto isCut = [&](const Property &property) {
      return indexNamed(property.key) >= static_cast<int64_t>(size);
    };
    namedCount = static_cast<uint32_t>(std::remove_if(named, named + namedCount, isCut) - named);
    reindex(context);
  }
  if (size <= count || (count == length && size - count <= widestGap)) {
    if (size > capacity)
      reserve(context, std::max<size_t>({size, 2 * size_t{capacity}, 4}));
    for (; count < size; ++count)
      items[count] = {};
    count = static_cast<uint32_t>(size);
  }
  length = static_cast<uint32_t>(size);
}

void Table::splice(Context &context, size_t start, size_t removed, size_t added) {
  if (count < length)
    throwScriptError("RangeError", "the items of an array with a wide gap cannot be moved");
  removed = std::min(removed, count - start);
  size_t tail = count - start - removed;
  setLength(context, count + added);
  if (tail > 0)
    std::memmove(static_cast<void *>(items + start + added), items + start + removed, tail * sizeof(Item));
  setLength(context, start + added + tail);
}

void Table::erase(Context &context, Str key) noexcept {
  if (std::optional<int64_t> index = indexNamed(key); index && *index < count) {
    items[*index] = {};
  } else if (Property *found = find(key)) {
    std::copy(found + 1, named + namedCount--, found);
    reindex(context);
  }
}

static void setLength(Context &context, Table &array, double length) {
  if (!(length >= 0 && length < UINT32_MAX) || length != std::trunc(length))
    throwScriptError("RangeError", "Inappropriate array length.");
  array.setLength(context, static_cast<size_t>(length));
}
static void splice(Context &context, Table &array, int64_t start, int64_t removed, int64_t added) {
  array.splice(context, start, removed, added);
}
static void reverse(Context &context, Table &array) {
  array.splice(context, 0, 0, 0);
  std::ranges::reverse(array.denseItems());
}
static Table &slice(Context &context, const Table &array, int64_t from, int64_t to) noexcept {
  to = std::min(to, static_cast<int64_t>(array.size()));
  Table &part = makeArray(context, std::clamp<int64_t>(to - from, 0, widestGap));
  for (; from < to; ++from)
    part.place(context, static_cast<int64_t>(part.size())) = array.at(from);
  return part;
}
KTRC_BUILTIN(js_set_length, setLength, Mutates);
KTRC_BUILTIN(js_splice, splice, Mutates);
KTRC_BUILTIN(js_reverse, reverse, Mutates);
KTRC_BUILTIN(js_slice_array, slice, Reads);

static bool hasProperty(const Table &table, Str key) noexcept {
  return table.at(key).kind() != Kind::Missing;
}
static void deleteProperty(Context &context, Table &table, Str key) noexcept { table.erase(context, key); }
static Table &keysOf(Context &context, const Table &table) noexcept {
  Table &keys = makeArray(context);
  for (int64_t index = 0; const Item &item : table.denseItems())
    if (++index; item.kind() != Kind::Missing)
      keys.push(context, Item::of(javaIntegerText(context.arena, index - 1)));
  for (const Table::Property &property : table.properties())
    keys.push(context, Item::of(property.key));
  return keys;
}
KTRC_BUILTIN(js_has_property, hasProperty, Reads);
KTRC_BUILTIN(js_delete_property, deleteProperty, Mutates);
KTRC_BUILTIN(js_keys, keysOf, Reads);

static Table *arrayOfTexts(Context &context, const TextList *texts) noexcept {
  if (!texts)
    return nullptr;
  Table &array = makeArray(context);
  for (Str text : texts->items())
    array.push(context, text.data() ? Item::of(text) : Item{{}, nullShape});
  return &array;
}
KTRC_BUILTIN(js_array_of_texts, arrayOfTexts, Reads);

static void appendJoined(Context &context, TextBuilder &out, const Table &array, Str separator, int depth) {
  checkNesting(depth);
  for (size_t i = 0; i < array.size(); ++i) {
    if (i > 0)
      appendText(context.arena, out, separator);
    const Item &item = array.at(static_cast<int64_t>(i));
    if (item.kind() == Kind::String)
      appendText(context.arena, out, item.value.text());
    else if (item.kind() == Kind::Number)
      appendNumber(context.arena, out, item.value.number);
    else if (item.kind() == Kind::Array)
      appendJoined(context, out, *static_cast<Table *>(item.value.object), ",", depth + 1);
    else if (item.kind() > Kind::Null)
      out.append(context.arena, item.kind() == Kind::Object ? "[object Object]"
                                : item.value.integer        ? "true"
                                                            : "false");
  }
}
/// For primitives, plain objects and arrays of those.
static Str join(Context &context, const Table &array, Str separator) {
  TextBuilder out = TextBuilder::start(context.arena, 64);
  appendJoined(context, out, array, separator, 0);
  return out.finish(context.arena);
}
KTRC_BUILTIN(js_join, join, Reads);

} // namespace ktrc::javascript
