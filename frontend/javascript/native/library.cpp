// The standard library's source, which the build embeds from library/*.js.
#include "frontend/javascript/native/compiler.h"

namespace ktrc::frontend::js {

#include "javascript_library.inc"

const Node *findInLibrary(const std::string &name) {
  static const Node tree = parse(librarySource);
  static const std::map<std::string, const Node *> definitions = [] {
    std::map<std::string, const Node *> found;
    for (const Node &statement : tree.children)
      for (const Node &part : statement.children)
        found[part.kind == Syntax::Function ? part.text : part[0].text] =
            part.kind == Syntax::Function ? &part : &part[1];
    return found;
  }();
  auto found = definitions.find(name);
  return found == definitions.end() ? nullptr : found->second;
}

} // namespace ktrc::frontend::js
