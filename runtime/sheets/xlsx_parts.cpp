#include "runtime/sheets/xlsx_parts.h"

#include "runtime/base/error.h"

namespace ktrc::sheets {

#define SCHEMAS "http://schemas.openxmlformats.org/"
#define RELATION SCHEMAS "officeDocument/2006/relationships"
#define MEDIA "application/vnd.openxmlformats-officedocument.spreadsheetml."

static constexpr const char *contentTypes = "[Content_Types].xml";

static constexpr std::pair<const char *, const char *> emptyWorkbook[] = {
    {contentTypes,
     "<Types xmlns='" SCHEMAS "package/2006/content-types'>"
     "<Default Extension='rels' ContentType='application/vnd.openxmlformats-package.relationships+xml'/>"
     "<Override PartName='/xl/workbook.xml' ContentType='" MEDIA "sheet.main+xml'/>"
     "<Override PartName='/xl/styles.xml' ContentType='" MEDIA "styles+xml'/></Types>"},
    {"_rels/.rels",
     "<Relationships xmlns='" SCHEMAS "package/2006/relationships'>"
     "<Relationship Id='main' Type='" RELATION "/officeDocument' Target='xl/workbook.xml'/></Relationships>"},
    {"xl/_rels/workbook.xml.rels",
     "<Relationships xmlns='" SCHEMAS "package/2006/relationships'>"
     "<Relationship Id='styles' Type='" RELATION "/styles' Target='styles.xml'/></Relationships>"},
    {"xl/workbook.xml",
     "<workbook xmlns='" SCHEMAS "spreadsheetml/2006/main' xmlns:r='" RELATION "'><sheets/></workbook>"},
    {"xl/styles.xml",
     "<styleSheet xmlns='" SCHEMAS "spreadsheetml/2006/main'>"
     "<fonts><font><sz val='11'/><name val='Calibri'/></font></fonts>"
     "<fills><fill><patternFill patternType='none'/></fill><fill><patternFill "
     "patternType='gray125'/></fill></fills>"
     "<borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs>"
     "<cellXfs><xf numFmtId='0' fontId='0' fillId='0' borderId='0' xfId='0'/></cellXfs></styleSheet>"}};

XlsxParts::XlsxParts(const std::string &path) : main("xl/workbook.xml"), stylesPart("xl/styles.xml") {
  if (path.empty()) {
    for (auto [part, text] : emptyWorkbook)
      trees[part].load_string(text);
    return;
  }
  package.emplace(path);
  main = package->related("", "officeDocument");
  stylesPart = package->related(main, "styles");
  relations = package->relationsOf(main);
  if (Str(workbook().name()) != "workbook")
    fail("cannot write to '{}': its XML has prefixed names; save it anew in a spreadsheet program", path);
  dropCalculationChain();
}

pugi::xml_node XlsxParts::tree(const std::string &part) {
  auto [entry, isNew] = trees.try_emplace(part);
  if (isNew) {
    std::string text = package->open(part)->readAll();
    if (auto result = entry->second.load_buffer(text.data(), text.size(),
                                                pugi::parse_default | pugi::parse_ws_pcdata_single);
        !result)
      fail("cannot read '{}' at byte {} of {}: {}", package->path, result.offset, part, result.description());
  }
  return entry->second.document_element();
}

void XlsxParts::dropCalculationChain() {
  for (const auto &[id, relation] : relations) {
    if (relation.kind != "calcChain")
      continue;
    dropped.insert(relation.part);
    pugi::xml_node list = tree(relationsPartOf(main)), types = tree(contentTypes);
    list.remove_child(list.find_child_by_attribute("Id", id.c_str()));
    types.remove_child(types.find_child_by_attribute("PartName", ("/" + relation.part).c_str()));
  }
}

void XlsxParts::setSheet(pugi::xml_node sheet, pugi::xml_node content) {
  if (!sheet.attribute("r:id")) {
    std::string id, part;
    for (int number = 1; id.empty() || relations.contains(id) || (package && package->has(part)); ++number) {
      id = fmt::format("sheet{}", number);
      part = fmt::format("xl/worksheets/{}.xml", id);
    }
    attribute(sheet, "r:id") = id.c_str();
    relations[id] = {"worksheet", part};
    pugi::xml_node relation = tree(relationsPartOf(main)).append_child("Relationship");
    attribute(relation, "Id") = id.c_str();
    attribute(relation, "Type") = RELATION "/worksheet";
    attribute(relation, "Target") = (main == "xl/workbook.xml" ? part.substr(3) : "/" + part).c_str();
    pugi::xml_node type = tree(contentTypes).append_child("Override");
    attribute(type, "PartName") = ("/" + part).c_str();
    attribute(type, "ContentType") = MEDIA "worksheet+xml";
  }
  pugi::xml_document fresh;
  if (content)
    fresh.append_copy(content);
  else
    fresh.load_string("<worksheet xmlns='" SCHEMAS "spreadsheetml/2006/main'><sheetData/></worksheet>");
  trees[partOfSheet(sheet)] = std::move(fresh);
  dropped.insert(relationsPartOf(partOfSheet(sheet)));
}

void XlsxParts::writeOthers(ZipWriter &zip, const std::string &written) {
  for (const auto &[part, document] : trees)
    if (part != written) {
      zip.startPart(part);
      zip.write(xmlOf(document));
    }
  for (const ZipEntry &entry : package ? package->entries : std::vector<ZipEntry>())
    if (!trees.contains(entry.name) && !dropped.contains(entry.name)) {
      zip.startPart(entry.name);
      zip.write(package->open(entry.name)->readAll());
    }
}

std::string xmlOf(pugi::xml_node node) {
  struct Collector final : pugi::xml_writer {
    void write(const void *data, size_t size) override { text.append(static_cast<const char *>(data), size); }
    std::string text;
  } collector;
  node.print(collector, "", pugi::format_raw);
  return std::move(collector.text);
}

pugi::xml_attribute attribute(pugi::xml_node element, const char *name) {
  return element.attribute(name) ? element.attribute(name) : element.append_attribute(name);
}

pugi::xml_node child(pugi::xml_node parent, const char *name, Str predecessors) {
  if (pugi::xml_node found = parent.child(name))
    return found;
  for (pugi::xml_node before = parent.last_child(); before; before = before.previous_sibling())
    if (predecessors.find(fmt::format(" {} ", before.name())) != Str::npos)
      return parent.insert_child_after(name, before);
  return parent.prepend_child(name);
}

} // namespace ktrc::sheets
