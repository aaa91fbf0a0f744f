// Parses XML for the prelude's E4X, into JSON: an element is `[name, [attribute, value, ...], child...]`, and
// text is a string. Comments and processing instructions are left out, as E4X does by default.
#include "runtime/base/builtin.h"
#include "runtime/base/error.h"
#include "runtime/quickjs/rewrite.h"

#include <expat.h>

#include <memory>

namespace ktrc::quickjs {

static Str xmlTree(Context &context, Str document) {
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> owner(XML_ParserCreate("UTF-8"), XML_ParserFree);
  XML_Parser parser = owner.get();
  std::string tree;
  XML_SetUserData(parser, &tree);
  XML_SetElementHandler(
      parser,
      [](void *data, const char *name, const char **attributes) {
        std::string &out = *static_cast<std::string *>(data);
        out += (out.empty() ? "[" : ",[") + quoted(name) + ",[";
        for (const char **next = attributes; *next; ++next)
          out += (next == attributes ? "" : ",") + quoted(*next);
        out += ']';
      },
      [](void *data, const char *) { *static_cast<std::string *>(data) += ']'; });
  XML_SetCharacterDataHandler(parser, [](void *data, const char *text, int size) {
    *static_cast<std::string *>(data) += ',' + quoted({text, static_cast<size_t>(size)});
  });
  if (XML_Parse(parser, document.data(), static_cast<int>(document.size()), true) != XML_STATUS_OK) {
    Error error(fmt::format("the XML is faulty in its line {}: {}", XML_GetCurrentLineNumber(parser),
                            XML_ErrorString(XML_GetErrorCode(parser))));
    error.kind = "TypeError";
    throw error;
  }
  return context.arena.copy(tree);
}
KTRC_BUILTIN(engine_xml_tree, xmlTree, Pure);

} // namespace ktrc::quickjs
