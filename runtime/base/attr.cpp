#include "runtime/base/attr.h"

#include "runtime/base/error.h"

#include <algorithm>
#include <charconv>

namespace ktrc {

Attr::Attr() = default;
Attr::Attr(bool flag) : kind(Kind::Flag), number(flag) {}
Attr::Attr(int64_t integer) : kind(Kind::Integer), number(integer) {}
Attr::Attr(std::string text) : kind(Kind::Text), string(std::move(text)) {}
Attr::Attr(std::string_view text) : Attr(std::string(text)) {}
Attr::Attr(const char *text) : Attr(std::string(text)) {}
Attr::Attr(const Attr &) = default;
Attr::Attr(Attr &&) noexcept = default;
Attr &Attr::operator=(const Attr &) = default;
Attr &Attr::operator=(Attr &&) noexcept = default;
Attr::~Attr() = default;

Attr Attr::dict(std::initializer_list<Member> members) {
  Attr result;
  result.kind = Kind::Dict;
  for (const Member &member : members)
    result.set(member.key, member.value);
  return result;
}

Attr Attr::list(std::vector<Attr> items) {
  Attr result;
  result.kind = Kind::List;
  result.children = std::move(items);
  return result;
}

const Attr &Attr::operator[](std::string_view key) const {
  static const Attr unset;
  auto found = std::ranges::find(names, key);
  return found == names.end() ? unset : children[found - names.begin()];
}

Attr &Attr::set(std::string_view key, Attr value) {
  kind = Kind::Dict;
  if (auto found = std::ranges::find(names, key); found != names.end()) {
    children[found - names.begin()] = std::move(value);
  } else {
    names.emplace_back(key);
    children.push_back(std::move(value));
  }
  return *this;
}

Attr &Attr::add(Attr item) {
  kind = Kind::List;
  children.push_back(std::move(item));
  return *this;
}

static bool isWordByte(char c) {
  return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static void printQuoted(std::string &out, std::string_view text) {
  out += '"';
  for (char c : text) {
    auto byte = static_cast<unsigned char>(c);
    if (c == '"' || c == '\\')
      out += {'\\', c};
    else if (byte < ' ' || byte == 0x7F)
      out += {'\\', "0123456789ABCDEF"[byte >> 4], "0123456789ABCDEF"[byte & 15]};
    else
      out += c;
  }
  out += '"';
}

void Attr::printTo(std::string &out) const {
  switch (kind) {
  case Kind::Unset:
    out += "unset";
    return;
  case Kind::Flag:
    out += number ? "true" : "false";
    return;
  case Kind::Integer:
    out += std::to_string(number);
    return;
  case Kind::Text:
    return printQuoted(out, string);
  case Kind::List:
  case Kind::Dict:
    out += kind == Kind::List ? '[' : '{';
    for (size_t i = 0; i < children.size(); ++i) {
      if (i > 0)
        out += ", ";
      if (kind == Kind::Dict) {
        if (!names[i].empty() && std::ranges::all_of(names[i], isWordByte))
          out += names[i];
        else
          printQuoted(out, names[i]);
        out += ": ";
      }
      children[i].printTo(out);
    }
    out += kind == Kind::List ? ']' : '}';
  }
}

std::string Attr::print() const {
  std::string out;
  printTo(out);
  return out;
}

static bool take(std::string_view &text, std::string_view token) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t\r\n")));
  if (!text.starts_with(token))
    return false;
  text.remove_prefix(token.size());
  return true;
}

static void expect(std::string_view &text, std::string_view token) {
  if (!take(text, token))
    fail("expected `{}`", token);
}

/// Reads up to the closing quote; the opening one is gone.
static std::string parseQuoted(std::string_view &text) {
  std::string result;
  while (true) {
    size_t plain = 0;
    while (plain < text.size() && text[plain] != '"' && text[plain] != '\\')
      ++plain;
    result += text.substr(0, plain);
    text.remove_prefix(plain);
    if (take(text, "\""))
      return result;
    unsigned char byte = 0;
    if (text.starts_with("\\\"") || text.starts_with("\\\\")) {
      result += text[1];
      text.remove_prefix(2);
    } else if (text.size() > 2 && std::from_chars(&text[1], &text[1] + 2, byte, 16).ptr == &text[1] + 2) {
      result += static_cast<char>(byte);
      text.remove_prefix(3);
    } else {
      fail("expected an escape or a closing quote");
    }
  }
}

static std::string parseKey(std::string_view &text) {
  if (take(text, "\""))
    return parseQuoted(text);
  std::string key(text.begin(), std::ranges::find_if_not(text, isWordByte));
  if (key.empty())
    fail("expected a key");
  text.remove_prefix(key.size());
  return key;
}

Attr Attr::parsePrefix(std::string_view &text) {
  if (take(text, "\""))
    return parseQuoted(text);
  if (bool isDict = take(text, "{"); isDict || take(text, "[")) {
    Attr result = isDict ? dict({}) : list();
    while (!take(text, isDict ? "}" : "]")) {
      if (!result.children.empty())
        expect(text, ",");
      if (isDict) {
        result.names.push_back(parseKey(text));
        expect(text, ":");
      }
      result.children.push_back(parsePrefix(text));
    }
    return result;
  }
  if (bool flag = take(text, "true"); flag || take(text, "false"))
    return flag;
  if (take(text, "unset"))
    return {};
  int64_t integer = 0;
  auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), integer);
  if (problem != std::errc())
    fail("expected a setting's value");
  text.remove_prefix(end - text.data());
  return integer;
}

} // namespace ktrc
