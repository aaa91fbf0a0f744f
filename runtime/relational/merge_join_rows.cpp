// `rows.merge_join` joins any number of sorted inputs on their keys.
//
//   keeps: [true, false]   whose rows come out even without a match in every other input
//   first_fastest          of rows with one key, those of the first input vary fastest, not the last
//   one_to_one             they pair off instead
//   names: ["a", "b"]      for messages
#include "runtime/base/environment.h"
#include "runtime/relational/key.h"
#include "runtime/relational/merging_operator.h"

#include <algorithm>

namespace ktrc {
namespace {

class MergeJoinRows final : public MergingOperator {
public:
  MergeJoinRows(const NodePlan &node, StepRun &step) : MergingOperator(node, step, true) {}

  void release() override {
    groupStarts.clear();
    MergingOperator::release();
  }

private:
  void start() override {
    groupStarts = cursors;
    members.resize(cursors.size());
    for (const Attr &flag : settings["keeps"].items())
      keeps.push_back(flag.flag());
    keeps.resize(cursors.size());
    checksOrder =
        !environment.tolerateUnsortedInput && std::ranges::count_if(stores, &RecordStore::recordCount) > 1;
  }

  void pick(Picks &picks) override {
    while (!picks.isFull() && (isInGroup || startGroup())) {
      for (size_t port = 0, member = 0; isKept && port < cursors.size(); ++port) {
        bool isMember = member < memberCount && members[member] == port;
        isMember ? picks.add(port, cursors[port]) : picks.addNothing();
        member += isMember;
      }
      isInGroup = isKept && !isOneToOne ? nextCombination() : advanceAll();
    }
  }

  /// Finds the inputs that stand at the least key.
  bool startGroup() {
    memberCount = 0;
    for (size_t port = 0; port < cursors.size(); ++port) {
      Record record = cursors[port].record();
      int order = !record ? 1 : memberCount == 0 ? -1 : compareKeys(record.key(), key);
      if (order < 0) {
        memberCount = 0;
        key = record.key();
      }
      if (order <= 0)
        members[memberCount++] = port;
    }
    isKept = memberCount == cursors.size();
    hasUnmatched |= memberCount > 0 && !isKept;
    if (hasUnmatched && !disorder.empty()) [[unlikely]]
      throw Error(disorder, Severity::Fatal);
    for (size_t port : std::span(members).first(memberCount)) {
      isKept |= keeps[port];
      groupStarts[port].moveTo(cursors[port]);
    }
    return memberCount > 0;
  }

  /// Returns whether the input's next record has the group's key.
  bool advance(size_t port) {
    cursors[port].advance();
    Record record = cursors[port].record();
    int order = record ? compareKeys(record.key(), key) : 1;
    if (order < 0 && checksOrder && disorder.empty()) [[unlikely]]
      disorder =
          fmt::format("the rows of `{}` are out of order, so matches may be lost: key [{}] follows [{}]. "
                      "Sort every input on its keys, in the same way, or run with "
                      "--tolerate=unsorted-input for Kettle's result",
                      settings["names"].items()[port].text(), describeKey(record.key()), describeKey(key));
    return order == 0;
  }

  bool advanceAll() {
    for (size_t port : std::span(members).first(memberCount))
      advance(port);
    return false;
  }

  /// Counts like an odometer. After the last combination, every member stands past the group.
  bool nextCombination() {
    auto portOf = [&](size_t digit) { return members[firstIsFastest ? digit : memberCount - 1 - digit]; };
    for (size_t digit = 0; digit < memberCount; ++digit)
      if (advance(portOf(digit))) {
        while (digit-- > 0)
          cursors[portOf(digit)].moveTo(groupStarts[portOf(digit)]);
        return true;
      }
    return false;
  }

  const bool firstIsFastest = settings["first_fastest"].flag();
  const bool isOneToOne = settings["one_to_one"].flag();
  std::vector<uint8_t> keeps;
  bool checksOrder = false;

  /// The group: its key, and the first `memberCount` ports that have it. Their starts keep the key alive.
  Str key;
  std::vector<size_t> members;
  size_t memberCount = 0;
  std::vector<RecordCursor> groupStarts;
  bool isInGroup = false;
  bool isKept = false;

  bool hasUnmatched = false;
  std::string disorder;
};

} // namespace

KTRC_OPERATOR(rows_merge_join, MergeJoinRows);

} // namespace ktrc
