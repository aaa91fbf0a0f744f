#include "ir/parser.h"

#include "ir/describe.h"
#include "runtime/base/error.h"
#include "runtime/engine/counters.h"

#include <algorithm>
#include <charconv>
#include <map>

namespace ktrc::ir {
namespace {

class Scanner {
public:
  explicit Scanner(std::string_view text) : rest(text) {}

  bool atEnd() { return peek() == '\0'; }

  char peek() {
    while (true) {
      rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of(" \t\r\n")));
      if (!rest.starts_with("//"))
        return rest.empty() ? '\0' : rest.front();
      rest.remove_prefix(std::min(rest.size(), rest.find('\n')));
    }
  }

  bool take(std::string_view token) {
    peek();
    bool cutsWord = isWordByte(token.back()) && rest.size() > token.size() && isWordByte(rest[token.size()]);
    if (!rest.starts_with(token) || cutsWord)
      return false;
    rest.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!take(token))
      fail("expected `{}`", token);
  }

  std::string word() {
    peek();
    std::string text(rest.begin(), std::ranges::find_if_not(rest, isWordByte));
    if (text.empty())
      fail("expected a name");
    rest.remove_prefix(text.size());
    return text;
  }

  template <class T>
  T number(std::string_view prefix = {}) {
    if (!prefix.empty())
      expect(prefix);
    peek();
    T value{};
    auto [end, problem] = std::from_chars(rest.data(), rest.data() + rest.size(), value);
    if (problem != std::errc())
      fail("expected a number");
    rest.remove_prefix(end - rest.data());
    return value;
  }

  Attr attr() {
    peek();
    return Attr::parsePrefix(rest);
  }

  /// Reads `open item, item close`.
  void list(std::string_view open, std::string_view close, FunctionRef<void()> item) {
    expect(open);
    for (bool first = true; !take(close); first = false) {
      if (!first)
        expect(",");
      item();
    }
  }

  std::string_view rest;

private:
  static bool isWordByte(char c) {
    return c == '_' || c == '.' || std::isalnum(static_cast<unsigned char>(c));
  }
};

class TransformationParser {
public:
  TransformationParser(Scanner &in, Transformation &transformation)
      : in(in), transformation(transformation) {}

  void parseItem() {
    if (in.take("step"))
      return parseStep();
    Node node;
    if (in.take("operator"))
      node.kind = in.word();
    else
      in.expect("stage");
    node.step = step = static_cast<StepId>(in.number<uint32_t>("#"));
    in.list("(", ")", [&] { node.inputs.push_back(parseInput()); });
    in.expect("->");
    in.list("(", ")", [&] { node.outputs.push_back(declareStream()); });
    if (node.isStage())
      parseStage(node.stage);
    else
      node.settings = in.attr();
    transformation.nodes.push_back(std::move(node));
  }

private:
  template <class Id>
  Id lookUp(const std::map<std::string, Id> &names, std::string_view sigil) {
    in.expect(sigil);
    std::string name = in.word();
    auto found = names.find(name);
    if (found == names.end())
      fail("`{}{}` is not defined", sigil, name);
    return found->second;
  }

  Type parseType() {
    std::string name = in.word();
    std::optional<Type> type = typeNamed(name);
    if (!type)
      fail("`{}` is no type", name);
    return *type;
  }

  void parseStep() {
    if (in.number<size_t>("#") != transformation.steps.size())
      fail("steps must be numbered in order");
    Step &added = transformation.steps.emplace_back(Step{in.attr().text()});
    if (in.take("copy")) {
      added.copy = in.number<uint32_t>();
      added.copies = in.number<uint32_t>("of");
    }
    if (in.take("partition"))
      added.partition = in.attr().text();
  }

  Input parseInput() {
    Input input;
    do
      input.streams.push_back(lookUp(streams, "$"));
    while (in.take("|"));
    if (in.take("reads"))
      input.operands = in.number<uint32_t>();
    input.isHeld = in.take("held");
    while (in.take("after")) {
      if (in.peek() == '#')
        input.afterSteps.push_back(static_cast<StepId>(in.number<uint32_t>("#")));
      else
        input.afterStreams.push_back(lookUp(streams, "$"));
    }
    return input;
  }

