// Paths such as `/a/'b c'[0]`, and walks over a record's fields. In a pattern, `*` and `?` are wildcards.
#pragma once

#include "runtime/streamsets/record.h"

namespace ktrc::streamsets {

/// A path's step has a name or an index. One that a walk takes through a list-map has both.
struct PathStep {
  static constexpr int64_t noIndex = -1, anyIndex = -2;

  std::optional<Str> name;
  int64_t index = noIndex;
};

using FieldPath = std::span<const PathStep>;

/// Throws for bad syntax.
FieldPath parsePath(Arena &arena, Str text);
Str pathText(Arena &arena, FieldPath path);
bool hasWildcards(FieldPath pattern);
/// Whether the pattern matches the path as far as both go.
bool agrees(FieldPath pattern, FieldPath path);
inline bool matches(FieldPath pattern, FieldPath path) {
  return pattern.size() == path.size() && agrees(pattern, path);
}

const Field *findField(const Field &root, FieldPath path);
/// Throws if the field's parent is missing.
Field withField(Arena &arena, const Field &root, FieldPath path, Field value);

/// Rebuilds the tree from the leaves up. The visitor gives each field's replacement, or nothing to remove it.
/// The path lasts only for the call.
Field rewriteFields(Arena &arena, const Field &root,
                    FunctionRef<std::optional<Field>(FieldPath, const Field &)> visit);

struct FoundField {
  Str path;
  Field value;
};
/// Children come before their parents.
std::vector<FoundField> findFields(Arena &arena, const Field &root, FunctionRef<bool(FieldPath)> isWanted);

} // namespace ktrc::streamsets
