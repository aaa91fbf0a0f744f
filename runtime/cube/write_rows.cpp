#include "runtime/cube/cube.h"
#include "runtime/encoding/encoding.h"
#include "runtime/engine/operator.h"
#include "runtime/io/output_file.h"
#include "runtime/io/path.h"
#include "runtime/number/big_number.h"
#include "runtime/time/civil.h"

namespace ktrc::cube {
namespace {

class CubeWriter final : public Operator {
public:
  using Operator::Operator;

  void open() override {
    if (!settings["waitsForRow"].flag())
      openFile();
  }

  Order order() const override { return Order::Exclusive; }

  void consume(Work &work, size_t, const Batch &rows) override {
    if (!file)
      openFile();
    for (size_t i = 0; i < rows.size; ++i) {
      for (const Value *cell = rows.row(i); Type type : node.inputs[0].types)
        putValue(work.context.arena, *cell++, type);
      if (rows.width == 0)
        put(1, 1);
    }
    flush();
    work.count(Counter::Output, rows.size);
  }

  bool produce(Work &) override {
    if (file)
      file->finish();
    return false;
  }

  void close(Outcome outcome) override {
    if (file && outcome == Outcome::Keep)
      file->publish();
  }

private:
  void put(int64_t number, int size) {
    while (size-- > 0)
      pending += static_cast<char>(number >> 8 * size);
  }

  void putText(Str text) {
    put(static_cast<int64_t>(text.size()), 4);
    pending += text;
  }

  void putValue(Arena &arena, Value value, Type type) {
    put(value.isNull(), 1);
    if (value.isNull())
      return;
    if (holdsBytes(type))
      return putText(type == Type::BigNumber ? big::toString(arena, {value.text()})
                     : type == Type::String  ? Encoding::utf8().encode(arena, value.text())
                                             : value.text());
    put(value.integer, type == Type::Boolean ? 1 : 8);
    if (type == Type::Timestamp)
      put(floorModulo(value.integer, millisPerSecond) * 1000000 + value.size, 4);
  }

  void openFile() {
    file.emplace(localPath(expanded("file")), OutputOptions{.compression = Compression::Gzip});
    if (settings["addsToResult"].flag())
      step.scope->addResultFile(file->path(), step.name);
    put(static_cast<int64_t>(settings["fields"].items().size()), 4);
    for (const Attr &field : settings["fields"].items()) {
      put(field["type"].integer(), 4);
      put(0, 4);
      for (auto [name, form] : members) {
        if (form != 't')
          put(field[name].integer(), form == 'i' ? 4 : 1);
        else if (field[name].text().empty())
          put(-1, 4);
        else
          putText(field[name].text());
      }
    }
    flush();
  }

  void flush() {
    file->write(pending);
    pending.clear();
  }

  std::optional<OutputFile> file;
  std::string pending;
};

} // namespace

KTRC_OPERATOR(cube_write, CubeWriter);

} // namespace ktrc::cube
