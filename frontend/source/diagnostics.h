// Errors and warnings that point into the user's files. They are collected, so that one run shows them all.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace ktrc::frontend {

struct SourceFile {
  /// As the user would write it.
  std::string path;
  /// UTF-8.
  std::string text;
};

struct Location {
  const SourceFile *file = nullptr;
  /// In bytes.
  size_t offset = 0;
  size_t length = 0;

  /// The line and column, from 1.
  std::pair<size_t, size_t> lineAndColumn() const;
};

struct Diagnostic {
  enum class Kind : uint8_t { Error, Warning, Note };

  Kind kind;
  Location location;
  /// A stable name such as "unknown-field". Those that start with "unsupported-" are gaps in ktrc.
  std::string id;
  std::string message;

  /// The message, with the source line and a caret.
  std::string render() const;
};

class Diagnostics {
public:
  /// While it lives, messages begin with its subject, such as "step `Add tax`".
  class Subject {
  public:
    /// `inputIsUnknown` mutes the errors that may only follow from an earlier one.
    Subject(Diagnostics &diagnostics, std::string subject, bool inputIsUnknown = false);
    Subject(const Subject &) = delete;
    ~Subject();

  private:
    Diagnostics &diagnostics;
    std::string previousSubject;
    bool previouslyMuted;
  };

  /// The message continues the subject: "reads field `x`, which its input lacks". Repeats are dropped.
  void error(Location location, std::string_view id, std::string_view message);
  void warning(Location location, std::string_view id, std::string_view message);
  /// Adds to the last error or warning.
  void note(Location location, std::string_view message);

  /// Says that only a run knows what stands there. Errors at that place are dropped, and for the rest of the
  /// subject so are those that may follow from it.
  void excuse(Location location);

  /// A moment in the course of reporting.
  struct Mark {
    size_t reported;
    size_t errors;
  };
  Mark mark() const { return {reported.size(), errors}; }
  /// Null if no error has been shown since.
  const Diagnostic *firstError(Mark since = {}) const;
  void rollBack(Mark to);
  /// Stops counting the errors since the mark, if all were muted.
  void forgetMuted(Mark since);

  /// Counts muted and repeated errors too.
  size_t errorCount() const { return errors; }
  std::span<const Diagnostic> all() const { return reported; }

private:
  void report(Diagnostic::Kind kind, Location location, std::string_view id, std::string_view message);

  std::vector<Diagnostic> reported;
  std::vector<Location> excused;
  size_t errors = 0;
  std::string subject;
  bool muted = false;
  bool lastWasDropped = false;
};

/// "; did you mean `x`?" for the candidate nearest to the name, or nothing if none is near.
std::string didYouMean(std::string_view name, std::span<const std::string> candidates);

} // namespace ktrc::frontend
