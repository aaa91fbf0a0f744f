// RegExp objects, and the methods of strings that take them.
//
// JavaScript matches UTF-16 units. So the rare subject with a character past U+FFFF is first rewritten with
// each surrogate on its own, and the pieces taken from it are put together again.
#include "runtime/base/builtin.h"
#include "runtime/java/recent.h"
#include "runtime/javascript/regex_syntax.h"
#include "runtime/javascript/strings.h"
#include "runtime/text/wtf8.h"

namespace ktrc::javascript {
namespace {

struct Pattern {
  Pattern(Str source, Str flags)
      : regex(compileRegex(source, flags)), source(source), isGlobal(flags.find('g') != Str::npos) {
    for (char flag : Str("gim"))
      if (flags.find(flag) != Str::npos)
        this->flags += flag;
  }

  std::shared_ptr<const Regex> regex;
  std::string source;
  std::string flags;
  bool isGlobal;
};

struct RegExp final : Managed<RegExp> {
  explicit RegExp(std::shared_ptr<const Pattern> pattern) : pattern(std::move(pattern)) {}
  Str className() const override { return "RegExp"; }
  const Regex &regex() const { return *pattern->regex; }

  std::shared_ptr<const Pattern> pattern;
  /// Only a global one changes it. Threads share the literals that never do.
  int64_t lastIndex = 0;
};

class Subject {
public:
  Subject(Arena &arena, Str text) : original(text), units(text), arena(arena) {
    if (isAscii(text) || std::ranges::none_of(text, [](unsigned char byte) { return byte >= 0xF0; }))
      return;
    char *start = arena.allocate(2 * text.size()), *end = start;
    for (char16_t unit : toUtf16(arena, text))
      end = encodeCodePoint(end, unit);
    units = {start, end};
  }

  /// Takes a text made of pieces of `units`.
  Str rejoined(Str text) const {
    return units.data() == original.data() ? text : fromUtf16(arena, toUtf16(arena, text));
  }
  Str part(size_t start, size_t end) const { return rejoined(units.substr(start, end - start)); }
  int64_t indexAt(size_t offset) const { return static_cast<int64_t>(utf16Length(units.substr(0, offset))); }
  Item group(const Match &match, size_t index) const {
    return match.group(index) ? Item::of(part(match.start(index), match.end(index)))
                              : Item{{}, undefinedShape};
  }
  Table &groups(Context &context, const Match &match) const {
    Table &array = makeArray(context, match.groupCount + 3);
    for (size_t i = 0; i <= match.groupCount; ++i)
      array.push(context, group(match, i));
    return array;
  }

