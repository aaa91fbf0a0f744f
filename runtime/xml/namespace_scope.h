// The namespace declarations in force while a document is streamed.
#pragma once

#include "runtime/xml/parser.h"

namespace ktrc::xml {

class NamespaceScope {
public:
  /// Takes in the element that has just started, and forgets those that have ended.
  void enter(const Parser &parser) {
    while (!bindings.empty() && bindings.back().depth >= parser.depth())
      bindings.pop_back();
    for (const Attribute &attribute : parser.attributes)
      if (std::optional<Str> prefix = declaredPrefix(attribute.name))
        bindings.push_back({parser.depth(), std::string(*prefix), std::string(attribute.value)});
  }

  Str resolve(Str prefix) const {
    for (size_t i = bindings.size(); i-- > 0;)
      if (bindings[i].prefix == prefix)
        return bindings[i].uri;
    return {};
  }

  void clear() { bindings.clear(); }

private:
  struct Binding {
    size_t depth;
    std::string prefix;
    std::string uri;
  };

  std::vector<Binding> bindings;
};

} // namespace ktrc::xml
