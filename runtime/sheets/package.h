// The zip of XML parts that an xlsx or ods workbook is.
#pragma once

#include "runtime/io/input_file.h"
#include "runtime/xml/parser.h"

#include <map>

namespace ktrc::sheets {

class Package {
public:
  explicit Package(std::string path);

  bool has(Str part) const { return find(part) != nullptr; }
  /// Throws if the part is missing, or is packed so tightly that it can only be a bomb.
  std::unique_ptr<InputFile> open(Str part) const;
  void parse(Str part, xml::Parser &parser) const;

  struct Relation {
    /// The last word of its type, such as "worksheet".
    std::string kind;
    std::string part;
  };
  /// By id. The package's own are those of the part "".
  std::map<std::string, Relation> relationsOf(Str part) const;
  /// The part of the first such relation, or nothing.
  std::string related(Str part, Str kind) const;

  std::string path;
  std::vector<ZipEntry> entries;

private:
  const ZipEntry *find(Str part) const;
};

/// The part that lists a part's relations.
std::string relationsPartOf(Str part);
/// The attribute with this local name, or nothing.
Str attributeOf(const xml::Parser &parser, Str localName);
int64_t integerIn(Str text, int64_t fallback = 0);
double numberIn(xml::Parser &parser, Str text);

} // namespace ktrc::sheets
