// Dev Raw Data Source: its whole text is one batch, again and again.
#include "runtime/streamsets/formats.h"
#include "runtime/streamsets/stage.h"

namespace ktrc::streamsets {
namespace {

class RawData final : public Origin {
public:
  using Origin::Origin;

private:
  void prepare() override {
    format.emplace(settings, *step.scope);
    stopsAfterFirst = flag("stopAfterFirstBatch");
    RecordParser &parser = lasting.make<RecordParser>(*format, text("rawData"));
    while (std::optional<RecordParser::Parsed> parsed = parser.next(lasting))
      records.emplace_back(
          Record{.root = parsed->root, .source = lasting.copy("rawData"), .number = std::ssize(records) + 1},
          parsed->problem);
  }

  bool produceBatch(Work &work) override {
    if (std::exchange(hasProduced, true) && stopsAfterFirst)
      return false;
    for (const auto &[record, problem] : records)
      problem.empty() ? emit(work, record) : reject(work, record, problem);
    return true;
  }

  std::optional<Format> format;
  std::vector<std::pair<Record, std::string>> records;
  bool stopsAfterFirst = false;
  bool hasProduced = false;
};

} // namespace

KTRC_OPERATOR(sdc_raw_data, RawData);

} // namespace ktrc::streamsets
