// Evaluate rows number in a table, and Wait for SQL.
#include "frontend/database/connections.h"
#include "frontend/jobs/entry.h"

namespace ktrc::frontend {

static Entry &readRowCount(Entry &entry, std::string_view valueTag) {
  constexpr std::string_view conditions[] = {"equal",      "different", "smaller",
                                             "smallequal", "greater",   "greaterequal"};
  size_t chosen = entry["success_condition"].choice({"rows_count_equal", "rows_count_different",
                                                     "rows_count_smaller", "rows_count_smaller_equal",
                                                     "rows_count_greater", "rows_count_greater_equal"});
  entry.set("connection", findConnection(entry.project, entry["connection"]))
      .set("condition", conditions[chosen])
      .text("value", valueTag);
  entry.element.ignore(
      {"schemaname", "tablename", "custom_sql", "is_usevars", "add_rows_result", "clear_result_rows"});
  if (!entry["is_custom_sql"].flag())
    return entry.text("schema", "schemaname").text("table", "tablename");
  return entry.text("sql", "custom_sql")
      .flag("expand", "is_usevars")
      .flag("addsRows", "add_rows_result")
      .flag("clearsRows", "clear_result_rows");
}

static void lowerEvaluateRowCount(Entry &entry) {
  readRowCount(entry, "limit").call("db.evaluate_row_count");
}
KTRC_JOB_ENTRY(EVAL_TABLE_CONTENT, lowerEvaluateRowCount);

static void lowerWaitForSql(Entry &entry) {
  readRowCount(entry, "rows_count_value")
      .call("db.wait_for_row_count")
      .text("timeout", "maximum_timeout")
      .text("cycle", "check_cycle_time")
      .flag("succeedsOnTimeout", "success_on_timeout");
}
KTRC_JOB_ENTRY(WAIT_FOR_SQL, lowerWaitForSql);

} // namespace ktrc::frontend
