// Connections that are defined outside the document, in shared.xml or a repository's .kdb files.
#include "runtime/base/ascii.h"
#include "runtime/base/environment.h"
#include "runtime/base/error.h"
#include "runtime/database/connection_settings.h"
#include "runtime/io/input_file.h"
#include "runtime/io/path.h"

#include <expat.h>

namespace ktrc::db {
namespace {

struct DefinitionReader {
  void start(std::string_view tag) {
    text.clear();
    if (depth > 0 || tag == "connection")
      ++depth;
  }

  void end(std::string_view tag) {
    constexpr int attributeDepth = 4;
    if (depth == 1) {
      definitions.push_back(std::exchange(definition, {}).set("attributes", std::exchange(attributes, {})));
    } else if (depth == 2) {
      definition.set(tag, text);
    } else if (depth == attributeDepth && tag == "code") {
      code = text;
    } else if (depth == attributeDepth && !text.empty()) {
      attributes.set(code, text);
    }
    depth -= depth > 0;
  }

  std::vector<Attr> definitions;
  Attr definition, attributes;
  std::string text, code;
  /// One directly inside `<connection>`.
  int depth = 0;
};

DefinitionReader &readerOf(void *data) { return *static_cast<DefinitionReader *>(data); }

} // namespace

std::vector<Attr> readDefinitions(const std::string &path) {
  std::string bytes = readFile(path);
  if (trimAscii(bytes).empty())
    return {};
  DefinitionReader reader;
  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser(XML_ParserCreate(nullptr),
                                                                      XML_ParserFree);
  XML_SetUserData(parser.get(), &reader);
  XML_SetElementHandler(
      parser.get(), [](void *data, const char *tag, const char **) { readerOf(data).start(tag); },
      [](void *data, const char *tag) { readerOf(data).end(tag); });
  XML_SetCharacterDataHandler(
      parser.get(), [](void *data, const char *text, int size) { readerOf(data).text.append(text, size); });
  if (XML_Parse(parser.get(), bytes.data(), static_cast<int>(bytes.size()), true) != XML_STATUS_OK)
    fail("{}, line {}: {}", path, XML_GetCurrentLineNumber(parser.get()),
         XML_ErrorString(XML_GetErrorCode(parser.get())));
  return std::move(reader.definitions);
}

std::optional<Attr> findSharedDefinition(const Attr &definition, const Variables &variables) {
  std::string name = variables.expand(definition["sharedFile"].text());
  if (name.empty())
    name = variables.get("KETTLE_SHARED_OBJECTS");
  std::string path = name.empty() ? joinPath(environment.kettleFolder, "shared.xml") : localPath(name);
  if (pathExists(path))
    for (Attr &shared : readDefinitions(path))
      if (equalsIgnoringAsciiCase(shared["name"].text(), definition["name"].text()))
        return std::move(shared);
  return std::nullopt;
}

} // namespace ktrc::db
