// The Calculator's functions on the file that a field names. MD5 and its kin are among them.
#include "frontend/steps/calculator/calculator.h"

namespace ktrc::frontend {

using ir::Ref;

/// Null for no name, and for a missing file that the step tolerates.
static Ref pathOf(Calculation &c) {
  StageBuilder &b = c.builder;
  return b.call("file.find", {javaText(b, c.operands[0]), b.boolean(c.failIfNoFile)});
}

static Ref ofFile(Calculation &c, std::string_view builtin) { return c.builder.call(builtin, {pathOf(c)}); }
static Ref ofFileOr(Calculation &c, std::string_view builtin, Ref ifAbsent) {
  return c.builder.call("value.or_else", {ofFile(c, builtin), ifAbsent});
}
static Ref digest(Calculation &c, std::string_view algorithm) {
  StageBuilder &b = c.builder;
  return b.call("bytes.to_hex", {b.call("file.digest", {pathOf(c), b.string(algorithm)})});
}

KTRC_CALCULATOR_FUNCTION(MD5, String, 1, [](Calculation &c) { return digest(c, "MD5"); });
KTRC_CALCULATOR_FUNCTION(SHA1, String, 1, [](Calculation &c) { return digest(c, "SHA-1"); });
KTRC_CALCULATOR_FUNCTION(CRC32, Integer, 1,
                         [](Calculation &c) { return ofFileOr(c, "file.crc32", c.builder.integer(0)); });
KTRC_CALCULATOR_FUNCTION(ADLER32, Integer, 1,
                         [](Calculation &c) { return ofFileOr(c, "file.adler32", c.builder.integer(0)); });
KTRC_CALCULATOR_FUNCTION(LOAD_FILE_CONTENT_BINARY, Binary, 1,
                         [](Calculation &c) { return ofFile(c, "file.content"); });
KTRC_CALCULATOR_FUNCTION(GET_FILE_ENCODING, String, 1,
                         [](Calculation &c) { return ofFile(c, "file.likely_encoding"); });
KTRC_CALCULATOR_FUNCTION(CHECK_XML_FILE_WELL_FORMED, Boolean, 1, [](Calculation &c) {
  return ofFileOr(c, "xml.is_well_formed_file", c.builder.boolean(false));
});

} // namespace ktrc::frontend
