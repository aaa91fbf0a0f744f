// Result rows: those that a transformation hands to its job, and a job to its children.
#pragma once

#include "runtime/base/arena.h"
#include "runtime/base/attr.h"
#include "runtime/base/function_ref.h"
#include "runtime/engine/result.h"

#include <span>

namespace ktrc {

struct ResultField {
  std::string name;
  Type type;
  /// Tells apart fields that print differently. Empty if that is not known.
  std::string format;
  /// All that the front end knew of the field, for a transformation that is lowered to read these rows.
  std::string description;
};

/// Takes a list of what the front end's `describeResultField` gives.
std::vector<ResultField> readResultFields(const Attr &fields);

/// Rows of one layout, which own their bytes. Jobs see fields as text, so each value comes with its text, as
/// the field's mask gave it.
class RowBlock {
public:
  explicit RowBlock(std::vector<ResultField> fields) : fields(std::move(fields)) {}

  /// Takes each field's value followed by its text.
  void add(std::span<const Value> valuesAndTexts);

  size_t size() const { return rowCount; }
  /// Names match in any case.
  std::optional<size_t> find(std::string_view name) const;
  Value value(size_t row, size_t column) const { return cells[(row * fields.size() + column) * 2]; }
  Value text(size_t row, size_t column) const { return cells[(row * fields.size() + column) * 2 + 1]; }

  const std::vector<ResultField> fields;

private:
  std::vector<Value> cells;
  size_t rowCount = 0;
  Arena bytes;
};

/// These read the span's first row. Null gives empty text.
std::vector<std::string> rowTexts(const RowSpan &row);
/// Throws if there is no such field.
std::string fieldText(const RowSpan &row, std::string_view name);

/// Gives each row as a span of its own, until the visitor returns false.
void forEachRow(const ResultRows &rows, FunctionRef<bool(const RowSpan &row)> visit);

} // namespace ktrc
