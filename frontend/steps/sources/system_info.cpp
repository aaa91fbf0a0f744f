// Get system info: fields that tell of the clock, the run and the machine.
#include "frontend/lowering/values.h"
#include "frontend/steps/sources/declared_fields.h"
#include "runtime/base/ascii.h"
#include "runtime/base/log.h"
#include "runtime/base/split.h"
#include "runtime/engine/run_record.h"
#include "runtime/rows/setting_numbers.h"

#include <fmt/core.h>

namespace ktrc::frontend {
namespace {

constexpr std::string_view kettleBuildDate = "2020/09/07 05:09:05.000";

using Names = std::initializer_list<std::pair<std::string_view, std::string_view>>;

std::optional<std::string_view> lookUp(std::string_view name, Names names) {
  for (auto [known, meaning] : names)
    if (known == name)
      return meaning;
  return std::nullopt;
}

/// Takes the kinds in lower case. Each function gives nothing for a kind that is not its own.
class InfoReader {
public:
  InfoReader(StageBuilder &b, std::string kind) : b(b), kind(std::move(kind)) {}

  std::optional<ir::Ref> read() {
    for (auto family : {&InfoReader::ofClock, &InfoReader::ofPeriod, &InfoReader::ofDocument,
                        &InfoReader::ofRun, &InfoReader::ofPreviousResult, &InfoReader::ofMachine})
      if (std::optional<ir::Ref> value = (this->*family)())
        return value;
    return std::nullopt;
  }

private:
  ir::Ref askOnce(std::string_view builtin, std::vector<ir::Ref> arguments = {}) {
    arguments.insert(arguments.begin(), b.currentStep());
    return b.once([&] { return b.call(builtin, arguments); });
  }

  /// What the log table of the transformation, or of its job, has told.
  ir::Ref recorded(bool isOfJob, std::string_view variable, int64_t otherwise) {
    return b.once([&] {
      return b.call("run.recorded",
                    {b.currentStep(), b.boolean(isOfJob), b.string(variable), b.integer(otherwise)});
    });
  }

  ir::Ref startTime() { return askOnce("run.start_time"); }

  std::optional<ir::Ref> ofClock() {
    if (kind == "system date (variable)")
      return b.call("date.now");
    bool isOfJob = kind.starts_with("job ");
    std::string_view range = std::string_view(kind).substr(isOfJob ? 4 : 0);
    ir::Ref value = ir::Ref::None;
    // Without a log table to narrow it, the range of dates runs from Kettle's earliest date to now.
    if (range == "start date range")
      value = b.callAs(Type::Date, "value.reinterpret", {recorded(isOfJob, lastEndVariable, earliestDate)});
    else if (range == "end date range" || kind == "system date (fixed)")
      value = startTime();
    else
      return std::nullopt;
    return isOfJob ? b.call("value.select", {askOnce("run.has_caller"), value, b.null(Type::Date)}) : value;
  }

  /// `today end`, `prev quarter start`, `next week end us`, `last week open end` and so on.
  std::optional<ir::Ref> ofPeriod() {
    std::vector<std::string_view> words = splitAtAny(kind, " ");
    if (words.size() == 2)
      if (auto which = lookUp(words[0], {{"yesterday", "last"}, {"today", "this"}, {"tomorrow", "next"}}))
        words = {*which, "day", words[1]};
    // The week's "open end" is the end of the Friday of an American week.
    bool endsOnFriday = kind.ends_with("week open end");
    bool isAmerican = std::erase(words, "us") + std::erase(words, "open") > 0;
    auto isAnyOf = [](std::string_view word, std::string_view list) {
      return std::ranges::count(splitAtAny(list, " "), word) > 0;
    };
    if (words.size() != 3 || !isAnyOf(words[0], "last prev this next") ||
        !isAnyOf(words[1], "day week month quarter year") || !isAnyOf(words[2], "start end"))
      return std::nullopt;

    bool isEnd = words[2] == "end";
    int shift = (words[0] == "next" ? 1 : words[0] == "this" ? 0 : -1) + isEnd;
    auto startOf = [&](ir::Ref date, std::string_view unit, int offset) {
      return b.call("date.period_start",
                    {date, b.string(unit), b.integer(offset), b.string(isAmerican ? "en_US" : "")});
    };
    return b.once([&] {
      ir::Ref start = startOf(startTime(), words[1], shift);
      if (endsOnFriday)
        start = startOf(start, "day", -1);
      return isEnd ? b.call("date.add_elapsed", {start, b.integer(-1), b.integer(1)}) : start;
    });
  }

