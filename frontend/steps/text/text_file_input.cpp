// Text file input, and its deprecated twin, which has the same settings.
#include "frontend/lowering/file_selections.h"
#include "frontend/lowering/values.h"
#include "frontend/steps/text/text_file_layout.h"
#include "runtime/base/ascii.h"

namespace ktrc::frontend {
namespace {

using ir::Ref;

/// A field that describes the file.
struct FileFact {
  std::string_view tag;
  std::string_view fact;
  Type type;
  int length;
};

constexpr FileFact fileFacts[] = {{"shortFileFieldName", "base_name", Type::String, 100},
                                  {"extensionFieldName", "extension", Type::String, 100},
                                  {"pathFieldName", "folder", Type::String, 100},
                                  {"sizeFieldName", "size", Type::String, 9},
                                  {"hiddenFieldName", "hidden", Type::Boolean, -1},
                                  {"lastModificationTimeFieldName", "modified", Type::Date, -1},
                                  {"uriNameFieldName", "uri", Type::String, 100},
                                  {"rootUriNameFieldName", "root", Type::String, 100}};

constexpr std::string_view reportTimeMask = ".ddMMyyyy-HHmmss";

class TextFileInput {
public:
  explicit TextFileInput(Step &step)
      : step(step), record(step), settings(readTextFileLayout(step, record)),
        ignoresErrors(step["error_ignored"].flag()),
        skipsBadLines(step["error_line_skipped"].flag() && ignoresErrors) {
    record.collectsFaults = ignoresErrors;
    for (RecordFields::Declared &field : record.fields) {
      field.hasNullRules = true;
      field.meta.lenientDate = step["date_format_lenient"].flag(true);
      field.meta.locale = step["date_format_locale"].text();
    }
    settings.set("add_to_result", step["add_to_result_filenames"].flag(true))
        .set("count_files", true)

        .set("skip_bad_files", step["skip_bad_files"].flag() && ignoresErrors);
    // Kettle 9 never writes the files of warnings.
    step.settings().ignore({"bad_line_files_destination_directory", "bad_line_files_extension"});
  }

  void lower() {
    Rows names = matchFiles();
    readExtraFields();
    readLineReport();
    std::vector<OperatorOutput> badFiles;
    if (step.hasErrorHop())
      badFiles.push_back({{step.newField("file", Type::String), step.newField("message", Type::String)}});
    std::vector<Rows> outputs = record.addReader(settings, {{names}}, extras, badFiles);
    Rows rows = step.map(outputs[0], [&](StageBuilder &b) { convert(b); });
    if (lineReport.isSet())
      step.addOperator("text.write", lineReport, {{badLines}}, {});
    if (step.hasErrorHop())
      step.map(outputs[1], [&](StageBuilder &b) { rejectFile(b); });
    step.settings().ignore({"file_error_field", "file_error_message_field"});
    step.output(rows);
  }

private:
  FieldMeta newField(const Setting &name, Type type, int length) const {
    FieldMeta meta = step.newField(name.text(), type);
    meta.length = length;
    if (type == Type::Integer)
      meta.precision = 0;
    return meta;
  }

  /// Gives a row for each file: its name, and the fields to be passed through.
  Rows matchFiles() {
    Attr files = readFileSelections(step["file"]);
    bool passesFields = step["passing_through_fields"].flag();
    Attr matching = Attr::dict({{"ignore_missing", ignoresErrors}});
    std::string folder = step["error_line_files_destination_directory"].text();
    std::string extension = step["error_line_files_extension"].text();
    if (!folder.empty())
      matching.set("missing_report", Attr::dict({{"folder", folder},
                                                 {"time_mask", reportTimeMask},
                                                 {"suffix", extension.empty() ? "" : "." + extension}}));
    FieldMeta name = step.newField("file", Type::String);
    if (!step["accept_filenames"].flag()) {
      step.settings().ignore({"accept_stepname", "accept_field"});
      return step.source("text.match_files", matching.set("files", files), {name});
    }
    Rows input =
        step["accept_stepname"].text().empty() ? step.input() : step.inputFrom(step["accept_stepname"]);
    if (passesFields)
      extras = input.layout;
    passedFields = extras.size();
    Rows named = step.map(input, [&](StageBuilder &b) {
      Ref text = valueAs(b, b.field(step["accept_field"]), Type::String);
      b.row.fields.resize(passedFields);
      b.row.fields.insert(b.row.fields.begin(), {name, text});
    });
    return step.addOperator("text.match_files", matching, {{named, 1}}, {{{name}, {0}}})[0];
  }

  /// Lists what the operator adds to each record: the facts of its file, and last its number.
  void readExtraFields() {
    Attr facts = Attr::list();
    auto addFact = [&](std::string_view fact, FieldMeta meta) {
      facts.add(fact);
      extras.push_back(std::move(meta));
    };
    hasFileName = step["include"].flag();
    if (FieldMeta meta = newField(step["include_field"], Type::String, 100); hasFileName)
      addFact("path", meta);
    for (const FileFact &fact : fileFacts)
      if (!trimAscii(step[fact.tag].text()).empty())
        addFact(fact.fact, newField(step[fact.tag], fact.type, fact.length));
    shownExtras = extras.size();

    reportsLines = !step["line_number_files_destination_directory"].text().empty() && ignoresErrors;
    if (reportsLines)
      addFact("base_name", step.newField("file", Type::String));
    settings.set("facts", facts);

    if (FieldMeta meta = newField(step["rownum_field"], Type::Integer, 10); step["rownum"].flag())
      rowNumber = meta;
    // Numbered across files, rows that are skipped do not count, and only the stage knows those.
    countsOwnRows = !step["rownumByFile"].flag() && (skipsBadLines || reportsLines);
    if (reportsLines || (rowNumber && !countsOwnRows)) {
      settings.set("row_number", step["rownumByFile"].flag() || reportsLines ? "file" : "step");
      extras.push_back(step.newField("row", Type::Integer));
    }
  }

