// The base of operators that give each row a technical key, and add a row to the table where there is none
// yet.
//
// The setting `keyColumn` holds the keys. By `keySource`, a new one is the column's maximum plus one
// ("tablemax"), the next of the `sequence` ("sequence"), or the server's choice ("autoinc"). The key is the
// operator's one result.
#pragma once

#include "runtime/database/keyed/keyed_writer.h"

namespace ktrc::db {

/// Whether the server makes the keys. Where it cannot, the maximum serves.
bool serverMakesKeys(const Attr &settings, const Dialect &dialect);
/// What a dimension gives for a member that it lacks.
int64_t unknownKey(const Attr &settings, const Dialect &dialect);

class KeyMaker : public KeyedWriter {
public:
  using KeyedWriter::KeyedWriter;

protected:
  KeyedTable &tableFor(const Value *operands) final;
  void complete(std::span<Queued> queue) final;
  void applied(const Run &run, const Queued &made) override;

  /// These come once, with the first row.
  virtual TablePlan plan() = 0;
  virtual void prepare() {}

  std::string column(std::string_view setting) const {
    return connection->settings.quote(settings[setting].text());
  }
  /// An insert of the values and a new key. The `blank` operand, an Integer, stands in for that.
  ChangePlan insertWithKey(std::vector<Slot> values, size_t blank) const;
  /// A copy of the row's operands, with this many nulls after them.
  Value *extend(const Run &run, size_t row, size_t extras) const;
  /// The key in the first column of what a search gave.
  Value keyOf(const Run &run, const Value *found) const { return integerAt(run, found, 0); }
  Value integerAt(const Run &run, const Value *found, size_t column) const;

private:
  std::optional<KeyedTable> onlyTable;
};

} // namespace ktrc::db