  std::optional<ir::Ref> ofDocument() {
    auto info = [&](std::string_view tag) {
      std::string text = b.step.document()["info"][tag].text();
      return text.empty() ? b.null(Type::String) : b.string(text);
    };
    if (kind == "transformation name")
      return info("name");
    if (kind == "transformation file name")
      return askOnce("run.file_name");
    if (kind == "user modified")
      return info("modified_user");
    if (kind == "date modified" || kind == "kettle build date")
      return b.once([&] {
        return parseText(b, kind == "date modified" ? info("modified_date") : b.string(kettleBuildDate),
                         {.name = "modified_date",
                          .type = Type::Date,
                          .mask = "yyyy/MM/dd HH:mm:ss.SSS",
                          .lenientDate = true});
      });
    return std::nullopt;
  }

  std::optional<ir::Ref> ofRun() {
    if (kind == "copy of step")
      return b.integer(b.step.copy());
    if (kind == "batch id" || kind == "job batch id")
      return recorded(kind != "batch id", batchIdVariable, 0);
    if (kind == "kettle version" || kind == "kettle build version")
      return b.string(kettleVersion);
    if (constexpr std::string_view prefix = "command line argument "; kind.starts_with(prefix))
      if (std::optional<int64_t> number = parseWholeNumber(kind.substr(prefix.size())))
        return askOnce("run.argument", {b.integer(*number - 1)});
    return std::nullopt;
  }

  std::optional<ir::Ref> ofPreviousResult() {
    constexpr std::string_view prefix = "previous result ";
    if (!kind.starts_with(prefix))
      return std::nullopt;
    // Two of the misspellings are in files that Kettle saved.
    std::optional<std::string_view> name =
        lookUp(std::string_view(kind).substr(prefix.size()), {{"result", "succeeded"},
                                                              {"is stopped", "stopped"},
                                                              {"exist status", "status"},
                                                              {"nr errors", "errors"},
                                                              {"nr rows", "rows"},
                                                              {"nr files", "files"},
                                                              {"nr lines input", "input"},
                                                              {"nr lines output", "output"},
                                                              {"nr lines read", "read"},
                                                              {"nr lines written", "written"},
                                                              {"nr lines updated", "updated"},
                                                              {"nr lines rejected", "rejected"},
                                                              {"nr lines rejeted", "rejected"}});
    if (!name)
      return std::nullopt;
    ir::Ref value = askOnce("run.previous_result", {b.string(*name)});
    return name == "succeeded" || name == "stopped" ? b.call("integer.less", {b.integer(0), value}) : value;
  }

  std::optional<ir::Ref> ofMachine() {
    if (auto builtin = lookUp(kind, {{"hostname", "system.host_name"},
                                     {"hostname real", "system.host_name"},
                                     {"ip address", "system.ip_address"},
                                     {"current pid", "system.process_id"},
                                     {"available processors", "system.processors"}}))
      return b.once([&] { return b.call(*builtin); });
    if (kind == "jvm cpu time")
      return b.call("system.cpu_millis");
    // There is no Java heap, so the process and the machine stand in for it.
    if (auto measure = lookUp(kind, {{"total physical memory size", "total"},
                                     {"jvm max memory", "total"},
                                     {"free physical memory size", "free"},
                                     {"jvm free memory", "free"},
                                     {"jvm available memory", "free"},
                                     {"jvm total memory", "process"},
                                     {"committed virtual memory size", "process"},
                                     {"total swap space size", "total swap"},
                                     {"free swap space size", "free swap"}}))
      return b.call("system.memory", {b.string(*measure)});
    return std::nullopt;
  }

  StageBuilder &b;
  std::string kind;
};

} // namespace

static void lowerSystemInfo(Step &step) {
  transformOrStart(step, [&](StageBuilder &b) {
    for (const Setting &field : namedFields(step)) {
      std::string kind = field["type"].text();
      std::optional<ir::Ref> value = InfoReader(b, asciiLower(kind)).read();
      if (!value && !kind.empty())
        field["type"].unsupported(fmt::format("the system information `{}`", kind));
      FieldMeta meta = step.newField(field["name"].text(), value ? b.typeOf(*value) : Type::Void);
      if (meta.type == Type::Integer) {
        meta.length = 10;
        meta.precision = 0;
      }
      b.row.add(meta, value ? *value : b.null(Type::String));
    }
  });
}
KTRC_STEP(SystemInfo, lowerSystemInfo);

} // namespace ktrc::frontend
