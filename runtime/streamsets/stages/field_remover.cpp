// Field Remover. A field that is kept keeps its parents and its children.
#include "runtime/streamsets/stage.h"

#include <algorithm>

namespace ktrc::streamsets {
namespace {

class FieldRemover final : public Stage {
public:
  using Stage::Stage;

private:
  void prepare() override {
    patterns = paths(settings["fields"]);
    Str operation = text("filterOperation");
    keeps = operation == "KEEP";
    removesAll = operation == "REMOVE";
    removesNull = operation.starts_with("REMOVE_NULL");
    if (operation.ends_with("_EMPTY") || operation == "REMOVE_CONSTANT")
      removedText = operation == "REMOVE_CONSTANT" ? text("constant") : Str();
  }

  bool isRemoved(FieldPath path, const Field &field) const {
    if (keeps)
      return !path.empty() &&
             std::ranges::none_of(patterns, [&](FieldPath pattern) { return agrees(pattern, path); });
    return (removesAll ||
            (field.isNull ? removesNull : field.type == FieldType::String && field.text() == removedText)) &&
           std::ranges::any_of(patterns, [&](FieldPath pattern) { return matches(pattern, path); });
  }

  void process(Work &work, const Record &input) override {
    Record &record = input.edited(work.context.arena);
    record.root = rewriteFields(work.context.arena, input.root, [&](FieldPath path, const Field &field) {
      return isRemoved(path, field) ? std::nullopt : std::optional(field);
    });
    emit(work, record);
  }

  std::vector<FieldPath> patterns;
  bool keeps = false;
  bool removesAll = false;
  bool removesNull = false;
  std::optional<Str> removedText;
};

} // namespace

KTRC_OPERATOR(sdc_remove, FieldRemover);

} // namespace ktrc::streamsets
