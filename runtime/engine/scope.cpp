#include "runtime/engine/scope.h"

#include "runtime/base/environment.h"
#include "runtime/engine/program.h"
#include "runtime/time/time_zone.h"

#include <mutex>

namespace ktrc {

static std::mutex variablesMutex;

static Variables &liveProperties() {
  static Variables properties = environment.properties;
  return properties;
}

Variables processVariables() {
  std::lock_guard lock(variablesMutex);
  return liveProperties();
}

bool Scope::isStopped() const { return stopped || (parent ? parent->isStopped() : stopRequested.load()); }

void Result::absorb(Result &other) {
  errors += other.errors;
  for (size_t i = 0; i < lines.values.size(); ++i)
    lines.values[i] += other.lines.values[i];
  for (auto &[path, file] : other.files)
    files.insert_or_assign(path, std::move(file));
  other.files.clear();
}

void Scope::addResultFile(const std::string &path, std::string_view origin, std::string_view comment,
                          std::string_view type) {
  // Steps that are each in order may still run beside one another.
  static std::mutex mutex;
  std::lock_guard lock(mutex);
  result.files[path] = {.type = std::string(type),
                        .parentOrigin = name,
                        .origin = std::string(origin),
                        .comment = std::string(comment),
                        .timestamp = currentMillis()};
}

Variables Scope::snapshot() const {
  std::lock_guard lock(variablesMutex);
  return variables;
}

bool Scope::setVariable(Reach reach, std::string_view variable, std::optional<std::string_view> value) {
  std::lock_guard lock(variablesMutex);
  auto assign = [&](Variables &space) {
    if (value)
      space.set(variable, std::string(*value));
    else
      space.unset(variable);
  };
  if (reach == Reach::Process)
    assign(liveProperties());
  int jobsAbove = 0;
  for (Scope *scope = this; scope; scope = scope->parent) {
    assign(scope->variables);
    jobsAbove += scope != this && scope->document->isJob;
    if (reach <= Reach::GrandParentJob && jobsAbove == static_cast<int>(reach))
      return true;
  }
  return reach >= Reach::RootJob;
}

} // namespace ktrc
