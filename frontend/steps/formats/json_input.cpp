// JSON input.
#include "frontend/lowering/value_text.h"
#include "frontend/steps/formats/document_rows.h"
#include "runtime/base/error.h"
#include "runtime/json/path.h"

namespace ktrc::frontend {

using ir::Ref;

static std::string readPath(const Setting &path) {
  std::string text = path.text();
  try {
    if (text.find("${") == text.npos && text.find("%%") == text.npos)
      json::parsePath(text);
  } catch (const Error &error) {
    path.error("bad-json-path", fmt::format("has a bad path: {}", error.message));
  }
  return text;
}

/// A JSON number goes into a numeric field as it is. All else is read as text, by the field's mask.
static ConvertedCell convertToken(StageBuilder &b, const Setting &field, Ref token) {
  FieldMeta meta = readTargetField(b.step, field, Type::String);
  auto fromText = [&] {
    return parseText(b, b.call("json.text", {token}), meta, b.null(Type::String), b.null(Type::String));
  };
  Ref value;
  if (isNumeric(meta.type)) {
    Ref number = b.call(meta.type == Type::Integer  ? "json.integer"
                        : meta.type == Type::Number ? "json.number"
                                                    : "json.big_number",
                        {token});
    value = b.choose(b.call("value.is_null", {number}), fromText, [&] { return number; });
  } else {
    value = fromText();
  }
  return {{meta, value}, b.call("value.is_null", {value})};
}

static void lowerJsonInput(Step &step) {
  Attr paths = Attr::list();
  for (const Setting &field : step["fields"].all("field"))
    paths.add(readPath(field["path"]));
  Setting leaves = step["defaultPathLeafToNull"];
  Attr settings = Attr::dict({{"fields", paths},
                              {"nullLeaves", leaves.flag(!leaves.exists())},
                              {"ignoreMissing", step["ignoreMissingPath"].flag()}});
  bool removesSource = step["removeSourceField"].flag() && step["IsInFields"].flag();
  readDocuments(step, {"json", settings, step["valueField"], "JsonInput001", true, removesSource},
                convertToken);
}
KTRC_STEP(JsonInput, lowerJsonInput);

} // namespace ktrc::frontend
