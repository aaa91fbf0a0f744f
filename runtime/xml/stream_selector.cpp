// Selects rows while the document is parsed, with no tree.
//
// It serves paths that can be judged at an element's start tag: steps to children, with positions and tests
// of attributes or names. A field is the text or an attribute of such an element, or an ancestor's attribute.
// The paths of the fields are merged into a trie, and elements that match no branch are skipped.
#include "runtime/xml/namespace_scope.h"
#include "runtime/xml/selection.h"

#include <algorithm>

namespace ktrc::xml {
namespace {

using Kind = Expression::Kind;

bool isPlainPath(const Expression &path) { return path.kind == Kind::Path && path.operands.empty(); }

bool isAttributeStep(const PathStep &step) {
  return step.axis == Axis::Attribute && step.test == Test::Name && step.predicates.empty();
}

/// Whether the predicate is `[2]`, `[@a='text']`, `[name()='text']` or `[local-name()='text']`.
bool isDecidedByTag(const Expression &predicate) {
  if (predicate.kind != Kind::Equal || predicate.operands[1].kind != Kind::Literal)
    return predicate.kind == Kind::Number;
  const Expression &subject = predicate.operands[0];
  bool isNaming =
      subject.function && (subject.function->name == "name" || subject.function->name == "local-name");
  const Expression &path = isNaming ? subject.operands[0] : subject;
  return isPlainPath(path) && !path.isAbsolute &&
         (isNaming ? path.steps.empty() : path.steps.size() == 1 && isAttributeStep(path.steps[0]));
}

bool isChildStep(const PathStep &step) {
  return step.axis == Axis::Child && step.test < Test::Node &&
         std::ranges::all_of(step.predicates, isDecidedByTag);
}

struct Target {
  size_t field;
  /// Null for the element's text.
  const PathStep *attribute;
};

struct Branch {
  const PathStep *step = nullptr;
  /// For each predicate, the siblings so far that reached it.
  std::vector<double> reached;
  std::vector<Target> targets;
  std::vector<Branch> children;
};

class StreamSelector final : public Selector {
public:
  explicit StreamSelector(const Selection &selection)
      : selection(selection), inherited(selection.fields.size()) {}

  /// Whether the paths can be streamed.
  bool plan() {
    if (!isPlainPath(selection.loop) || selection.loop.steps.empty() ||
        !std::ranges::all_of(selection.loop.steps, isChildStep))
      return false;
    for (const PathStep &step : selection.loop.steps)
      levels.push_back({&step, std::vector<double>(step.predicates.size())});
    for (size_t i = 0; i < selection.fields.size(); ++i)
      if (!planField(i))
        return false;
    return true;
  }

  void start() override {
    scope.clear();
    active.clear();
    text.resize(openTexts = 0);
    std::ranges::fill(levels[0].reached, 0);
  }

  bool next(Arena &rowArena, Value *rowCells) override {
    if (!findRow())
      return false;
    arena = &rowArena;
    cells = rowCells;
    for (size_t i = 0; i < inherited.size(); ++i)
      cells[i] = inherited[i] ? Value::ofText(arena->copy(*inherited[i])) : Value();
    active.assign(1, &row);
    readElement(0);
    for (size_t i = 0; i < inherited.size(); ++i)
      if (cells[i].isNull())
        cells[i] = selection.missing(*arena);
    return true;
  }

private:
  bool planField(size_t index) {
    const Selection::Field &field = selection.fields[index];
    if (!isPlainPath(field.path) || field.path.isAbsolute || field.isMarkup || field.hasTokens)
      return false;
    std::span<const PathStep> steps = field.path.steps;
    Target target = {index, nullptr};
    if (!steps.empty() && isAttributeStep(steps.back())) {
      target.attribute = &steps.back();
      steps = steps.first(steps.size() - 1);
    }
    auto isUp = [](const PathStep &step) {
      return step.axis == Axis::Parent && step.test == Test::Node && step.predicates.empty();
    };
    if (target.attribute && !steps.empty() && steps.size() < levels.size() &&
        std::ranges::all_of(steps, isUp)) {
      levels[levels.size() - 1 - steps.size()].targets.push_back(target);
      return true;
    }
    if (!std::ranges::all_of(steps, isChildStep))
      return false;
    Branch *branch = &row;
    for (const PathStep &step : steps) {
      auto same = std::ranges::find_if(branch->children, [&](const Branch &other) {
        return other.step->name == step.name && other.reached.empty() && step.predicates.empty();
      });
      branch =
          same != branch->children.end()
              ? &*same
              : &branch->children.emplace_back(Branch{&step, std::vector<double>(step.predicates.size())});
    }
    branch->targets.push_back(target);
    return true;
  }

