#include "runtime/regex/char_set.h"

#include "runtime/base/ascii.h"
#include "runtime/regex/regex.h"

#include <fmt/core.h>

#include <algorithm>

namespace ktrc {

static std::string spellCharacter(char32_t c, Alphabet alphabet) {
  // No ASCII subject holds FF, so it stands for all that is beyond ASCII.
  return fmt::format("\\x{{{:x}}}", alphabet == Alphabet::Ascii && c > 0x7F ? 0xFFu : uint32_t{c});
}

static std::string spellRange(char32_t first, char32_t last, Alphabet alphabet) {
  if (first > last)
    return {};
  std::string start = spellCharacter(first, alphabet);
  return first == last ? start : start + '-' + spellCharacter(last, alphabet);
}

CharSet CharSet::ofAtom(std::string atom) {
  CharSet set;
  set.others.push_back(std::move(atom));
  return set;
}

CharSet CharSet::range(char32_t first, char32_t last, uint32_t flags, Alphabet alphabet) {
  std::string items = spellRange(first, last, alphabet);
  if (!(flags & RegexFlag::CaseInsensitive))
    return CharSet(items);
  if ((flags & RegexFlag::UnicodeCase) && alphabet == Alphabet::Unicode)
    return ofAtom("(?i:[" + items + "])");
  for (char32_t a : {U'a', U'A'})
    if (first < a + 26 && last >= a)
      items += spellRange(std::max(first, a) ^ 0x20, std::min<char32_t>(last, a + 25) ^ 0x20, alphabet);
  return CharSet(items);
}

void CharSet::add(const CharSet &other) {
  items += other.items;
  others.insert(others.end(), other.others.begin(), other.others.end());
}

CharSet CharSet::complement() const {
  return ofAtom(others.empty() && !items.empty() ? "[^" + items + "]" : "(?:(?!" + pattern() + ")(?s:.))");
}

CharSet CharSet::intersection(const CharSet &other) const {
  return ofAtom("(?:(?=" + pattern() + ")" + other.pattern() + ")");
}

std::string CharSet::pattern() const {
  std::vector<std::string> atoms = others;
  if (!items.empty())
    atoms.insert(atoms.begin(), '[' + items + ']');
  if (atoms.size() <= 1)
    return atoms.empty() ? "[^\\s\\S]" : atoms.front();
  // Atomic, since atoms that overlap would otherwise make a repetition backtrack exponentially.
  std::string choice = "(?>";
  for (const std::string &atom : atoms)
    choice += atom + '|';
  choice.back() = ')';
  return choice;
}

namespace {

struct NamedClass {
  std::string_view name;
  std::string_view items;
  /// Under UNICODE_CHARACTER_CLASS, and as `\p{IsName}`. A leading `^` negates.
  std::string_view unicodeItems;
};

struct UnicodeBlock {
  std::string_view name;
  char32_t first;
  char32_t last;
};

} // namespace

constexpr NamedClass namedClasses[] = {
    {"Lower", "a-z", R"(\p{Lowercase})"},
    {"Upper", "A-Z", R"(\p{Uppercase})"},
    {"Alpha", "a-zA-Z", R"(\p{Alphabetic})"},
    {"Digit", "0-9", R"(\p{Nd})"},
    {"Alnum", "a-zA-Z0-9", R"(\p{Alphabetic}\p{Nd})"},
    {"Punct", "[:punct:]", R"(\p{P})"},
    {"Graph", "[:graph:]", R"(^\p{White_Space}\p{Cc}\p{Cs}\p{Cn})"},
    {"Print", "[:print:]", R"(^\p{Zl}\p{Zp}\p{Cc}\p{Cs}\p{Cn})"},
    {"Blank", R"(\x20\t)", R"(\p{Zs}\t)"},
    {"Cntrl", "[:cntrl:]", R"(\p{Cc})"},
    {"XDigit", "0-9a-fA-F", R"(\p{Nd}\p{Hex_Digit})"},
    {"Space", R"(\s)", R"(\p{White_Space})"},
    {"Word", R"(\w)", R"(\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control})"},
    {"Letter", "", R"(\p{L})"},
    {"Titlecase", "", R"(\p{Lt})"},
    {"Punctuation", "", R"(\p{P})"},
    {"Control", "", R"(\p{Cc})"},
    {"Assigned", "", R"(\P{Cn})"},
    {"ASCII", R"(\x00-\x7f)"},
    {"L1", R"(\x00-\xff)"},
    {"all", R"(\s\S)"},
    {"LC", R"(\p{L&})"},
    {"LD", R"(\p{L}\p{Nd})"},
    {"javaLowerCase", R"(\p{Lowercase})"},
    {"javaUpperCase", R"(\p{Uppercase})"},
    {"javaTitleCase", R"(\p{Lt})"},
    {"javaAlphabetic", R"(\p{Alphabetic})"},
    {"javaIdeographic", R"(\p{Ideographic})"},
    {"javaDigit", R"(\p{Nd})"},
    {"javaDefined", R"(\P{Cn})"},
    {"javaLetter", R"(\p{L})"},
    {"javaLetterOrDigit", R"(\p{L}\p{Nd})"},
    {"javaSpaceChar", R"(\p{Z})"},
    {"javaISOControl", R"(\p{Cc})"},
    {"javaMirrored", R"(\p{Bidi_Mirrored})"},
    {"javaJavaIdentifierStart", R"(\p{L}\p{Nl}\p{Sc}\p{Pc})"},
    {"javaJavaIdentifierPart",
     R"(\p{L}\p{Nl}\p{Sc}\p{Pc}\p{Nd}\p{Mc}\p{Mn}\p{Cf}\x00-\x08\x0e-\x1b\x7f-\x9f)"},
    {"javaUnicodeIdentifierStart", R"(\p{L}\p{Nl})"},
    {"javaUnicodeIdentifierPart", R"(\p{L}\p{Nl}\p{Pc}\p{Nd}\p{Mc}\p{Mn}\p{Cf}\x00-\x08\x0e-\x1b\x7f-\x9f)"},
    {"javaIdentifierIgnorable", R"(\p{Cf}\x00-\x08\x0e-\x1b\x7f-\x9f)"},
};

/// PCRE2 knows no blocks. These are the ones that patterns name.
constexpr UnicodeBlock blocks[] = {
    {"basiclatin", 0x0000, 0x007F},
    {"latin1supplement", 0x0080, 0x00FF},
    {"latinextendeda", 0x0100, 0x017F},
    {"latinextendedb", 0x0180, 0x024F},
    {"ipaextensions", 0x0250, 0x02AF},
    {"spacingmodifierletters", 0x02B0, 0x02FF},
    {"combiningdiacriticalmarks", 0x0300, 0x036F},
    {"greek", 0x0370, 0x03FF},
    {"greekandcoptic", 0x0370, 0x03FF},
    {"cyrillic", 0x0400, 0x04FF},
    {"armenian", 0x0530, 0x058F},
    {"hebrew", 0x0590, 0x05FF},
    {"arabic", 0x0600, 0x06FF},
    {"devanagari", 0x0900, 0x097F},
    {"bengali", 0x0980, 0x09FF},
    {"tamil", 0x0B80, 0x0BFF},
    {"thai", 0x0E00, 0x0E7F},
    {"georgian", 0x10A0, 0x10FF},
    {"hanguljamo", 0x1100, 0x11FF},
    {"latinextendedadditional", 0x1E00, 0x1EFF},
    {"greekextended", 0x1F00, 0x1FFF},
    {"generalpunctuation", 0x2000, 0x206F},
    {"currencysymbols", 0x20A0, 0x20CF},
    {"letterlikesymbols", 0x2100, 0x214F},
    {"arrows", 0x2190, 0x21FF},
    {"mathematicaloperators", 0x2200, 0x22FF},
    {"boxdrawing", 0x2500, 0x257F},
    {"miscellaneoussymbols", 0x2600, 0x26FF},
    {"dingbats", 0x2700, 0x27BF},
    {"cjksymbolsandpunctuation", 0x3000, 0x303F},
    {"hiragana", 0x3040, 0x309F},
    {"katakana", 0x30A0, 0x30FF},
    {"cjkunifiedideographsextensiona", 0x3400, 0x4DBF},
    {"cjkunifiedideographs", 0x4E00, 0x9FFF},
    {"hangulsyllables", 0xAC00, 0xD7AF},
    {"privateusearea", 0xE000, 0xF8FF},
    {"cjkcompatibilityideographs", 0xF900, 0xFAFF},
    {"halfwidthandfullwidthforms", 0xFF00, 0xFFEF},
    {"specials", 0xFFF0, 0xFFFF},
    {"miscellaneoussymbolsandpictographs", 0x1F300, 0x1F5FF},
    {"emoticons", 0x1F600, 0x1F64F},
};

constexpr UnicodeBlock javaWhitespace[] = {{"", 0x09, 0x0D},     {"", 0x1C, 0x20},     {"", 0x1680, 0x1680},
                                           {"", 0x180E, 0x180E}, {"", 0x2000, 0x2006}, {"", 0x2008, 0x200A},
                                           {"", 0x2028, 0x2029}, {"", 0x205F, 0x205F}, {"", 0x3000, 0x3000}};

/// Names of blocks, scripts and properties match in any case, with or without separators.
static std::string looseName(std::string_view name) {
  std::string loose = asciiLower(name);
  std::erase_if(loose, [](char c) { return c == ' ' || c == '_' || c == '-'; });
  return loose;
}

static std::optional<CharSet> blockNamed(std::string_view name, Alphabet alphabet) {
  std::string loose = looseName(name);
  for (const UnicodeBlock &block : blocks)
    if (block.name == loose)
      return CharSet::range(block.first, block.last, 0, alphabet);
  return std::nullopt;
}

static CharSet ofItems(std::string_view items) {
  return items.starts_with('^') ? CharSet(std::string(items.substr(1))).complement()
                                : CharSet(std::string(items));
}

/// PCRE2 reports the names that it does not know.
static CharSet property(std::string_view name) { return CharSet(fmt::format("\\p{{{}}}", name)); }

static std::optional<CharSet> unicodeProperty(std::string_view name) {
  std::string loose = looseName(name);
  for (const NamedClass &named : namedClasses)
    if (!named.unicodeItems.empty() && equalsIgnoringAsciiCase(named.name, loose))
      return ofItems(named.unicodeItems);
  for (std::string_view known : {"alphabetic", "ideographic", "lowercase", "uppercase", "whitespace",
                                 "hexdigit", "joincontrol", "noncharactercodepoint"})
    if (known == loose)
      return property(known);
  return std::nullopt;
}

static std::optional<CharSet> category(std::string_view name, uint32_t flags, Alphabet alphabet) {
  for (const NamedClass &named : namedClasses)
    if (named.name == name && !named.items.empty())
      return ofItems((flags & RegexFlag::UnicodeClasses) && !named.unicodeItems.empty() ? named.unicodeItems
                                                                                        : named.items);
  if (name == "javaWhitespace") {
    CharSet set;
    for (const UnicodeBlock &run : javaWhitespace)
      set.add(CharSet::range(run.first, run.last, 0, alphabet));
    return set;
  }
  if (!name.empty() && name.size() <= 2 && std::string_view("LMNPSZC").find(name[0]) != name.npos)
    return property(name);
  return std::nullopt;
}

std::optional<CharSet> CharSet::named(std::string_view name, uint32_t flags, Alphabet alphabet) {
  if (size_t equals = name.find('='); equals != name.npos) {
    std::string key = asciiLower(name.substr(0, equals));
    name.remove_prefix(equals + 1);
    if (key == "sc" || key == "script")
      return property("sc:" + looseName(name));
    if (key == "blk" || key == "block")
      return blockNamed(name, alphabet);
    return key == "gc" || key == "general_category" ? category(name, 0, alphabet) : std::nullopt;
  }
  if (name.starts_with("In"))
    return blockNamed(name.substr(2), alphabet);
  if (!name.starts_with("Is"))
    return category(name, flags, alphabet);
  name.remove_prefix(2);
  if (std::optional<CharSet> set = unicodeProperty(name))
    return set;
  return category(name, 0, alphabet).value_or(property("sc:" + looseName(name)));
}

} // namespace ktrc
