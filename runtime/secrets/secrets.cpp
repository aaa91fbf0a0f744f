#include "runtime/secrets/secrets.h"

#include "runtime/base/ascii.h"
#include "runtime/base/attr.h"
#include "runtime/base/environment.h"
#include "runtime/base/error.h"
#include "runtime/encoding/encoding.h"
#include "runtime/io/path.h"
#include "runtime/io/properties.h"
#include "runtime/launch/configuration.h"

#include <gmp.h>
#include <mutex>
#include <unistd.h>

namespace ktrc {

static constexpr std::string_view referenceStart = "${secret:";
static std::mutex mutex;
static Secrets known;

std::string secretReference(std::string_view name) { return fmt::format("{}{}}}", referenceStart, name); }

bool holdsSecret(std::string_view text) { return text.find(referenceStart) != text.npos; }

void addSecrets(const Secrets &secrets) {
  std::lock_guard lock(mutex);
  known.insert(secrets.begin(), secrets.end());
}

bool saveSecrets(std::string_view text, const std::string &executable) {
  std::vector<Property> wanted;
  for (const auto &[name, value] : known)
    if (std::string quoted = Attr(secretReference(name)).print();
        text.find(quoted.substr(1, quoted.size() - 2)) != text.npos)
      wanted.push_back({name, value});
  if (wanted.empty())
    return false;
  std::string path = executable + ".secrets", draft = path + ".XXXXXX";
  std::string lines =
      printProperties(wanted, "The passwords of the executable beside this file.", "Keep it private.");
  // Nobody else can open such a file at any time.
  int file = mkstemp(draft.data());
  if (file < 0 || write(file, lines.data(), lines.size()) != std::ssize(lines) || close(file) != 0 ||
      rename(draft.c_str(), path.c_str()) != 0)
    failWithErrno("write", path);
  return true;
}

static std::string secretNamed(const std::string &name) {
  std::lock_guard lock(mutex);
  std::string path = executablePath() + ".secrets";
  if (!known.contains(name) && pathExists(path))
    for (const Property &property : readProperties(path))
      known[property.key] = property.value;
  if (!known.contains(name))
    fail("the password '{}' is not in '{}'", name, path);
  return known[name];
}

std::string decodePassword(std::string_view text) {
  constexpr std::string_view prefix = "Encrypted ";
  if (!text.starts_with(prefix))
    return std::string(text == trimAscii(prefix) ? "" : text);
  std::string digits(text.substr(prefix.size())), bytes;
  std::string seedText = environment.properties.get("KETTLE_TWO_WAY_PASSWORD_ENCODER_SEED",
                                                    "0933910847463829827159347601486730416058");
  mpz_t number, seed;
  mpz_inits(number, seed, nullptr);
  if (mpz_set_str(number, digits.c_str(), 16) == 0 && mpz_set_str(seed, seedText.c_str(), 10) == 0) {
    mpz_xor(number, number, seed);
    // Two's complement, from the lowest byte up, until only the sign is left.
    for (; mpz_sgn(number) != 0 && mpz_cmp_si(number, -1) != 0; mpz_fdiv_q_2exp(number, number, 8))
      bytes.insert(bytes.begin(), static_cast<char>(mpz_fdiv_ui(number, 256)));
  }
  mpz_clears(number, seed, nullptr);
  Arena arena;
  return std::string(Encoding::named("").decode(arena, arena.copy(bytes)));
}

std::string revealPassword(std::string_view setting, const Variables &variables) {
  auto reveal = [](std::string text) {
    if (text.starts_with(referenceStart) && text.ends_with('}'))
      text = secretNamed(text.substr(referenceStart.size(), text.size() - referenceStart.size() - 1));
    return decodePassword(text);
  };
  return reveal(variables.expand(reveal(std::string(setting))));
}

} // namespace ktrc
