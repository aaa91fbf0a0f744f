// XML input stream (StAX).
#include "frontend/lowering/encodings.h"
#include "frontend/lowering/values.h"
#include "frontend/steps/formats/shared_steps.h"

#include <charconv>

namespace ktrc::frontend {
namespace {

struct ColumnKind {
  /// The step has the tags `includeTAG` and `TAG`.
  std::string_view tag;
  std::string_view name;
  Type type;
  /// Zero for the step's default length.
  int length;
};

/// In the order of `xml::EventColumn`.
constexpr ColumnKind columnKinds[] = {
    {"FilenameField", "xml_filename", Type::String, 256},
    {"RowNumberField", "xml_row_number", Type::Integer, 10},
    {"DataTypeNumericField", "xml_data_type_numeric", Type::Integer, 10},
    {"DataTypeDescriptionField", "xml_data_type_description", Type::String, 25},
    {"XmlLocationLineField", "xml_location_line", Type::Integer, 10},
    {"XmlLocationColumnField", "xml_location_column", Type::Integer, 10},
    {"XmlElementIDField", "xml_element_id", Type::Integer, 10},
    {"XmlParentElementIDField", "xml_parent_element_id", Type::Integer, 10},
    {"XmlElementLevelField", "xml_element_level", Type::Integer, 10},
    {"XmlPathField", "xml_path", Type::String, 1024},
    {"XmlParentPathField", "xml_parent_path", Type::String, 1024},
    {"XmlDataNameField", "xml_data_name", Type::String, 0},
    {"XmlDataValueField", "xml_data_value", Type::String, 0},
};
/// Kettle gives the later columns their usual names, whatever the step says.
constexpr size_t renamableColumns = 6;

} // namespace

/// Rows that start with a document or the name of a file.
static Rows readSources(Step &step) {
  std::string file = step["filename"].text();
  step["sourceFieldName"].ignore();
  const bool isFromField = step["sourceFromInput"].flag();
  Rows input = step.input();
  const bool takesInput = isFromField || indexOfField(input.layout, file) || step.inputIsUnknown();
  if (!takesInput && file.empty())
    step["filename"].error("missing-setting", "names no file");
  if (!takesInput && step.hasInput())
    step.map(input, [](StageBuilder &b) { b.emitNothing(); });
  return step.map(takesInput ? input : step.singleRow(), [&](StageBuilder &b) {
    ir::Ref source =
        takesInput ? valueAs(b, b.field(step[isFromField ? "sourceFieldName" : "filename"]), Type::String)
                   : b.expanded(file);
    b.row.fields.insert(b.row.fields.begin(), {step.newField("", Type::String), source});
  });
}

static void lowerXmlInputStream(Step &step) {
  linkAllEncodings(step.project());
  int defaultLength = 1024;
  // As in Kettle, text that is no number leaves the usual length.
  std::string lengthText = step.resolved(step["defaultStringLen"]);
  std::from_chars(lengthText.data(), lengthText.data() + lengthText.size(), defaultLength);
  Layout results;
  Attr columns = Attr::list();
  for (size_t i = 0; i < std::size(columnKinds); ++i) {
    const ColumnKind &kind = columnKinds[i];
    step[kind.tag].ignore();
    if (!step["include" + std::string(kind.tag)].flag())
      continue;
    std::string name = i < renamableColumns ? step.resolved(step[kind.tag]) : "";
    results.push_back(step.newField(name.empty() ? std::string(kind.name) : name, kind.type));
    results.back().length = kind.length ? kind.length : defaultLength;
    columns.add(i);
  }
  std::string encoding = readEncoding(step.project(), step["encoding"]);
  Attr settings = Attr::dict({{"columns", columns},
                              {"fromField", step["sourceFromInput"].flag()},
                              {"add_to_result", step["addResultFile"].flag()},
                              {"skip", step["nrRowsToSkip"].text()},
                              {"last", step["rowLimit"].text()},
                              {"encoding", encoding.empty() ? "UTF-8" : encoding},
                              {"namespaces", step["enableNamespaces"].flag()},
                              {"trim", step["enableTrim"].flag()}});
  Rows events =
      step.addOperator("xml.read_events", settings, {{readSources(step), 1}}, {{results, {0}}}).front();
  step.output(withResultsLast(step, events, results.size()));
}
KTRC_STEP(XMLInputStream, lowerXmlInputStream);

} // namespace ktrc::frontend
