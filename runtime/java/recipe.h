// A recipe says how built-ins make up a Java member or a conversion. The compiler turns it into IR, and the
// JavaScript engine evaluates it, so both run the same code.
//
//   regex.matches(java.regex($1, 0), $0)     calls; `$0` is the receiver, or else the first argument
//   struct.get:Builder($0, 0)                the type of a built-in that returns any type, unless it comes
//   last 12  -0.5  true  'text'  null:String      constants; `$class` is the name of the member's class
//   first; second                            the last gives the result; the others' become further arguments
#pragma once

#include "runtime/java/table.h"

namespace ktrc {
struct Builtin;
}

namespace ktrc::java {

struct Term {
  enum class Kind : uint8_t { Call, Argument, Constant };

  Value constant() const { return holdsBytes(type) && !value.isNull() ? Value::ofText(text.c_str()) : value; }

  Kind kind = Kind::Constant;
  /// Void where the recipe does not say.
  Type type = Type::Void;
  const Builtin *builtin = nullptr;
  std::vector<Term> operands;
  /// A constant, or the index of an argument.
  Value value;
  /// Padded, so that it may be overread.
  std::string text;
};

using Recipe = std::vector<Term>;

/// The result lasts as long as the process. Throws if the text is malformed or names no built-in.
const Recipe &recipeFrom(std::string_view text, std::string_view className = {});
inline const Recipe &recipeOf(const Member &member) { return recipeFrom(member.recipe, member.owner->name); }

/// Turns `$0` into the other type, as an assignment, a cast or Rhino would, and fails where a cast would.
/// Nothing if there is no such conversion.
std::optional<std::string> conversionRecipe(const JavaType &from, const JavaType &to);
/// The same for an argument that `resolve` has accepted. Rhino turns any object into text or a number.
std::optional<std::string> argumentRecipe(const JavaType &from, const JavaType &to);
/// Gives what `"" + $0` gives in Java.
std::string textRecipe(const JavaType &from);
/// Gives whether the Object `$0` is an instance of the type.
std::string instanceRecipe(const JavaType &of);

/// A recipe that names a built-in of each source file that the recipes above may need.
extern const std::string_view builtinsOfConversions;

} // namespace ktrc::java
