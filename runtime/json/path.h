// JSONPath, in the dialect of Jayway's library as Kettle configures it.
#pragma once

#include "runtime/json/scanner.h"

#include <memory>
#include <vector>

namespace ktrc {
class Regex;
}

namespace ktrc::json {

struct Condition;

struct PathStep {
  enum class Kind : uint8_t { Names, Indexes, Slice, Wildcard, Filter };

  Kind kind = Kind::Names;
  /// After `..`, the step applies at every depth.
  bool isDeep = false;
  std::vector<std::string> names;
  /// A slice has its start and its end. Negative ones count from the end of the array.
  std::vector<int64_t> indexes;
  std::shared_ptr<const Condition> condition;
};

using Path = std::vector<PathStep>;

struct Operand {
  enum class Kind : uint8_t { Literal, FromItem, FromRoot };

  Kind kind = Kind::Literal;
  Path path;
  /// The token of a literal, or those of a list. They may be overread.
  std::vector<std::string> tokens;
};

struct Condition {
  enum class Kind : uint8_t {
    // The relations, in the order in which they are tried.
    Equal,
    NotEqual,
    LessOrEqual,
    Less,
    GreaterOrEqual,
    Greater,
    Matches,
    In,
    NotIn,
    Contains,
    HasSize,
    IsEmpty,
    Exists,
    Not,
    And,
    Or,
  };

  Kind kind;
  std::vector<Condition> parts;
  Operand left;
  Operand right;
  std::shared_ptr<const Regex> pattern;
};

/// Throws an error that shows the place of bad syntax.
Path parsePath(Str text);

/// The tokens that a path finds. An empty one stands for a missing leaf.
using Column = std::vector<Str>;

inline Value cellOf(Str token) { return token.empty() || token[0] == 'n' ? Value() : Value::ofText(token); }

/// Answers any paths, from a tree of the document. With `nullForMissingLeaf`, an object that lacks the path's
/// last name counts as a match.
void selectFromTree(Scanner &scanner, Arena &arena, const std::vector<Path> &paths, bool nullForMissingLeaf,
                    std::vector<Column> &columns);

} // namespace ktrc::json
