// Reads an export's JSON, and accounts for every setting in it.
#pragma once

#include "frontend/source/diagnostics.h"
#include "runtime/base/attr.h"
#include "runtime/base/function_ref.h"
#include "runtime/engine/scope.h"

namespace ktrc::frontend::streamsets {

struct Json {
  /// Throws for malformed text.
  static Json parse(const SourceFile &file);

  /// A missing member is null.
  const Json &operator[](std::string_view key) const;

  std::string name;
  /// A string's value, or another scalar as it is spelt. Empty for a container.
  std::string text;
  bool isNull = true;
  std::vector<Json> items;
  Location location;
};

/// A group of settings. Those that are taken go into `settings`, as text, under the last part of their names.
class Config {
public:
  /// `scope` holds the parameters' defaults.
  Config(Diagnostics &diagnostics, const Scope &scope, Location location)
      : diagnostics(diagnostics), scope(scope), location(location) {}

  /// Adds a list of `{name, value}`.
  void addConfiguration(const Json &list);
  /// Marks the setting as read.
  const Json &operator[](std::string_view key);

  /// A setting that is expanded once. Gives its value under the parameters' defaults.
  std::string take(std::string_view key, std::string_view fallback = {});
  void takeInteger(std::string_view key, std::string_view fallback);
  /// One that is evaluated for each record.
  void takeExpression(std::string_view key, std::string_view fallback = {});
  /// The choices are the supported ones, between blanks, and start with the default.
  std::string choose(std::string_view key, std::string_view choices);
  void takePath(std::string_view key, std::string_view fallback = {});
  void takePaths(std::string_view key);
  void takeExpressions(std::string_view key);
  /// A list of objects.
  void takeEach(std::string_view key, FunctionRef<void(Config &)> read);
  /// Declares that settings have no bearing on the result. Names lie between blanks, and may end in `*`.
  void ignore(std::string_view names);
  /// Reports the settings that are left and not empty or false.
  void finish();

  /// Reports an Error of the check as a fault of the setting.
  void check(std::string_view key, FunctionRef<void()> code);
  void error(std::string_view key, std::string_view id, std::string_view message);

  Diagnostics &diagnostics;
  const Scope &scope;
  /// Goes before each key.
  std::string prefix;
  Attr settings = Attr::dict({});

private:
  struct Entry {
    std::string name;
    const Json *value;
    bool isRead = false;
  };

  std::string copy(std::string_view key, std::string_view fallback);
  void takeTexts(std::string_view key, FunctionRef<void(const std::string &)> validate);
  void checkPath(const std::string &text) const;

  Location location;
  std::vector<Entry> entries;
};

} // namespace ktrc::frontend::streamsets
