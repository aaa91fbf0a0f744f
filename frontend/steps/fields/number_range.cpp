// Number range: names the first range that holds a number. A range includes only its lower bound.
#include "frontend/lowering/step.h"
#include "frontend/lowering/values.h"
#include "runtime/base/ascii.h"

#include <fmt/core.h>

#include <charconv>

namespace ktrc::frontend {

static double readBound(const Setting &setting) {
  std::string text = setting.text();
  std::string_view number = trimAscii(text);
  number.remove_prefix(number.starts_with('+'));
  double bound = 0;
  auto [end, problem] = std::from_chars(number.begin(), number.end(), bound);
  if (problem != std::errc() || end != number.end())
    setting.error("bad-setting", fmt::format("needs a number for the bound of a range, not `{}`", text));
  return bound;
}

static void lowerNumberRange(Step &step) {
  step.transform("NumberRange001", [&](StageBuilder &b) {
    ir::Ref number = valueAs(b, b.field(step["inputField"]), Type::Number);
    std::string fallback = step["fallBackValue"].text();
    ir::Ref result = fallback.empty() ? b.null(Type::String) : b.string(fallback);
    std::vector<Setting> rules = step["rules"].all("rule");
    for (auto rule = rules.rbegin(); rule != rules.rend(); ++rule) {
      ir::Ref lower = b.number(readBound((*rule)["lower_bound"])),
              upper = b.number(readBound((*rule)["upper_bound"]));
      std::string name = (*rule)["value"].text();
      if (name.empty())
        continue;
      ir::Ref holds = b.call("boolean.and", {b.call("number.less_or_equal", {lower, number}),
                                             b.call("number.less", {number, upper})});
      result = b.call("value.select", {holds, b.string(name), result});
    }
    FieldMeta meta = step.newField(step["outputField"].text(), Type::String);
    meta.length = 255;
    b.row.add(std::move(meta), result);
  });
}
KTRC_STEP(NumberRange, lowerNumberRange);

} // namespace ktrc::frontend
