#include "runtime/dictionary/dictionary.h"

#include "runtime/base/builtin.h"

namespace ktrc {

/// Takes a list of keys and values in turn.
static Dictionary &dictionaryOfPairs(Context &context, const Attr &pairs) {
  auto &dictionary = context.arena.make<Dictionary>();
  for (std::span<const Attr> rest = pairs.items(); rest.size() >= 2; rest = rest.subspan(2))
    dictionary.put(context.arena.copy(rest[0].text()), context.arena.copy(rest[1].text()));
  return dictionary;
}

/// The items of a condition's list are divided by `;`, unless a backslash precedes it. Backslashes are
/// dropped.
static const Dictionary &dictionaryOfList(Context &context, std::optional<Str> list) {
  auto &dictionary = context.arena.make<Dictionary>();
  Str text = list.value_or(Str());
  char *item = context.arena.allocate(text.size()), *end = item;
  for (size_t i = 0; i < text.size(); ++i) {
    bool separates = text[i] == ';' && (i == 0 || text[i - 1] != '\\');
    if (!separates && text[i] != '\\')
      *end++ = text[i];
    if (separates || i + 1 == text.size()) {
      dictionary.put({item, end}, {item, end});
      item = end;
    }
  }
  return dictionary;
}

static void addKey(Dictionary &dictionary, Str key) { dictionary.put(key, key); }
static std::optional<Str> findKey(const Dictionary &dictionary, Str key) noexcept {
  return dictionary.find(key);
}

KTRC_BUILTIN(dictionary_of_pairs, dictionaryOfPairs, Reads);
KTRC_BUILTIN(dictionary_of_list, dictionaryOfList, PerRun);
KTRC_BUILTIN(dictionary_add, addKey, Mutates);
KTRC_BUILTIN(dictionary_find, findKey, Reads);

} // namespace ktrc
