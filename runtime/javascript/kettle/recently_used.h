// Keeps what is costly to make from a text, such as a mask, for scripts that do not give it as a constant.
#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

namespace ktrc::javascript {

/// For one thread.
template <class T>
class RecentlyUsed {
public:
  /// `make` gives a `std::unique_ptr<T>`. The result lasts until the next call.
  template <class Make>
  const T &get(std::string_view key, Make make) {
    for (const auto &[known, value] : entries)
      if (known == key)
        return *value;
    std::unique_ptr<T> made = make();
    if (entries.size() == capacity)
      entries.erase(entries.begin());
    return *entries.emplace_back(key, std::move(made)).second;
  }

private:
  static constexpr size_t capacity = 32;

  std::vector<std::pair<std::string, std::unique_ptr<T>>> entries;
};

} // namespace ktrc::javascript
