// The parts of an xlsx workbook under edit. A part becomes a tree when it is asked for; the others are
// copied.
#pragma once

#include "runtime/sheets/package.h"
#include "runtime/sheets/zip_writer.h"

#include <pugixml.hpp>

#include <set>

namespace ktrc::sheets {

class XlsxParts {
public:
  /// An empty path starts a workbook with no sheet.
  explicit XlsxParts(const std::string &path);

  /// The root element.
  pugi::xml_node tree(const std::string &part);
  pugi::xml_node workbook() { return tree(main); }
  pugi::xml_node styles() { return tree(stylesPart); }
  std::string partOfSheet(pugi::xml_node sheet) const {
    return relations.at(sheet.attribute("r:id").value()).part;
  }
  bool hasRelations(const std::string &part) const { return package && package->has(relationsPartOf(part)); }

  /// Gives the sheet, which may be new, a part with this content.
  void setSheet(pugi::xml_node sheet, pugi::xml_node content);
  /// Writes every part but one, which the caller has written.
  void writeOthers(ZipWriter &zip, const std::string &written);

private:
  /// Drops the order of calculation, which Excel rebuilds, and refuses if it no longer fits the cells.
  void dropCalculationChain();

  std::optional<Package> package;
  std::string main;
  std::string stylesPart;
  std::map<std::string, Package::Relation> relations;
  std::map<std::string, pugi::xml_document> trees;
  std::set<std::string> dropped;
};

std::string xmlOf(pugi::xml_node node);
/// Adds the attribute if it is missing.
pugi::xml_attribute attribute(pugi::xml_node element, const char *name);
/// Adds the child if it is missing: after the last of the `predecessors`, which have blanks around them.
pugi::xml_node child(pugi::xml_node parent, const char *name, Str predecessors);

} // namespace ktrc::sheets
