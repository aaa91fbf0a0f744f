// Property input: a row for each key of a properties or INI file.
#include "frontend/lowering/encodings.h"
#include "frontend/lowering/value_text.h"
#include "frontend/lowering/values.h"
#include "frontend/steps/files/file_rows.h"
#include "frontend/steps/rows/row_state.h"

namespace ktrc::frontend {

using ir::Ref;

static Ref expand(StageBuilder &b, Ref text) { return b.call("step.expand", {b.currentStep(), text}); }

static void addField(StageBuilder &b, const Setting &field, Ref properties, Ref index) {
  bool isKey = field["column"].choice({"key", "value"}) == 0;
  Ref text = b.call(isKey ? "properties.key" : "properties.value", {properties, index});
  if (b.step["resolvevaluevariable"].flag() && !isKey)
    text = expand(b, text);
  FieldMeta meta = readTargetField(b.step, field, Type::String);
  text = trimText(b, text, std::exchange(meta.trim, Trim::None));
  Field source = {meta, text};
  source.meta.type = Type::String;
  Ref value = convertTo(b, source, meta);
  if (field["repeat"].flag()) {
    Ref last = b.state([&] { return b.null(meta.type); });
    b.when(b.call("string.is_empty", {text}), [] {}, [&] { b.set(last, value); });
    value = b.get(last);
  }
  b.row.add(meta, value);
}

static void lowerPropertyInput(Step &step) {
  bool isIni = step["file_type"].choice({"property", "ini", "Properties file", "Ini file"}) % 2 == 1;
  std::string encoding = readEncoding(step.project(), step["encoding"]), section = step["section"].text();
  step.settings().ignore({"filename_Field", "resolvevaluevariable"});
  Rows files = step["filefield"].flag()
                   ? namedFiles(step, step["filename_Field"])
                   : listedFiles(step, Attr::dict({{"needsFile", true}, {"late", true}}));

  step.output(step.map(files, [&](StageBuilder &b) {
    FileDescriber file(b);
    if (step["isaddresult"].flag(true))
      file.addToResult();
    Ref properties =
        isIni ? b.call("properties.load_ini", {file.path, b.expanded(encoding), b.expanded(section)})
              : b.call("properties.load", {file.path});
    b.repeat(b.call("properties.count", {properties}), [&](Ref index) {
      // Numbers that start anew with each file start at zero.
      Ref number = step["resetrownumber"].flag() ? index : RowCount(b).next();
      upToLimit(b, number, step["limit"].integer(0), [&] {
        b.guard("PropertyInput001", [&] {
          for (const Setting &field : step["fields"].all("field"))
            addField(b, field, properties, index);
          auto addIfChosen = [&](std::string_view flag, std::string_view name, Ref value, int length) {
            if (!step[name].text().empty() && step[flag].flag())
              file.add(step[name].text(), value, length);
            step[flag].ignore();
          };
          addIfChosen("include", "include_field", file.path, 500);
          addIfChosen("rownum", "rownum_field", number, 10);
          addIfChosen("ini_section", "ini_section_field",
                      expand(b, b.call("properties.section", {properties, index})), 500);
          file.addNamedFacts(true);
          b.count(Counter::Input);
          b.emitRow();
        });
      });
    });
  }));
}
KTRC_STEP(PropertyInput, lowerPropertyInput);

} // namespace ktrc::frontend
