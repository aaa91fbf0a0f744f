// The order of Java's Collator for the run's language, as text that sorts by its code units.
//
// java-collation.tsv gives each character, or sequence, its weights: for the letter, its accent and its case.
#include "runtime/base/builtin.h"
#include "runtime/base/error.h"
#include "runtime/base/split.h"
#include "runtime/locale/locale.h"
#include "runtime/text/wtf8.h"

#include <algorithm>
#include <charconv>
#include <map>

namespace ktrc {
namespace {

#include "collation_table.inc"

enum Strength : uint8_t { Letters, Accents, Case, Identical };

std::u16string parseHexList(Str list) {
  std::u16string numbers;
  for (Str digits : splitAtAny(list, " .")) {
    uint16_t number = 0;
    std::from_chars(digits.begin(), digits.end(), number, 16);
    numbers += number;
  }
  return numbers;
}

class Collator {
public:
  explicit Collator(int64_t strength) : strength(strength) {
    const std::string &language = Locale::byDefault().language;
    reversesAccents = language == "fr";
    for (Str line : splitAtAny(collationTable, "\n")) {
      std::vector<Str> cells = splitAtAny(line, "\t");
      if (cells[0] == "unsupported" && std::ranges::count(cells, language) > 0)
        fail("sorting with the collator of the language `{}` is not supported", language);
      if (cells[0] == "*" || std::ranges::count(splitAtAny(cells[0], " "), language) > 0) {
        std::u16string units = parseHexList(cells[1]);
        longest = std::max(longest, units.size());
        weights[units] = parseHexList(cells[2]);
      }
    }
  }

  Str keyOf(Arena &arena, Str text) const {
    thread_local std::array<std::u16string, 3> levels;
    for (std::u16string &level : levels)
      level.clear();
    size_t accentsStart = 0;
    auto endLetter = [&] {
      if (reversesAccents)
        std::reverse(levels[Accents].begin() + static_cast<ptrdiff_t>(accentsStart), levels[Accents].end());
    };
    forEachWeight(toUtf16(arena, text), [&](char16_t letter, char16_t accent, char16_t letterCase) {
      // What has no letter, such as an accent, sorts after any letter at the finer levels.
      constexpr char16_t unlettered = 0x1000;
      if (letter != 0) {
        endLetter();
        levels[Letters] += letter;
        levels[Accents] += static_cast<char16_t>(accent + 1);
        levels[Case] += static_cast<char16_t>(letterCase + 1);
        accentsStart = levels[Accents].size();
        return;
      }
      if (accent != 0)
        levels[Accents] += static_cast<char16_t>(accent + unlettered);
      if (letterCase != 0)
        levels[Case] += static_cast<char16_t>(letterCase + unlettered);
    });
    endLetter();
    if (reversesAccents)
      std::ranges::reverse(levels[Accents]);

    std::u16string &key = levels[Letters];
    for (int64_t level = Accents; level <= strength; ++level)
      (key += u'\0') += level == Identical ? toUtf16(arena, text) : levels[level];
    return fromUtf16(arena, key);
  }

private:
  void forEachWeight(std::u16string_view rest, auto take) const {
    while (!rest.empty()) {
      size_t size = std::min(longest, rest.size());
      auto found = weights.find(rest.substr(0, size));
      while (found == weights.end() && size > 1)
        found = weights.find(rest.substr(0, --size));
      if (found == weights.end()) {
        // Characters that the rules leave out follow all others, in the order of their codes.
        take(0x7FFF, 0, 0);
        take(rest.front(), 0, 0);
      } else {
        for (std::u16string_view list = found->second; !list.empty(); list.remove_prefix(3))
          take(list[0], list[1], list[2]);
      }
      rest.remove_prefix(size);
    }
  }

  int64_t strength;
  bool reversesAccents;
  std::map<std::u16string, std::u16string, std::less<>> weights;
  size_t longest = 1;
};

} // namespace

static const Collator &makeCollator(Context &context, int64_t strength) {
  return context.arena.make<Collator>(strength);
}
static Str collate(Context &context, const Collator &collator, Str text) noexcept {
  return collator.keyOf(context.arena, text);
}
KTRC_BUILTIN(key_collator, makeCollator, PerRun);
KTRC_BUILTIN(key_collate, collate, PerRun);

} // namespace ktrc
