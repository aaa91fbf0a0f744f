// Tables that the linker assembles from rows placed beside their code.
//
// A row goes into a named section. A program therefore has the rows of exactly the archive members that it
// links: all of them in the compiler, and in an executable only those that its pipeline names.
#pragma once

#include <span>

#define KTRC_TABLE_ROW(table, Row)                                                                           \
  __attribute__((used, section(#table), aligned(alignof(Row)))) constinit const Row

/// Defines `std::span<const Row> function()`.
#define KTRC_DEFINE_TABLE(function, table, Row)                                                              \
  extern "C" [[gnu::weak]] const Row __start_##table[], __stop_##table[];                                    \
  std::span<const Row> function() { return {__start_##table, __stop_##table}; }
