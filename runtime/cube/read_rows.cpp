#include "runtime/base/environment.h"
#include "runtime/cube/cube.h"
#include "runtime/engine/operator.h"
#include "runtime/io/input_file.h"
#include "runtime/io/path.h"
#include "runtime/number/big_number.h"

namespace ktrc::cube {
namespace {

class Input {
public:
  explicit Input(const std::string &path) : file(path, Compression::Gzip) {}

  bool atEnd() { return !fill(1); }

  Str bytes(size_t count) {
    if (!fill(count))
      refuse("it ends within a value");
    return Str(buffer).substr(std::exchange(at, at + count), count);
  }

  template <class T>
  T number() {
    uint64_t bits = 0;
    for (char byte : bytes(sizeof(T)))
      bits = bits << 8 | static_cast<unsigned char>(byte);
    return static_cast<T>(bits);
  }

  std::optional<Str> text() {
    auto size = number<int32_t>();
    return size < 0 ? std::nullopt : std::optional(bytes(size));
  }

  Attr fields() {
    Attr list = Attr::list();
    for (auto count = number<int32_t>(); count > 0; --count)
      list.add(field(true));
    return list;
  }

  Value value(Arena &arena, Type type) {
    if (number<bool>())
      return {};
    if (type == Type::Boolean)
      return Value::ofInteger(number<bool>());
    if (!holdsBytes(type)) {
      Value value = Value::ofInteger(number<int64_t>());
      value.size = type == Type::Timestamp ? number<uint32_t>() % 1000000 : 0;
      return value;
    }
    Str content = arena.copy(text().value_or(""));
    std::optional<BigNumber> big = type == Type::BigNumber ? big::parse(arena, content) : BigNumber{content};
    if (!big)
      refuse("a BigNumber is malformed");
    return Value::ofText(big->encoded);
  }

private:
  [[noreturn]] void refuse(Str cause) const {
    fail("cannot read the cube file '{}' at byte {}: {}", file.path(), passed + at, cause);
  }

  bool fill(size_t count) {
    constexpr size_t piece = size_t{1} << 16;
    while (buffer.size() - at < count) {
      passed += at;
      buffer.erase(0, std::exchange(at, 0));
      size_t kept = buffer.size();
      buffer.resize(kept + piece);
      buffer.resize(kept + file.read(&buffer[kept], piece));
      if (buffer.size() == kept)
        return false;
    }
    return true;
  }

  Attr field(bool mayBeLazy) {
    auto type = number<uint32_t>(), storage = number<uint32_t>();
    if (type >= std::size(storedTypes) || storedTypes[type] == Type::Void || storage > 1)
      refuse("a field's type or storage is not supported, or an older Kettle wrote the file");
    Attr description = Attr::dict({{"type", type}});
    if (storage == 1 && (!mayBeLazy || !number<bool>()))
      refuse("a lazy field does not say how to convert it");
    if (storage == 1)
      description.set("source", field(false));
    for (auto [name, form] : members) {
      std::optional<Str> found = form == 't' ? text() : std::nullopt;
      description.set(name, form == 'i'   ? Attr(number<int32_t>())
                            : form == 'f' ? Attr(number<bool>())
                                          : Attr(found.value_or("")));
    }
    return description;
  }

  InputFile file;
  std::string buffer;
  size_t at = 0;
  size_t passed = 0;
};

class CubeReader final : public Operator {
public:
  using Operator::Operator;

  void open() override {
    std::string path = localPath(expanded("file"));
    if (input.emplace(path).fields().print() != settings["fields"].print())
      fail("the cube file '{}' changed while the transformation started", path);
    if (settings["addsToResult"].flag())
      step.scope->addResultFile(path, step.name);
    int64_t limit = std::atoll(expanded("limit").c_str());
    rowsLeft = limit > 0 ? limit : INT64_MAX;
  }

  bool produce(Work &work) override {
    Batch &rows = work.output();
    rows.reserve(environment.batchRows);
    for (; rows.size < environment.batchRows && rowsLeft > 0 && !input->atEnd(); --rowsLeft, rows.append()) {
      for (Value *cell = rows.row(rows.size); Type type : node.outputs[0].types)
        *cell++ = input->value(work.context.arena, type);
      if (rows.width == 0)
        input->number<bool>();
    }
    work.count(Counter::Input, rows.size);
    return rows.size > 0;
  }

private:
  std::optional<Input> input;
  int64_t rowsLeft = 0;
};

} // namespace

Attr readFields(const std::string &path) { return Input(path).fields(); }

KTRC_OPERATOR(cube_read, CubeReader);

} // namespace ktrc::cube
