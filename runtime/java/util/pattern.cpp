// java.util.regex. A Pattern is a struct of its source and flags, and each thread keeps the compiled forms.
#include "runtime/java/recent.h"
#include "runtime/java/support.h"
#include "runtime/regex/regex.h"
#include "runtime/text/search.h"

namespace ktrc::java {

static const std::shared_ptr<const Regex> &compiled(Str source, int64_t flags) {
  struct Entry {
    std::string source;
    int64_t flags;
    std::shared_ptr<const Regex> regex;
  };
  thread_local Recent<Entry> recent;
  auto make = [&] {
    return throwingAs("java.util.regex.PatternSyntaxException", [&] {
      return Entry{std::string(source), flags, std::make_shared<Regex>(source, static_cast<uint32_t>(flags))};
    });
  };
  return recent.find([&](const Entry &entry) { return entry.flags == flags && entry.source == source; }, make)
      .regex;
}

static const Regex &regexOf(Context &context, Str source, int64_t flags) {
  return *context.arena.make<std::shared_ptr<const Regex>>(compiled(source, flags));
}

static ScriptArray &split(Context &context, const Regex &regex, Str text, int64_t limit) {
  ScriptArray &pieces = makeObjectArray(context, "java.lang.String[]");
  TextList found = regex.split(context.arena, text, limit);
  pieces.reserve(context, found.items().size());
  for (Str piece : found.items())
    pieces.push(context, valueOf(boxString(context, piece)));
  return pieces;
}

static Str quotePattern(Context &context, Str text) {
  Arena &arena = context.arena;
  return arena.copy(
      fmt::format("\\Q{}\\E", replaceText(arena, text, arena.copy("\\E"), arena.copy("\\E\\\\E\\Q"))));
}
KTRC_BUILTIN(java_regex, regexOf, PerRun);
KTRC_BUILTIN(java_split, split, Reads);
KTRC_BUILTIN(java_quote_pattern, quotePattern, Pure);

namespace {

struct Matcher final : Managed<Matcher> {
  Str className() const override { return "java.util.regex.Matcher"; }
  void trace(Collector &collector) override {
    collector.visit(source);
    collector.visit(match.subject);
    if (match)
      collector.moveItems(const_cast<size_t *&>(match.offsets), 2 * match.groupCount + 2,
                          2 * match.groupCount + 2);
  }

  const Regex &regex() const { return *compiled(source, flags); }
  bool take(Context &context, const Match &found) {
    match = found ? found.keep(objectArena(context)) : Match{match.subject};
    return static_cast<bool>(found);
  }

