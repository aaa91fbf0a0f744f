// Kettle's aggregates in terms of the runtime's: columns that a stage computes for each row, an aggregate of
// each column, and code that makes the results of those.
#pragma once

#include "frontend/steps/relational/keyed_rows.h"

namespace ktrc::frontend {

/// Makes a result of the aggregated columns, which are the stage's input.
using Finisher = std::function<ir::Ref(StageBuilder &)>;

class Aggregation {
public:
  /// Adds a column, and gives what reads its aggregate.
  Finisher add(StageBuilder &b, ir::Ref value, Attr aggregate);
  Finisher add(StageBuilder &b, ir::Ref value, const char *kind);
  /// Counts the rows for which a Boolean is true.
  Finisher count(StageBuilder &b, ir::Ref condition);
  /// Takes "min" or "max", and a field that is not lazy.
  Finisher extreme(StageBuilder &b, Field field, const char *kind);

  /// Makes `b.row` the key and the columns.
  void replaceRow(StageBuilder &b, ir::Ref key) const;
  /// Aggregates such rows by runs of their key.
  Rows overRuns(Step &step, const Rows &rows, bool givesRowForNone) const;
  /// Aggregates them by key wherever they stand, and gives the groups in the keys' order.
  Rows overAll(Step &step, const Rows &rows, bool givesRowForNone) const;

  bool isEmpty() const { return columns.empty(); }

private:
  std::vector<Field> columns;
  Attr aggregates = Attr::list();
};

/// Of two Integers, Numbers or BigNumbers. Null adds nothing.
ir::Ref addPresent(StageBuilder &b, ir::Ref sum, ir::Ref value);
/// Divides a sum by an Integer, in the sum's type.
ir::Ref averageOf(StageBuilder &b, ir::Ref sum, ir::Ref count);
/// The value, or what KETTLE_AGGREGATION_ALL_NULLS_ARE_ZERO makes of a null.
ir::Ref zeroIfWanted(StageBuilder &b, ir::Ref value);
/// KETTLE_AGGREGATION_MIN_NULL_IS_VALUED
ir::Ref nullIsMinimum(StageBuilder &b);
ir::Ref isSwitchOn(StageBuilder &b, std::string_view name);

} // namespace ktrc::frontend
