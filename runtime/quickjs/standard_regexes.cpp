// It reads QuickJS's strings and RegExp objects as laid out in the version that tools/install-quickjs pins.
#include "runtime/quickjs/standard_regexes.h"

#include "runtime/quickjs/pcre_syntax.h"
#include "runtime/text/wtf8.h"

#define PCRE2_CODE_UNIT_WIDTH 0
#include <pcre2.h>

#include <algorithm>
#include <map>
#include <vector>

extern "C" {
int lre_get_flags(const void *bytecode);
int lre_get_capture_count(const void *bytecode);
int lre_exec(const char **captures, const void *bytecode, const char *text, int from, int length, int isWide,
             void *js);
}

namespace ktrc::quickjs {
namespace {

constexpr JSClassID regExpClass = 18;
constexpr int globalFlag = 1, ignoreCaseFlag = 2, multilineFlag = 4;
constexpr size_t unset = PCRE2_UNSET, mostGroups = 255;

/// Its characters follow it.
struct StoredString {
  const char *bytes() const { return reinterpret_cast<const char *>(this + 1); }
  char16_t operator[](size_t index) const {
    return isWide ? reinterpret_cast<const char16_t *>(bytes())[index]
                  : static_cast<unsigned char>(bytes()[index]);
  }
  void appendTo(std::u16string &out, size_t from, size_t to) const {
    if (isWide)
      return void(out.append(reinterpret_cast<const char16_t *>(bytes()) + from, to - from));
    out.resize(out.size() + to - from);
    std::copy_n(reinterpret_cast<const unsigned char *>(bytes()) + from, to - from, out.end() - (to - from));
  }

  int references;
  uint32_t length : 31;
  uint32_t isWide : 1;
  uint32_t hashes[2];
};

struct StoredRegExp {
  char before[48];
  StoredString *source;
  StoredString *bytecode;
};

const StoredString &stored(JSValue string) { return *static_cast<StoredString *>(JS_VALUE_GET_PTR(string)); }

struct Pattern {
  ~Pattern() {
    pcre2_code_free_8(narrow.value_or(nullptr));
    pcre2_code_free_16(wide.value_or(nullptr));
  }

  template <class Unit, class Compile, class Jit, class Free>
  auto *compiled(Compile compile, Jit jit, Free free) const {
    std::optional<std::string> text =
        toPcreSyntax(source, {bool(flags & ignoreCaseFlag), bool(flags & multilineFlag), sizeof(Unit) == 2});
    std::vector<Unit> units;
    if (text)
      units.assign(text->c_str(), text->c_str() + text->size() + 1);
    int error;
    size_t offset;
    auto *code = text ? compile(units.data(), text->size(), 0, &error, &offset, nullptr) : nullptr;
    if (code && jit(code, PCRE2_JIT_COMPLETE) != 0)
      free(std::exchange(code, nullptr));
    return code;
  }

  std::u16string source;
  int flags;
  size_t groups;
  /// Each is made when first needed, and is null if QuickJS must match.
  std::optional<pcre2_code_8 *> narrow;
  std::optional<pcre2_code_16 *> wide;
};

/// One call of a method, with its regex and its flat string.
struct Search {
  JSContext *js;
  JSValue regex;
  std::shared_ptr<Pattern> pattern;
  Handle subject;
  JSValue extra;

  bool isGlobal() const { return pattern->flags & globalFlag; }
  size_t length() const { return stored(subject).length; }
};

} // namespace

class StandardRegexes::Methods {
public:
  explicit Methods(JSContext *js) : home(js) {
    Handle empty(js, JS_NewString(js, ""));
    substring = {js, JS_GetPropertyStr(js, empty, "substring")};
  }
  ~Methods() {
    pcre2_match_data_free_8(narrowData);
    pcre2_match_data_free_16(wideData);
  }

  static Methods &of(JSContext *js) { return *static_cast<Methods *>(JS_GetContextOpaque(js)); }

  /// The standard method, which is `*standard`, takes the calls that are out of the ordinary.
  template <Handle (Methods::*method)(const Search &), bool isOfString>
  static JSValue call(JSContext *js, JSValue self, int count, JSValue *arguments, int, JSValue *standard) {
    JSValue regex = isOfString ? arguments[0] : self, text = isOfString ? self : arguments[0];
    try {
      if (std::shared_ptr<Pattern> pattern = isAbsent(text) ? nullptr : of(js).patternOf(regex))
        return (of(js).*method)({js,
                                 regex,
                                 std::move(pattern),
                                 {js, JS_VALUE_GET_TAG(text) == JS_TAG_STRING ? JS_DupValue(js, text)
                                                                              : JS_ToString(js, text)},
                                 arguments[1]})
            .release();
    } catch (const Thrown &) {
      return JS_EXCEPTION;
    } catch (const std::exception &) {
      return JS_ThrowOutOfMemory(js);
    }
    return JS_Call(js, *standard, self, count, arguments);
  }

