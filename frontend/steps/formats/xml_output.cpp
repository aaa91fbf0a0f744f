// XML output.
#include "frontend/lowering/encodings.h"
#include "frontend/lowering/values.h"
#include "frontend/steps/formats/shared_steps.h"
#include "frontend/steps/formats/xml_names.h"
#include "frontend/steps/text/field_formats.h"

#include <algorithm>

namespace ktrc::frontend {

using ir::Ref;

static Ref attributeText(StageBuilder &b, const Field &field) {
  Ref text = valueAs(b, field, Type::String);
  if (field.meta.type != Type::String)
    return text;
  Ref ifNull = b.once([&] {
    Ref isOn = b.call("convert.is_switch_on",
                      {b.currentStep(), b.string("KETTLE_COMPATIBILITY_XML_OUTPUT_NULL_VALUES")});
    return b.call("value.select", {isOn, b.string("null"), b.null(Type::String)});
  });
  return b.call("value.or_else", {text, ifNull});
}

static Ref lineText(StageBuilder &b, const std::string &encoding) {
  std::vector<Setting> declarations = b.step["fields"].all("field");
  const bool omitsNulls = b.step["file"]["omit_null_values"].flag() && !declarations.empty();
  Attr fields = Attr::list();
  std::vector<Ref> arguments = {Ref::None};
  for (const Setting &declared : declarations) {
    // The value is written as the type that it has, and Kettle never reads the text for null.
    declared.ignore({"type", "nullif"});
    Field field = b.field(declared["name"]);
    Trim trim = field.meta.trim;
    field.meta.mask.clear();
    field.meta.defaultMaskOf = Type::Void;
    field.meta.lengthAtRunTime = nullptr;
    readFieldFormat(declared, field.meta);
    field.meta.trim = trim;
    if (std::optional<size_t> index = b.row.indexOf(field.meta.name)) {
      b.row.fields[*index].meta.length = field.meta.length;
      b.row.fields[*index].meta.precision = field.meta.precision;
    }
    bool isAttribute = declared["content_type"].choice({"Element", "Attribute"}) == 1;
    Attr description = Attr::dict({{"name", readElementName(declared)}, {"attribute", isAttribute}});
    if (isAttribute && std::ranges::count(fields.items(), description.print(), &Attr::print))
      declared["name"].error("bad-xml-name", "writes the same attribute twice");
    fields.add(description);
    Ref text = isAttribute ? attributeText(b, field) : valueAs(b, field, Type::String);
    if (omitsNulls && !isAttribute)
      text = b.call("value.select", {isNullOrEmpty(b, field), b.null(Type::String), text});
    arguments.push_back(text);
  }
  for (const Field &field : declarations.empty() ? b.row.fields : std::vector<Field>()) {
    if (!b.step.inputIsUnknown())
      fields.add(Attr::dict({{"name", checkedXmlName(b.step["fields"], field.meta.name)}}));
    arguments.push_back(valueAs(b, field, Type::String));
  }
  Attr style = Attr::dict({{"element", readXmlName(b.step["xml_repeat_element"])},
                           {"encoding", encoding},
                           {"omitNulls", omitsNulls},
                           {"fields", fields}});
  arguments[0] = b.once([&] { return b.call("xml.line_style", {b.settings(style)}); });
  return b.call("xml.write_line", arguments);
}

static void lowerXmlOutput(Step &step) {
  Setting file = step["file"];
  std::string encoding = readEncoding(step.project(), step["encoding"]);
  Attr settings = readRecordFiles(step)
                      .set("root", readXmlName(step["xml_main_element"]))
                      .set("namespace", step["name_space"].text())
                      .set("encoding", encoding.empty() ? "UTF-8" : encoding)
                      .set("split_every", file["splitevery"].text())
                      .set("zip", file["zipped"].flag())
                      .set("create_folder", true)
                      .set("wait_for_row", file["do_not_open_newfile_init"].flag())
                      .set("add_to_result", file["add_to_result_filenames"].flag());
  Rows lines;
  Rows passedOn = step.map(step.input(), [&](StageBuilder &b) {
    b.emitTo(lines, {{{step.newField("line", Type::String), lineText(b, settings["encoding"].text())}}});
    b.count(Counter::Output);
    b.emitRow();
  });
  step.addOperator("xml.write", settings, {{lines}}, {});
  step.output(passedOn);
}
KTRC_STEP(XMLOutput, lowerXmlOutput);

} // namespace ktrc::frontend
