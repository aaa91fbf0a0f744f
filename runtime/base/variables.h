// A Kettle variable space. Copies are cheap and independent: they share storage until one is changed.
#pragma once

#include "runtime/base/function_ref.h"
#include "runtime/base/text_builder.h"

#include <memory>
#include <string>

namespace ktrc {

class Variables {
public:
  /// Null when the variable is not set. The text lasts until this space is next changed.
  const std::string *find(std::string_view name) const;
  std::string get(std::string_view name, std::string_view fallback = {}) const;
  /// Whether the variable is Y, YES or TRUE, in any case.
  bool isOn(std::string_view name) const;
  void set(std::string_view name, std::string value);
  void unset(std::string_view name);
  /// Visits each variable once, in no particular order.
  void forEach(FunctionRef<void(const std::string &name, const std::string &value)> visit) const;

  /// Replaces `%%NAME%%`, `${NAME}` and `$[hex]`. Unknown names stay as written.
  std::string expand(std::string_view text) const;
  /// The same for row values, which may be overread. It returns `text` itself when nothing is to be replaced.
  Str expand(Arena &arena, Str text) const;

  static bool hasReferences(std::string_view text);

private:
  struct Table;

  /// The table, once this space alone holds it.
  Table &ownTable();

  std::shared_ptr<Table> table;
};

} // namespace ktrc
