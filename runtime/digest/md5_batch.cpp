// The batch forms of `digest.md5` and `digest.md5_hex`.
#include "runtime/digest/hex.h"
#include "runtime/digest/md5_lanes.h"
#include "runtime/engine/operator.h"

namespace ktrc {
namespace {

template <bool asHex>
class Md5Batch final : public Operator {
public:
  using Operator::Operator;

  Order order() const override { return Order::Parallel; }

  void consume(Work &work, size_t, const Batch &rows) override {
    constexpr size_t resultSize = asHex ? 2 * md5Size : md5Size;
    // Hex digits grow from the front into the room of the digests that they have been made from.
    char *results = work.context.arena.allocate(rows.size * resultSize);
    char *digests = results + rows.size * (resultSize - md5Size);
    md5OfEach(rows.cells, rows.width, rows.size, digests, vectorLevel());

    Batch &output = work.output();
    std::span<const CarriedColumn> carried = node.outputs[0].carried;
    for (size_t i = 0; i < rows.size; ++i, results += resultSize) {
      if (asHex)
        writeHex(results, load16(digests + i * md5Size));
      const Value *from = rows.row(i);
      Value *to = output.append(rows.origins[i]);
      to[0] = from[0].isNull() ? Value() : Value::ofText({results, resultSize});
      for (const CarriedColumn &column : carried)
        to[column.column] = from[column.inputColumn];
    }
  }
};

} // namespace

KTRC_OPERATOR(digest_md5, Md5Batch<false>);
KTRC_OPERATOR(digest_md5_hex, Md5Batch<true>);

} // namespace ktrc
