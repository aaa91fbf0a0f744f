#include "runtime/textfile/header_check.h"

#include "runtime/base/ascii.h"
#include "runtime/base/environment.h"
#include "runtime/base/error.h"

#include <algorithm>

namespace ktrc {
namespace {

constexpr Str usualSeparators = ",;\t|";
/// How many lines a title may have.
constexpr int longestTitle = 10;

std::string spell(Str separator) { return separator == "\t" ? "a tab" : fmt::format("'{}'", separator); }

class Inspection : HeaderCheck {
public:
  Inspection(const HeaderCheck &check, ChunkReader &reader) : HeaderCheck(check), reader(reader) {}

  std::string run() {
    std::string header;
    for (int64_t i = 0; i < headerLines; ++i) {
      std::optional<std::string> line = nextLine();
      if (!line || bearsNames(split(*line, separator)))
        return {};
      header = *line;
    }
    std::optional<std::string> firstRow = nextLine();
    if (findNames(firstRow)) {
      if (refusesTitle && !environment.tolerateTitleLine)
        fail(
            "{}, line {}: this line holds the names of the step's fields, but would be read as a row. Remove "
            "the title above it; --tolerate=title-line reads the file as Kettle does",
            reader.path(), lineNumber);
      return fmt::format(
          "seems to be a title: line {} holds the names of the step's fields, and is read as a row",
          lineNumber);
    }
    if (!environment.tolerateWrongSeparator)
      refuseSeparator(header, firstRow);
    return headerLines == 1 ? doubtAbout(header) : "";
  }

private:
  std::optional<std::string> nextLine() {
    std::optional<std::string> line;
    do {
      line = reader.peekLine(offset);
      ++lineNumber;
    } while (line && line->empty() && skipsEmptyLines);
    return line;
  }

  /// The fields, without their enclosures and outer blanks.
  std::vector<std::string> split(Str line, Str between) const {
    std::vector<std::string> fields(1);
    for (bool isEnclosed = false; !line.empty();) {
      size_t size = 1;
      if (!enclosure.empty() && line.starts_with(enclosure)) {
        isEnclosed = !isEnclosed;
        size = enclosure.size();
      } else if (!isEnclosed && line.starts_with(between)) {
        fields.emplace_back();
        size = between.size();
      } else {
        fields.back() += line[0];
      }
      line.remove_prefix(size);
    }
    for (std::string &field : fields)
      field = std::string(trimAscii(field));
    return fields;
  }

  static bool isNamed(const std::string &found, const Attr &name) {
    // Spoon's "Get fields" turns the blanks and hyphens of a header into underscores.
    auto plain = [](char byte) { return byte == ' ' || byte == '-' ? '_' : asciiLower(byte); };
    return std::ranges::equal(found, trimAscii(name.text()), {}, plain, plain);
  }
  bool bearsNames(std::span<const std::string> fields) const {
    return fields.size() >= declared.size() &&
           std::ranges::equal(fields.first(declared.size()), declared, isNamed);
  }

  /// Stops at the line that bears them.
  bool findNames(std::optional<std::string> line) {
    for (int i = 0; line && i < longestTitle; ++i, line = nextLine()) {
      std::vector<std::string> fields = split(*line, separator);
      if (bearsNames(fields))
        return true;
      if (fields.size() - std::ranges::count(fields, "") >= declared.size())
        break;
    }
    return false;
  }

  void refuseSeparator(Str header, const std::optional<std::string> &firstRow) const {
    if (split(header, separator).size() >= declared.size())
      return;
    for (const char &byte : usualSeparators) {
      Str other(&byte, 1);
      std::vector<std::string> names = split(header, other);
      // A free-form header may hold anything, so without the names the first row must agree.
      if (bearsNames(names) ||
          (names.size() == declared.size() && firstRow && split(*firstRow, other).size() == declared.size()))
        fail("{}: the header splits into the step's {} fields at {}, but the step's separator is {}. Correct "
             "the separator; --tolerate=wrong-separator reads the file as Kettle does",
             reader.path(), declared.size(), spell(other), spell(separator));
    }
  }

  std::string doubtAbout(Str header) const {
    if (size_t other = header.find_first_of(usualSeparators); header.find(separator) == Str::npos)
      return other == Str::npos ? ""
                                : fmt::format("holds {}, but not the step's separator {}",
                                              spell(header.substr(other, 1)), spell(separator));
    std::vector<std::string> found = split(header, separator);
    found.resize(declared.size());
    auto isFound = [&](const Attr &name) { return std::ranges::count(found, name.text()) > 0; };
    return std::ranges::all_of(declared, isFound)
               ? "has the step's fields in another order; they are read by position, not by name"
               : "";
  }

  ChunkReader &reader;
  size_t offset = 0;
  int64_t lineNumber = 0;
};

} // namespace

std::string HeaderCheck::run(ChunkReader &reader) const {
  return declared.size() > 1 ? Inspection(*this, reader).run() : "";
}

} // namespace ktrc
