// A tree of settings. It carries everything that is data rather than code from the front end, through
// the IR's text, into the executable: `{file: "in.csv", header: true, widths: [4, 8]}`.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ktrc {

class Attr {
public:
  struct Member;

  Attr();
  Attr(bool flag);
  Attr(int64_t integer);
  template <std::integral T>
  Attr(T integer) : Attr(static_cast<int64_t>(integer)) {}
  Attr(std::string text);
  Attr(std::string_view text);
  Attr(const char *text);
  Attr(const Attr &);
  Attr(Attr &&) noexcept;
  Attr &operator=(const Attr &);
  Attr &operator=(Attr &&) noexcept;
  ~Attr();

  static Attr dict(std::initializer_list<Member> members);
  static Attr list(std::vector<Attr> items = {});

  /// A missing member reads as false, zero, empty text and an empty list.
  const Attr &operator[](std::string_view key) const;
  bool isSet() const { return kind != Kind::Unset; }
  bool flag() const { return number != 0; }
  int64_t integer(int64_t fallback = 0) const { return isSet() ? number : fallback; }
  const std::string &text() const { return string; }
  /// A list's items, or a dictionary's values.
  std::span<const Attr> items() const { return children; }
  std::span<const std::string> keys() const { return names; }

  Attr &set(std::string_view key, Attr value);
  Attr &add(Attr item);

  std::string print() const;
  /// Reads one value from the front of `text` and drops it from there. Throws on bad syntax.
  static Attr parsePrefix(std::string_view &text);
  static Attr parse(std::string_view text) { return parsePrefix(text); }

private:
  enum class Kind : uint8_t { Unset, Flag, Integer, Text, List, Dict };

  void printTo(std::string &out) const;

  Kind kind = Kind::Unset;
  int64_t number = 0;
  std::string string;
  std::vector<std::string> names;
  std::vector<Attr> children;
};

struct Attr::Member {
  std::string_view key;
  Attr value;
};

} // namespace ktrc
