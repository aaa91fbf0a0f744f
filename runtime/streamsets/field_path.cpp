#include "runtime/streamsets/field_path.h"

#include "runtime/base/ascii.h"
#include "runtime/base/error.h"
#include "runtime/base/text_builder.h"

#include <algorithm>
#include <charconv>

#include <fnmatch.h>

namespace ktrc::streamsets {

static std::optional<PathStep> takeName(Arena &arena, Str &rest) {
  char quote = rest.starts_with('\'') || rest.starts_with('"') ? rest[0] : 0;
  TextBuilder name = TextBuilder::start(arena, rest.size());
  size_t at = quote != 0;
  for (; at < rest.size() && (quote ? rest[at] != quote : rest[at] != '/' && rest[at] != '['); ++at) {
    at += rest[at] == '\\' && at + 1 < rest.size();
    name.append(arena, rest[at]);
  }
  if (quote && at++ == rest.size())
    return std::nullopt;
  rest.remove_prefix(at);
  return PathStep{name.finish(arena)};
}

static std::optional<PathStep> takeIndex(Str &rest) {
  PathStep step{.index = PathStep::anyIndex};
  size_t end = rest.find(']');
  if (end == Str::npos ||
      (!rest.starts_with("*]") &&
       (!isAsciiDigit(rest[0]) || std::from_chars(rest.begin(), &rest[end], step.index).ptr != &rest[end])))
    return std::nullopt;
  rest.remove_prefix(end + 1);
  return step;
}

FieldPath parsePath(Arena &arena, Str text) {
  auto *steps =
      arena.allocateArray<PathStep>(std::ranges::count_if(text, [](char c) { return c == '/' || c == '['; }));
  size_t count = 0;
  for (Str rest = text == "/" ? Str() : text; !rest.empty();) {
    char first = rest[0];
    rest.remove_prefix(1);
    std::optional<PathStep> step = first == '/'   ? takeName(arena, rest)
                                   : first == '[' ? takeIndex(rest)
                                                  : std::nullopt;
    if (!step)
      fail("`{}` is no field path such as /name or /list[0]", text);
    steps[count++] = *step;
  }
  return {steps, count};
}

Str pathText(Arena &arena, FieldPath path) {
  auto isPlain = [](char c) {
    return c == '_' || isAsciiDigit(c) || (asciiLower(c) >= 'a' && asciiLower(c) <= 'z');
  };
  TextBuilder text = TextBuilder::start(arena, 32);
  for (const PathStep &step : path) {
    if (!step.name) {
      text.append(arena, fmt::format("[{}]", step.index));
      continue;
    }
    bool isQuoted = step.name->empty() || !std::ranges::all_of(*step.name, isPlain);
    text.append(arena, isQuoted ? "/'" : "/");
    for (char c : *step.name) {
      if (c == '\'' || c == '\\')
        text.append(arena, '\\');
      text.append(arena, c);
    }
    text.append(arena, isQuoted ? "'" : "");
  }
  return text.finish(arena);
}

static bool isWildcard(const PathStep &step) {
  return step.name ? step.name->find_first_of("*?") != Str::npos : step.index == PathStep::anyIndex;
}

bool hasWildcards(FieldPath pattern) { return std::ranges::any_of(pattern, isWildcard); }

bool agrees(FieldPath pattern, FieldPath path) {
  auto [inPattern, inPath] =
      std::ranges::mismatch(pattern, path, [](const PathStep &wanted, const PathStep &step) {
        if (!wanted.name)
          return step.index >= 0 && (isWildcard(wanted) || wanted.index == step.index);
        return step.name && (wanted.name == step.name || wanted.name == "*" ||
                             (isWildcard(wanted) && fnmatch(std::string(*wanted.name).c_str(),
                                                            std::string(*step.name).c_str(), 0) == 0));
      });
  return inPattern == pattern.end() || inPath == path.end();
}

static const Field *childOf(const Field &field, const PathStep &step) {
  if (step.name)
    return field.find(*step.name);
  bool isThere = field.type != FieldType::Map && static_cast<size_t>(step.index) < field.members().size();
  return isThere ? &field.children[step.index].value : nullptr;
}

const Field *findField(const Field &root, FieldPath path) {
  const Field *field = &root;
  for (size_t i = 0; field && i < path.size(); ++i)
    field = childOf(*field, path[i]);
  return field;
}

static Field withFieldFrom(Arena &arena, const Field &parent, FieldPath path, size_t depth, Field value) {
  if (depth == path.size())
    return value;
  const PathStep &step = path[depth];
  if (const Field *child = childOf(parent, step)) {
    Field copy = Field::ofMembers(arena, parent.members(), parent.type);
    for (size_t i = 0; i < parent.size; ++i)
      if (&parent.children[i].value == child)
        const_cast<Member &>(copy.children[i]).value = withFieldFrom(arena, *child, path, depth + 1, value);
    return copy;
  }
  bool hasRoom = step.name ? parent.isMap() : parent.type == FieldType::List && step.index == parent.size;
  if (!hasRoom || parent.isNull || depth + 1 < path.size())
    fail("cannot set {}, since the record has no map or list to hold it", pathText(arena, path));
  return parent.with(arena, step.name.value_or(Str()), value);
}

Field withField(Arena &arena, const Field &root, FieldPath path, Field value) {
  return withFieldFrom(arena, root, path, 0, value);
}

Field rewriteFields(Arena &arena, const Field &root,
                    FunctionRef<std::optional<Field>(FieldPath, const Field &)> visit) {
  thread_local std::vector<PathStep> trail;
  trail.clear();
  auto rewrite = [&](auto &self, Field field) -> std::optional<Field> {
    std::span<const Member> members = field.members();
    if (!members.empty()) {
      Member *kept = arena.allocateArray<Member>(members.size());
      field.children = kept;
      field.size = 0;
      for (const Member &member : members) {
        trail.push_back({field.isMap() ? std::optional(member.name) : std::nullopt,
                         field.type == FieldType::Map ? PathStep::noIndex : &member - members.data()});
        if (std::optional<Field> value = self(self, member.value))
          kept[field.size++] = {member.name, *value};
        trail.pop_back();
      }
    }
    return visit(trail, field);
  };
  return rewrite(rewrite, root).value_or(Field::null(root.type));
}

std::vector<FoundField> findFields(Arena &arena, const Field &root, FunctionRef<bool(FieldPath)> isWanted) {
  std::vector<FoundField> found;
  rewriteFields(arena, root, [&](FieldPath path, const Field &field) -> std::optional<Field> {
    if (isWanted(path))
      found.push_back({pathText(arena, path), field});
    return field;
  });
  return found;
}

} // namespace ktrc::streamsets
