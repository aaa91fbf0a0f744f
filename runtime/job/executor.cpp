// The operator that runs a child for each group of its rows. A row holds whether the group field has changed,
// and then each field's value and text. The outputs are facts about each run, its rows and its files.
#include "runtime/base/ascii.h"
#include "runtime/base/environment.h"
#include "runtime/engine/operator.h"
#include "runtime/engine/row_block.h"
#include "runtime/io/path.h"
#include "runtime/job/call.h"
#include "runtime/job/children.h"
#include "runtime/rows/setting_numbers.h"
#include "runtime/system/random.h"
#include "runtime/time/time_zone.h"

#include <algorithm>

namespace ktrc {
namespace {

struct LogText final : LogSink {
  void take(std::string_view lines) override { text += lines; }

  std::string text;
};

class ChildExecutor final : public Operator {
public:
  using Operator::Operator;

  void open() override {
    constexpr int deepest = 100;
    int depth = 0;
    for (const Scope *scope = step.scope; scope; scope = scope->parent)
      if (++depth > deepest)
        fail("executors are nested more than {} deep, so they seem to call each other without end", deepest);
    child = &findChild(*step.scope, settings["child"], step.variables);
    groupSize = parseWholeNumber(expanded("groupSize")).value_or(-1);
    groupsByField = groupSize < 0 && settings["groupsByField"].flag();
    groupMillis = groupSize < 0 && !groupsByField ? parseWholeNumber(expanded("groupTime")).value_or(0) : 0;
    fields = readResultFields(settings["fields"]);
    groupStart = currentMillis();
  }

  Order order() const override { return Order::Exclusive; }

  void consume(Work &work, size_t, const Batch &rows) override {
    for (size_t i = 0; i < rows.size; ++i) {
      work.context.origin = rows.origins[i];
      const Value *row = rows.row(i);
      if ((groupsByField && row[0].integer != 0) ||
          (groupMillis > 0 && currentMillis() - groupStart >= groupMillis))
        runGroup(work);
      if (!group)
        group = std::make_shared<RowBlock>(fields);
      group->add({row + 1, rows.width - 1});
      if (std::cmp_equal(group->size(), groupSize))
        runGroup(work);
      // What a run gave goes on before the next begins, as it would in Kettle.
      if (work.output(0).size > 0)
        work.morsel.flush();
    }
  }

  bool produce(Work &work) override {
    work.context.origin = 0;
    return runGroup(work);
  }

private:
  enum Port : uint8_t { Facts, ReturnedRows, Files };

  Call prepareCall(const RowBlock &rows) const {
    Call call{*child, step.variables, {}, settings["passAll"].flag(), step.scope->arguments, step.scope->log};
    if (child->isJob && !call.passAll)
      call.variables = withoutCallersOwn(step.variables);
    for (const Attr &parameter : settings["parameters"].items()) {
      const std::string &name = parameter["name"].text();
      int64_t column = parameter["column"].integer(-1);
      std::string field(column < 0 ? "" : rows.text(child->isJob ? 0 : rows.size() - 1, column).text());
      std::string fixed = step.variables.expand(parameter["value"].text());
      // A job prefers the fixed value, and a transformation the field.
      std::string value = trimAscii(child->isJob ? fixed : field).empty() == child->isJob ? field : fixed;
      if (trimAscii(value).empty() && !parameter["column"].isSet() && (call.passAll || child->isJob))
        value = step.variables.get(name);
      call.variables.set(name, value);
      call.parameters.push_back({name, std::move(value)});
    }
    if (child->isJob && std::exchange(call.passAll, false))
      for (const Attr &declared : child->settings["parameters"].items())
        if (const std::string *value = call.variables.find(declared["name"].text()))
          call.parameters.push_back({declared["name"].text(), *value});
    return call;
  }

  bool runGroup(Work &work) {
    std::shared_ptr<RowBlock> rows = std::exchange(group, nullptr);
    if (!rows)
      return false;
    if (step.scope->isStopped())
      throw Error("stopped", Severity::Fatal);
    groupStart = currentMillis();
    Call call = prepareCall(*rows);
    auto logText = std::make_shared<LogText>();
    if (std::ranges::count(settings["facts"].items(), "log_text", &Attr::text) > 0)
      call.log.addSink(logText);
    CallResult result = runChild(*step.scope, call, {.rows = {{rows, 0, rows->size()}}});

    Value *cell = work.output(Facts).append(work.context.origin);
    for (const Attr &fact : settings["facts"].items())
      *cell++ = factOf(work.context.arena, fact.text(), result, logText->text);
    if (settings["returnsRows"].flag())
      for (const RowSpan &span : result.rows)
        returnRows(work, span);
    for (const auto &[path, file] : result.files)
      std::fill_n(work.output(Files).append(work.context.origin), work.output(Files).width,
                  Value::ofText(work.context.arena.copy(fileUri(path))));
    return true;
  }

  Value factOf(Arena &arena, std::string_view fact, const Result &result, std::string_view logText) const {
    if (fact == "log_text" || fact == "log_channelid")
      return Value::ofText(fact == "log_text" ? arena.copy(logText) : randomUuid(arena));
    if (fact == "time")
      return Value::ofInteger(currentMillis() - groupStart);
    // Only the error count shows that a transformation failed.
    if (fact == "result")
      return Value::ofInteger(result.succeeded || !child->isJob);
    if (fact == "errors" || fact == "exit_status")
      return Value::ofInteger(fact == "errors" ? result.errors : result.exitStatus);
    const auto *counter = std::ranges::find(counterNames, fact.substr(fact.find('_') + 1));
    return Value::ofInteger(
        counter == counterNames.end() ? 0 : result.lines.values[counter - counterNames.begin()]);
  }

  /// A job's fields are taken by position, and a transformation's by name.
  void returnRows(Work &work, const RowSpan &span) const {
    const RowBlock &block = *span.block;
    const std::vector<Type> &types = node.outputs[ReturnedRows].types;
    std::vector<size_t> sources;
    for (const Attr &name : settings["returned"].items()) {
      size_t source = child->isJob ? sources.size() : block.find(name.text()).value_or(SIZE_MAX);
      if (source >= block.fields.size())
        fail("the rows that [{}] returns have no field `{}`", child->name, name.text());
      if (Type wanted = types[sources.size()]; block.fields[source].type != wanted)
        fail("[{}] returns `{}` as {}, but this step declares {}", child->name, name.text(),
             typeName(block.fields[source].type), typeName(wanted));
      sources.push_back(source);
    }
    for (size_t row = span.first; row < span.first + span.count; ++row) {
      Value *cells = work.output(ReturnedRows).append(work.context.origin);
      for (size_t column = 0; column < types.size(); ++column)
        cells[column] = work.context.arena.copy(block.value(row, sources[column]), types[column]);
    }
  }

  const Document *child = nullptr;
  std::vector<ResultField> fields;
  int64_t groupSize = -1;
  bool groupsByField = false;
  int64_t groupMillis = 0;
  int64_t groupStart = 0;
  std::shared_ptr<RowBlock> group;
};

} // namespace

KTRC_OPERATOR(child_execute, ChildExecutor);

} // namespace ktrc
