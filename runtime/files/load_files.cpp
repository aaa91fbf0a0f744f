// Reads whole files. Each input row starts with a local path; each output row, with that file's bytes.
#include "runtime/base/builtin.h"
#include "runtime/encoding/encoding.h"
#include "runtime/engine/operator.h"
#include "runtime/io/input_file.h"

#include <deque>

namespace ktrc {
namespace {

class LoadFiles final : public Operator {
public:
  using Operator::Operator;

  Order order() const override { return Order::Parallel; }

  void consume(Work &work, size_t, const Batch &rows) override {
    constexpr size_t heldAtMost = size_t{4} << 20;
    auto &contents = work.scratch<std::deque<std::string>>();
    contents.clear();
    size_t held = 0;
    for (size_t i = 0; i < rows.size; ++i) {
      if (held > heldAtMost) {
        work.morsel.flush();
        contents.clear();
        held = 0;
      }
      work.context.origin = rows.origins[i];
      std::string path(rows.row(i)->text());
      std::string &content = contents.emplace_back(readFile(path));
      if (content.size() > INT32_MAX)
        fail("'{}' is too large for one value", path);
      content.reserve(content.size() + overread);
      held += content.size();
      Value *out = work.output().append(rows.origins[i]);
      out[0] = Value::ofText(content);
      carry(out, 0, rows.row(i), 0);
    }
  }
};

Str decode(Context &context, Str path, Bytes content, Str encodingName) {
  try {
    Encoding encoding = Encoding::named(encodingName).afterByteOrderMark(content.view);
    return encoding.decodeChecked(context.arena, content.view);
  } catch (const Error &error) {
    fail("{}: {}", path, error.message);
  }
}

} // namespace

KTRC_OPERATOR(files_load, LoadFiles);
KTRC_BUILTIN(file_decode, decode, PerRun);

} // namespace ktrc
