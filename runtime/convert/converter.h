// Turns text into values of one type and back, by a field's mask, symbols and trim type.
//
// Stages do not use this class: frontend/lowering/values.h gives them built-ins for the one type in question,
// which are inlined. This is for operators, and links the conversions of every type.
#pragma once

#include "runtime/base/attr.h"
#include "runtime/base/context.h"

namespace ktrc {

/// Immutable, and so safe to share between threads.
class Converter {
public:
  /// Takes what the front end's `describeFormat` gave, and throws on a bad mask. It lives in the context's
  /// arena.
  Converter(Context &context, const Attr &format);

  /// Empty text is null, but for a String. Throws an Error that names the field and the text.
  Value parse(Context &context, Str text) const;
  /// A String, or null for null.
  Value format(Context &context, Value value) const;

private:
  Type type;
  Value reader;
  Value writer;
};

} // namespace ktrc
