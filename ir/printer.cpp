#include "ir/printer.h"

#include "ir/describe.h"
#include "runtime/engine/counters.h"

#include <fmt/core.h>

#include <unordered_map>
#include <utility>

namespace ktrc::ir {
namespace {

std::string quoted(std::string_view text) { return Attr(text).print(); }

std::string printConstant(Type type, Value value) {
  if (value.isNull())
    return fmt::format("{}(null)", typeName(type));
  switch (type) {
  case Type::Boolean:
    return value.integer ? "true" : "false";
  case Type::Integer:
    return std::to_string(value.integer);
  case Type::Number:
    return fmt::format("number({})", value.number);
  case Type::String:
    return quoted(value.text());
  case Type::Settings:
    return fmt::format("settings({})", value.text());
  case Type::Date:
    return fmt::format("date({})", value.integer);
  case Type::Timestamp:
    return fmt::format("timestamp({}, {})", value.integer, value.size);
  default: {
    std::string hex;
    for (char byte : value.text())
      hex += fmt::format("{:02x}", static_cast<unsigned char>(byte));
    return fmt::format("{}(\"{}\")", typeName(type), hex);
  }
  }
}

template <class Items, class Print>
std::string join(const Items &items, std::string_view separator, Print print) {
  std::string text;
  for (bool first = true; const auto &item : items)
    (text += std::exchange(first, false) ? "" : separator) += print(item);
  return text;
}

class Printer {
public:
  explicit Printer(const Transformation &transformation) : transformation(transformation) {}

  std::string run() {
    for (size_t i = 0; const Step &step : transformation.steps)
      line(fmt::format("step #{} {}{}{}", i++, quoted(step.name),
                       step.copies > 1 ? fmt::format(" copy {} of {}", step.copy, step.copies) : "",
                       step.partition.empty() ? "" : " partition " + quoted(step.partition)));
    for (const Node &node : transformation.nodes)
      printNode(node);
    return std::move(out);
  }

private:
  /// Things are numbered as they appear, so that the text does not show the passes' history.
  template <class Key>
  static size_t numberOf(std::unordered_map<Key, size_t> &numbers, Key key) {
    return numbers.emplace(key, numbers.size()).first->second;
  }

  void line(std::string_view text) { out.append(size_t{2} * depth, ' ').append(text) += '\n'; }

  std::string name(Ref value) {
    if (transformation.values.isConstant(value))
      return printConstant(transformation.values.type(value), transformation.values.constant(value));
    return fmt::format("%{}", numberOf(valueNumbers, value));
  }
  std::string names(const std::vector<Ref> &values) {
    return join(values, ", ", [&](Ref value) { return name(value); });
  }
  std::string declaration(Ref value) {
    return fmt::format("{}: {}", name(value), typeName(transformation.values.type(value)));
  }
  std::string declarations(const std::vector<Ref> &values) {
    return join(values, ", ", [&](Ref value) { return declaration(value); });
  }
  std::string name(StreamId stream) { return fmt::format("${}", numberOf(streamNumbers, stream)); }

  std::string declaration(StreamId stream) {
    return name(stream) + "<" +
           join(transformation.stream(stream).columns, ", ",
                [](const Column &column) {
                  const auto &from = column.carriedFrom;
                  return fmt::format("{}{}{}", column.name.empty() ? "" : quoted(column.name) + ": ",
                                     typeName(column.type),
                                     from ? fmt::format(" = {}.{}", from->port, from->column) : "");
                }) +
           ">";
  }

