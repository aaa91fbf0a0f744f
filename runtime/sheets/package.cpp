#include "runtime/sheets/package.h"

#include "runtime/base/ascii.h"
#include "runtime/base/error.h"
#include "runtime/io/archive.h"

#include <charconv>

namespace ktrc::sheets {

Package::Package(std::string path) : path(std::move(path)), entries(listZip(this->path)) {}

const ZipEntry *Package::find(Str part) const {
  for (const ZipEntry &entry : entries)
    if (equalsIgnoringAsciiCase(entry.name, part))
      return &entry;
  return nullptr;
}

std::unique_ptr<InputFile> Package::open(Str part) const {
  constexpr uint64_t harmlessSize = 16 << 20, tightestPacking = 200;
  const ZipEntry *entry = find(part);
  if (!entry)
    fail("'{}' is no whole workbook: it lacks {}", path, part.empty() ? "its main part" : part);
  if (entry->size > harmlessSize && entry->size / tightestPacking > entry->packedSize)
    fail("'{}' is refused as a zip bomb: {} unpacks from {} to {} bytes", path, part, entry->packedSize,
         entry->size);
  return std::make_unique<InputFile>(path, *entry);
}

void Package::parse(Str part, xml::Parser &parser) const { parser.open(open(part), Encoding::utf8()); }

static Str folderOf(Str part) { return part.substr(0, part.rfind('/') + 1); }

std::string relationsPartOf(Str part) {
  return fmt::format("{}_rels/{}.rels", folderOf(part), part.substr(folderOf(part).size()));
}

std::map<std::string, Package::Relation> Package::relationsOf(Str part) const {
  std::map<std::string, Relation> relations;
  if (!has(relationsPartOf(part)))
    return relations;
  xml::Parser parser;
  parse(relationsPartOf(part), parser);
  for (xml::Event event; (event = parser.next()) != xml::Event::Done;) {
    if (event != xml::Event::Start || xml::localPart(parser.name) != "Relationship")
      continue;
    Str type = attributeOf(parser, "Type"), target = attributeOf(parser, "Target");
    relations[std::string(attributeOf(parser, "Id"))] = {
        std::string(type.substr(type.rfind('/') + 1)),
        target.starts_with('/') ? std::string(target.substr(1)) : std::string(folderOf(part)).append(target)};
  }
  return relations;
}

std::string Package::related(Str part, Str kind) const {
  for (const auto &[id, relation] : relationsOf(part))
    if (relation.kind == kind)
      return relation.part;
  return {};
}

Str attributeOf(const xml::Parser &parser, Str localName) {
  for (const xml::Attribute &attribute : parser.attributes)
    if (xml::localPart(attribute.name) == localName)
      return attribute.value;
  return {};
}

int64_t integerIn(Str text, int64_t fallback) {
  std::from_chars(text.begin(), text.end(), fallback);
  return fallback;
}

double numberIn(xml::Parser &parser, Str text) {
  text = trimAscii(text);
  double number = 0;
  if (auto [end, problem] = std::from_chars(text.begin(), text.end(), number);
      end != text.end() || problem != std::errc())
    parser.failHere(fmt::format("'{}' is no number", text));
  return number;
}

} // namespace ktrc::sheets
