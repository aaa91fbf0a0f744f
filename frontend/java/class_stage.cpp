#include "frontend/java/class_stage.h"

#include "frontend/lowering/values.h"
#include "runtime/base/error.h"

#include <algorithm>
#include <utility>

namespace ktrc::frontend::janino {

/// How often `processRow` is called for one batch, once no more rows arrive.
static constexpr int64_t callsPerBatch = 1024;

ClassStage::ClassStage(StageBuilder &b, ClassStep &settings, Program &program, Facts &facts)
    : b(b), settings(settings), facts(facts), c(b, program, facts, this) {}

void ClassStage::describeLayouts() {
  Layout input = settings.input;
  for (size_t position : facts.eagerFields)
    if (position < input.size())
      input[position] = eager(input[position]);
  Row output;
  if (!settings.clearsFields)
    for (const FieldMeta &meta : input)
      output.fields.push_back({meta});
  for (const FieldMeta &meta : settings.results)
    output.add(meta, Ref::None);
  layouts = {input, output.layout()};
  for (const Neighbour &info : settings.infos)
    std::ranges::transform(info.rows.layout, std::back_inserter(layouts.emplace_back()), eager);
  layouts.resize(std::max<size_t>(layouts.size(), FirstInfoLayout + 1));

  c.shapes = layouts;
  std::swap(c.shapes[InputLayout], c.shapes[OutputLayout]);
  // Unless the fields are cleared, an input row is an output row whose new fields are null.
  inputShape = settings.clearsFields ? 1 : 0;
}

const java::Member *ClassStage::findMethod(std::string_view name) const {
  for (const java::Member *member : java::findMembers(settings.main->type, name))
    if (member->parameters.size() == 2 && simpleName(*member->parameters[0]) == "StepMetaInterface")
      return member;
  return nullptr;
}

Operands ClassStage::methodArguments(const java::Member &method) {
  return {c.defaultOf(*method.parameters[0]), c.defaultOf(*method.parameters[1])};
}

void ClassStage::write() {
  c.position = {settings.main->source, 0};
  for (std::string_view name : {"processRow", "init"})
    if (const java::Member *method = findMethod(name); !method || method->result->name != "boolean")
      c.fail("the class needs the method `public boolean " + std::string(name) +
             "(StepMetaInterface smi, StepDataInterface sdi)`");
  describeLayouts();
  b.row.fields.clear();
  for (const FieldMeta &meta : layouts[OutputLayout])
    b.row.fields.push_back({meta});
  b.emitNothing();

  writeSetup();
  if (facts.has(Trait::ChangesSharedObjects))
    b.call("heap.persist");
  if (settings.hasInput && !facts.has(Trait::GathersInput)) {
    writeRow();
  } else if (settings.hasInput) {
    Ref isInput = settings.infos.empty() ? b.boolean(true)
                                         : b.call("integer.equal", {b.input.fields[0].value, b.integer(0)});
    c.when(isInput, [&] { enqueue(InputLayout); });
  }
  for (size_t i = 0; i < settings.infos.size(); ++i)
    b.when(b.call("integer.equal", {b.input.fields[0].value, b.integer(static_cast<int64_t>(i + 1))}),
           [&] { enqueue(FirstInfoLayout + i); });
  b.atFinish([&] { writeFinish(); });
}

void ClassStage::writeSetup() {
  auto counter = [&] { return b.state([&] { return b.integer(0); }); };
  c.declareFields();
  isDone = b.state([&] { return b.boolean(false); });
  nextTarget = counter();
  for (Counter each : facts.readCounters)
    counts[each] = counter();
  queues.resize(layouts.size());
  for (size_t i = 0; i < FirstInfoLayout + settings.infos.size(); ++i)
    if (i >= FirstInfoLayout || (i == InputLayout && facts.has(Trait::GathersInput)))
      queues[i] = {b.state([&] { return emitArray(b, java::type("Object[]"), {}).value; }), counter()};
  if (facts.has(Trait::Stops))
    isStopping = b.sharedVariable(Type::Boolean);

  c.inSetup(
      [&] {
        if (isStopping != Ref::None)
          b.set(isStopping, b.boolean(false));
        c.initialiseFields();
        const java::Member &init = *findMethod("init");
        c.when(c.inlineMethod(init, methodArguments(init)).value, {},
               [&] { b.call("run.fail", {b.string("`init` returned false")}); });
        stopIfAsked();
      },
      [&](Ref error) { c.failAtLine(error); });
}

void ClassStage::stopIfAsked() {
  if (isStopping != Ref::None)
    b.when(b.get(isStopping), [&] {
      b.call("run.stop", {b.integer(static_cast<int64_t>(Severity::Stop)), b.null(Type::String)});
    });
}

Operand ClassStage::arrivingRow(size_t layout) {
  size_t first = settings.infos.empty() ? 0 : 1;
  for (size_t earlier = 0; earlier < layout; ++earlier)
    first += earlier == OutputLayout ? 0 : layouts[earlier].size();
  std::vector<Ref> values;
  for (size_t i = 0; i < layouts[layout].size(); ++i) {
    const Field &field = b.input.fields[first + i];
    values.push_back(layouts[layout][i].lazySource ? field.value : materialize(b, field).value);
  }
  Ref length = b.integer(std::ssize(values) + spareItems);
  return c.dissolvedRow(layout == InputLayout ? inputShape : layout, std::move(values), length);
}

void ClassStage::enqueue(size_t layout) {
  b.call("heap.persist");
  b.call("array.push", {b.get(queues[layout].rows), c.plain(arrivingRow(layout))});
}

Ref ClassStage::dequeue(size_t layout) {
  Ref rows = b.get(queues[layout].rows), index = b.get(queues[layout].next);
  Ref row = b.callAs(Type::Object, "array.get", {rows, index});
  b.when(b.call("value.is_present", {row}), [&] {
    b.call("array.set", {rows, index, b.null(Type::Object)});
    b.set(queues[layout].next, b.call("integer.add", {index, b.integer(1)}));
    track(Counter::Read, b.integer(1));
  });
  return row;
}

/// `if (first) { first = false; ... }` becomes part of the setup, unless that could change a result.
bool ClassStage::hoistFirstBlock(const Node &statement) {
  bool isFirstBlock =
      statement.kind == Kind::If && statement[0].kind == Kind::Name && statement[0].text == "first";
  if (!isFirstBlock || isFirstBlockHoisted || facts.has(Trait::KeepsFirstBlock))
    return false;
  if (c.hasUsedFields || !statement[2].isEmpty() || c.usesLocals(statement))
    return false;

  isFirstBlockHoisted = true;
  // A failure counts only if a row gets this far.
  Ref failure = b.state([&] { return b.null(Type::String); });
  phase = Phase::FirstBlock;
  c.hasActedOutside = false;
  auto keep = [&] { facts.learn(Trait::KeepsFirstBlock); };
  c.inSetup([&] { c.writeAlone(*findMethod("processRow"), statement, [&](const Operand &) { keep(); }); },
            [&](Ref error) { b.set(failure, c.describeFailure(error)); });
  phase = Phase::Row;
  std::optional<Value> first = c.knownValue(*settings.main->findField("first"));
  if (!first || first->integer || c.hasActedOutside)
    keep();
  Ref message = b.get(failure);
  b.when(b.call("value.is_present", {message}),
         [&] { b.call("run.stop", {b.integer(static_cast<int64_t>(Severity::Fatal)), message}); });
  return true;
}

void ClassStage::processRow(FunctionRef<void(Ref)> returning) {
  const java::Member &method = *findMethod("processRow");
  if (isStopping != Ref::None)
    b.set(isStopping, b.boolean(false));
  c.hasUsedFields = false;
  b.block([&](ir::Label end) {
    c.nested([&] {
      hasRow = c.makeVariable(b.boolean(false));
      c.writeBody(
          method, methodArguments(method),
          [&](const Operand &result) {
            stopIfAsked();
            returning(result.value);
            b.leave(end);
          },
          [&](const Node &statement) { return phase == Phase::Row && hoistFirstBlock(statement); });
    });
  });
}

void ClassStage::writeRow() {
  phase = Phase::Row;
  auto once = [&](std::optional<ir::Label> done) {
    processRow([&](Ref goesOn) {
      c.when(goesOn, {}, [&] { b.set(isDone, b.boolean(true)); });
      Ref isFinished = c.constantInteger(goesOn) == 0 ? b.boolean(true) : c.read(hasRow);
      if (done)
        c.when(b.call("boolean.or", {isFinished, b.get(isDone)}), [&] { b.leave(*done); });
      else if (c.constantInteger(isFinished) != 1)
        facts.learn(Trait::MayReturnWithoutRow);
    });
  };
  Ref skips = b.get(isDone);
  if (!settings.infos.empty())
    skips = b.call("boolean.or", {skips, b.call("integer.less", {b.integer(0), b.input.fields[0].value})});
  b.when(skips, {}, [&] {
    b.attempt(
        [&] {
          if (facts.has(Trait::MayReturnWithoutRow))
            b.loop(once);
          else
            once(std::nullopt);
        },
        [&](Ref error) { c.failAtLine(error); });
  });
}

void ClassStage::writeFinish() {
  phase = Phase::Finish;
  // Such a class does all its work here, so it takes a batch at a time, and memory is reused in between.
  bool takesTurns = !settings.hasInput || facts.has(Trait::GathersInput);
  b.attempt(
      [&] {
        b.block([&](ir::Label paused) {
          Ref calls = b.variable(b.integer(0));
          b.loop([&](ir::Label done) {
            b.when(b.get(isDone), [&] { b.leave(done); });
            if (takesTurns) {
              b.when(b.call("integer.equal", {b.get(calls), b.integer(callsPerBatch)}), [&] {
                b.call("stage.finish_later");
                b.leave(paused);
              });
              b.set(calls, b.call("integer.add", {b.get(calls), b.integer(1)}));
            }
            processRow([&](Ref goesOn) { c.when(goesOn, {}, [&] { b.leave(done); }); });
          });
          const java::Member &dispose = *findMethod("dispose");
          c.inlineMethod(dispose, methodArguments(dispose));
        });
      },
      [&](Ref error) { c.failAtLine(error); });
}

} // namespace ktrc::frontend::janino
