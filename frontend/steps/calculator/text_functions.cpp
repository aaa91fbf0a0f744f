// The Calculator's functions on text. Most take Java's own text of a value, not the masked one.
#include "frontend/steps/calculator/calculator.h"

namespace ktrc::frontend {

using ir::Ref;

static Ref textOf(Calculation &c, size_t operand = 0) { return javaText(c.builder, c.operands[operand]); }
static Ref edit(Calculation &c, std::string_view builtin) { return c.builder.call(builtin, {textOf(c)}); }

#define KTRC_TEXT_FUNCTION(name, builtin)                                                                    \
  KTRC_CALCULATOR_FUNCTION(name, String, 1, [](Calculation &c) { return edit(c, builtin); })
KTRC_TEXT_FUNCTION(INIT_CAP, "string.init_cap");
KTRC_TEXT_FUNCTION(UPPER_CASE, "string.upper");
KTRC_TEXT_FUNCTION(LOWER_CASE, "string.lower");
KTRC_TEXT_FUNCTION(MASK_XML, "escape.xml");
KTRC_TEXT_FUNCTION(UNESCAPE_XML, "unescape.xml");
KTRC_TEXT_FUNCTION(ESCAPE_HTML, "escape.html");
KTRC_TEXT_FUNCTION(UNESCAPE_HTML, "unescape.html");
KTRC_TEXT_FUNCTION(ESCAPE_SQL, "escape.sql");
KTRC_TEXT_FUNCTION(USE_CDATA, "escape.cdata");
KTRC_TEXT_FUNCTION(SOUNDEX, "phonetic.soundex");
KTRC_TEXT_FUNCTION(REFINED_SOUNDEX, "phonetic.refined_soundex");
KTRC_TEXT_FUNCTION(METAPHONE, "phonetic.metaphone");
KTRC_TEXT_FUNCTION(DOUBLE_METAPHONE, "phonetic.double_metaphone");

static Ref remove(Calculation &c, std::string_view characters) {
  return c.builder.call("string.remove_any", {textOf(c), c.builder.string(characters)});
}
KTRC_CALCULATOR_FUNCTION(REMOVE_CR, String, 1, [](Calculation &c) { return remove(c, "\r"); });
KTRC_CALCULATOR_FUNCTION(REMOVE_LF, String, 1, [](Calculation &c) { return remove(c, "\n"); });
KTRC_CALCULATOR_FUNCTION(REMOVE_CRLF, String, 1, [](Calculation &c) { return remove(c, "\r\n"); });
KTRC_CALCULATOR_FUNCTION(REMOVE_TAB, String, 1, [](Calculation &c) { return remove(c, "\t"); });

/// Empty text gives null, whatever KETTLE_EMPTY_STRING_DIFFERS_FROM_NULL says.
static Ref filterDigits(Calculation &c, std::string_view builtin) {
  StageBuilder &b = c.builder;
  Ref text = textOf(c);
  return b.call("value.select",
                {b.call("string.is_empty", {text}), b.null(Type::String), b.call(builtin, {text})});
}
KTRC_CALCULATOR_FUNCTION(GET_ONLY_DIGITS, String, 1,
                         [](Calculation &c) { return filterDigits(c, "string.keep_digits"); });
KTRC_CALCULATOR_FUNCTION(REMOVE_DIGITS, String, 1,
                         [](Calculation &c) { return filterDigits(c, "string.remove_digits"); });

static Ref length(Calculation &c) {
  return c.builder.call("value.or_else", {edit(c, "string.length"), c.builder.integer(0)});
}
static Ref substituteVariables(Calculation &c) {
  return c.builder.call("step.expand", {c.builder.currentStep(), textOf(c)});
}
KTRC_CALCULATOR_FUNCTION(STRING_LEN, Integer, 1, length);
KTRC_CALCULATOR_FUNCTION(SUBSTITUTE_VARIABLE, String, 1, substituteVariables);

static Ref presentText(Calculation &c) {
  return c.builder.call("convert.empty_to_null", {c.as(0, Type::String)});
}
static Ref toHex(Calculation &c, Ref text, int digitsPerUnit) {
  return c.builder.call("string.units_to_hex", {text, c.builder.integer(digitsPerUnit)});
}
static Ref fromHex(Calculation &c, int digitsPerUnit) {
  return c.builder.call("string.units_from_hex", {presentText(c), c.builder.integer(digitsPerUnit)});
}
KTRC_CALCULATOR_FUNCTION(BYTE_TO_HEX_ENCODE, String, 1,
                         [](Calculation &c) { return toHex(c, c.as(0, Type::String), 2); });
KTRC_CALCULATOR_FUNCTION(CHAR_TO_HEX_ENCODE, String, 1,
                         [](Calculation &c) { return toHex(c, presentText(c), 4); });
KTRC_CALCULATOR_FUNCTION(HEX_TO_BYTE_DECODE, String, 1, [](Calculation &c) { return fromHex(c, 2); });
KTRC_CALCULATOR_FUNCTION(HEX_TO_CHAR_DECODE, String, 1, [](Calculation &c) { return fromHex(c, 4); });

#define KTRC_SIMILARITY_FUNCTION(name, type, builtin)                                                        \
  KTRC_CALCULATOR_FUNCTION(                                                                                  \
      name, type, 2, [](Calculation &c) { return c.builder.call(builtin, {textOf(c, 0), textOf(c, 1)}); })
KTRC_SIMILARITY_FUNCTION(LEVENSHTEIN_DISTANCE, Integer, "similarity.levenshtein");
KTRC_SIMILARITY_FUNCTION(DAMERAU_LEVENSHTEIN, Integer, "similarity.damerau_levenshtein");
KTRC_SIMILARITY_FUNCTION(NEEDLEMAN_WUNSH, Integer, "similarity.needleman_wunsch");
KTRC_SIMILARITY_FUNCTION(JARO, Number, "similarity.jaro");
KTRC_SIMILARITY_FUNCTION(JARO_WINKLER, Number, "similarity.jaro_winkler");

static Ref isWellFormed(Calculation &c) {
  StageBuilder &b = c.builder;
  if (c.typeOf(0) != Type::String && c.typeOf(0) != Type::Binary)
    return b.boolean(false);
  return b.call("value.or_else", {b.call("xml.is_well_formed", {c.as(0, Type::Binary)}), b.boolean(false)});
}
KTRC_CALCULATOR_FUNCTION(CHECK_XML_WELL_FORMED, Boolean, 1, isWellFormed);

} // namespace ktrc::frontend
