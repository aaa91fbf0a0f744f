// The built-ins behind every member of a JVM class. Nothing is known of what such code does, so it runs in
// order and never ahead.
#include "runtime/base/builtin.h"
#include "runtime/jvm/classes.h"
#include "runtime/jvm/values.h"

namespace ktrc::jvm {

static jvalue perform(const Callee &callee, jobject receiver, const jvalue *arguments) {
  JNIEnv &env = jni();
  const java::Member &member = *callee.member;
  jvalue result{};
  if (member.kind == java::Member::Kind::Constructor) {
    result.l = env.NewObjectA(callee.owner, callee.method, arguments);
  } else if (member.result->storage == Type::Void) {
    receiver ? env.CallVoidMethodA(receiver, callee.method, arguments)
             : env.CallStaticVoidMethodA(callee.owner, callee.method, arguments);
  } else {
#define GET(Name, part)                                                                                      \
  result.part = callee.field ? (receiver ? env.Get##Name##Field(receiver, callee.field)                      \
                                         : env.GetStatic##Name##Field(callee.owner, callee.field))           \
                : receiver   ? env.Call##Name##MethodA(receiver, callee.method, arguments)                   \
                             : env.CallStatic##Name##MethodA(callee.owner, callee.method, arguments)
    KTRC_FOR_JNI_TYPE(*member.result, GET)
#undef GET
  }
  checkException();
  return result;
}

static Value call(Context &context, Str key, std::span<const Value> values) {
  const Callee &callee = findCallee(key);
  const java::Member &member = *callee.member;
  LocalFrame frame;
  jobject receiver = member.isStatic ? nullptr : toJava(context, {member.owner, values[0]}).l;
  values = values.subspan(member.isStatic ? 0 : 1);
  jvalue *arguments = context.arena.allocateArray<jvalue>(values.size());
  for (size_t i = 0; i < values.size(); ++i)
    arguments[i] = toJava(context, {member.parameters[i], values[i]});
  jvalue result = perform(callee, receiver, arguments);
  for (size_t i = 0; i < values.size(); ++i)
    copyBack(context, {member.parameters[i], values[i]}, arguments[i].l);
  return fromJava(context, result, *member.result);
}

static void run(Context &context, Str key, std::span<const Value> values) { call(context, key, values); }

KTRC_BUILTIN(jvm_call, call, Outside);
KTRC_BUILTIN(jvm_run, run, Outside);

} // namespace ktrc::jvm
