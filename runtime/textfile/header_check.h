// Compares the first lines of a delimited file with the step's settings. Fields are read by position, so a
// wrong separator or a title above the header would otherwise give nonsense in silence.
#pragma once

#include "runtime/base/attr.h"
#include "runtime/textfile/chunk_reader.h"

namespace ktrc {

struct HeaderCheck {
  /// Throws for a contradiction that the run does not tolerate. Returns any mere doubt about the header.
  std::string run(ChunkReader &reader) const;

  std::span<const Attr> declared;
  Str separator;
  Str enclosure;
  int64_t headerLines;
  bool skipsEmptyLines;
  /// If not, a title is only a doubt.
  bool refusesTitle;
};

} // namespace ktrc
