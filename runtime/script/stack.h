// Turns runaway recursion into an error.
#pragma once

namespace ktrc {

/// For the start of each function that may call itself. Throws a StackOverflowError.
void checkStack();

} // namespace ktrc