  void printNode(const Node &node) {
    std::string inputs = join(node.inputs, ", ", [&](const Input &input) {
      std::string text = join(input.streams, " | ", [&](StreamId stream) { return name(stream); });
      if (!node.isStage())
        text += fmt::format(" reads {}{}", input.operands, input.isHeld ? " held" : "");
      for (StreamId stream : input.afterStreams)
        text += " after " + name(stream);
      for (StepId awaited : input.afterSteps)
        text += fmt::format(" after #{}", indexOf(awaited));
      return text;
    });
    std::string outputs = join(node.outputs, ", ", [&](StreamId stream) { return declaration(stream); });
    std::string ports = fmt::format("#{} ({}) -> ({})", indexOf(node.step), inputs, outputs);
    if (!node.isStage())
      return line(fmt::format("operator {} {} {}", node.kind, ports, node.settings.print()));

    stage = &node.stage;
    step = node.step;
    valueNumbers.clear();
    labelNumbers.clear();
    line(fmt::format("stage {}{} {{", ports, stage->ordered ? " ordered" : ""));
    ++depth;
    if (!stage->sharedVariables.empty())
      line(fmt::format("shared ({})", declarations(stage->sharedVariables)));
    if (!stage->setup.empty())
      printBlock("setup", stage->setup);
    printBlock(fmt::format("row ({})", declarations(stage->parameters)), stage->body);
    if (!stage->finish.empty())
      printBlock("finish", stage->finish);
    for (size_t i = 0; const Function &function : stage->functions)
      printBlock(fmt::format("function @{} {} ({}) -> {}", i++, quoted(function.name),
                             declarations(function.parameters), typeName(function.result)),
                 function.body);
    --depth;
    line("}");
  }

  void printBlock(std::string_view head, const Block &block) {
    line(fmt::format("{} {{", head));
    ++depth;
    for (const Instruction &instruction : block)
      print(instruction);
    --depth;
    line("}");
  }

  void print(const Instruction &instruction) {
    if (std::exchange(step, instruction.step) != instruction.step)
      line(fmt::format("#{}:", indexOf(step)));
    std::string result = instruction.result == Ref::None || instruction.op == Op::Try
                             ? ""
                             : declaration(instruction.result) + " = ";
    std::string operands = names(instruction.operands);
    switch (instruction.op) {
    case Op::Call:
      return line(fmt::format("{}{}({})", result, spelling(*instruction.builtin), operands));
    case Op::Var:
    case Op::Get:
      return line(fmt::format("{}{} {}", result, instruction.op == Op::Var ? "var" : "get", operands));
    case Op::Set:
      return line("set " + operands);
    case Op::If:
      printBlock("if " + operands, instruction.blocks[0]);
      if (!instruction.blocks[1].empty())
        printBlock("else", instruction.blocks[1]);
      return;
    case Op::Block:
    case Op::Loop:
      return printBlock(fmt::format("{} ^{}", instruction.op == Op::Loop ? "loop" : "block",
                                    numberOf(labelNumbers, instruction.index)),
                        instruction.blocks[0]);
    case Op::Break:
      return line(fmt::format("break ^{}", numberOf(labelNumbers, instruction.index)));
    case Op::Try:
      printBlock("try", instruction.blocks[0]);
      return printBlock("catch " + declaration(instruction.result), instruction.blocks[1]);
    case Op::Invoke:
      return line(fmt::format("{}invoke @{}({})", result, instruction.index, operands));
    case Op::Return:
      return line(fmt::format("return ({})", operands));
    case Op::Emit:
      return line(fmt::format("emit {}({})", name(static_cast<StreamId>(instruction.index)), operands));
    case Op::Count:
      return line(fmt::format("count {}", counterNames[instruction.index]));
    }
  }

  const Transformation &transformation;
  const Stage *stage = nullptr;
  StepId step{};
  std::string out;
  int depth = 1;
  std::unordered_map<Ref, size_t> valueNumbers;
  std::unordered_map<StreamId, size_t> streamNumbers;
  std::unordered_map<uint32_t, size_t> labelNumbers;
};

std::string printJob(const Job &job) {
  std::string out;
  for (size_t i = 0; const Entry &entry : job.entries)
    out += fmt::format("  entry #{} {} {} {}\n", i++, quoted(entry.name), entry.kind, entry.settings.print());
  for (const Hop &hop : job.hops)
    out += fmt::format("  hop #{} -> #{} {}\n", hop.from, hop.to, spelling(hop.when));
  return out;
}

} // namespace

std::string print(const Document &document) {
  return fmt::format("{} {} {}{{\n{}}}\n", document.isJob ? "job" : "transformation", quoted(document.name),
                     document.settings.isSet() ? "with " + document.settings.print() + " " : "",
                     document.isJob ? printJob(document.job) : Printer(document.transformation).run());
}

std::string print(const Module &module) {
  std::string out = module.settings.isSet() ? fmt::format("module {}\n", module.settings.print()) : "";
  for (const Document &document : module.documents)
    out += print(document);
  return out;
}

} // namespace ktrc::ir
