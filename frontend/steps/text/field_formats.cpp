#include "frontend/steps/text/field_formats.h"

#include "frontend/lowering/values.h"

namespace ktrc::frontend {

void readFieldFormat(const Setting &field, FieldMeta &meta) {
  meta.length = static_cast<int>(field["length"].integer(-1));
  meta.precision = static_cast<int>(field["precision"].integer(-1));
  if (std::string mask = field["format"].text(); !mask.empty()) {
    checkMask(field["format"], mask, meta.type);
    meta.mask = mask;
  }
  meta.decimalSymbol = field["decimal"].text();
  meta.groupingSymbol = field["group"].text();
  meta.currencySymbol = field["currency"].text();
  meta.trim = readTrim(field["trim_type"]);
}

std::string readCompression(const Setting &compression, const Setting &zipped) {
  static constexpr std::string_view names[] = {"", "gzip", "zip", "", ""};
  size_t choice =
      compression.choice({"None", "GZip", "Zip", "Snappy", "Hadoop-snappy"}, zipped.flag() ? 2 : 0);
  if (choice > 2)
    compression.unsupported("Snappy compression");
  return std::string(names[choice]);
}

std::string readTimeMask(const Setting &file) {
  std::string standard =
      std::string(file["add_date"].flag() ? "_yyyyMMdd" : "") + (file["add_time"].flag() ? "_HHmmss" : "");
  std::string custom = file["date_time_format"].text();
  if (!file["SpecifyFormat"].flag() || custom.empty())
    return standard;
  checkMask(file["date_time_format"], custom, Type::Date);
  return custom;
}

} // namespace ktrc::frontend
