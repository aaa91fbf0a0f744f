// Expression Evaluator: sets fields, then header attributes, then field attributes. Each sees those before
// it.
#include "runtime/streamsets/stage.h"

namespace ktrc::streamsets {
namespace {

class ExpressionEvaluator final : public Stage {
public:
  using Stage::Stage;

private:
  struct Assignment {
    std::optional<FieldPath> field;
    Str attribute;
    Expression value;
  };

  void prepare() override {
    for (const Attr &entry : settings["expressionProcessorConfigs"].items())
      if (!text(entry["fieldToSet"]).empty())
        assignments.push_back({path(entry["fieldToSet"]), {}, expression(entry["expression"])});
    for (const Attr &entry : settings["headerAttributeConfigs"].items())
      if (Str name = text(entry["attributeToSet"]); !name.empty())
        assignments.push_back({std::nullopt, name, expression(entry["headerAttributeExpression"])});
    for (const Attr &entry : settings["fieldAttributeConfigs"].items())
      if (Str name = text(entry["attributeToSet"]); !name.empty() && !text(entry["fieldToSet"]).empty())
        assignments.push_back(
            {path(entry["fieldToSet"]), name, expression(entry["fieldAttributeExpression"])});
  }

  static Field assigned(Arena &arena, const Field &root, FieldPath target, Field value) {
    auto replacing = [&](const Field *old) { return value.isNull && old ? Field::null(old->type) : value; };
    if (!hasWildcards(target))
      return withField(arena, root, target, replacing(findField(root, target)));
    return rewriteFields(arena, root, [&](FieldPath path, const Field &field) -> std::optional<Field> {
      return matches(target, path) ? replacing(&field) : field;
    });
  }

  void process(Work &work, const Record &input) override {
    Arena &arena = work.context.arena;
    Record &record = input.edited(arena);
    for (const auto &[field, attribute, expression] : assignments) {
      Field value = expression.evaluate({arena, &record});
      if (attribute.empty()) {
        record.root = assigned(arena, record.root, *field, value);
        continue;
      }
      value = Field::ofText(textOf(arena, value));
      if (!field) {
        record.attributes = record.attributes.with(arena, attribute, value);
        continue;
      }
      Str name = pathText(arena, *field);
      if (!findField(record.root, *field))
        fail("cannot set an attribute of {}, which the record lacks", name);
      const Field *old = record.fieldAttributes.find(name);
      record.fieldAttributes = record.fieldAttributes.with(
          arena, name, (old ? *old : Field::null(FieldType::Map)).with(arena, attribute, value));
    }
    emit(work, record);
  }

  std::vector<Assignment> assignments;
};

} // namespace

KTRC_OPERATOR(sdc_evaluate, ExpressionEvaluator);

} // namespace ktrc::streamsets
