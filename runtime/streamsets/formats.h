// The data formats in which origins read records and destinations write them: JSON, delimited and text.
#pragma once

#include "runtime/base/attr.h"
#include "runtime/base/text_builder.h"
#include "runtime/encoding/encoding.h"
#include "runtime/streamsets/field_path.h"

#include <memory>

namespace ktrc {
struct Scope;
}

namespace ktrc::streamsets {

struct Format {
  /// Expands the parameters in the settings.
  Format(const Attr &settings, const Scope &scope);

  enum class Kind : uint8_t { Json, Delimited, Text, RecordJson } kind;
  Encoding encoding;
  /// The most characters of a record.
  size_t longest;
  bool isArray;

  char delimiter = ',';
  /// Zero for none.
  char quote = '"';
  char escape = 0;
  bool skipsEmptyLines = true;
  bool trims = false;
  bool hasHeader;
  bool usesHeader;
  bool allowsExtraColumns;
  std::string extraColumnPrefix;
  int64_t skippedLines;
  std::optional<std::string> nullText;
  /// What replaces each line break within a value that is written.
  std::optional<std::string> lineBreakReplacement;

  std::string textField;
  bool ignoresMissingText;
  std::string textSeparator;
};

class RecordParser {
public:
  struct Parsed {
    Field root;
    /// Why the record must go to error, if it must. The root then holds its text.
    std::string problem;
  };

  /// Throws if the bytes are not valid in the format's charset.
  RecordParser(const Format &format, std::string_view bytes);

  /// Nothing at the end. Throws if the rest cannot be read. The record views only the arena and the parser.
  std::optional<Parsed> next(Arena &arena);

private:
  std::optional<Parsed> nextJson(Arena &arena);
  std::optional<Parsed> nextDelimited(Arena &arena);
  std::optional<Parsed> nextLine(Arena &arena);
  bool readCells(Arena &arena);
  Str takeLine();
  void skipSpaces();
  Parsed checked(Arena &arena, Field root, Str source, std::string problem = {}) const;
  [[noreturn]] void failHere(Str problem) const;

  const Format &format;
  Arena storage;
  Str document;
  Str rest;
  bool hasStarted = false;
  std::vector<Member> members;
  std::vector<Str> columnNames;
  size_t headerSize = 0;
};

/// Writes the records of one file.
class RecordGenerator {
public:
  explicit RecordGenerator(const Format &format) : format(format) {}

  /// With what must precede it. Throws if the record has no form in this format.
  Str generate(Arena &arena, const Record &record);
  static Str ending(const Format &format) { return format.isArray ? "]" : ""; }

private:
  void appendRow(Arena &arena, TextBuilder &out, const Field &root, bool ofNames) const;

  const Format &format;
  bool isFirst = true;
};

/// Reads one whole document.
Field parseJson(Arena &arena, Str text);
void appendJsonString(Arena &arena, TextBuilder &out, Str text);

} // namespace ktrc::streamsets
