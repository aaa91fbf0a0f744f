#include "runtime/base/environment.h"

namespace ktrc {

Environment environment;

} // namespace ktrc
