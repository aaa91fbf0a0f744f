#include "frontend/streamsets/config.h"

#include "runtime/base/error.h"
#include "runtime/base/split.h"
#include "runtime/json/scanner.h"
#include "runtime/streamsets/expression.h"
#include "runtime/streamsets/field_path.h"

namespace ktrc::frontend::streamsets {

using ktrc::streamsets::expandSetting;
using ktrc::streamsets::Expression;

static const Json absent;

Json Json::parse(const SourceFile &file) {
  Arena arena;
  Str text = arena.copy(file.text + '\0').substr(0, file.text.size());
  json::Scanner scanner(arena, text, {});
  auto read = [&](auto &self, const char *start, Json &value) -> const char * {
    auto add = [&](Str name, const char *at) {
      return self(self, at, value.items.emplace_back(Json{std::string(name)}));
    };
    Str token(start, *start == '{' ? scanner.readObject(start, add)
                     : *start == '['
                         ? scanner.readList(start, ']', [&](const char *at) { return add({}, at); })
                         : scanner.skipValue(start));
    value.isNull = *start == 'n';
    value.location = {&file, static_cast<size_t>(start - text.data()), 1};
    if (*start != '{' && *start != '[' && !value.isNull) {
      value.text = *start == '"' ? json::decodeString(arena, token) : token;
      value.location.length = token.size();
    }
    return token.end();
  };
  Json root;
  scanner.readDocument([&](const char *start) { return read(read, start, root); });
  return root;
}

const Json &Json::operator[](std::string_view key) const {
  auto found = std::ranges::find(items, key, &Json::name);
  return found == items.end() ? absent : *found;
}

static std::string_view lastPart(std::string_view key) { return key.substr(key.rfind('.') + 1); }

void Config::addConfiguration(const Json &list) {
  for (const Json &item : list.items)
    entries.push_back({item["name"].text, &item["value"]});
}

const Json &Config::operator[](std::string_view key) {
  const Json *found = &absent;
  for (Entry &entry : entries)
    if (entry.name == prefix + std::string(key)) {
      entry.isRead = true;
      found = entry.value;
    }
  return *found;
}

void Config::error(std::string_view key, std::string_view id, std::string_view message) {
  const Json &value = (*this)[key];
  diagnostics.error(value.location.file ? value.location : location, id, message);
}

void Config::check(std::string_view key, FunctionRef<void()> code) {
  try {
    code();
  } catch (const Error &fault) {
    error(key, "bad-setting", fmt::format("cannot use `{}{}`: {}", prefix, key, fault.message));
  }
}

std::string Config::copy(std::string_view key, std::string_view fallback) {
  const Json &value = (*this)[key];
  std::string text(value.isNull ? fallback : value.text);
  settings.set(lastPart(key), text);
  return text;
}

std::string Config::take(std::string_view key, std::string_view fallback) {
  std::string value(fallback);
  check(key, [&] { value = expandSetting(copy(key, fallback), scope); });
  return value;
}

void Config::takeInteger(std::string_view key, std::string_view fallback) {
  using namespace ktrc::streamsets;
  Arena arena;
  if (std::string value = take(key, fallback); !Variables::hasReferences(settings[lastPart(key)].text()))
    check(key, [&] { converted(arena, Field::ofText(value), FieldType::Long); });
}

void Config::takeExpression(std::string_view key, std::string_view fallback) {
  check(key, [&] { Expression(copy(key, fallback), scope); });
}

std::string Config::choose(std::string_view key, std::string_view choices) {
  std::vector<std::string_view> supported = splitAtAny(choices, " ");
  std::string value = copy(key, supported.front());
  if (std::ranges::count(supported, value) > 0)
    return value;
  error(key, "unsupported-setting",
        fmt::format("sets `{}{}` to {}, but ktrc supports only: {}", prefix, key, value, choices));
  return std::string(supported.front());
}

void Config::checkPath(const std::string &text) const {
  Arena arena;
  ktrc::streamsets::parsePath(arena, expandSetting(text, scope));
}

void Config::takePath(std::string_view key, std::string_view fallback) {
  check(key, [&] { checkPath(copy(key, fallback)); });
}

void Config::takeTexts(std::string_view key, FunctionRef<void(const std::string &)> validate) {
  Attr list = Attr::list();
  for (const Json &item : (*this)[key].items)
    if (!item.text.empty()) {
      check(key, [&] { validate(item.text); });
      list.add(item.text);
    }
  settings.set(lastPart(key), list);
}

void Config::takePaths(std::string_view key) {
  takeTexts(key, [&](const std::string &text) { checkPath(text); });
}

void Config::takeExpressions(std::string_view key) {
  takeTexts(key, [&](const std::string &text) { Expression(text, scope); });
}

void Config::takeEach(std::string_view key, FunctionRef<void(Config &)> read) {
  Attr list = Attr::list();
  for (const Json &item : (*this)[key].items) {
    Config inner(diagnostics, scope, item.location);
    for (const Json &member : item.items)
      inner.entries.push_back({member.name, &member});
    read(inner);
    inner.finish();
    list.add(inner.settings);
  }
  settings.set(lastPart(key), list);
}

void Config::ignore(std::string_view names) {
  for (std::string_view name : splitAtAny(names, " ")) {
    std::string whole = prefix + std::string(name);
    for (Entry &entry : entries)
      entry.isRead |= name.ends_with('*') ? entry.name.starts_with(whole.substr(0, whole.size() - 1))
                                          : entry.name == whole;
  }
}

void Config::finish() {
  for (const auto &[name, value, isRead] : entries)
    if (!isRead && (!value->items.empty() || (!value->text.empty() && value->text != "false")))
      diagnostics.error(value->location, "unsupported-setting",
                        fmt::format("sets `{}`, which ktrc does not support", name));
}

} // namespace ktrc::frontend::streamsets
