// Merge join and Multiway merge join: joins of inputs that are sorted on their keys.
#include "frontend/steps/relational/keyed_rows.h"
#include "runtime/base/split.h"

#include <fmt/core.h>

#include <algorithm>

namespace ktrc::frontend {
namespace {

struct JoinInput {
  std::string name;
  Rows rows;
  /// The positions of the key's fields.
  std::vector<size_t> key;
};

} // namespace

/// Keys compare as the first input's do, except that Integers yield to Numbers.
static Layout commonKey(const std::vector<JoinInput> &inputs) {
  Layout common;
  for (size_t position : inputs.front().key)
    common.push_back(inputs.front().rows.layout[position]);
  for (const JoinInput &input : inputs)
    for (size_t i = 0; i < common.size(); ++i) {
      Type other = input.rows.layout[input.key[i]].type;
      if (common[i].type == Type::Void || (common[i].type == Type::Integer && other == Type::Number))
        common[i].type = other;
    }
  return common;
}

static void join(Step &step, const std::vector<JoinInput> &inputs, Attr settings) {
  Layout common = commonKey(inputs);
  std::vector<Rows> keyed;
  Attr names = Attr::list();
  for (const JoinInput &input : inputs) {
    names.add(input.name);
    keyed.push_back(withKey(step, input.rows, [&](StageBuilder &b) {
      std::vector<Field> fields;
      for (size_t i = 0; i < common.size(); ++i)
        fields.push_back(comparedAs(b, b.row.fields[input.key[i]], common[i]));
      return makeKey(b, fields);
    }));
  }
  step.output(step.map(mergeJoin(step, keyed, settings.set("names", names)),
                       [](StageBuilder &b) { renameClashes(b); }));
}

/// Reports keys of different lengths, unless a field that is missing has been reported already.
static bool keysAgree(const std::vector<JoinInput> &inputs, const Setting &where, bool isComplete) {
  bool agree = std::ranges::all_of(
      inputs, [&](const JoinInput &input) { return input.key.size() == inputs.front().key.size(); });
  if (!agree && isComplete)
    where.error("bad-setting", "needs the same number of key fields for each input");
  return agree;
}

static void lowerMergeJoin(Step &step) {
  std::vector<JoinInput> inputs;
  bool isComplete = true;
  for (std::string side : {"1", "2"}) {
    JoinInput &input =
        inputs.emplace_back(JoinInput{step["step" + side].text(), step.inputFrom(step["step" + side])});
    for (const Setting &key : step["keys_" + side].all("key")) {
      std::optional<size_t> position = findField(input.rows.layout, key);
      isComplete &= position.has_value();
      if (position)
        input.key.push_back(*position);
    }
  }
  size_t kind = step["join_type"].choice({"INNER", "LEFT OUTER", "RIGHT OUTER", "FULL OUTER"});
  if (keysAgree(inputs, step["keys_2"], isComplete))
    join(step, inputs, Attr::dict({{"keeps", Attr::list({(kind & 1) != 0, (kind & 2) != 0})}}));
}
KTRC_STEP(MergeJoin, lowerMergeJoin);

static bool hasDisabledHop(const Step &step, std::string_view source) {
  return std::ranges::any_of(step.document()["order"].all("hop"), [&](const Setting &hop) {
    return sameName(hop["from"].text(), source) && sameName(hop["to"].text(), step.name()) &&
           !hop["enabled"].flag(true);
  });
}

static void lowerMultiwayMergeJoin(Step &step) {
  std::vector<Setting> keys = step["keys"].all("key");
  int64_t count = step["number_input"].integer(0);
  if (count < 1 || count > std::ssize(keys))
    return step["number_input"].error("bad-setting", "needs at least one input, and keys for each");
  step["keys"].ignore();
  std::vector<JoinInput> inputs;
  bool isComplete = true;
  for (int64_t i = 0; i < count; ++i) {
    Setting source = step[fmt::format("step{}", i)];
    if (hasDisabledHop(step, source.text()))
      continue;
    JoinInput &input = inputs.emplace_back(JoinInput{source.text(), step.inputFrom(source)});
    std::string list = keys[i].text();
    for (std::string_view name : splitAtAny(list, ",")) {
      std::optional<size_t> position = indexOfField(input.rows.layout, name);
      isComplete &= position.has_value();
      if (position)
        input.key.push_back(*position);
      else
        keys[i].error("unknown-field", fmt::format("reads field `{}`, which `{}` lacks", name, input.name));
    }
  }
  std::vector<Attr> keeps(inputs.size(), step["join_type"].choice({"INNER", "FULL OUTER"}) == 1);
  if (!inputs.empty() && keysAgree(inputs, step["keys"], isComplete))
    join(step, inputs, Attr::dict({{"keeps", Attr::list(keeps)}, {"first_fastest", true}}));
}
KTRC_STEP(MultiwayMergeJoin, lowerMultiwayMergeJoin);

} // namespace ktrc::frontend
