// Combination lookup/update.
#include "frontend/steps/database/keyed_step.h"

namespace ktrc::frontend {

static void lowerCombinationLookup(Step &step) {
  Attr settings = writerSettings(step, step["schema"], step["table"], step["commit"], "1");
  readTechnicalKey(step, settings);
  step.settings().ignore({"crcfield"});
  if (step["crc"].flag())
    settings.set("hashColumn", step["crcfield"].text());
  if (std::string time = step["last_update_field"].text(); !time.empty())
    settings.set("timeColumn", time);
  if (int64_t size = step["cache_size"].integer(0); size >= 0)
    settings.set("cache", size);
  settings.set("preloads", step["preloadCache"].flag());
  OperatorInput input = gatherOperands(
      step, settings, [&](OperandList &operands) { settings.set("key", operands.addNaturalKey("= ~NULL")); },
      "CBL001");

  FieldMeta key = step.newField(settings["keyColumn"].text(), Type::Integer);
  key.length = 10;
  key.precision = 0;
  step.output(step.map(addRowOperator(step, "db.combination", settings, input, {key}, "CBL001"),
                       [&](StageBuilder &b) {
                         if (step["replace"].flag())
                           for (const Setting &part : step["fields"].all("key"))
                             if (std::optional<size_t> position = b.row.indexOf(part["name"].text()))
                               b.row.fields.erase(b.row.fields.begin() + static_cast<ptrdiff_t>(*position));
                       }));
}
KTRC_STEP(CombinationLookup, lowerCombinationLookup);

} // namespace ktrc::frontend
