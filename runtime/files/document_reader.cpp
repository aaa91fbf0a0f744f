#include "runtime/files/document_reader.h"

#include "runtime/base/environment.h"

#include <algorithm>

namespace ktrc {
namespace {

/// Where the rows of a batch come from. A batch holds rows of one file.
struct BatchStart {
  Str path;
  int64_t rowsBefore = 0;
};

} // namespace

const Value *keepRow(Arena &arena, const Value *row, std::span<const Type> types) {
  Value *copy = arena.allocateArray<Value>(types.size());
  for (size_t i = 0; i < types.size(); ++i)
    copy[i] = arena.copy(row[i], types[i]);
  return copy;
}

void DocumentReader::consume(Work &, size_t, const Batch &rows) {
  for (size_t i = 0; i < rows.size; ++i)
    files.push_back(keepRow(kept, rows.row(i), node.inputs[0].types));
}

void DocumentReader::fill(Work &work) {
  constexpr size_t mostBytes = size_t{1} << 20;
  if (!std::exchange(isOpen, true)) {
    if (files[current]->isNull())
      fail("the name of the file is null");
    openDocument(std::string(files[current]->text()));
  }
  Batch &rows = work.output();
  Arena &arena = work.context.arena;
  rows.reserve(environment.batchRows);
  while (rows.size < environment.batchRows && rowsLeft > 0 &&
         (rows.size == 0 || arena.footprint() < mostBytes)) {
    Value *cells = rows.row(rows.size);
    if (!(isOpen = readRow(arena, cells)))
      return;
    if (errorsAreRows)
      cells[cellCount] = {};
    carry(rows.append(), 0, files[current], 0);
    --rowsLeft;
    ++rowsOfFile;
  }
}

bool DocumentReader::produce(Work &work) {
  if (current == files.size() || rowsLeft == 0)
    return false;
  work.scratch<BatchStart>() = {files[current]->text(), rowsOfFile};
  try {
    fill(work);
  } catch (const Error &error) {
    if (!errorsAreRows)
      throw;
    Value *row = work.output().append();
    std::fill_n(row, cellCount, Value());
    row[cellCount] = Value::ofText(work.context.arena.copy(error.message));
    carry(row, 0, files[current], 0);
    isOpen = false;
  }
  if (!isOpen) {
    ++current;
    rowsOfFile = 0;
  }
  return true;
}

std::string DocumentReader::locate(Work &work, uint32_t origin) const {
  const BatchStart &start = work.scratch<BatchStart>();
  return fmt::format("{}, row {}", start.path, start.rowsBefore + origin + 1);
}

} // namespace ktrc
