// Keeps the stylesheets or schemas that rows name, so that each is compiled once. Any thread may use it.
#pragma once

#include "runtime/base/function_ref.h"

#include <map>
#include <memory>
#include <mutex>
#include <string>

namespace ktrc::xml {

template <class T>
class CompiledCache {
public:
  std::shared_ptr<T> get(std::string_view key, FunctionRef<std::shared_ptr<T>()> compile) {
    constexpr size_t mostKept = 64;
    std::lock_guard lock(mutex);
    if (auto found = kept.find(key); found != kept.end())
      return found->second;
    if (kept.size() == mostKept)
      kept.clear();
    return kept.emplace(key, compile()).first->second;
  }

private:
  std::mutex mutex;
  std::map<std::string, std::shared_ptr<T>, std::less<>> kept;
};

} // namespace ktrc::xml
