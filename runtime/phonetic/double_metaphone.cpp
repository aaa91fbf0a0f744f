// The primary code of Lawrence Philips's Double Metaphone, in the variant that Kettle has from Commons Codec.
#include "runtime/base/ascii.h"
#include "runtime/base/builtin.h"
#include "runtime/phonetic/word.h"

namespace ktrc {

static bool isVowel(const Word &w, ptrdiff_t offset) { return w.isOneOf(offset, u"AEIOUY"); }
static bool isGermanic(const Word &w) { return w.startsWith("VAN |VON |SCH"); }
static bool isSlavoGermanic(const Word &w) {
  return w.letters.find_first_of(u"WK") != Str::npos || w.letters.find(u"CZ") != Str::npos;
}
/// Takes the next letter too if it is one of these.
static Sound absorbing(const Word &w, std::string_view code, std::u16string_view next) {
  return {code, w.isOneOf(1, next) ? 2 : 1};
}

static Sound soundOfCh(const Word &w) {
  bool isGreek = (w.at == 0 && w.reads(1, "HARAC|HARIS|HOR|HYM|HIA|HEM") && !w.startsWith("CHORE")) ||
                 w.reads(-2, "ORCHES|ARCHIT|ORCHID");
  bool isBeforeConsonant = w.isOneOf(2, u"TS") || ((w.at == 0 || w.isOneOf(-1, u"AOUE")) &&
                                                   (w.isOneOf(2, u"LRNMBHFVW ") || w.following() == 1));
  bool isHard = isGreek || isBeforeConsonant || isGermanic(w) ||
                (w.at > 0 && (w.reads(0, "CHAE") || w.startsWith("MC")));
  return {isHard ? "K" : "X", 2};
}

static Sound soundOfC(const Word &w) {
  bool isGermanAch = w.at > 1 && !isVowel(w, -2) && w.reads(-1, "ACH") &&
                     (!w.isOneOf(2, u"IE") || w.reads(-2, "BACHER|MACHER"));
  if (isGermanAch || w.reads(0, "CHIA"))
    return {"K", 2};
  if (w[1] == 'H')
    return soundOfCh(w);
  if ((w.at == 0 && w.reads(0, "CAESAR")) || (w[1] == 'Z' && !w.reads(-2, "WICZ")))
    return {"S", 2};
  if (w.reads(1, "CIA"))
    return {"X", 3};
  if (w[1] == 'C' && !(w.at == 1 && w[-1] == 'M')) {
    if (!w.isOneOf(2, u"IEH") || w.reads(2, "HU"))
      return {"K", 2};
    return {(w.at == 1 && w[-1] == 'A') || w.reads(-1, "UCCEE|UCCES") ? "KS" : "X", 3};
  }
  if (w.isOneOf(1, u"IEY"))
    return {"S", 2};
  if (w.reads(1, " C| Q| G"))
    return {"K", 3};
  return w.reads(1, "CE|CI") ? Sound{"K"} : absorbing(w, "K", u"CKGQ");
}

static Sound soundOfGh(const Word &w) {
  if (w.at == 0)
    return {w[2] == 'I' ? "J" : "K", 2};
  if (!isVowel(w, -1))
    return {"K", 2};
  if (w.isOneOf(-2, u"BHD") || w.isOneOf(-3, u"BHD") || w.isOneOf(-4, u"BH") || w[-1] == 'I')
    return {"", 2};
  return {w[-1] == 'U' && w.isOneOf(-3, u"CGLRT") ? "F" : "K", 2};
}

static Sound soundOfG(const Word &w) {
  if (w[1] == 'H')
    return soundOfGh(w);
  if (w[1] == 'N') {
    bool isHeard = (w.at == 1 && isVowel(w, -1)) || w.reads(2, "EY") || isSlavoGermanic(w);
    return {isHeard ? "KN" : "N", 2};
  }
  if (w.reads(1, "LI") && !isSlavoGermanic(w))
    return {"KL", 2};
  if (w.at == 0 && w.reads(1, "Y|ES|EP|EB|EL|EY|IB|IL|IN|IE|EI|ER"))
    return {"K", 2};
  if (w.reads(1, "ER|Y") && !w.startsWith("DANGER|RANGER|MANGER") && !w.reads(-1, "E|I|RGY|OGY"))
    return {"K", 2};
  if (w.isOneOf(1, u"EIY") || w.reads(-1, "AGGI|OGGI"))
    return {isGermanic(w) || w.reads(1, "ET") ? "K" : "J", 2};
  return absorbing(w, "K", u"G");
}

static Sound soundOfJ(const Word &w) {
  if (w.startsWith("SAN "))
    return {"H"};
  if (w.reads(0, "JOSE"))
    return {(w.at == 0 && w[4] == ' ') || w.letters.size() == 4 ? "H" : "J"};
  bool isSilent = w.at > 0 && w.following() > 0 && (w.isOneOf(1, u"LTKSNMBZ") || w.isOneOf(-1, u"SKL"));
  return absorbing(w, isSilent ? "" : "J", u"J");
}

static Sound soundOfS(const Word &w) {
  if (w.reads(-1, "ISL|YSL"))
    return {};
  if (w.at == 0 && w.reads(0, "SUGAR"))
    return {"X"};
  if (w[1] == 'H')
    return {w.reads(2, "EIM|OEK|OLM|OLZ") ? "S" : "X", 2};
  if (w.reads(1, "IO|IA"))
    return {"S", 3};
  if (w.reads(1, "CH"))
    return {!w.reads(3, "ER|EN") && w.reads(3, "OO|UY|ED|EM") ? "SK" : "X", 3};
  if (w[1] == 'C')
    return {w.isOneOf(2, u"IEY") ? "S" : "SK", 3};
  return absorbing(w, w.following() == 0 && w.reads(-2, "AI|OI") ? "" : "S", u"SZ");
}

static Sound soundOfT(const Word &w) {
  if (w.reads(1, "ION|IA|CH"))
    return {"X", 3};
  if (w.reads(1, "H|TH"))
    return {w.reads(2, "OM|AM") || isGermanic(w) ? "T" : "0", 2};
  return absorbing(w, "T", u"TD");
}

static Sound soundOfW(const Word &w) {
  if (w[1] == 'R')
    return {"R", 2};
  if (w.at == 0 && (isVowel(w, 1) || w[1] == 'H'))
    return {"A"};
  return w.reads(1, "ICZ|ITZ") && !w.startsWith("SCH") ? Sound{"TS", 4} : Sound{};
}

static Sound soundAt(const Word &w) {
  if (isVowel(w, 0))
    return {w.at == 0 ? "A" : ""};
  switch (w[0]) {
  case 'B':
    return absorbing(w, "P", u"B");
  case 'C':
    return soundOfC(w);
  case 'D':
    if (w[1] == 'G')
      return w.isOneOf(2, u"IEY") ? Sound{"J", 3} : Sound{"TK", 2};
    return absorbing(w, "T", u"TD");
  case 'G':
    return soundOfG(w);
  case 'H':
    return (w.at == 0 || isVowel(w, -1)) && isVowel(w, 1) ? Sound{"H", 2} : Sound{};
  case 'J':
    return soundOfJ(w);
  case 'M':
    if (w.reads(-1, "UMB") && (w.following() == 1 || w.reads(2, "ER")))
      return {"M", 2};
    return absorbing(w, "M", u"M");
  case 'P':
    return w[1] == 'H' ? Sound{"F", 2} : absorbing(w, "P", u"PB");
  case 'Q':
    return absorbing(w, "K", u"Q");
  case 'R': {
    bool isFrench = w.following() == 0 && w.reads(-2, "IE") && !w.reads(-4, "ME|MA") && !isSlavoGermanic(w);
    return absorbing(w, isFrench ? "" : "R", u"R");
  }
  case 'S':
    return soundOfS(w);
  case 'T':
    return soundOfT(w);
  case 'V':
    return absorbing(w, "F", u"V");
  case 'W':
    return soundOfW(w);
  case 'X':
    if (w.at == 0)
      return {"S"};
    return absorbing(w, w.following() == 0 && w.reads(-2, "AU|OU") ? "" : "KS", u"CX");
  case 'Z':
    return w[1] == 'H' ? Sound{"J", 2} : absorbing(w, "S", u"Z");
  case u'Ç':
    return {"S"};
  case u'Ñ':
    return {"N"};
  default:
    return w.isOneOf(0, u"FKLN") ? Sound{ownCode(w[0]), w[1] == w[0] ? 2 : 1} : Sound{};
  }
}

/// Null for blank text.
static std::optional<Str> doubleMetaphone(Context &context, Str text) noexcept {
  Word word(context.arena, trimAscii(text));
  if (word.letters.empty())
    return std::nullopt;
  word.at = word.startsWith("GN|KN|PN|WR|PS") ? 1 : 0;
  return encodeWord(context.arena, word, soundAt);
}
KTRC_BUILTIN(phonetic_double_metaphone, doubleMetaphone, Pure);

} // namespace ktrc