  Str source;
  int64_t flags = 0;
  /// Its subject is set even while there is no match.
  Match match;
  size_t appendedUpTo = 0;
  bool exhausted = false;
};

} // namespace

static Matcher &reset(Context &context, Matcher &matcher, std::optional<Str> subject) noexcept {
  matcher.match = {subject ? kept(context, *subject) : matcher.match.subject};
  matcher.appendedUpTo = 0;
  matcher.exhausted = false;
  return matcher;
}
static Matcher &newMatcher(Context &context, Str source, int64_t flags, Str subject) noexcept {
  auto &matcher = makeObject<Matcher>(context);
  matcher.source = kept(context, source);
  matcher.flags = flags;
  return reset(context, matcher, subject);
}
static bool findNext(Context &context, Matcher &matcher) {
  const Match &last = matcher.match;
  matcher.exhausted = matcher.exhausted || !matcher.take(context, last ? matcher.regex().findNext(last)
                                                                       : matcher.regex().find(last.subject));
  return !matcher.exhausted;
}
static bool findFrom(Context &context, Matcher &matcher, int64_t index) {
  Str subject = reset(context, matcher, std::nullopt).match.subject;
  checkRange("IndexOutOfBoundsException", index, index, static_cast<int64_t>(utf16Length(subject)));
  return matcher.take(context, matcher.regex().find(subject, byteOffsetOfUnit(subject, index)));
}
static bool matches(Context &context, Matcher &matcher) {
  return matcher.take(context, matcher.regex().matchWhole(matcher.match.subject));
}
static bool lookingAt(Context &context, Matcher &matcher) {
  Match found = matcher.regex().find(matcher.match.subject);
  return matcher.take(context, found && found.start() == 0 ? found : Match());
}
/// A copy of the match, which must exist and have the group.
static const Match &matchWith(Context &context, const Matcher &matcher, int64_t group) {
  if (!matcher.match)
    throwJava("java.lang.IllegalStateException", "No match found");
  if (group < 0 || group > matcher.match.groupCount)
    throwJava("java.lang.IndexOutOfBoundsException", fmt::format("No group {}", group));
  return context.arena.make<Match>(matcher.match);
}
static const Regex &regexOfMatcher(Context &context, const Matcher &matcher) {
  return regexOf(context, matcher.source, matcher.flags);
}
static Str subjectOf(const Matcher &matcher) noexcept { return matcher.match.subject; }
static TextBuilder withReplacement(Context &context, Matcher &matcher, TextBuilder out, Str replacement) {
  const Match &match = matchWith(context, matcher, 0);
  size_t from = std::min(std::exchange(matcher.appendedUpTo, match.end()), match.start());
  out.append(context.arena, match.subject.substr(from, match.start() - from));
  appendReplacement(context.arena, out, matcher.regex(), match, replacement);
  return out;
}
static Str tailOf(const Matcher &matcher) noexcept {
  return matcher.match.subject.substr(matcher.appendedUpTo);
}
KTRC_BUILTIN(java_matcher, newMatcher, Reads);
KTRC_BUILTIN(java_matcher_reset, reset, Mutates);
KTRC_BUILTIN(java_matcher_find, findNext, Mutates);
KTRC_BUILTIN(java_matcher_find_from, findFrom, Mutates);
KTRC_BUILTIN(java_matcher_matches, matches, Mutates);
KTRC_BUILTIN(java_matcher_looking_at, lookingAt, Mutates);
KTRC_BUILTIN(java_matcher_match, matchWith, Reads);
KTRC_BUILTIN(java_matcher_regex, regexOfMatcher, Reads);
KTRC_BUILTIN(java_matcher_subject, subjectOf, Reads);
KTRC_BUILTIN(java_matcher_replace, withReplacement, Mutates);
KTRC_BUILTIN(java_matcher_tail, tailOf, Reads);

KTRC_JAVA_CLASS(Pattern, "java.util.regex.Pattern", Object, R"(
  static int UNIX_LINES = 1
  static int CASE_INSENSITIVE = 2
  static int COMMENTS = 4
  static int MULTILINE = 8
  static int LITERAL = 16
  static int DOTALL = 32
  static int UNICODE_CASE = 64
  static int UNICODE_CHARACTER_CLASS = 256
  static Pattern compile(String) = java.regex($0, 0); struct.new($class, 's-', $0, 0)
  static Pattern compile(String, int) = java.regex($0, $1); struct.new($class, 's-', $0, $1)
  static boolean matches(String, String) = regex.matches(java.regex($0, 0), $1)
  static String quote(String) = java.quote_pattern($0)
  String pattern() = struct.get($0, 0)
  String toString() = struct.get($0, 0)
  int flags() = struct.get($0, 1)
  Matcher matcher(String) = java.matcher(struct.get:String($0, 0), struct.get:Integer($0, 1), $1)
  Matcher matcher(CharSequence) = java.matcher(struct.get:String($0, 0), struct.get:Integer($0, 1), java.text($1))
  String[] split(String) = java.split(java.regex(struct.get:String($0, 0), struct.get:Integer($0, 1)), $1, 0)
  String[] split(String, int) = java.split(java.regex(struct.get:String($0, 0), struct.get:Integer($0, 1)), $1, $2)
)");
KTRC_JAVA_CLASS(Matcher, "java.util.regex.Matcher", Object, R"(
  static String quoteReplacement(String) = string.replace(string.replace($0, '\', '\\'), '$', '\$')
  boolean find() = java.matcher_find($0)
  boolean find(int) = java.matcher_find_from($0, $1)
  boolean matches() = java.matcher_matches($0)
  boolean lookingAt() = java.matcher_looking_at($0)
  Matcher reset() = java.matcher_reset($0, null:String)
  Matcher reset(String) = java.matcher_reset($0, $1)
  int groupCount() = regex.group_count(java.matcher_regex($0))
  String group() = match.group(java.matcher_match($0, 0), 0)
  String group(int) = match.group(java.matcher_match($0, $1), $1)
  String group(String) = match.group(java.matcher_match($0, 0), regex.group_named(java.matcher_regex($0), $1))
  int start() = match.start(java.matcher_match($0, 0), 0)
  int start(int) = value.or_else(match.start(java.matcher_match($0, $1), $1), -1)
  int end() = match.end(java.matcher_match($0, 0), 0)
  int end(int) = value.or_else(match.end(java.matcher_match($0, $1), $1), -1)
  String replaceAll(String) = regex.replace_all(java.matcher_regex($0), java.matcher_subject($0), $1)
  String replaceFirst(String) = regex.replace_first(java.matcher_regex($0), java.matcher_subject($0), $1)
  Matcher appendReplacement(StringBuffer, String) = struct.set($1, 0, java.matcher_replace($0, struct.get:Builder($1, 0), $2)); $0
  StringBuffer appendTail(StringBuffer) = struct.set($1, 0, java.append(struct.get:Builder($1, 0), java.matcher_tail($0))); $1
)");

} // namespace ktrc::java
