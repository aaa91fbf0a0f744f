#include "runtime/engine/row_block.h"

#include "runtime/base/ascii.h"
#include "runtime/base/error.h"

namespace ktrc {

std::vector<ResultField> readResultFields(const Attr &fields) {
  std::vector<ResultField> read;
  for (const Attr &field : fields.items())
    read.push_back({field["name"].text(), *typeNamed(field["type"].text()), field["format"].text(),
                    field["description"].text()});
  return read;
}

void RowBlock::add(std::span<const Value> valuesAndTexts) {
  for (size_t column = 0; column < fields.size(); ++column) {
    Value value = valuesAndTexts[2 * column], text = valuesAndTexts[2 * column + 1];
    Type type = fields[column].type;
    bool isItsOwnText = type == Type::String && value.tag == text.tag && value.text() == text.text();
    cells.push_back(bytes.copy(value, type));
    cells.push_back(isItsOwnText ? cells.back() : bytes.copy(text, Type::String));
  }
  ++rowCount;
}

std::optional<size_t> RowBlock::find(std::string_view name) const {
  for (size_t column = 0; column < fields.size(); ++column)
    if (equalsIgnoringAsciiCase(fields[column].name, name))
      return column;
  return std::nullopt;
}

std::vector<std::string> rowTexts(const RowSpan &row) {
  std::vector<std::string> texts;
  for (size_t column = 0; column < row.block->fields.size(); ++column)
    texts.emplace_back(row.block->text(row.first, column).text());
  return texts;
}

std::string fieldText(const RowSpan &row, std::string_view name) {
  std::optional<size_t> column = row.block->find(name);
  if (!column)
    fail("the result rows have no field `{}`", name);
  return std::string(row.block->text(row.first, *column).text());
}

void forEachRow(const ResultRows &rows, FunctionRef<bool(const RowSpan &row)> visit) {
  for (const RowSpan &span : rows)
    for (size_t row = span.first; row < span.first + span.count; ++row)
      if (!visit({span.block, row, 1}))
        return;
}

} // namespace ktrc