  void readLineReport() {
    std::string extension = step["line_number_files_extension"].text();
    if (reportsLines)
      lineReport = Attr::dict({{"name_in_row", true},
                               {"time_mask", reportTimeMask},
                               {"extension", extension},
                               {"create_folder", true},
                               {"add_to_result", true}});
  }

  /// Sends the number of the line, counted from zero, to the report on its file.
  void reportLine(StageBuilder &b) {
    auto join = [&](std::initializer_list<Ref> parts) {
      Ref text = b.call("line.start", {b.integer(0)});
      for (Ref part : parts)
        text = b.call("line.append", {text, part});
      return b.call("line.take", {text});
    };
    Ref folder = b.string(step["line_number_files_destination_directory"].text() + "/");
    Field line = b.input.fields.back();
    line.value = b.call("integer.add", {line.value, b.integer(settings["header"].integer() - 1)});
    Row report;
    report.add(step.newField("file", Type::String), join({folder, b.input.fields[1 + shownExtras].value}));
    report.add(step.newField("line", Type::String), join({javaText(b, line), b.string("\n")}));
    b.emitTo(badLines, report);
  }

  void addFaultFields(StageBuilder &b, Ref faults) const {
    if (!step["error_count_field"].text().empty())
      b.row.add(newField(step["error_count_field"], Type::Integer, 10), b.call("faults.count", {faults}));
    if (!step["error_fields_field"].text().empty())
      b.row.add(newField(step["error_fields_field"], Type::String, -1),
                b.call("faults.labels", {faults, b.string("\t")}));
    if (!step["error_text_field"].text().empty())
      b.row.add(newField(step["error_text_field"], Type::String, -1),
                b.call("faults.messages", {faults, b.string("\n")}));
  }

  Ref nextRowNumber(StageBuilder &b) const {
    if (!countsOwnRows)
      return b.input.fields.back().value;
    Ref count = b.state([&] { return b.integer(0); });
    b.set(count, b.call("integer.add", {b.get(count), b.integer(1)}));
    return b.get(count);
  }

  void emit(StageBuilder &b, const ReadRow &read) const {
    std::span<const Field> given = std::span(b.input.fields).subspan(1, shownExtras);
    auto addGiven = [&](size_t count) {
      for (const Field &field : given.first(count))
        b.row.add(field.meta, field.value);
      given = given.subspan(count);
    };
    b.row = {};
    addGiven(passedFields);
    for (size_t i = 0; i < record.fields.size(); ++i) {
      Field field = read.row.fields[i];
      if (record.fields[i].setting["repeat"].flag()) {
        Ref last = b.state([&] { return b.null(field.meta.type); });
        b.when(b.call("value.is_present", {field.value}), [&] { b.set(last, field.value); });
        field.value = b.get(last);
      }
      b.row.add(field.meta, field.value);
    }
    if (ignoresErrors)
      addFaultFields(b, read.faults);
    step.settings().ignore({"error_count_field", "error_fields_field", "error_text_field"});
    addGiven(hasFileName);
    if (rowNumber)
      b.row.add(*rowNumber, nextRowNumber(b));
    addGiven(given.size());
    b.emitRow();
  }

  void convert(StageBuilder &b) {
    ReadRow read = record.read(b);
    if (reportsLines)
      b.when(b.call("value.is_present", {read.faults}), [&] { reportLine(b); });
    if (skipsBadLines)
      b.when(b.call("value.is_null", {read.faults}), [&] { emit(b, read); });
    else
      emit(b, read);
  }

  void rejectFile(StageBuilder &b) const {
    Row rejected;
    for (size_t i = 0; std::string_view tag : {"file_error_field", "file_error_message_field"}) {
      if (!step[tag].text().empty())
        rejected.add(newField(step[tag], Type::String, -1), b.input.fields[i].value);
      ++i;
    }
    b.reject(rejected, {b.integer(0), b.input.fields[0].value, b.null(Type::String), b.string("ERROR_CODE")});
    b.emitNothing();
  }

  Step &step;
  RecordFields record;
  Attr settings;
  bool ignoresErrors;
  bool skipsBadLines;

  /// What follows the record in the operator's rows. The first `shownExtras` are fields of the output, and
  /// the first `passedFields` of those come from the row that named the file.
  Layout extras;
  size_t shownExtras = 0;
  size_t passedFields = 0;
  bool hasFileName = false;
  std::optional<FieldMeta> rowNumber;
  bool countsOwnRows = false;

  bool reportsLines = false;
  Attr lineReport;
  Rows badLines;
};

} // namespace

static void lowerTextFileInput(Step &step) { TextFileInput(step).lower(); }
KTRC_STEP(TextFileInput, lowerTextFileInput);
KTRC_STEP(OldTextFileInput, lowerTextFileInput);

} // namespace ktrc::frontend