  Handle test(const Search &search) { return Handle::of(advance(search)); }
  Handle exec(const Search &search) {
    if (!advance(search))
      return Handle::null();
    Handle array(search.js, JS_NewArray(search.js));
    for (size_t i = 0; i < search.pattern->groups; ++i)
      append(array, i, group(i));
    checked(JS_DefinePropertyValue(home, array, indexName, JS_NewInt64(home, offsets[0]), JS_PROP_C_W_E));
    checked(JS_DefinePropertyValue(home, array, inputName, JS_DupValue(home, search.subject), JS_PROP_C_W_E));
    return array;
  }
  Handle indexOf(const Search &search) {
    return Handle::number(find(search, 0) ? static_cast<double>(offsets[0]) : -1);
  }

  Handle match(const Search &search) {
    if (!search.isGlobal())
      return exec(search);
    setLastIndex(search, 0);
    Handle array(search.js, JS_NewArray(search.js));
    size_t count = 0;
    for (size_t from = 0; find(search, from); from = offsets[1] + (offsets[0] == offsets[1]))
      append(array, count++, group(0));
    return count ? std::move(array) : Handle::null();
  }

  Handle split(const Search &search) {
    uint32_t limit = UINT32_MAX, count = 0;
    if (!JS_IsUndefined(search.extra))
      checked(JS_ToUint32(search.js, &limit, search.extra));
    Handle array(search.js, JS_NewArray(search.js));
    auto add = [&](Handle piece) {
      if (count < limit)
        append(array, count++, std::move(piece));
    };
    if (search.length() == 0 && find(search, 0))
      return array;
    size_t start = 0;
    for (size_t from = 0; find(search, from) && offsets[0] < search.length();) {
      if (offsets[1] == start) {
        ++from;
        continue;
      }
      add(part(search.subject, start, offsets[0]));
      for (size_t i = 1; i < search.pattern->groups; ++i)
        add(group(i));
      from = start = offsets[1];
    }
    add(part(search.subject, start, search.length()));
    return array;
  }

  Handle replace(const Search &search) {
    bool isFunction = JS_IsFunction(home, search.extra);
    Handle replacement = isFunction ? Handle() : Handle(home, JS_ToString(search.js, search.extra));
    if (search.isGlobal())
      setLastIndex(search, 0);
    if (!find(search, 0))
      return {home, JS_DupValue(home, search.subject)};
    const StoredString &text = stored(search.subject);
    std::u16string out;
    out.swap(spareText);
    out.clear();
    size_t copied = 0, from;
    do {
      text.appendTo(out, copied, offsets[0]);
      copied = offsets[1];
      from = copied + (offsets[0] == copied);
      if (isFunction) {
        Handle piece = callReplacer(search);
        stored(piece).appendTo(out, 0, stored(piece).length);
      } else {
        expand(out, stored(replacement), search);
      }
    } while (search.isGlobal() && find(search, from));
    text.appendTo(out, copied, text.length);
    scratch.reset();
    Str bytes = fromUtf16(scratch, out);
    out.swap(spareText);
    return {home, JS_NewStringLen(home, bytes.data(), bytes.size())};
  }

  /// Of the latest match.
  Handle group(size_t index) const {
    return 2 * index >= offsets.size() || offsets[2 * index] == unset
               ? Handle()
               : part(latestSubject, offsets[2 * index], offsets[2 * index + 1]);
  }

private:
  /// Null if it is no regex, or has features that came after ES5.
  std::shared_ptr<Pattern> patternOf(JSValue regex) {
    if (JS_GetClassID(regex) != regExpClass)
      return nullptr;
    auto &object = *static_cast<StoredRegExp *>(JS_VALUE_GET_PTR(regex));
    if (!object.bytecode)
      return nullptr;
    Known &known =
        byBytecode[(reinterpret_cast<uintptr_t>(object.bytecode) * 0x9E3779B97F4A7C15) >> (64 - knownBits)];
    if (known.pattern && &stored(known.bytecode) == object.bytecode)
      return known.pattern;
    int flags = lre_get_flags(object.bytecode->bytes());
    if (flags > (globalFlag | ignoreCaseFlag | multilineFlag))
      return nullptr;
    constexpr size_t mostPatterns = 2048;
    if (bySource.size() >= mostPatterns)
      bySource.clear();
    std::u16string source;
    object.source->appendTo(source, 0, object.source->length);
    std::shared_ptr<Pattern> &pattern = bySource[{source, flags}];
    if (!pattern)
      pattern.reset(
          new Pattern{source, flags, static_cast<size_t>(lre_get_capture_count(object.bytecode->bytes()))});
    known = {{home, JS_DupValue(home, JS_MKPTR(JS_TAG_STRING, object.bytecode))}, pattern};
    return pattern;
  }

