// JSON output. A stage makes each row's text, which starts with a comma, in parallel. The operators join
// those texts into blocks: `json.write` in files, and `json.gather` in a field.
#include "runtime/base/builtin.h"
#include "runtime/files/record_writer.h"
#include "runtime/json/scanner.h"
#include "runtime/text/compare.h"

#include <algorithm>

namespace ktrc::json {
namespace {

/// `"name":`
std::string memberStart(Str name) {
  Arena arena;
  TextBuilder text = TextBuilder::start(arena, 32);
  appendQuoted(arena, text, arena.copy(name));
  return std::string(text.view()) + ":";
}

std::string blockOpening(const StepRun &step, Str name) {
  return "{" + memberStart(step.variables.expand(name)) + "[";
}
constexpr Str blockClosing = "]}";

class RowStyle {
public:
  RowStyle(const Attr &settings, const StepRun &step) {
    const bool isOneObject = !settings["objectPerField"].flag();
    size_t index = 0;
    for (const Attr &field : settings["fields"].items()) {
      Member member = {index++, step.variables.expand(field["name"].text()), field["quoted"].flag()};
      auto same = isOneObject ? std::ranges::find(members, member.name, &Member::name) : members.end();
      (same == members.end() ? members.emplace_back() : *same) = member;
    }
    if (isOneObject)
      orderAsHashMap();
    const bool isWholeBlock = settings["block"].isSet();
    std::string before = isWholeBlock ? blockOpening(step, settings["block"].text()) + "{" : ",{";
    for (Member &member : members) {
      member.start = std::exchange(before, isOneObject ? "," : "},{") + memberStart(member.name);
      member.start.reserve(member.start.size() + overread);
    }
    ending = (members.empty() ? before : "") + "}" + std::string(isWholeBlock ? blockClosing : "");
  }

  Str write(Arena &arena, std::span<const Value> texts) const {
    TextBuilder out = TextBuilder::start(arena, 64 * members.size());
    auto append = [&](Str text) {
      copyInBlocks(out.reserve(arena, text.size()), text);
      out.size += text.size();
    };
    for (const Member &member : members) {
      append(member.start);
      const Value &value = texts[member.index];
      if (member.isQuoted && !value.isNull())
        appendQuoted(arena, out, value.text());
      else if (value.isNull() || value.text() == "NaN" || value.text().ends_with("Infinity"))
        out.append(arena, "null");
      else
        append(value.text());
    }
    out.append(arena, ending);
    return out.finish(arena);
  }

private:
  struct Member {
    size_t index;
    std::string name;
    bool isQuoted;
    std::string start;
  };

  /// Kettle's objects are Java HashMaps, which list their keys by bucket.
  void orderAsHashMap() {
    uint32_t buckets = 16;
    while (members.size() > buckets / 4 * 3)
      buckets *= 2;
    Arena padded;
    std::ranges::stable_sort(members, {}, [&](const Member &member) {
      auto hash = static_cast<uint32_t>(javaHashCode(padded.copy(member.name)));
      return (hash ^ hash >> 16) & (buckets - 1);
    });
  }

  std::vector<Member> members;
  std::string ending;
};

RowStyle &makeRowStyle(Context &context, const StepRun &step, const Attr &settings) {
  return context.arena.make<RowStyle>(settings, step);
}

Str writeRow(Context &context, const RowStyle &style, std::span<const Value> texts) {
  return style.write(context.lines, texts);
}

class JsonWriter final : public RecordWriter {
public:
  using RecordWriter::RecordWriter;

private:
  Frame frame() const override {
    return {blockOpening(step, settings["block"].text()), std::string(blockClosing), 1, false};
  }
  std::string partSuffix(int64_t part) const override {
    return settings["numbered"].flag() ? fmt::format("_{}", part) : "";
  }
};

/// A full block goes out with the carried fields of its last row, and what is left at the end with nulls.
class JsonGatherer final : public Operator {
public:
  using Operator::Operator;

  void open() override {
    opening = blockOpening(step, settings["block"].text());
    blockSize = atoll(expanded("split_every").c_str());
  }

  void consume(Work &work, size_t, const Batch &rows) override {
    for (size_t i = 0; i < rows.size; ++i) {
      work.context.origin = rows.origins[i];
      if (gathered++ == 0)
        block = opening;
      block += rows.row(i)->text().substr(gathered == 1);
      if (block.size() > INT32_MAX)
        fail("the block is too large for one value");
      if (gathered == blockSize)
        carry(emit(work, rows.origins[i]), 0, rows.row(i), 0);
    }
  }

  bool produce(Work &work) override { return gathered > 0 && emit(work, 0); }

private:
  Value *emit(Work &work, uint32_t origin) {
    Value *row = work.output().append(origin);
    std::fill_n(row, work.output().width, Value());
    row[0] = Value::ofText(work.context.arena.copy(block += blockClosing));
    gathered = 0;
    return row;
  }

  std::string opening;
  int64_t blockSize = 0;
  int64_t gathered = 0;
  std::string block;
};

} // namespace

KTRC_BUILTIN(json_row_style, makeRowStyle, Reads);
KTRC_BUILTIN(json_write_row, writeRow, Reads);
KTRC_OPERATOR(json_write, JsonWriter);
KTRC_OPERATOR(json_gather, JsonGatherer);

} // namespace ktrc::json
