// Objects that the steps of one run of a transformation share by name, such as counters.
#pragma once

#include "runtime/base/context.h"
#include "runtime/engine/step_run.h"

#include <map>
#include <mutex>

namespace ktrc {

/// The run's object of this name; the first step to ask gives it its value. Call it from a stage's setup,
/// whose arena keeps the object for as long as the run lasts.
template <class T>
T &sharedInRun(Context &context, const StepRun &step, Str name, const T &initial) {
  static std::mutex mutex;
  static std::map<std::pair<const Scope *, std::string>, std::weak_ptr<T>> objects;

  std::lock_guard lock(mutex);
  std::erase_if(objects, [](const auto &entry) { return entry.second.expired(); });
  std::weak_ptr<T> &known = objects[{step.scope, std::string(name)}];
  auto &kept = context.arena.make<std::shared_ptr<T>>(known.lock());
  if (!kept)
    known = kept = std::make_shared<T>(initial);
  return *kept;
}

} // namespace ktrc
