// The compact form in which operators hold rows, in memory and on disk alike.
#pragma once

#include "runtime/engine/batch.h"
#include "runtime/engine/plan.h"

#include <cstring>

namespace ktrc {

template <class T>
T loadUnaligned(const char *from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

/// Copies in whole vectors, so it reads and writes past the ends, as values and blocks allow.
inline char *copyPadded(char *to, const char *from, size_t size) {
  std::memcpy(to, from, 32);
  if (size > 32) [[unlikely]]
    std::memcpy(to + 32, from + 32, size - 32);
  return to + size;
}

/// Views a record: its size, its key's size, its key (see key.h), and then its columns.
struct Record {
  static constexpr size_t headerSize = 8;

  const char *data = nullptr;

  explicit operator bool() const { return data != nullptr; }
  size_t size() const { return loadUnaligned<uint32_t>(data); }
  Str bytes() const { return {data, size()}; }
  Str key() const { return {data + headerSize, loadUnaligned<uint32_t>(data + 4)}; }
  const char *columns() const { return key().end(); }
  Record next() const { return {data + size()}; }

  /// Starts to load the part that most records fit in.
  void prefetch() const {
    for (size_t offset : {0, 64, 128})
      __builtin_prefetch(data + offset);
  }

  /// Writes a record that has no columns.
  static Record ofKey(char *to, Str key) {
    uint32_t sizes[] = {static_cast<uint32_t>(headerSize + key.size()), static_cast<uint32_t>(key.size())};
    std::memcpy(to, sizes, headerSize);
    key.copy(to + headerSize, key.size());
    return {to};
  }
};

/// Turns the rows of an input port into records, and those into the cells of an output.
class RecordCodec {
public:
  enum class Key : uint8_t { None, FirstColumn };

  /// For the columns that the node's first output carries from the port.
  RecordCodec(const NodePlan &node, size_t port, Key key);
  /// For whole rows. A key is not repeated among the columns, which then start with the second.
  RecordCodec(const std::vector<Type> &types, Key key);

  /// The most that the records of these rows can take.
  size_t sizeBound(const Value *rows, size_t count, size_t width) const;
  /// Writes a record, and gives its end. It may write `overread` bytes past that.
  char *encode(const Value *row, char *to) const;
  /// Sets the columns' cells, which then view the record. No record gives nulls.
  void decode(Record record, Value *row) const;

private:
  struct Column {
    uint32_t from;
    uint32_t to;
    Type type;
  };

  std::vector<Column> columns;
  bool hasKey = false;
};

/// Fills the columns that the node's first output carries from a port, where it has a row for each of `rows`.
void carryColumns(const NodePlan &node, size_t port, const Batch &rows, const Batch &output);

} // namespace ktrc
