// Value mapper: looks a field's text up in a table, and writes the result to a new field or over the old one.
#include "frontend/lowering/step.h"
#include "frontend/lowering/value_text.h"
#include "runtime/text/wtf8.h"

#include <algorithm>

namespace ktrc::frontend {

using ir::Ref;

namespace {

struct Mapping {
  explicit Mapping(const Step &step) : fallback(step["non_match_default"].text()) {
    measure(fallback);
    for (const Setting &entry : step["fields"].all("field")) {
      std::string source = entry["source_value"].text(), target = entry["target_value"].text();
      measure(target);
      if (!source.empty())
        pairs.add(source).add(target);
      else if (std::exchange(forEmpty, target))
        entry.error("duplicate-value", "maps the empty value twice");
    }
  }

  void measure(std::string_view target) {
    if (Arena arena; !target.empty())
      length = std::max(length, static_cast<int>(utf16Length(arena.copy(target))));
  }

  /// Null if nothing applies, and empty text for a value that is mapped to null.
  Ref apply(StageBuilder &b, Ref text) const {
    auto orNull = [&](const std::string &value) {
      return value.empty() ? b.null(Type::String) : b.string(value);
    };
    Ref table = b.once([&] { return b.call("dictionary.of_pairs", {b.settings(pairs)}); });
    Ref found = b.call("value.or_else", {b.call("dictionary.find", {table, text}), orNull(fallback)});
    return b.call("value.select", {hasText(b, text), found, orNull(forEmpty.value_or(""))});
  }

  static Ref hasText(StageBuilder &b, Ref text) {
    return b.call("boolean.not", {b.call("string.is_empty", {text})});
  }

  Attr pairs = Attr::list();
  std::string fallback;
  std::optional<std::string> forEmpty;
  int length = -1;
};

} // namespace

static void lowerValueMapper(Step &step) {
  Mapping mapping(step);
  std::string targetName = step["target_field"].text();
  step.transform([&](StageBuilder &b) {
    Field source = materialize(b, b.field(step["field_to_use"]));
    Ref mapped = mapping.apply(b, compatibleText(b, source));
    Ref text = b.call("value.select", {Mapping::hasText(b, mapped), mapped, b.null(Type::String)});
    if (!targetName.empty()) {
      FieldMeta meta = step.newField(targetName, Type::String);
      meta.length = mapping.length;
      b.row.add(std::move(meta), text);
    } else if (std::optional<size_t> position = b.row.indexOf(source.meta.name)) {
      Ref converted = convertTo(b, {{.name = source.meta.name}, text}, source.meta);
      source.value = b.call("value.select", {b.call("value.is_null", {mapped}), source.value, converted});
      b.row.fields[*position] = source;
    }
  });
}
KTRC_STEP(ValueMapper, lowerValueMapper);

} // namespace ktrc::frontend
