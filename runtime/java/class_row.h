// Adds a class to the table, from a file that holds or suits its built-ins:
//
//   KTRC_JAVA_CLASS(Example, "org.example.Example : Comparable Serializable", Object, R"(
//     new(String) = example.make($0)
//     int size() = example.size($0)
//     Self add(String?, Object...) = example.add($0, $1, $2); $0
//     static int LIMIT = 10
//   )");
//
// The third argument is the Type that its values travel as. Each line is a member and its recipe (recipe.h).
// Types go by their simple names; `Self` is the class, `?` allows null, which Object always does, and `...`
// marks variable arguments. A row names its built-ins only as text, so an executable links just those it
// calls.
#pragma once

#include "runtime/base/registry.h"
#include "runtime/base/value.h"

namespace ktrc::java {

struct ClassRow {
  std::string_view symbol;
  std::string_view heading;
  Type storage;
  std::string_view members;
};

} // namespace ktrc::java

#define KTRC_JAVA_CLASS(id, heading, storage, members)                                                       \
  extern "C" KTRC_TABLE_ROW(ktrc_java_classes, ::ktrc::java::ClassRow)                                       \
      ktrc_java_class_##id = {"ktrc_java_class_" #id, heading, ::ktrc::Type::storage, members}
