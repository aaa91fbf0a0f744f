#include "runtime/job/entry.h"

#include "runtime/base/ascii.h"
#include "runtime/engine/sleep.h"
#include "runtime/io/path.h"
#include "runtime/time/local_time.h"

#include <charconv>

namespace ktrc {

std::string EntryRun::path(std::string_view key) const { return localPath(expanded(key)); }

int64_t EntryRun::integer(std::string_view key, int64_t fallback) const {
  std::string text(trimAscii(expanded(key)));
  int32_t number = 0;
  auto [end, fault] = std::from_chars(text.data() + text.starts_with('+'), text.data() + text.size(), number);
  if (fault == std::errc() && *end == '\0')
    return number;
  if (!text.empty())
    log(LogLevel::Minimal, fmt::format("WARNING: '{}' is not a whole number, so {} is used", text, fallback));
  return fallback;
}

void EntryRun::error(std::string_view text) {
  log(LogLevel::Error, text);
  ++result.errors;
}

bool EntryRun::attempt(FunctionRef<void()> code) {
  try {
    code();
    return true;
  } catch (const std::exception &failure) {
    error(failure.what());
    return false;
  }
}

void EntryRun::addResultFile(const std::string &path, std::string_view type) {
  result.files[path] = {
      .type = std::string(type), .parentOrigin = job.name, .origin = name, .timestamp = currentMillis()};
}

void EntryRun::withOwnLog(FunctionRef<void(const Log &log)> code) {
  const Attr &wanted = settings["log"];
  if (!wanted.isSet())
    return code(job.log);
  std::string file = wanted["file"].text();
  if (wanted["date"].flag())
    file += formatLocalTime(currentMillis(), "_%Y%m%d");
  if (wanted["time"].flag())
    file += formatLocalTime(currentMillis(), "_%H%M%S");
  if (!wanted["extension"].text().empty())
    file += "." + wanted["extension"].text();
  file = localPath(variables.expand(file));
  if (wanted["createFolder"].flag())
    createParentFolders(file);

  Log own = job.log;
  own.level = logLevelNamed(wanted["level"].text()).value_or(LogLevel::Basic);
  own.addFile(file, wanted["append"].flag());
  code(own);
  addResultFile(file, "LOG");
}

bool EntryRun::sleep(int64_t millis) const { return sleepUnlessStopped(job, millis); }

} // namespace ktrc
