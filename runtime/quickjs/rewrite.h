// Turns Rhino's dialect into standard JavaScript that behaves the same, given the prelude. It also runs
// inside executables, for `eval` and LoadScriptFile. Every line keeps its number.
#pragma once

#include <cstdint>
#include <string>

namespace ktrc::quickjs {

/// In Rhino a regex literal is one object, with one `lastIndex`, for each run of its script.
enum class Runs : uint8_t {
  Once,
  /// `$ktrc.rowLiterals` must be replaced before each run.
  EachRow,
  /// Nothing of it may be kept.
  Evaluated,
};

struct Rewritten {
  std::string source;
  bool usesXml = false;
  bool usesRowLiterals = false;
};

/// The name tells the script from others. Faulty text is passed on, for QuickJS to report.
Rewritten rewrite(std::string_view source, std::string_view name, Runs runs);

/// A string literal, which is also JSON.
std::string quoted(std::string_view text);

} // namespace ktrc::quickjs
