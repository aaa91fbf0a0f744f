// ClassStage: the native methods of the step itself.
#include "frontend/java/class_stage.h"
#include "runtime/base/variables.h"

#include <fmt/core.h>

#include <algorithm>

namespace ktrc::frontend::janino {

Operand ClassStage::callNative(const java::Member &method, const Operands &arguments) {
  std::string owner = simpleName(*method.owner);
  if (owner == "ValueMetaInterface")
    return {method.result, callFieldMethod(method, arguments)};
  if (owner == "RowMetaInterface")
    return {method.result, callLayoutMethod(method.name, arguments)};
  if (method.name == "getRow")
    return getRow();
  if (std::optional<Operand> row = callRowMethod(method.name, arguments))
    return *row;
  return {method.result, callStepMethod(method.name, arguments).value_or(Ref::None)};
}

std::optional<Ref> ClassStage::callStepMethod(std::string_view name, const Operands &arguments) {
  auto value = [&](size_t i) { return arguments[i].value; };
  auto counter = [&] { return static_cast<Counter>(c.constantInteger(value(0)).value()); };
  // Infos are numbered as their layouts, and targets from -1 down.
  bool isInfo = name == "findInputRowSet" || name == "$infoStep";
  const std::vector<Neighbour> &neighbours = isInfo ? settings.infos : settings.targets;
  std::vector<std::string> keys, texts;

  if (name == "getParameter") {
    for (const auto &[tag, text] : settings.parameters)
      keys.push_back(tag);
    return select(positionOf(value(0), keys, false), keys.size(), Type::String, [&](size_t i) {
      const std::string &text = settings.parameters[i].second;
      return Variables::hasReferences(text) ? b.call("java.expand", {b.currentStep(), b.string(text)})
                                            : b.string(text);
    });
  }
  if (name == "$infoStep" || name == "$targetStep") {
    for (const Neighbour &neighbour : neighbours)
      for (const std::string &tag : neighbour.tags) {
        keys.push_back(tag);
        texts.push_back(neighbour.name);
      }
    return select(positionOf(value(0), keys, false), keys.size(), Type::String,
                  [&](size_t i) { return b.string(texts[i]); });
  }
  if (name == "findInputRowSet" || name == "findOutputRowSet") {
    std::ranges::transform(neighbours, std::back_inserter(keys), &Neighbour::name);
    return select(positionOf(value(0), keys, true), keys.size(), Type::Integer, [&](size_t i) {
      return b.integer(isInfo ? static_cast<int64_t>(FirstInfoLayout + i) : -1 - static_cast<int64_t>(i));
    });
  }
  if (name == "getVariable")
    return b.call("java.variable", {b.currentStep(), value(0), value(1)});
  if (name == "environmentSubstitute")
    return b.call("java.expand", {b.currentStep(), value(0)});
  if (name == "getName")
    return b.call("kettle.transformation_name", {b.currentStep()});
  if (name == "getStepname")
    return b.string(b.step.name());
  if (name == "getCopy")
    return b.integer(b.step.copy());
  if (name == "isClearingResultFields")
    return b.boolean(settings.clearsFields);
  if (name == "$isStopping")
    return isStopping == Ref::None ? b.boolean(false) : b.get(isStopping);
  if (name == "$logs")
    return b.call("log.shows", {b.currentStep(), value(0)});
  if (name == "checkFeedback") {
    Setting info = b.step.document()["info"];
    int64_t size = info["feedback_shown"].flag(true) ? info["feedback_size"].integer(50000) : 0;
    if (size <= 0)
      return b.boolean(false);
    Ref isMultiple =
        b.call("integer.equal", {b.call("integer.remainder", {value(0), b.integer(size)}), b.integer(0)});
    return b.call("boolean.and", {b.call("integer.less", {b.integer(0), value(0)}), isMultiple});
  }
  if (name == "getRowFrom")
    return getRowFrom(value(0));
  if (name == "$count") {
    c.hasActedOutside = true;
    facts.isRevised |= facts.readCounters.insert(counter()).second;
    return b.get(counts.contains(counter()) ? counts[counter()] : nextTarget);
  }
  if (name == "$log") {
    b.call("log.line", {b.currentStep(), value(0), b.call("value.or_else", {value(1), b.string("null")})});
    return std::nullopt;
  }
  if (name == "$refuseField") {
    refuseField(value(0), value(1));
    return std::nullopt;
  }

  c.hasActedOutside = true;
  if (name == "putRow") {
    putRow(arguments[1]);
  } else if (name == "putRowTo") {
    facts.learn(Trait::ChoosesTargets);
    emitNullCheck(b, value(2), "the target of putRowTo");
    putRowTo(outgoingRow(arguments[1], OutputLayout), value(2));
  } else if (name == "putError") {
    putError(arguments);
  } else if (name == "$addTo") {
    addTo(counter(), value(1));
  } else if (name == "setErrors") {
    addTo(Counter::Errors, value(0));
  } else if (name == "setVariable") {
    // To a `first` block that follows, a variable is like a field.
    c.hasUsedFields = true;
    b.call("java.set_variable", {b.currentStep(), value(0), value(1)});
  } else if (name == "stopAll") {
    facts.learn(Trait::Stops);
    if (isStopping != Ref::None)
      b.set(isStopping, b.boolean(true));
  }
  return std::nullopt;
}

void ClassStage::refuseField(Ref side, Ref name) {
  std::optional<Value> known = b.constantValue(name);
  if (std::optional<int64_t> layout = c.constantInteger(side); layout && known && !b.step.inputIsUnknown()) {
    std::vector<std::string> names;
    std::ranges::transform(layouts[*layout], std::back_inserter(names), &FieldMeta::name);
    c.warn("unknown-field", fmt::format("fails here, since its {} has no field `{}`{}",
                                        *layout == InputLayout    ? "input"
                                        : *layout == OutputLayout ? "output"
                                                                  : "info step",
                                        known->text(), didYouMean(known->text(), names)));
  }
  c.throwNew("org.pentaho.di.core.exception.KettleStepException",
             b.call("string.concat",
                    {b.string("there is no field named "), emitText(b, {&java::type("String"), name})}));
}

void ClassStage::requireRows() {
  c.hasActedOutside = true;
  if (phase == Phase::Setup)
    c.fail("rows cannot be read or written before `processRow` is called", "unsupported-java");
}

Operand ClassStage::getRow() {
  const JavaType &type = java::type("Object[]");
  requireRows();
  if (!settings.hasInput || phase == Phase::FirstBlock)
    return c.defaultOf(type);
  if (facts.has(Trait::GathersInput))
    return {&type, queues[InputLayout].rows == Ref::None ? c.defaultOf(type).value : dequeue(InputLayout)};
  if (c.isInFunction || c.loopDepth > 0 || (phase == Phase::Row && ++getRowCount > 1))
    facts.learn(Trait::GathersInput, c.position);
  if (phase == Phase::Finish)
    return c.defaultOf(type);
  c.write(hasRow, b.boolean(true));
  track(Counter::Read, b.integer(1));
  return arrivingRow(InputLayout);
}

Ref ClassStage::getRowFrom(Ref rowSet) {
  requireRows();
  emitNullCheck(b, rowSet, "the row set of getRowFrom");
  return select(c.call("integer.subtract", {rowSet, b.integer(FirstInfoLayout)}), settings.infos.size(),
                Type::Object, [&](size_t i) { return dequeue(FirstInfoLayout + i); });
}

Row ClassStage::outgoingRow(const Operand &row, size_t layout) {
  requireRows();
  std::vector<Ref> values = c.valuesOf(row, layouts[layout], layout == InputLayout ? inputShape : 0);
  Row outgoing;
  for (size_t i = 0; i < values.size(); ++i)
    outgoing.fields.push_back({layouts[layout][i], values[i]});
  return outgoing;
}

void ClassStage::putRow(const Operand &row) {
  Row outgoing = outgoingRow(row, OutputLayout);
  auto count = std::ssize(settings.targets);
  if (!facts.has(Trait::ChoosesTargets)) {
    b.emitRow(outgoing);
    return track(Counter::Written, b.integer(1));
  }
  if (count > 1 && !b.step["distribute"].flag(true)) {
    for (int64_t i = 0; i < count; ++i)
      putRowTo(outgoing, b.integer(-1 - i));
  } else if (count > 0) {
    Ref turn = b.get(nextTarget);
    b.set(nextTarget,
          b.call("integer.remainder", {b.call("integer.add", {turn, b.integer(1)}), b.integer(count)}));
    putRowTo(outgoing, b.call("integer.subtract", {b.integer(-1), turn}));
  }
}

void ClassStage::putRowTo(const Row &row, Ref rowSet) {
  for (int64_t i = 0; i < std::ssize(settings.targets); ++i)
    c.when(c.call("integer.equal", {rowSet, b.integer(-1 - i)}), [&] {
      Rows scratch;
      b.emitTo(facts.isSettled ? settings.targets[i].rows : scratch, row);
    });
  track(Counter::Written, b.integer(1));
}

void ClassStage::putError(const Operands &arguments) {
  Row rejected = outgoingRow(arguments[1], InputLayout);
  if (!b.step.hasErrorHop())
    return c.throwNew(
        "org.pentaho.di.core.exception.KettleStepException",
        b.call("string.concat", {b.string("putError needs an error hop, and the step has none: "),
                                 emitText(b, {arguments[3].type, arguments[3].value})}));
  // A scratch stage must leave no trace in the step.
  if (facts.isSettled)
    b.reject(rejected, {arguments[2].value, arguments[3].value, arguments[4].value, arguments[5].value});
  track(Counter::Rejected, b.integer(1));
}

void ClassStage::addTo(Counter counter, Ref amount) {
  b.repeat(amount, [&](Ref) { b.count(counter); });
  track(counter, amount);
}

/// The engine's counters lag behind the rows, so a class that reads one has its own.
void ClassStage::track(Counter counter, Ref amount) {
  if (auto found = counts.find(counter); found != counts.end())
    b.set(found->second, b.call("integer.add", {b.get(found->second), amount}));
}

} // namespace ktrc::frontend::janino
