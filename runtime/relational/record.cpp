// A column is a byte that tells its length, and then that many bytes: text, or the low bytes of a number.
#include "runtime/relational/record.h"

#include "runtime/base/error.h"

#include <bit>
#include <utility>

namespace ktrc {

static constexpr uint8_t nullMark = 255, longMark = 254;
static constexpr size_t largestFixedColumn = 1 + sizeof(int64_t) + sizeof(uint32_t);

RecordCodec::RecordCodec(const NodePlan &node, size_t port, Key key) : hasKey(key == Key::FirstColumn) {
  const OutputPlan &output = node.outputs.front();
  for (const CarriedColumn &carried : output.carried)
    if (carried.inputPort == port)
      columns.push_back({carried.inputColumn, carried.column, output.types[carried.column]});
}

RecordCodec::RecordCodec(const std::vector<Type> &types, Key key) : hasKey(key == Key::FirstColumn) {
  for (uint32_t i = hasKey; i < types.size(); ++i)
    columns.push_back({i, i - hasKey, types[i]});
}

size_t RecordCodec::sizeBound(const Value *rows, size_t count, size_t width) const {
  size_t size = count * (Record::headerSize + columns.size() * largestFixedColumn);
  auto addSizes = [&](size_t column) {
    for (size_t row = 0; row < count; ++row)
      size += rows[row * width + column].size;
  };
  if (hasKey)
    addSizes(0);
  for (const Column &column : columns)
    if (holdsBytes(column.type))
      addSizes(column.from);
  return size;
}

template <class T>
static char *store(char *to, T value) {
  std::memcpy(to, &value, sizeof value);
  return to + sizeof value;
}

static char *storeBytes(char *to, Value value) {
  return value.size == 0 ? to : copyPadded(to, value.data, value.size);
}

char *RecordCodec::encode(const Value *row, char *to) const {
  char *start = to;
  Value key = hasKey ? row[0] : Value();
  to = storeBytes(store(to + 4, key.size), key);
  for (const Column &column : columns) {
    Value value = row[column.from];
    if (value.isNull()) {
      to = store(to, nullMark);
    } else if (holdsBytes(column.type)) {
      to = value.size < longMark ? store<uint8_t>(to, value.size) : store(store(to, longMark), value.size);
      to = storeBytes(to, value);
    } else {
      size_t size = (std::bit_width(static_cast<uint64_t>(value.integer) | 1) + 7) / 8;
      store(store<uint8_t>(to, size), value.integer);
      to += 1 + size;
      if (column.type == Type::Timestamp)
        to = store(to, value.size);
    }
  }
  if (to - start > UINT32_MAX) [[unlikely]]
    fail("a row of more than 4 GB cannot be held");
  store<uint32_t>(start, to - start);
  return to;
}

void RecordCodec::decode(Record record, Value *row) const {
  if (!record) {
    for (const Column &column : columns)
      row[column.to] = Value();
    return;
  }
  const char *from = record.columns();
  for (const Column &column : columns) {
    Value &cell = row[column.to];
    uint32_t size = static_cast<uint8_t>(*from++);
    if (size == nullMark) {
      cell = Value();
    } else if (holdsBytes(column.type)) {
      if (size == longMark) [[unlikely]]
        size = loadUnaligned<uint32_t>(std::exchange(from, from + 4));
      cell = Value::ofText({std::exchange(from, from + size), size});
    } else {
      uint64_t bits = loadUnaligned<uint64_t>(std::exchange(from, from + size));
      cell = Value::ofInteger(static_cast<int64_t>(bits & (UINT64_MAX >> (64 - 8 * size))));
      if (column.type == Type::Timestamp)
        cell.size = loadUnaligned<uint32_t>(std::exchange(from, from + 4));
    }
  }
}

void carryColumns(const NodePlan &node, size_t port, const Batch &rows, const Batch &output) {
  for (const CarriedColumn &carried : node.outputs.front().carried) {
    const Value *from = rows.cells + carried.inputColumn;
    Value *to = output.cells + carried.column;
    for (size_t left = carried.inputPort == port ? rows.size : 0, fromWidth = rows.width,
                toWidth = output.width;
         left > 0; --left, from += fromWidth, to += toWidth)
      *to = *from;
  }
}

} // namespace ktrc
