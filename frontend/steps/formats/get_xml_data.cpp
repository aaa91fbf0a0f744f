// Get data from XML.
#include "frontend/lowering/encodings.h"
#include "frontend/lowering/value_text.h"
#include "frontend/steps/formats/document_rows.h"
#include "runtime/base/error.h"
#include "runtime/xml/selection.h"

namespace ktrc::frontend {

using ir::Ref;

/// Reports a bad path at its setting, unless variables may yet mend it.
static void checkPaths(const Setting &path, const Attr &selection) {
  try {
    if (!Variables::hasReferences(path.text()))
      xml::Selection(selection, Variables());
  } catch (const Error &error) {
    path.error("bad-xpath", fmt::format("has a bad path: {}", error.message));
  }
}

static Attr readSelection(Step &step) {
  // Documents are streamed whenever their paths allow, so pruning has nothing to add.
  step["prunePath"].ignore();
  std::vector<Setting> declared = step["fields"].all("field");
  std::vector<Attr> fields, harmless;
  for (const Setting &field : declared) {
    Trim trim = readTrim(field["trim_type"]);
    fields.push_back(
        Attr::dict({{"name", field["name"].text()},
                    {"path", field["xpath"].text()},
                    {"attribute", field["element_type"].choice({"node", "attribut", "attribute"}) > 0},
                    {"markup", field["result_type"].choice({"valueof", "singlenode"}) > 0}}));
    if (step["usetoken"].flag())
      fields.back()
          .set("trimLeft", trim == Trim::Left || trim == Trim::Both)
          .set("trimRight", trim == Trim::Right || trim == Trim::Both)
          .set("integer", readType(field["type"]) == Type::Integer);
    harmless.push_back(Attr::dict({{"name", field["name"].text()}, {"path", "."}}));
  }
  Attr selection = Attr::dict({{"loop", step["loopxpath"].text()},
                               {"namespaces", step["namespaceaware"].flag()},
                               {"comments", !step["ignorecomments"].flag()},
                               {"tokens", step["usetoken"].flag()},
                               {"encoding", readEncoding(step.project(), step["encoding"])}});
  checkPaths(step["loopxpath"], selection);
  for (size_t i = 0; i < fields.size(); ++i) {
    std::vector<Attr> alone = harmless;
    alone[i] = fields[i];
    checkPaths(declared[i]["xpath"], Attr(selection).set("loop", "/").set("fields", Attr::list(alone)));
  }
  return selection.set("fields", Attr::list(fields));
}

static ConvertedCell convertText(StageBuilder &b, const Setting &field, Ref cell) {
  FieldMeta meta = readTargetField(b.step, field, Type::String);
  Ref text = trimText(b, cell, std::exchange(meta.trim, Trim::None));
  Field source = {meta, text};
  source.meta.type = Type::String;
  return {{meta, convertTo(b, source, meta)},
          b.call("value.or_else", {b.call("string.is_empty", {text}), b.boolean(true)})};
}

static void lowerGetXmlData(Step &step) {
  // A document may declare any encoding.
  linkAllEncodings(step.project());
  DocumentFormat format = {"xml", readSelection(step), step["XmlField"], "GetXMLData001"};
  if (step["validating"].flag())
    format.check = "xsd.require_valid";
  readDocuments(step, format, convertText);
}
KTRC_STEP(getXMLData, lowerGetXmlData);

} // namespace ktrc::frontend