  const Str original;
  Str units;

private:
  Arena &arena;
};

/// Visits the first match, or all if the expression is global.
template <class Visit>
void forEachMatch(RegExp &object, const Subject &subject, Visit visit) {
  if (object.lastIndex != 0)
    object.lastIndex = 0;
  for (Match match = object.regex().find(subject.units); match; match = object.regex().findNext(match)) {
    visit(match);
    if (!object.pattern->isGlobal)
      break;
  }
}

/// The matches that a `replace` with a callback goes through. It lasts as long as the batch.
struct Scan {
  Subject subject;
  std::vector<const Match *> matches;
};

} // namespace

static RegExp &literal(Context &context, Str source, Str flags) {
  return context.arena.make<RegExp>(std::make_shared<Pattern>(source, flags));
}
static RegExp &create(Context &context, Str source, Str flags) {
  using Shared = std::shared_ptr<const Pattern>;
  thread_local java::Recent<Shared> recent;
  return makeObject<RegExp>(
      context,
      recent.find([&](const Shared &known) { return known->source == source && known->flags == flags; },
                  [&] { return std::make_shared<const Pattern>(source, flags); }));
}
static RegExp &copy(Context &context, const RegExp &other) noexcept {
  return makeObject<RegExp>(context, other.pattern);
}
static Str quote(Context &context, Str text) {
  TextBuilder out = TextBuilder::start(context.arena, 2 * text.size());
  for (char byte : text) {
    if (Str("\\^$.*+?()[]{}|").find(byte) != Str::npos)
      out.append(context.arena, '\\');
    out.append(context.arena, byte);
  }
  return out.finish(context.arena);
}
KTRC_BUILTIN(js_regex_literal, literal, PerRun);
KTRC_BUILTIN(js_regex_new, create, Reads);
KTRC_BUILTIN(js_regex_copy, copy, Reads);
KTRC_BUILTIN(js_regex_quote, quote, Pure);

static Str sourceOf(Context &context, const RegExp &object) noexcept {
  return context.arena.copy(object.pattern->source);
}
static Str flagsOf(Context &context, const RegExp &object) noexcept {
  return context.arena.copy(object.pattern->flags);
}
static int64_t lastIndexOf(const RegExp &object) noexcept { return object.lastIndex; }
static void setLastIndex(RegExp &object, int64_t index) noexcept {
  if (object.pattern->isGlobal)
    object.lastIndex = std::clamp<int64_t>(index, -1, INT32_MAX);
}
KTRC_BUILTIN(js_regex_source, sourceOf, PerRun);
KTRC_BUILTIN(js_regex_flags, flagsOf, PerRun);
KTRC_BUILTIN(js_regex_last_index, lastIndexOf, Reads);
KTRC_BUILTIN(js_regex_set_last_index, setLastIndex, Mutates);

static Match nextMatch(RegExp &object, const Subject &subject) {
  if (!object.pattern->isGlobal)
    return object.regex().find(subject.units);
  bool isWithin = object.lastIndex >= 0 && object.lastIndex <= subject.indexAt(Str::npos);
  Match match = isWithin
                    ? object.regex().find(subject.units, byteOffsetOfUnit(subject.units, object.lastIndex))
                    : Match();
  object.lastIndex = match ? subject.indexAt(match.end()) : 0;
  return match;
}
static bool test(Context &context, RegExp &object, Str text) {
  return static_cast<bool>(nextMatch(object, Subject(context.arena, text)));
}
static Table *exec(Context &context, RegExp &object, Str text) {
  Subject subject(context.arena, text);
  Match match = nextMatch(object, subject);
  if (!match)
    return nullptr;
  Table &array = subject.groups(context, match);
  array.place(context, context.arena.copy("index")) =
      Item::of(static_cast<double>(subject.indexAt(match.start())));
  array.place(context, context.arena.copy("input")) = Item::of(kept(context, text));
  return &array;
}
static Table *matchAll(Context &context, RegExp &object, Str text) {
  if (!object.pattern->isGlobal)
    return exec(context, object, text);
  Subject subject(context.arena, text);
  Table &array = makeArray(context);
  forEachMatch(object, subject, [&](const Match &match) { array.push(context, subject.group(match, 0)); });
  return array.size() > 0 ? &array : nullptr;
}
static int64_t search(Context &context, const RegExp &object, Str text) {
  Subject subject(context.arena, text);
  Match match = object.regex().find(subject.units);
  return match ? subject.indexAt(match.start()) : -1;
}
static Table *lastMatch(Context &context, RegExp &object, Str text) {
  Subject subject(context.arena, text);
  Table *groups = nullptr;
  forEachMatch(object, subject, [&](const Match &match) { groups = &subject.groups(context, match); });
  return groups;
}
KTRC_BUILTIN(js_regex_last_match, lastMatch, Mutates);
KTRC_BUILTIN(js_regex_test, test, Mutates);
KTRC_BUILTIN(js_regex_exec, exec, Mutates);
KTRC_BUILTIN(js_regex_match, matchAll, Mutates);
KTRC_BUILTIN(js_regex_search, search, PerRun);

static Str replace(Context &context, RegExp &object, Str text, Str replacement) {
  Subject subject(context.arena, text);
  std::optional<TextBuilder> out;
  size_t done = 0;
  forEachMatch(object, subject, [&](const Match &match) {
    if (!out)
      out = TextBuilder::start(context.arena, text.size() + replacement.size());
    appendText(context.arena, *out, subject.units.substr(done, match.start() - done));
    appendReplacement(context.arena, *out, replacement, subject.units,
                      {match.offsets, 2 * (size_t{match.groupCount} + 1)});
    done = match.end();
  });
  if (!out)
    return text;
  appendText(context.arena, *out, subject.units.substr(done));
  return subject.rejoined(out->finish(context.arena));
}
KTRC_BUILTIN(js_regex_replace, replace, Mutates);

static Table &split(Context &context, const RegExp &object, Str text, int64_t limit) {
  Subject subject(context.arena, text);
  Table &pieces = makeArray(context);
  size_t done = 0;
  for (Match match = object.regex().find(subject.units); match; match = object.regex().findNext(match)) {
    if (text.empty())
      return pieces;
    if (match.end() == done || match.start() == subject.units.size())
      continue;
    pieces.push(context, Item::of(subject.part(done, match.start())));
    for (size_t i = 1; i <= match.groupCount; ++i)
      pieces.push(context, subject.group(match, i));
    done = match.end();
  }
  pieces.push(context, Item::of(subject.part(done, subject.units.size())));
  pieces.setLength(context, std::min<size_t>(pieces.size(), limit));
  return pieces;
}
KTRC_BUILTIN(js_regex_split, split, Reads);

static Scan &scan(Context &context, RegExp &object, Str text) {
  Scan &found = context.arena.make<Scan>(Scan{Subject(context.arena, text)});
  forEachMatch(object, found.subject,
               [&](const Match &match) { found.matches.push_back(&match.keep(context.arena)); });
  return found;
}
static int64_t countOf(const Scan &scan) noexcept { return std::ssize(scan.matches); }
static Table &argumentsOf(Context &context, const Scan &scan, int64_t index) noexcept {
  const Match &match = *scan.matches[index];
  Table &arguments = scan.subject.groups(context, match);
  arguments.push(context, Item::of(static_cast<double>(scan.subject.indexAt(match.start()))));
  arguments.push(context, Item::of(scan.subject.original));
  return arguments;
}
static Str replaceScanned(Context &context, const Scan &scan, const Table &replacements) {
  Str units = scan.subject.units;
  TextBuilder out = TextBuilder::start(context.arena, units.size());
  size_t done = 0;
  for (int64_t index = 0; const Match *match : scan.matches) {
    appendText(context.arena, out, units.substr(done, match->start() - done));
    appendText(context.arena, out, replacements.at(index++).value.text());
    done = match->end();
  }
  appendText(context.arena, out, units.substr(done));
  return scan.subject.rejoined(out.finish(context.arena));
}
KTRC_BUILTIN(js_regex_scan, scan, Mutates);
KTRC_BUILTIN(js_scan_count, countOf, Reads);
KTRC_BUILTIN(js_scan_arguments, argumentsOf, Reads);
KTRC_BUILTIN(js_scan_replace, replaceScanned, Reads);

} // namespace ktrc::javascript
