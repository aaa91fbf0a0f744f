#include "frontend/source/diagnostics.h"

#include "runtime/base/ascii.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

namespace ktrc::frontend {

static bool continuesCharacter(char byte) { return (byte & 0xC0) == 0x80; }

static size_t countCharacters(std::string_view text) {
  return text.size() - std::ranges::count_if(text, continuesCharacter);
}

static size_t startOfLine(std::string_view text, size_t offset) {
  return offset == 0 ? 0 : text.rfind('\n', offset - 1) + 1;
}

std::pair<size_t, size_t> Location::lineAndColumn() const {
  std::string_view before = std::string_view(file->text).substr(0, offset);
  return {1 + std::ranges::count(before, '\n'),
          1 + countCharacters(before.substr(startOfLine(before, before.size())))};
}

/// The source line, cut down to the part around the location, and a caret below it.
static std::string excerpt(Location location, size_t lineNumber) {
  constexpr size_t reach = 80;
  std::string_view text = location.file->text;
  size_t at = std::min(location.offset, text.size());
  size_t begin = std::max(startOfLine(text, at), at - std::min(at, reach));
  size_t end = std::min({text.find_first_of("\r\n", at), text.size(), at + reach});
  while (begin < at && continuesCharacter(text[begin]))
    ++begin;
  while (end < text.size() && continuesCharacter(text[end]))
    ++end;
  std::string line(text.substr(begin, end - begin));
  std::ranges::replace_if(line, [](unsigned char byte) { return byte < ' '; }, ' ');
  size_t width = countCharacters(text.substr(at, std::min(location.length, end - at)));
  return fmt::format("{:5} | {}\n      | {}^{}\n", lineNumber, line,
                     std::string(countCharacters(text.substr(begin, at - begin)), ' '),
                     std::string(std::max<size_t>(width, 1) - 1, '~'));
}

std::string Diagnostic::render() const {
  std::string text = fmt::format("{}: {}{}\n",
                                 kind == Kind::Error     ? "error"
                                 : kind == Kind::Warning ? "warning"
                                                         : "note",
                                 message, id.empty() ? "" : " [" + id + "]");
  if (!location.file)
    return "ktrc: " + text;
  auto [line, column] = location.lineAndColumn();
  return fmt::format("{}:{}:{}: {}{}", location.file->path, line, column, text, excerpt(location, line));
}

Diagnostics::Subject::Subject(Diagnostics &diagnostics, std::string subject, bool inputIsUnknown)
    : diagnostics(diagnostics), previousSubject(std::exchange(diagnostics.subject, std::move(subject))),
      previouslyMuted(std::exchange(diagnostics.muted, inputIsUnknown)) {}

Diagnostics::Subject::~Subject() {
  diagnostics.subject = std::move(previousSubject);
  diagnostics.muted = previouslyMuted;
}

void Diagnostics::report(Diagnostic::Kind kind, Location location, std::string_view id,
                         std::string_view message) {
  std::string text = subject.empty() ? std::string(message) : fmt::format("{} {}", subject, message);
  bool dependsOnInput = id.ends_with("-field") || id.ends_with("-mismatch") || id.ends_with("-type");
  auto isHere = [&](Location other) {
    return other.offset == location.offset && other.file == location.file;
  };
  lastWasDropped = std::ranges::any_of(excused, isHere) ||
                   (muted && dependsOnInput && !id.starts_with("unsupported-") && id != "unknown-type") ||
                   std::ranges::any_of(reported, [&](const Diagnostic &earlier) {
                     return isHere(earlier.location) && earlier.message == text;
                   });
  if (!lastWasDropped)
    reported.push_back({kind, location, std::string(id), std::move(text)});
}

void Diagnostics::error(Location location, std::string_view id, std::string_view message) {
  ++errors;
  report(Diagnostic::Kind::Error, location, id, message);
}

void Diagnostics::warning(Location location, std::string_view id, std::string_view message) {
  report(Diagnostic::Kind::Warning, location, id, message);
}

void Diagnostics::note(Location location, std::string_view message) {
  if (!lastWasDropped)
    reported.push_back({Diagnostic::Kind::Note, location, "", std::string(message)});
}

void Diagnostics::excuse(Location location) {
  excused.push_back(location);
  muted = true;
}

const Diagnostic *Diagnostics::firstError(Mark since) const {
  std::span<const Diagnostic> later = all().subspan(since.reported);
  auto found = std::ranges::find(later, Diagnostic::Kind::Error, &Diagnostic::kind);
  return found == later.end() ? nullptr : &*found;
}

void Diagnostics::rollBack(Mark to) {
  reported.resize(to.reported);
  errors = to.errors;
}

void Diagnostics::forgetMuted(Mark since) {
  if (!firstError(since))
    errors = since.errors;
}

static size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      size_t replaced = diagonal + (asciiLower(letter) != asciiLower(b[j - 1]));
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

std::string didYouMean(std::string_view name, std::span<const std::string> candidates) {
  const std::string *nearest = nullptr;
  size_t limit = std::min(name.size(), name.size() / 4 + 3);
  for (const std::string &candidate : candidates) {
    if (std::max(name.size(), candidate.size()) - std::min(name.size(), candidate.size()) >= limit)
      continue;
    if (size_t distance = editDistance(name, candidate); distance < limit) {
      limit = distance;
      nearest = &candidate;
    }
  }
  return nearest ? fmt::format("; did you mean `{}`?", *nearest) : std::string();
}

} // namespace ktrc::frontend