  /// A match becomes the latest.
  bool find(const Search &search, size_t from) {
    const StoredString &text = stored(search.subject);
    Pattern &pattern = *search.pattern;
    if (from > text.length)
      return false;
    int status = PCRE2_ERROR_JIT_BADOPTION;
    if (text.isWide) {
      if (!pattern.wide)
        pattern.wide = pattern.compiled<uint16_t>(pcre2_compile_16, pcre2_jit_compile_16, pcre2_code_free_16);
      if (*pattern.wide)
        status = pcre2_jit_match_16(*pattern.wide, reinterpret_cast<PCRE2_SPTR16>(text.bytes()), text.length,
                                    from, 0, wideData, nullptr);
    } else {
      if (!pattern.narrow)
        pattern.narrow = pattern.compiled<uint8_t>(pcre2_compile_8, pcre2_jit_compile_8, pcre2_code_free_8);
      if (*pattern.narrow)
        status = pcre2_jit_match_8(*pattern.narrow, reinterpret_cast<PCRE2_SPTR8>(text.bytes()), text.length,
                                   from, 0, narrowData, nullptr);
    }
    // QuickJS also takes over where the JIT runs out of stack.
    if (status == PCRE2_ERROR_NOMATCH || (status <= 0 && !findSlowly(search, from)))
      return false;
    if (status > 0) {
      const size_t *found =
          text.isWide ? pcre2_get_ovector_pointer_16(wideData) : pcre2_get_ovector_pointer_8(narrowData);
      offsets.assign(found, found + 2 * status);
    }
    latestSubject = {home, JS_DupValue(home, search.subject)};
    return true;
  }

  bool findSlowly(const Search &search, size_t from) {
    const StoredString &text = stored(search.subject);
    const char *captures[2 * mostGroups] = {};
    int status =
        lre_exec(captures, static_cast<StoredRegExp *>(JS_VALUE_GET_PTR(search.regex))->bytecode->bytes(),
                 text.bytes(), static_cast<int>(from), text.length, text.isWide, search.js);
    if (status < 0)
      Handle(home,
             JS_ThrowInternalError(search.js, "a regular expression was interrupted or ran out of memory"));
    if (status == 0)
      return false;
    offsets.resize(2 * search.pattern->groups);
    for (size_t i = 0; i < offsets.size(); ++i)
      offsets[i] = captures[i & ~1] && captures[i | 1] ? (captures[i] - text.bytes()) >> text.isWide : unset;
    return true;
  }

  void setLastIndex(const Search &search, size_t index) const {
    checked(JS_SetProperty(home, search.regex, lastIndexName, JS_NewInt64(home, index)));
  }

  bool advance(const Search &search) {
    if (!search.isGlobal())
      return find(search, 0);
    double from;
    checked(JS_ToFloat64(home, &from, Handle(home, JS_GetProperty(home, search.regex, lastIndexName))));
    bool found = find(search, from > 0 ? static_cast<size_t>(std::min(from, 0x1p32)) : 0);
    setLastIndex(search, found ? offsets[1] : 0);
    return found;
  }

  Handle part(JSValue string, size_t from, size_t to) const {
    JSValue bounds[] = {JS_NewInt64(home, from), JS_NewInt64(home, to)};
    return {home, JS_Call(home, substring, string, 2, bounds)};
  }
  void append(JSValue array, size_t index, Handle item) const {
    checked(JS_DefinePropertyValueUint32(home, array, index, item.release(), JS_PROP_C_W_E));
  }

  Handle callReplacer(const Search &search) const {
    std::vector<Handle> groups(search.pattern->groups);
    JSValue *arguments = static_cast<JSValue *>(alloca((groups.size() + 2) * sizeof(JSValue)));
    for (size_t i = 0; i < groups.size(); ++i)
      arguments[i] = groups[i] = group(i);
    arguments[groups.size()] = JS_NewInt64(home, offsets[0]);
    arguments[groups.size() + 1] = search.subject;
    Handle result(
        home, JS_Call(search.js, search.extra, JS_UNDEFINED, static_cast<int>(groups.size() + 2), arguments));
    return {home, JS_ToString(search.js, result)};
  }

