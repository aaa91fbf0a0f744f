#include "runtime/regex/regex.h"

#include "runtime/base/ascii.h"
#include "runtime/base/error.h"
#include "runtime/regex/translate.h"
#include "runtime/text/wtf8.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <algorithm>
#include <atomic>
#include <mutex>

namespace ktrc {
namespace {

enum class Extent : uint8_t { Whole, Anywhere };

std::string describeError(int code) {
  PCRE2_UCHAR message[256];
  pcre2_get_error_message(code, message, sizeof message);
  return reinterpret_cast<const char *>(message);
}

/// What a thread needs to match any regex.
struct Workspace {
  Workspace() { pcre2_set_match_limit(context, UINT32_MAX); }
  Workspace(const Workspace &) = delete;
  ~Workspace() {
    pcre2_match_data_free(data);
    pcre2_match_context_free(context);
    pcre2_jit_stack_free(stack);
  }

  void reserve(size_t groups) {
    pcre2_match_data_free(data);
    data = pcre2_match_data_create(static_cast<uint32_t>(groups), nullptr);
    offsets = pcre2_get_ovector_pointer(data);
    groupCapacity = groups;
  }

  /// The JIT starts with 32 KB of the machine's stack. Pages of a larger one cost nothing until used.
  bool growStack() {
    if (stackSize >= size_t{4} << 30)
      return false;
    stackSize *= 16;
    pcre2_jit_stack_free(stack);
    stack = pcre2_jit_stack_create(32 << 10, stackSize, nullptr);
    pcre2_jit_stack_assign(context, nullptr, stack);
    return stack != nullptr;
  }

  pcre2_match_context *context = pcre2_match_context_create(nullptr);
  pcre2_match_data *data = nullptr;
  const size_t *offsets = nullptr;
  size_t groupCapacity = 0;
  pcre2_jit_stack *stack = nullptr;
  size_t stackSize = size_t{1} << 20;
};

thread_local Workspace workspace;

/// The pattern, compiled for one alphabet and extent.
struct Code {
  Code() = default;
  Code(const Code &) = delete;
  ~Code() { pcre2_code_free(code); }

  std::atomic<bool> isReady = false;
  pcre2_code *code = nullptr;
  /// The interpreter serves where the system forbids making code.
  decltype(&pcre2_match) match = nullptr;
};

} // namespace

struct Regex::Compiled {
  pcre2_code *compile(Alphabet alphabet, Extent extent, const std::string &translated) const {
    std::string pattern = extent == Extent::Whole ? "(?:" + translated + ")\\z" : translated;
    uint32_t options = (alphabet == Alphabet::Unicode ? PCRE2_UTF | PCRE2_NO_UTF_CHECK : 0) |
                       (extent == Extent::Whole ? PCRE2_ANCHORED : 0);
    pcre2_compile_context *context = pcre2_compile_context_create(nullptr);
    pcre2_set_compile_extra_options(context, PCRE2_EXTRA_ALLOW_SURROGATE_ESCAPES);
    int error;
    size_t offset;
    pcre2_code *code = pcre2_compile(reinterpret_cast<PCRE2_SPTR>(pattern.data()), pattern.size(), options,
                                     &error, &offset, context);
    pcre2_compile_context_free(context);
    if (!code)
      fail("the regular expression `{}` is not valid: {}", source, describeError(error));
    return code;
  }

  [[gnu::noinline]] void prepare(Code &code, Alphabet alphabet, Extent extent) {
    std::scoped_lock lock(mutex);
    if (code.isReady)
      return;
    code.code = compile(alphabet, extent, translateRegex(source, flags, alphabet).pattern);
    code.match = pcre2_jit_compile(code.code, PCRE2_JIT_COMPLETE) == 0 ? pcre2_jit_match : pcre2_match;
    code.isReady = true;
  }

  [[gnu::always_inline]] Match run(Str text, size_t from, bool textIsAscii, Extent extent) {
    Code &code = codes[textIsAscii][extent == Extent::Whole];
    if (!code.isReady.load(std::memory_order_acquire)) [[unlikely]]
      prepare(code, textIsAscii ? Alphabet::Ascii : Alphabet::Unicode, extent);
    Workspace &space = workspace;
    if (space.groupCapacity <= groupCount) [[unlikely]]
      space.reserve(groupCount + 1);

    auto subject = reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data());
    while (true) {
      int status =
          code.match(code.code, subject, text.size(), from, PCRE2_NO_UTF_CHECK, space.data, space.context);
      if (status > 0)
        return {text, space.offsets, static_cast<uint32_t>(groupCount), textIsAscii};
      if (status == PCRE2_ERROR_NOMATCH)
        return {};
      if (status != PCRE2_ERROR_JIT_STACKLIMIT || !space.growStack())
        fail("the regular expression `{}` gave up on a text of {} bytes: {}", source, text.size(),
             describeError(status));
    }
  }

