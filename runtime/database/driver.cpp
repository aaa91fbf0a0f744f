#include "runtime/database/driver.h"

#include <mutex>
#include <set>

namespace ktrc::db {

std::optional<int64_t> Cursor::generatedKey() {
  Arena arena;
  Type type = Type::Integer;
  Value key;
  return next(arena, {&type, 1}, &key) && !key.isNull() ? std::optional(key.integer) : std::nullopt;
}

void Session::runEach(std::span<const Call> calls, OnResult onResult, OnFailure onFailure) {
  for (size_t i = 0; i < calls.size(); ++i) {
    std::unique_ptr<Cursor> result;
    try {
      result = calls[i].statement->run(calls[i].parameters, Fetch::Whole);
    } catch (const Error &error) {
      if (!onFailure || error.severity != Severity::Catchable)
        throw;
      onFailure(i, error);
      continue;
    }
    if (onResult)
      onResult(i, *result);
  }
}

void Session::warnOfOtherOptions(std::string_view known) const {
  static std::mutex mutex;
  static std::set<std::string> warned;
  std::lock_guard lock(mutex);
  for (const Assignment &option : settings.options)
    if (!listsWord(known, option.name) && warned.insert(settings.name + "\n" + option.name).second)
      Log().write(LogLevel::Minimal, settings.name,
                  fmt::format("WARNING: the connection's option '{}' has no effect", option.name));
}

Column integerColumn(std::string name, int bytes) {
  return {std::move(name), Type::Integer, bytes == 1 ? 2 : bytes == 2 ? 4 : bytes <= 4 ? 9 : 15, 0};
}

Column decimalColumn(std::string name, int digits, int scale) {
  if (digits <= 0)
    return {std::move(name), Type::BigNumber};
  constexpr int mostDigits = 125;
  Type type = scale == 0 ? (digits <= 18 ? Type::Integer : Type::BigNumber)
                         : (digits <= 15 && scale <= 15 ? Type::Number : Type::BigNumber);
  return {std::move(name), type, digits > mostDigits ? -1 : digits, scale > mostDigits ? -1 : scale};
}

Column timestampColumn(std::string name, int scale, const ConnectionSettings &settings) {
  return {std::move(name), settings.hasTimestamps ? Type::Timestamp : Type::Date, scale};
}

} // namespace ktrc::db
