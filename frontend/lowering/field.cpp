#include "frontend/lowering/field.h"

#include "runtime/base/ascii.h"
#include "runtime/text/case.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace ktrc::frontend {

bool sameName(std::string_view a, std::string_view b) {
  auto isAscii = [](std::string_view text) {
    return std::ranges::all_of(text, [](char c) { return c >= 0; });
  };
  if (isAscii(a) || isAscii(b))
    return equalsIgnoringAsciiCase(a, b);
  Arena arena;
  return equalsIgnoringCase(arena.copy(a), arena.copy(b));
}

static const std::string &nameOf(const FieldMeta &meta) { return meta.name; }
static const std::string &nameOf(const Field &field) { return field.meta.name; }

template <class Fields>
static std::optional<size_t> positionIn(const Fields &fields, std::string_view name) {
  for (size_t i = 0; i < fields.size(); ++i)
    if (sameName(nameOf(fields[i]), name))
      return i;
  return std::nullopt;
}

template <class Fields>
static std::optional<size_t> findIn(const Fields &fields, const Setting &setting) {
  std::string name = setting.text();
  std::optional<size_t> position = positionIn(fields, name);
  if (position)
    return position;
  std::vector<std::string> names;
  for (const auto &field : fields)
    names.push_back(nameOf(field));
  setting.error("unknown-field", name.empty() ? "leaves the name of a field that it reads empty"
                                              : fmt::format("reads field `{}`, which its input lacks{}", name,
                                                            didYouMean(name, names)));
  return std::nullopt;
}

std::optional<size_t> indexOfField(const Layout &layout, std::string_view name) {
  return positionIn(layout, name);
}
std::optional<size_t> findField(const Layout &layout, const Setting &name) { return findIn(layout, name); }
std::optional<size_t> Row::indexOf(std::string_view name) const { return positionIn(fields, name); }
std::optional<size_t> Row::find(const Setting &name) const { return findIn(fields, name); }

void Row::add(FieldMeta meta, ir::Ref value) {
  std::string wanted = meta.name;
  for (int suffix = 1; !wanted.empty() && indexOf(meta.name); ++suffix)
    meta.name = fmt::format("{}_{}", wanted, suffix);
  fields.push_back({std::move(meta), value});
}

Layout Row::layout() const {
  Layout result;
  result.reserve(fields.size());
  for (const Field &field : fields)
    result.push_back(field.meta);
  return result;
}

/// In the order of Type, and then a second spelling of Void.
static constexpr std::array<std::string_view, 10> kettleTypeNames = {
    "None", "Boolean", "Integer", "Number", "BigNumber", "Date", "Timestamp", "String", "Binary", "-"};

Type readType(const Setting &setting) {
  if (std::string name = setting.text(); name == "Internet Address" || name == "Serializable") {
    setting.unsupported("the type " + name);
    return Type::String;
  }
  size_t position = setting.choice(kettleTypeNames);
  return position + 1 == kettleTypeNames.size() ? Type::Void : static_cast<Type>(position);
}

std::string_view kettleTypeName(Type type) { return kettleTypeNames[static_cast<size_t>(type)]; }

Trim readTrim(const Setting &setting) {
  return static_cast<Trim>(setting.choice({"none", "left", "right", "both"}));
}

} // namespace ktrc::frontend
