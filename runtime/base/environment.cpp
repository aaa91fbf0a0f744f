#include "runtime/base/environment.h"

namespace ktrc {

Environment environment;
std::atomic<bool> stopRequested;

} // namespace ktrc
