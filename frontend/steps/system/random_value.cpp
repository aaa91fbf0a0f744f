// Generate random value.
#include "frontend/steps/sources/declared_fields.h"

namespace ktrc::frontend {

static void lowerRandomValue(Step &step) {
  struct Kind {
    std::string_view builtin;
    int length;
    /// The code of nothing under a random key is as many random digits.
    int hexDigits = 0;
  };
  static constexpr Kind kinds[] = {{"random.fraction", 10},  {"random.integer", 10}, {"random.word", 13},
                                   {"random.time_uuid", 36}, {"random.uuid", 36},    {"random.hex", 100, 32},
                                   {"random.hex", 100, 40}};
  transformOrStart(step, [&](StageBuilder &b) {
    for (const Setting &field : step["fields"].all("field")) {
      if (field["type"].text().empty())
        field["type"].error("missing-setting", "has a field with no kind of random value");
      const Kind &kind =
          kinds[field["type"].choice({"random number", "random integer", "random string", "random uuid",
                                      "random uuid4", "random machmacmd5", "random machmacsha1"})];
      ir::Ref value =
          kind.hexDigits ? b.call(kind.builtin, {b.integer(kind.hexDigits)}) : b.call(kind.builtin);
      FieldMeta meta = step.newField(field["name"].text(), b.typeOf(value));
      meta.length = kind.length;
      meta.precision = meta.type == Type::Number ? 5 : 0;
      b.row.add(meta, value);
    }
  });
}
KTRC_STEP(RandomValue, lowerRandomValue);

} // namespace ktrc::frontend
