#include "runtime/script/object.h"

#include "runtime/base/builtin.h"
#include "runtime/base/error.h"
#include "runtime/script/stack.h"
#include "runtime/text/compare.h"

#include <sys/resource.h>

namespace ktrc {

Str ScriptObject::toString(Context &context) {
  return context.arena.copy(fmt::format("{}@{:x}", className(), static_cast<uint32_t>(hashCode(context))));
}

/// Objects move, and results must not depend on addresses, so all of a class hash alike.
int32_t ScriptObject::hashCode(Context &) { return javaHashCode(className()); }

int ScriptObject::compareTo(Context &, ScriptObject &) {
  throwClassCast(className(), "java.lang.Comparable");
}

void throwJava(std::string_view kind, std::string_view message) {
  Error error{std::string(message)};
  error.kind = kind;
  throw error;
}

void throwClassCast(Str from, Str to) {
  throwJava("java.lang.ClassCastException", fmt::format("{} cannot be cast to {}", from, to));
}

static bool areSame(const ScriptObject *a, const ScriptObject *b) noexcept { return a == b; }
static Str classNameOf(const ScriptObject &object) noexcept { return object.className(); }
static void persist() noexcept {}
KTRC_BUILTIN(object_same, areSame, Pure);
KTRC_BUILTIN(object_class_name, classNameOf, PerRun);
KTRC_BUILTIN(heap_persist, persist, Ordered);

/// Half of a thread's stack. Without a limit, threads get two megabytes.
static uintptr_t stackAllowance() {
  rlimit limit{};
  getrlimit(RLIMIT_STACK, &limit);
  return limit.rlim_cur == RLIM_INFINITY ? uintptr_t{1} << 20 : limit.rlim_cur / 2;
}

void checkStack() {
  static const uintptr_t allowance = stackAllowance();
  thread_local uintptr_t shallowest = 0;
  auto here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  shallowest = here > shallowest ? here : shallowest;
  if (shallowest - here > allowance) [[unlikely]]
    throwJava("java.lang.StackOverflowError", "too much recursion");
}
KTRC_BUILTIN(stack_check, checkStack, Mutates);

} // namespace ktrc