  std::string source;
  uint32_t flags;
  std::vector<std::string> groupNames;
  size_t groupCount;
  std::mutex mutex;
  /// Each is compiled when it is first needed.
  Code codes[2][2];
};

Regex::Regex(Str pattern, uint32_t flags) : compiled(new Compiled{std::string(pattern), flags}) {
  TranslatedRegex translated = translateRegex(pattern, flags, Alphabet::Unicode);
  pcre2_code_free(compiled->compile(Alphabet::Unicode, Extent::Whole, translated.pattern));
  compiled->groupNames = std::move(translated.groupNames);
  compiled->groupCount = compiled->groupNames.size() - 1;
}

Regex::~Regex() = default;

size_t Regex::groupCount() const { return compiled->groupCount; }

std::optional<size_t> Regex::groupNamed(Str name) const {
  auto found = std::ranges::find(compiled->groupNames, name);
  if (name.empty() || found == compiled->groupNames.end())
    return std::nullopt;
  return found - compiled->groupNames.begin();
}

Match Regex::matchWhole(Str text) const { return compiled->run(text, 0, isAscii(text), Extent::Whole); }
Match Regex::find(Str text, size_t from) const {
  return compiled->run(text, from, isAscii(text), Extent::Anywhere);
}

Match Regex::findNext(const Match &previous) const {
  size_t from = previous.end();
  if (from == previous.start()) {
    if (from == previous.subject.size())
      return {};
    nextCodePoint(previous.subject, from);
  }
  return compiled->run(previous.subject, from, previous.subjectIsAscii, Extent::Anywhere);
}

/// Reads the number or `{name}` after a `$`, and moves `at` past it.
static size_t readGroupReference(const Regex &regex, Str replacement, size_t &at) {
  std::optional<size_t> group;
  size_t start = at, close = replacement.find('}', at);
  if (at < replacement.size() && isAsciiDigit(replacement[at])) {
    group = replacement[at++] - '0';
    for (; at < replacement.size() && isAsciiDigit(replacement[at]); ++at) {
      size_t longer = *group * 10 + (replacement[at] - '0');
      if (longer > regex.groupCount())
        break;
      group = longer;
    }
  } else if (close != Str::npos && replacement[at] == '{') {
    group = regex.groupNamed(replacement.substr(at + 1, close - at - 1));
    at = close + 1;
  }
  if (!group || *group > regex.groupCount())
    fail("in the replacement `{}`, `${}` names no group; write `\\$` for a dollar sign", replacement,
         replacement.substr(start, at - start));
  return *group;
}

void appendReplacement(Arena &arena, TextBuilder &out, const Regex &regex, const Match &match,
                       Str replacement) {
  size_t copied = 0;
  for (size_t at = 0; at < replacement.size();) {
    char c = replacement[at++];
    if (c != '$' && c != '\\')
      continue;
    appendText(arena, out, replacement.substr(copied, at - 1 - copied));
    if (c == '$')
      appendText(arena, out, match.group(readGroupReference(regex, replacement, at)).value_or(Str()));
    else if (at == replacement.size())
      fail("the replacement `{}` ends in a backslash; write `\\\\` for one", replacement);
    copied = at;
    at += c == '\\';
  }
  appendText(arena, out, replacement.substr(copied));
}

Str Regex::replace(Arena &arena, Str text, Str replacement, size_t limit) const {
  Match match = find(text);
  if (!match)
    return text;
  TextBuilder result = TextBuilder::start(arena, text.size() + 4 * replacement.size());
  size_t copied = 0;
  for (; match; match = --limit ? findNext(match) : Match()) {
    appendText(arena, result, text.substr(copied, match.start() - copied));
    appendReplacement(arena, result, *this, match, replacement);
    copied = match.end();
  }
  appendText(arena, result, text.substr(copied));
  return result.finish(arena);
}

TextList Regex::split(Arena &arena, Str text, int64_t limit) const {
  TextList pieces;
  size_t start = 0;
  for (Match match = find(text); match && std::ssize(pieces.items()) + 1 != limit; match = findNext(match)) {
    if (match.end() == 0)
      continue;
    pieces.add(arena, text.substr(start, match.start() - start));
    start = match.end();
  }
  pieces.add(arena, text.substr(start));
  if (limit == 0 && start > 0)
    pieces.dropTrailingEmpty();
  return pieces;
}

} // namespace ktrc
