// What steps exchange with the job that runs them: result rows, result files and variables.
#include "runtime/base/builtin.h"
#include "runtime/base/environment.h"
#include "runtime/engine/operator.h"
#include "runtime/engine/row_block.h"
#include "runtime/io/path.h"

#include <algorithm>

namespace ktrc {
namespace {

using SharedBlock = std::shared_ptr<RowBlock>;

SharedBlock &startRows(Context &context, const Attr &layout) {
  return context.arena.make<SharedBlock>(std::make_shared<RowBlock>(readResultFields(layout)));
}

void addRow(SharedBlock &block, std::span<const Value> valuesAndTexts) { block->add(valuesAndTexts); }

void publishRows(const StepRun &step, const SharedBlock &block) {
  step.scope->madeRows = true;
  if (block->size() > 0)
    step.scope->result.rows.push_back({block, 0, block->size()});
}

void addFile(const StepRun &step, Str path, Str type) {
  step.scope->addResultFile(std::string(path), step.name, {}, type);
}

void assignVariable(Context &context, const StepRun &step, int64_t reach, Str name,
                    std::optional<Str> value) {
  if (!step.scope->setVariable(static_cast<Reach>(reach), name, value.value_or("")))
    fail("cannot set the variable {}: the job that its scope names is not there", name);
  context.morsel->log(step, LogLevel::Basic,
                      fmt::format("Set variable {} to value [{}]", name, value.value_or("")));
}

/// Gives the caller's rows. `fields` lists the `{name, format, optional}` to take from them.
class ReadResultRows final : public Operator {
public:
  using Operator::Operator;

  bool produce(Work &work) override {
    const Result *previous = step.scope->previous;
    if (!previous || span == previous->rows.size())
      return false;
    const RowSpan &rows = previous->rows[span];
    const RowBlock &block = *rows.block;
    size_t count = std::min(rows.count - taken, environment.batchRows);
    Batch &out = work.output();
    out.reserve(count);
    const std::vector<Type> &types = node.outputs[0].types;
    std::vector<std::optional<size_t>> sources;
    for (size_t column = 0; column < types.size(); ++column)
      sources.push_back(sourceOf(block, column));
    for (size_t row = rows.first + taken; row < rows.first + taken + count; ++row) {
      Value *cells = out.append();
      for (size_t column = 0; column < types.size(); ++column) {
        std::optional<size_t> source = sources[column];
        cells[column] = !source                                       ? Value()
                        : block.fields[*source].type == types[column] ? block.value(row, *source)
                                                                      : block.text(row, *source);
      }
    }
    work.count(Counter::Read, static_cast<int64_t>(count));
    if ((taken += count) == rows.count) {
      taken = 0;
      ++span;
    }
    return true;
  }

private:
  /// Any field can be taken as text.
  std::optional<size_t> sourceOf(const RowBlock &block, size_t column) const {
    const Attr &field = settings["fields"].items()[column];
    const std::string &name = field["name"].text();
    Type wanted = node.outputs[0].types[column];
    auto warn = [&](std::string_view problem) {
      if (taken == 0)
        step.log(LogLevel::Minimal, fmt::format("WARNING: the result rows' field `{}` {}", name, problem));
    };
    std::optional<size_t> source = block.find(name);
    if (!source) {
      if (!field["optional"].flag())
        fail("the result rows have no field `{}`", name);
      warn("is missing this time, and reads as null");
      return std::nullopt;
    }
    const ResultField &actual = block.fields[*source];
    if (actual.type != wanted && wanted != Type::String)
      fail("the result rows' field `{}` is of type {}, but this step was compiled for {}", name,
           typeName(actual.type), typeName(wanted));
    if (wanted != Type::String && !actual.format.empty() && actual.format != field["format"].text())
      warn("has another mask than this step was compiled for, and keeps the compiled one");
    return source;
  }

  size_t span = 0;
  size_t taken = 0;
};

/// Gives a row for each of the caller's files.
class ReadResultFiles final : public Operator {
public:
  using Operator::Operator;

  bool produce(Work &work) override {
    const Result *previous = step.scope->previous;
    if (!previous || std::exchange(isDone, true))
      return false;
    for (const auto &[path, file] : previous->files) {
      Value *cell = work.output().append();
      std::string uri = fileUri(path);
      for (Str text : {describeType(file.type), baseName(path), Str(uri), Str(file.parentOrigin),
                       Str(file.origin), Str(file.comment)})
        *cell++ = text.empty() ? Value() : Value::ofText(work.context.arena.copy(text));
      *cell = Value::ofInteger(file.timestamp);
    }
    work.count(Counter::Read, std::ssize(previous->files));
    return !previous->files.empty();
  }

private:
  static Str describeType(std::string_view code) {
    constexpr std::pair<Str, Str> names[] = {
        {"LOG", "Log"}, {"ERRORLINE", "Error line"}, {"ERROR", "Error"}, {"WARNING", "Warning"}};
    const auto *found = std::ranges::find(names, code, &std::pair<Str, Str>::first);
    return found == std::end(names) ? "General" : found->second;
  }

  bool isDone = false;
};

} // namespace

KTRC_BUILTIN(result_start_rows, startRows, Reads);
KTRC_BUILTIN(result_add_row, addRow, Ordered);
KTRC_BUILTIN(result_publish_rows, publishRows, Outside);
KTRC_BUILTIN(result_add_file, addFile, Ordered);
KTRC_BUILTIN(variable_assign, assignVariable, Outside);
KTRC_OPERATOR(result_read_rows, ReadResultRows);
KTRC_OPERATOR(result_read_files, ReadResultFiles);

} // namespace ktrc
