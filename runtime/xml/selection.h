// What Get data from XML asks of a document: a row for each node of a loop path, with a text for each field.
#pragma once

#include "runtime/base/attr.h"
#include "runtime/base/variables.h"
#include "runtime/xml/xpath.h"

namespace ktrc::xml {

struct Selection {
  struct Field {
    Expression path;
    /// The field takes the XML of its node rather than its text.
    bool isMarkup;
    bool hasTokens;
    /// How its text is tidied to stand for a token in a later path.
    bool trimsLeft;
    bool trimsRight;
    bool isInteger;
  };

  /// Throws for a bad path.
  Selection(const Attr &settings, const Variables &variables);

  /// The cell of a field whose path finds no node.
  Value missing(Arena &arena) const { return missingIsNull ? Value() : Value::ofText(arena.copy("")); }

  Expression loop;
  std::vector<Field> fields;
  bool seesDefaultNamespace;
  bool keepsComments;
  bool missingIsNull;
};

/// Turns documents into rows, one document after another. One thread uses it at a time.
class Selector {
public:
  virtual ~Selector() = default;

  /// Begins with the document that `parser` has been opened on.
  virtual void start() = 0;
  /// Fills a cell for each field, with text in the arena. Returns false at the end of the document.
  virtual bool next(Arena &arena, Value *cells) = 0;

  Parser parser;
};

/// One that never holds more than a row, or null if the paths need more.
std::unique_ptr<Selector> makeStreamSelector(const Selection &selection);
std::unique_ptr<Selector> makeTreeSelector(const Selection &selection);

} // namespace ktrc::xml