  StreamId declareStream() {
    in.expect("$");
    std::string name = in.word();
    std::vector<Column> columns;
    in.list("<", ">", [&] {
      Column &column = columns.emplace_back();
      if (in.peek() == '"') {
        column.name = in.attr().text();
        in.expect(":");
      }
      column.type = parseType();
      if (in.take("=")) {
        auto port = in.number<uint32_t>();
        if (!in.rest.starts_with('.'))
          fail("expected `.`");
        in.rest.remove_prefix(1);
        column.carriedFrom = {port, in.number<uint32_t>()};
      }
    });
    return streams[name] = transformation.addStream(std::move(columns));
  }

  Ref declareValue() {
    in.expect("%");
    std::string name = in.word();
    in.expect(":");
    return values[name] = transformation.values.add(parseType());
  }

  std::vector<Ref> declareValues() {
    std::vector<Ref> declared;
    in.list("(", ")", [&] { declared.push_back(declareValue()); });
    return declared;
  }

  Ref parseOperand() {
    ValueTable &table = transformation.values;
    char next = in.peek();
    if (next == '%')
      return lookUp(values, "%");
    if (next == '"')
      return table.addConstant(Type::String, Value::ofText(in.attr().text()));
    if (next == '-' || (next >= '0' && next <= '9'))
      return table.addConstant(Type::Integer, Value::ofInteger(in.number<int64_t>()));
    if (bool flag = in.take("true"); flag || in.take("false"))
      return table.addConstant(Type::Boolean, Value::ofInteger(flag));
    Type type = parseType();
    in.expect("(");
    std::string bytes;
    Ref constant = table.addConstant(type, in.take("null") ? Value() : parseContent(type, bytes));
    in.expect(")");
    return constant;
  }

  Value parseContent(Type type, std::string &bytes) {
    if (type == Type::Number)
      return Value::ofNumber(in.number<double>());
    if (type == Type::Date || type == Type::Timestamp) {
      Value moment = Value::ofInteger(in.number<int64_t>());
      moment.size = type == Type::Timestamp ? in.number<uint32_t>(",") : 0;
      return moment;
    }
    if (type == Type::Settings)
      return Value::ofText(bytes = in.attr().print());
    if (type != Type::Binary && type != Type::BigNumber)
      fail("expected `null`");
    std::string hex = in.attr().text();
    for (size_t i = 0; i + 1 < hex.size(); i += 2) {
      unsigned char byte = 0;
      std::from_chars(&hex[i], &hex[i] + 2, byte, 16);
      bytes += static_cast<char>(byte);
    }
    return Value::ofText(bytes);
  }

  std::vector<Ref> parseOperands() {
    std::vector<Ref> operands;
    in.list("(", ")", [&] { operands.push_back(parseOperand()); });
    return operands;
  }

  void parseStage(Stage &stage) {
    values.clear();
    stage.ordered = in.take("ordered");
    in.expect("{");
    if (in.take("shared"))
      stage.sharedVariables = declareValues();
    if (in.take("setup"))
      stage.setup = parseBlock();
    in.expect("row");
    stage.parameters = declareValues();
    stage.body = parseBlock();
    if (in.take("finish"))
      stage.finish = parseBlock();
    while (in.take("function")) {
      if (in.number<size_t>("@") != stage.functions.size())
        fail("functions must be numbered in order");
      Function &function = stage.functions.emplace_back(Function{in.attr().text()});
      function.parameters = declareValues();
      in.expect("->");
      function.result = parseType();
      function.body = parseBlock();
    }
    in.expect("}");
  }

  Block parseBlock() {
    Block block;
    in.expect("{");
    while (!in.take("}")) {
      if (in.peek() == '#') {
        step = static_cast<StepId>(in.number<uint32_t>("#"));
        in.expect(":");
        continue;
      }
      Instruction instruction{.op = Op::Call, .step = step};
      if (in.peek() == '%') {
        instruction.result = declareValue();
        in.expect("=");
      }
      parseOperation(instruction);
      block.push_back(std::move(instruction));
    }
    return block;
  }

