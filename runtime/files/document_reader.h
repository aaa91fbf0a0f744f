// The base of the operators that turn each file into any number of rows, a batch at a time.
//
// An input row starts with a local path. An output row holds `cells` values, then, with `errorsAsRows`, the
// message of a file that could not be read, and then the carried fields. `limit` ends the reading early.
#pragma once

#include "runtime/engine/operator.h"
#include "runtime/files/cell_table.h"

namespace ktrc {

/// A copy of the row that outlives its morsel.
const Value *keepRow(Arena &arena, const Value *row, std::span<const Type> types);

class DocumentReader : public Operator {
public:
  using Operator::Operator;

  void consume(Work &work, size_t port, const Batch &rows) override;
  bool produce(Work &work) override;
  std::string locate(Work &work, uint32_t origin) const override;

protected:
  virtual void openDocument(const std::string &path) = 0;
  /// Sets the cells of the next row, whose bytes go in the arena. Returns false at the end of the document.
  virtual bool readRow(Arena &arena, Value *cells) = 0;

private:
  void fill(Work &work);

  const size_t cellCount = settings["cells"].integer();
  const bool errorsAreRows = settings["errorsAsRows"].flag();
  int64_t rowsLeft = settings["limit"].integer() > 0 ? settings["limit"].integer() : INT64_MAX;
  Arena kept;
  std::vector<const Value *> files;
  size_t current = 0;
  bool isOpen = false;
  int64_t rowsOfFile = 0;
};

} // namespace ktrc
