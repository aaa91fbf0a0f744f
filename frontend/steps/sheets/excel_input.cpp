// Microsoft Excel input. The operator gives packed cells, and a stage converts each by its kind.
#include "frontend/lowering/values.h"
#include "frontend/steps/files/file_rows.h"
#include "runtime/sheets/cell.h"

#include <fmt/core.h>

namespace ktrc::frontend {

using ir::Ref;
using Kind = sheets::Cell::Kind;

static Attr readSelection(Step &step, bool isJxl) {
  Attr sheets = Attr::list();
  for (const Setting &sheet : step["sheets"].all("sheet"))
    sheets.add(Attr::dict({{"name", sheet["name"].text()},
                           {"row", std::max<int64_t>(0, sheet["startrow"].integer(0))},
                           {"column", std::max<int64_t>(0, sheet["startcol"].integer(0))}}));
  if (sheets.items().empty())
    sheets.add(Attr::dict({}));
  bool isFromBeforeTheChoice = step["noempty"].text().empty();
  return Attr::dict({{"sheets", sheets},
                     {"all", sheets.items().size() == 1 && sheets.items()[0]["name"].text().empty()},
                     {"anyCase", !isJxl},
                     {"header", step["header"].flag()},
                     {"skipEmpty", step["noempty"].flag(true)},
                     {"stopAtEmpty", step["stoponempty"].flag() || isFromBeforeTheChoice}});
}

/// Each row is a file's path, twice.
static Rows readFiles(Step &step) {
  step.settings().ignore({"accept_field", "accept_stepname"});
  bool isAccepted = step["accept_filenames"].flag();
  if (isAccepted)
    step["file"].ignore();
  Rows files = isAccepted ? step.inputFrom(step["accept_stepname"]) : listedFiles(step, Attr::dict({}));
  return step.map(files, [&](StageBuilder &b) {
    Ref path = isAccepted
                   ? b.call("file.local_path", {valueAs(b, b.field(step["accept_field"]), Type::String)})
                   : b.row.fields[0].value;
    if (step["add_to_result_filenames"].flag(true))
      b.call("result.add_file", {b.currentStep(), path, b.string("GENERAL")});
    b.row.fields.assign(2, {step.newField("", Type::String), path});
  });
}

static bool isStrictlyAllowed(Type cell, Type field) {
  if (cell == Type::String)
    return field != Type::Boolean && field != Type::Date && field != Type::Integer && field != Type::Number;
  return field == cell || field == Type::String ||
         (cell == Type::Number && (field == Type::Integer || field == Type::BigNumber));
}

static Ref convertCell(StageBuilder &b, Ref cell, const FieldMeta &target, Trim trim, Ref zone, bool isJxl) {
  static constexpr std::string_view trims[] = {"", "string.trim_left", "string.trim_right", "string.trim"};
  Ref result = b.variable(b.null(target.type));
  auto convertKind = [&](Kind kind, Type type, ir::Builder::Expression read) {
    b.when(b.call("cell.is", {cell, b.integer(static_cast<int64_t>(kind))}), [&] {
      if (b.step["strict_types"].flag() && !isStrictlyAllowed(type, target.type))
        b.call("run.fail", {b.string(fmt::format("field '{}' is a {}, but its cell holds a {}", target.name,
                                                 kettleTypeName(target.type), kettleTypeName(type)))});
      FieldMeta source = target;
      source.type = type;
      source.length = source.precision = -1;
      b.set(result, type == target.type ? read() : convertTo(b, {source, read()}, target));
    });
  };
  convertKind(Kind::Text, Type::String, [&] {
    Ref text = b.call("cell.text", {cell});
    return trim == Trim::None ? text : b.call(trims[static_cast<size_t>(trim)], {text});
  });
  convertKind(Kind::Number, Type::Number, [&] { return b.call("cell.number", {cell}); });
  convertKind(Kind::Date, Type::Date, [&] { return b.call("cell.date", {zone, cell, b.boolean(isJxl)}); });
  convertKind(Kind::Boolean, Type::Boolean, [&] { return b.call("cell.truth", {cell}); });
  return b.get(result);
}

/// A missing value takes the one above it in the same sheet.
static void repeatValues(StageBuilder &b, const std::vector<Setting> &fields, Ref sheet) {
  for (size_t i = 0; i < fields.size(); ++i) {
    if (!fields[i]["repeat"].flag())
      continue;
    Field &field = b.row.fields[i];
    Ref last = b.state([&] { return b.null(field.meta.type); }),
        lastSheet = b.state([&] { return b.integer(0); });
    b.when(
        b.call("boolean.and", {isNullOrEmpty(b, field), b.call("integer.equal", {sheet, b.get(lastSheet)})}),
        {}, [&] { b.set(last, field.value); });
    b.set(lastSheet, sheet);
    field.value = b.get(last);
  }
}

static void convertRow(StageBuilder &b, const std::vector<Setting> &fields, bool isJxl) {
  Step &step = b.step;
  const std::vector<Field> raw = b.row.fields;
  FileDescriber file(b);
  b.row.fields.clear();
  Ref zone = b.once([&] { return b.call("date.zone", {b.string("")}); });
  Ref isWanted = b.variable(b.boolean(true));
  bool ignoresErrors = step["error_ignored"].flag(), skipsBadRows = step["error_line_skipped"].flag();
  for (size_t i = 0; i < fields.size(); ++i) {
    FieldMeta meta = readTargetField(step, fields[i], Type::String);
    Trim trim = std::exchange(meta.trim, Trim::None);
    Ref value = b.variable(b.null(meta.type));
    auto convert = [&] { b.set(value, convertCell(b, raw[i].value, meta, trim, zone, isJxl)); };
    if (ignoresErrors)
      b.attempt(convert, [&](Ref error) {
        b.call("log.line",
               {b.currentStep(), b.integer(3),
                b.call("string.concat", {b.string("Warning: "), b.call("error.message", {error})})});
        b.set(isWanted, b.boolean(!skipsBadRows));
      });
    else
      convert();
    b.row.add(meta, b.get(value));
  }

  b.when(b.get(isWanted), [&] {
    repeatValues(b, fields, raw[fields.size() + 1].value);
    int64_t limit = step["limit"].integer(0);
    Ref number = b.null(Type::Integer);
    if (limit > 0 || !step["rownumfield"].text().empty()) {
      Ref count = b.state([&] { return b.integer(0); });
      b.set(count, number = b.call("integer.add", {b.get(count), b.integer(1)}));
    }
    for (auto [tag, value, length] : {std::tuple("filefield", file.path, 250),
                                      {"sheetfield", raw[fields.size()].value, 250},
                                      {"sheetrownumfield", raw[fields.size() + 2].value, 10},
                                      {"rownumfield", number, 10}})
      if (std::string name = step[tag].text(); !name.empty())
        file.add(name, value, length);
    file.addNamedFacts(true);
    upToLimit(b, number, limit, [&] {
      b.count(Counter::Input);
      b.emitRow();
    });
  });
}

static void lowerExcelInput(Step &step) {
  // The formats that can be read all hold Unicode. An encrypted workbook is refused when it is opened.
  step.settings().ignore({"encoding", "password", "rownum_field", "sheetfield", "filefield",
                          "bad_line_files_extension", "error_line_files_extension",
                          "line_number_files_extension"});
  if (!step["error_ignored"].flag())
    step.settings().ignore({"bad_line_files_destination_directory", "error_line_files_destination_directory",
                            "line_number_files_destination_directory"});
  bool isJxl = step["spreadsheet_type"].choice({"JXL", "POI", "SAX_POI", "ODS"}) == 0;
  std::vector<Setting> fields = step["fields"].all("field");
  if (fields.empty())
    step["fields"].error("missing-setting", "declares no fields");

  Layout raw(fields.size(), step.newField("", Type::Binary));
  raw.insert(raw.end(), {step.newField("", Type::String), step.newField("", Type::Integer),
                         step.newField("", Type::Integer)});
  Attr settings = readSelection(step, isJxl);
  settings.set("cells", raw.size()).set("limit", step["error_ignored"].flag() ? 0 : step["limit"].integer(0));
  Rows cells = step.addOperator("sheets.read", settings, {{readFiles(step), 1}}, {{raw, {0}}}).front();
  step.output(step.map(cells, [&](StageBuilder &b) { convertRow(b, fields, isJxl); }));
}
KTRC_STEP(ExcelInput, lowerExcelInput);

} // namespace ktrc::frontend