  bool matches(const PathStep &step, Str name) const {
    return step.matchesName(name, selection.seesDefaultNamespace,
                            [&](Str prefix) { return scope.resolve(prefix); });
  }

  std::optional<Str> attributeValue(const PathStep &step) const {
    for (const Attribute &attribute : parser.attributes)
      if (matches(step, attribute.name) && !declaredPrefix(attribute.name))
        return attribute.value;
    return std::nullopt;
  }

  bool holds(const Expression &comparison) const {
    const Expression &subject = comparison.operands[0];
    return comparison.operands[1].text == (!subject.function ? attributeValue(subject.steps[0])
                                           : subject.function->name == "name" ? parser.name
                                                                              : localPart(parser.name));
  }

  /// Whether the element that has just started is one of the branch's.
  bool admits(Branch &branch) const {
    if (!matches(*branch.step, parser.name))
      return false;
    for (size_t i = 0; i < branch.reached.size(); ++i) {
      const Expression &predicate = branch.step->predicates[i];
      if (predicate.kind == Kind::Number ? ++branch.reached[i] != predicate.number : !holds(predicate))
        return false;
    }
    return true;
  }

  /// Goes to the start of the next element of the loop path.
  bool findRow() {
    for (Event event; (event = parser.next()) != Event::Done;) {
      if (event != Event::Start)
        continue;
      scope.enter(parser);
      Branch &level = levels[parser.depth() - 1];
      if (!admits(level)) {
        parser.skipElement();
        continue;
      }
      if (parser.depth() == levels.size())
        return true;
      std::ranges::fill(levels[parser.depth()].reached, 0);
      for (const Target &target : level.targets)
        inherited[target.field] = attributeValue(*target.attribute);
    }
    return false;
  }

  /// Reads the element that has just started, whose branches are those of `active` from `first` on.
  void readElement(size_t first) {
    const size_t last = active.size(), textStart = text.size();
    bool wantsText = false;
    for (size_t i = first; i < last; ++i) {
      for (Branch &child : active[i]->children)
        std::ranges::fill(child.reached, 0);
      for (const Target &target : active[i]->targets) {
        if (!cells[target.field].isNull())
          continue;
        if (!target.attribute)
          wantsText = true;
        else if (std::optional<Str> value = attributeValue(*target.attribute))
          cells[target.field] = Value::ofText(arena->copy(*value));
      }
    }
    openTexts += wantsText;
    readContent(first, last);
    if (!wantsText)
      return;
    Value value = Value::ofText(arena->copy(text.view().substr(textStart)));
    for (size_t i = first; i < last; ++i)
      for (const Target &target : active[i]->targets)
        if (!target.attribute && cells[target.field].isNull())
          cells[target.field] = value;
    if (--openTexts == 0)
      text.resize(0);
  }

  void readContent(size_t first, size_t last) {
    for (const size_t inside = parser.depth(); parser.depth() >= inside;) {
      Event event = parser.next();
      if (openTexts > 0 && (event == Event::Text || event == Event::CData))
        text.append(parser.text);
      if (event != Event::Start || parser.depth() > inside + 1)
        continue;
      scope.enter(parser);
      for (size_t i = first; i < last; ++i)
        for (Branch &child : active[i]->children)
          if (admits(child))
            active.push_back(&child);
      if (active.size() > last)
        readElement(last);
      active.resize(last);
    }
  }

  const Selection &selection;
  /// The steps of the loop path.
  std::vector<Branch> levels;
  Branch row;
  NamespaceScope scope;
  /// By field, the attribute of an ancestor.
  std::vector<std::optional<std::string>> inherited;

  Arena *arena = nullptr;
  Value *cells = nullptr;
  std::vector<Branch *> active;
  /// The text so far of the outermost element whose text is wanted, and how many such elements are open.
  TextBuffer text;
  size_t openTexts = 0;
};

} // namespace

std::unique_ptr<Selector> makeStreamSelector(const Selection &selection) {
  auto selector = std::make_unique<StreamSelector>(selection);
  return selector->plan() ? std::move(selector) : nullptr;
}

} // namespace ktrc::xml
