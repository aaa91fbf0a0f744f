// The text of an XML document, in pieces of UTF-8, for the parser.
#pragma once

#include "runtime/encoding/encoding.h"
#include "runtime/io/input_file.h"
#include "runtime/textfile/padded_buffer.h"

namespace ktrc::xml {

class Source {
public:
  virtual ~Source() = default;
  /// Appends whole characters, with Encoding::invalidMark for invalid bytes. Returns false after the last.
  virtual bool read(TextBuffer &text, size_t wanted) = 0;
};

/// A byte order mark or the document's declaration overrides the encoding.
std::unique_ptr<Source> decodedSource(std::unique_ptr<InputFile> file, Encoding ifUndeclared);

/// Applies a document type: gives the text after it, with internal entities and default attributes filled
/// in. `start` begins with the DOCTYPE, on line `line`, and `rest`, if any, follows it. Nothing is fetched.
std::unique_ptr<Source> expandedSource(Str start, std::unique_ptr<Source> rest, int64_t line);

/// The value of `version`, `encoding` or `standalone` in the text of an XML declaration.
Str declaredValue(Str declaration, Str name);

} // namespace ktrc::xml
