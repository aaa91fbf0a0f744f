#include "frontend/passwords.h"

#include "runtime/base/ascii.h"

#include <fmt/core.h>

#include <algorithm>

namespace ktrc::frontend {

static bool namesPassword(std::string_view name) {
  std::string lower = asciiLower(name);
  return std::ranges::any_of(std::initializer_list<std::string_view>{"password", "passwd", "passphrase",
                                                                     "pwd", "keyfilepass",
                                                                     "connection_string"},
                             [&](std::string_view word) { return lower.ends_with(word); });
}

static bool isLiteral(std::string_view text) {
  text = trimAscii(text);
  bool isVariable = (text.starts_with("${") && text.find('}') == text.size() - 1) ||
                    (text.starts_with("%%") && text.ends_with("%%"));
  return !text.empty() && !isVariable && text != "Encrypted" && text != "Y" && text != "N";
}

/// A secret is named after its owner, such as a connection, and numbered if that has had another.
static std::string hide(const std::string &password, std::string owner, Secrets &secrets) {
  std::ranges::replace_if(
      owner, [](char c) { return std::string_view("${}%&;?").find(c) != std::string_view::npos; }, '_');
  std::string name = owner;
  for (int number = 2; secrets.try_emplace(name, password).first->second != password; ++number)
    name = fmt::format("{}.{}", owner, number);
  return secretReference(name);
}

/// Hides `password=...` in a JDBC URL, and Oracle's `user/password@`.
static std::string hideInUrl(std::string url, const std::string &owner, Secrets &secrets) {
  std::string lower = asciiLower(url);
  auto hideRange = [&](size_t start, size_t end) {
    if (std::string password = url.substr(start, end - start); isLiteral(password))
      url.replace(start, password.size(), hide(password, owner, secrets));
  };
  for (size_t equals = url.size(); equals > 0 && (equals = lower.rfind('=', equals - 1)) != url.npos;)
    if (namesPassword(lower.substr(0, equals)))
      hideRange(equals + 1, url.find_first_of("&;", equals));
  if (size_t slash = lower.find('/'), at = lower.rfind('@');
      lower.starts_with("jdbc:oracle:") && at != url.npos && slash < at)
    hideRange(slash + 1, at);
  return url;
}

static std::string hideIn(std::string_view name, const std::string &text, const std::string &owner,
                          Secrets &secrets) {
  if (namesPassword(name) && isLiteral(text))
    return hide(text, owner, secrets);
  return name == "CUSTOM_URL" ? hideInUrl(text, owner, secrets) : text;
}

namespace {
struct Replacement {
  Location place;
  std::string text;
};
} // namespace

static void findPasswords(const Setting &element, std::string owner, Secrets &secrets,
                          std::vector<Replacement> &found) {
  if (std::string name = element["name"].text(); !name.empty())
    owner = name;
  for (const Setting &child : element.children()) {
    if (!child.children().empty()) {
      findPasswords(child, owner, secrets, found);
      continue;
    }
    // The Mail step takes its password from a field, which this tag names.
    if (child.tag() == "auth_password" && element["type"].text() == "Mail")
      continue;
    // A connection's options are pairs of a <code> and an <attribute>.
    std::string text = child.text(),
                name = child.tag() == "attribute" ? element["code"].text() : std::string(child.tag());
    bool isEncodedValue =
        (name == "default_value" || name == "variable_value") && text.starts_with("Encrypted ");
    if (std::string hidden = hideIn(isEncodedValue ? "password" : name, text, owner, secrets); hidden != text)
      found.push_back({child.location(), hidden});
  }
}

std::optional<std::string> withoutPasswords(const Setting &root, Secrets &secrets) {
  std::vector<Replacement> found;
  findPasswords(root, "password", secrets, found);
  if (found.empty())
    return std::nullopt;
  std::string text = root.location().file->text;
  for (auto one = found.rbegin(); one != found.rend(); ++one) {
    bool isVerbatim = std::string_view(text).substr(0, one->place.offset).ends_with("<![CDATA[");
    std::string escaped;
    for (char c : one->text)
      escaped += isVerbatim || (c != '&' && c != '<') ? std::string(1, c) : c == '&' ? "&amp;" : "&lt;";
    size_t end = text.find(isVerbatim ? "]]>" : "<", one->place.offset);
    text.replace(one->place.offset, end - one->place.offset, escaped);
  }
  // The text has been decoded, so its declaration may no longer be true.
  if (text.starts_with("<?xml"))
    text.replace(0, text.find("?>"), R"(<?xml version="1.0" encoding="UTF-8")");
  return text;
}

Attr withoutPasswords(const Attr &definition, Secrets &secrets, const std::string &owner) {
  const std::string &name = owner.empty() ? definition["name"].text() : owner;
  Attr cleaned = Attr::dict({});
  for (const std::string &key : definition.keys())
    cleaned.set(key, key == "attributes" ? withoutPasswords(definition[key], secrets, name)
                                         : hideIn(key, definition[key].text(), name, secrets));
  return cleaned;
}

} // namespace ktrc::frontend
