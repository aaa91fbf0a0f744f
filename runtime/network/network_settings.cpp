#include "runtime/network/network_settings.h"

#include "runtime/base/ascii.h"
#include "runtime/base/error.h"
#include "runtime/io/path.h"
#include "runtime/secrets/secrets.h"

#include <charconv>

namespace ktrc {

static int64_t readPositive(std::string_view name, std::string_view text, int64_t fallback) {
  text = trimAscii(text);
  int32_t number = 0;
  auto [end, fault] = std::from_chars(text.begin(), text.end(), number);
  if (!text.empty() && (fault != std::errc() || end != text.end()))
    fail("the setting {} is '{}', which is not a whole number", name, text);
  return number > 0 ? number : fallback;
}

static int64_t defaultTimeout(const Variables &variables) {
  constexpr std::string_view name = "KTRC_NETWORK_TIMEOUT";
  return readPositive(name, variables.get(name), 600'000);
}

std::string NetworkSettings::password(std::string_view key) const {
  return revealPassword(tree[key].text(), variables);
}

int64_t NetworkSettings::positive(std::string_view key, int64_t fallback) const {
  return readPositive(key, text(key), fallback);
}

int64_t NetworkSettings::connectTimeout() const {
  return positive("connectTimeout", std::min<int64_t>(30'000, defaultTimeout(variables)));
}

int64_t NetworkSettings::silenceTimeout() const {
  return positive("silenceTimeout", defaultTimeout(variables));
}

std::string NetworkSettings::authoritiesFile() const {
  std::string name = variables.get("KTRC_CA_FILE");
  return name.empty() ? name : localPath(name);
}

} // namespace ktrc
