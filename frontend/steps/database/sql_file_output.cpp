// SQL file output.
#include "frontend/database/connections.h"
#include "frontend/lowering/encodings.h"
#include "frontend/steps/database/database_step.h"
#include "runtime/database/schemas.h"

namespace ktrc::frontend {

static void lowerSqlFileOutput(Step &step) {
  Setting file = step["file"];
  Attr connection = findDefinition(step.project(), step["connection"]);
  std::string dateMask = step["dateformat"].text();
  checkMask(step["dateformat"], dateMask, Type::Date);
  bool hasOracleDates = dateMask.empty() && connection["type"].text() == "ORACLE";
  if (hasOracleDates)
    dateMask = "yyyy/MM/dd HH:mm:ss";

  std::vector<db::Column> columns;
  Rows texts;
  step.output(step.map(step.input(), [&](StageBuilder &b) {
    b.guard("SFO001", [&] {
      Row row;
      for (const Field &given : b.row.fields) {
        Field field = materialize(b, given);
        columns.push_back(
            {field.meta.name, field.meta.storedType(), field.meta.length, field.meta.precision});
        if (field.meta.type == Type::Date && !dateMask.empty())
          field.meta.mask = dateMask;
        row.fields.push_back(boundValue(b, textOperand(b, field)));
      }
      b.emitTo(texts, row);
      b.emitRow();
    });
  }));
  // Kettle never reads the setting for a partition's number.
  file["haspartno"].ignore();
  step.addOperator("db.write_sql",
                   Attr::dict({{"connection", connection},
                               {"schema", step["schema"].text()},
                               {"table", step["table"].text()},
                               {"columns", db::describeColumns(columns)},
                               {"oracleDates", hasOracleDates},
                               {"create", step["create"].flag()},
                               {"truncate", step["truncate"].flag()},
                               {"newLines", step["StartNewLine"].flag()},
                               {"encoding", readEncoding(step.project(), step["encoding"])},
                               {"addToResult", step["addtoresult"].flag()},
                               {"file", file["name"].text()},
                               {"timeMask", std::string(file["add_date"].flag() ? "_yyyyMMdd" : "") +
                                                (file["add_time"].flag() ? "_HHmmss" : "")},
                               {"suffix", file["split"].flag() ? "_" + std::to_string(step.copy()) : ""},
                               {"extension", file["extention"].text()},
                               {"splitEvery", file["splitevery"].integer(0)},
                               {"append", file["append"].flag()},
                               {"createFolder", file["create_parent_folder"].flag()},
                               {"waitsForRow", file["DoNotOpenNewFileInit"].flag()}}),
                   {{texts}}, {});
}
KTRC_STEP(SQLFileOutput, lowerSqlFileOutput);

} // namespace ktrc::frontend