  void parseOperation(Instruction &out) {
    std::string word = in.word();
    if (word == "var" || word == "get") {
      out.op = word == "var" ? Op::Var : Op::Get;
      out.operands = {parseOperand()};
    } else if (word == "set") {
      out.op = Op::Set;
      out.operands = {parseOperand()};
      in.expect(",");
      out.operands.push_back(parseOperand());
    } else if (word == "if") {
      out.op = Op::If;
      out.operands = {parseOperand()};
      out.blocks.push_back(parseBlock());
      out.blocks.push_back(in.take("else") ? parseBlock() : Block());
    } else if (word == "block" || word == "loop") {
      out.op = word == "loop" ? Op::Loop : Op::Block;
      in.expect("^");
      out.index = labels[in.word()] = transformation.labelCount++;
      out.blocks.push_back(parseBlock());
    } else if (word == "break") {
      out.op = Op::Break;
      out.index = lookUp(labels, "^");
    } else if (word == "try") {
      out.op = Op::Try;
      out.blocks.push_back(parseBlock());
      in.expect("catch");
      out.result = declareValue();
      out.blocks.push_back(parseBlock());
    } else if (word == "count") {
      out.op = Op::Count;
      out.index = static_cast<uint32_t>(std::ranges::find(counterNames, in.word()) - counterNames.begin());
      if (out.index == counterNames.size())
        fail("there is no such counter");
    } else {
      parseCallee(word, out);
      out.operands = parseOperands();
    }
  }

  void parseCallee(const std::string &word, Instruction &out) {
    if (word == "invoke") {
      out.op = Op::Invoke;
      out.index = in.number<uint32_t>("@");
    } else if (word == "return") {
      out.op = Op::Return;
    } else if (word == "emit") {
      out.op = Op::Emit;
      out.index = indexOf(lookUp(streams, "$"));
    } else {
      out.builtin = findBuiltin(word);
      if (!out.builtin)
        fail("there is no built-in `{}`", word);
    }
  }

  Scanner &in;
  Transformation &transformation;
  StepId step{};
  std::map<std::string, StreamId> streams;
  std::map<std::string, Ref> values;
  std::map<std::string, uint32_t> labels;
};

void parseJobItem(Scanner &in, Job &job) {
  if (in.take("entry")) {
    if (in.number<size_t>("#") != job.entries.size())
      fail("entries must be numbered in order");
    job.entries.push_back({in.attr().text(), in.word(), in.attr()});
    return;
  }
  in.expect("hop");
  auto from = in.number<uint32_t>("#");
  in.expect("->");
  auto to = in.number<uint32_t>("#");
  for (Hop::When when : {Hop::When::Always, Hop::When::Success, Hop::When::Failure})
    if (in.take(spelling(when)))
      return job.hops.push_back({from, to, when});
  fail("expected `always`, `success` or `failure`");
}

Document parseDocument(Scanner &in) {
  Document document;
  document.isJob = in.take("job");
  if (!document.isJob)
    in.expect("transformation");
  document.name = in.attr().text();
  if (in.take("with"))
    document.settings = in.attr();
  in.expect("{");
  TransformationParser parser(in, document.transformation);
  while (!in.take("}")) {
    if (document.isJob)
      parseJobItem(in, document.job);
    else
      parser.parseItem();
  }
  return document;
}

} // namespace

Module parse(std::string_view text) {
  Scanner in(text);
  try {
    Module module;
    if (in.take("module"))
      module.settings = in.attr();
    while (!in.atEnd())
      module.documents.push_back(parseDocument(in));
    return module;
  } catch (const Error &error) {
    fail("{}: {}", 1 + std::ranges::count(text.substr(0, text.size() - in.rest.size()), '\n'), error.message);
  }
}

} // namespace ktrc::ir
