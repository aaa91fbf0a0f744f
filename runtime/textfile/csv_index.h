// Finds the separators and line feeds outside quotes with vector instructions, 64 bytes at a time.
#pragma once

#include "runtime/textfile/padded_buffer.h"

namespace ktrc {

struct CsvIndex {
  size_t lineFeeds;
  /// The line feeds outside quotes.
  size_t records;
  /// Quotes enclose whole fields or are doubled within them, and every return outside has its line feed.
  bool isRegular;
  bool hasBareLineFeed;
  bool endsInQuotes;
};

/// Appends the offsets from `from` on. The separator is ASCII, and the text ends with a line feed.
CsvIndex indexCsv(TextBuffer &text, size_t from, char separator, char quote, PaddedBuffer<uint32_t> &bounds);

} // namespace ktrc