  void expand(std::u16string &out, const StoredString &replacement, const Search &search) const {
    const StoredString &text = stored(search.subject);
    auto digitAt = [&](size_t at) {
      return at < replacement.length ? static_cast<size_t>(replacement[at] - '0') : unset;
    };
    for (size_t at = 0; at < replacement.length; ++at) {
      char16_t code = replacement[at] == '$' && at + 1 < replacement.length ? replacement[at + 1] : 0;
      size_t number = code ? digitAt(at + 1) : unset, size = 1;
      if (number < 10 && digitAt(at + 2) < 10 && number * 10 + digitAt(at + 2) < search.pattern->groups)
        number = number * 10 + digitAt(at + ++size);
      if (code == '&' || (code >= '0' && code <= '9' && number > 0 && number < search.pattern->groups)) {
        if (size_t index = code == '&' ? 0 : 2 * number; index < offsets.size() && offsets[index] != unset)
          text.appendTo(out, offsets[index], offsets[index + 1]);
      } else if (code == '`' || code == '\'') {
        text.appendTo(out, code == '`' ? 0 : offsets[1], code == '`' ? offsets[0] : text.length);
      } else {
        out += replacement[at];
        size = code == '$';
      }
      at += size;
    }
  }

  JSContext *home;
  JSAtom indexName = JS_NewAtom(home, "index"), inputName = JS_NewAtom(home, "input"),
         lastIndexName = JS_NewAtom(home, "lastIndex");
  Handle substring;
  /// A cache by the address of the bytecode, which all objects of one literal share.
  struct Known {
    Handle bytecode;
    std::shared_ptr<Pattern> pattern;
  };
  static constexpr int knownBits = 12;
  std::vector<Known> byBytecode{size_t{1} << knownBits};
  std::map<std::pair<std::u16string, int>, std::shared_ptr<Pattern>> bySource;
  pcre2_match_data_8 *narrowData = pcre2_match_data_create_8(mostGroups, nullptr);
  pcre2_match_data_16 *wideData = pcre2_match_data_create_16(mostGroups, nullptr);
  Handle latestSubject;
  /// A start and an end for each group, up to the last that took part at least.
  std::vector<size_t> offsets;
  /// Lent to `replace`, whose callback may call it again.
  std::u16string spareText;
  Arena scratch;
};

StandardRegexes::StandardRegexes(JSContext *js) : methods(std::make_unique<Methods>(js)) { install(js); }
StandardRegexes::~StandardRegexes() = default;

void StandardRegexes::install(JSContext *js) {
  JS_SetContextOpaque(js, methods.get());
  auto get = [&](JSValue object, const char *name) {
    return Handle(js, JS_GetPropertyStr(js, object, name));
  };
  Handle global(js, JS_GetGlobalObject(js)), constructor = get(global, "RegExp");
  Handle regexes = get(constructor, "prototype"), strings = get(get(global, "String"), "prototype");
  auto replace = [&](JSValue prototype, const char *name, JSCFunctionData *function) {
    Handle standard = get(prototype, name);
    JSValue data = standard;
    checked(JS_SetPropertyStr(js, prototype, name, JS_NewCFunctionData(js, function, 2, 0, 1, &data)));
  };
  replace(regexes, "test", Methods::call<&Methods::test, false>);
  replace(regexes, "exec", Methods::call<&Methods::exec, false>);
  replace(strings, "search", Methods::call<&Methods::indexOf, true>);
  replace(strings, "match", Methods::call<&Methods::match, true>);
  replace(strings, "split", Methods::call<&Methods::split, true>);
  replace(strings, "replace", Methods::call<&Methods::replace, true>);

  auto latestGroup = [](JSContext *js, JSValue, int, JSValue *, int index) {
    try {
      Handle text = Methods::of(js).group(index);
      return JS_IsUndefined(text) ? JS_NewString(js, "") : text.release();
    } catch (const Thrown &) {
      return JS_EXCEPTION;
    }
  };
  for (int index = 0; index <= 9; ++index) {
    std::string name = index ? "$" + std::to_string(index) : "lastMatch";
    checked(JS_DefinePropertyGetSet(
        js, constructor, JS_NewAtom(js, name.c_str()),
        JS_NewCFunctionMagic(js, latestGroup, name.c_str(), 0, JS_CFUNC_generic_magic, index), JS_UNDEFINED,
        JS_PROP_CONFIGURABLE));
  }
}

} // namespace ktrc::quickjs
