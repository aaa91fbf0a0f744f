#include "runtime/quickjs/engine.h"

#include "runtime/javascript/numbers.h"
#include "runtime/quickjs/compile.h"
#include "runtime/quickjs/java_bridge.h"
#include "runtime/quickjs/property_order.h"

#include <sys/resource.h>

namespace ktrc::quickjs {

/// Threads get a stack of the soft limit's size, or 2 MB if there is none. Scripts may use half.
static size_t stackForScripts() {
  rlimit limit;
  bool isLimited = getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
  return (isLimited ? limit.rlim_cur : size_t{2} << 20) / 2;
}

Engine::Engine(StepRun &step) : step(step), js(newContext(allocator)) {
  JSRuntime *runtime = JS_GetRuntime(js);
  JS_SetContextOpaque(js, this);
  JS_SetRuntimeOpaque(runtime, this);
  JS_SetMaxStackSize(runtime, stackForScripts());
  JS_SetInterruptHandler(
      runtime, [](JSRuntime *, void *scope) -> int { return static_cast<Scope *>(scope)->isStopped(); },
      step.scope);
  global = JS_GetGlobalObject(js);
  host = JS_NewObject(js);
  lengthAtom = atom("length");
  define(global, "$ktrc", copy(host));
  java = std::make_unique<JavaBridge>(*this);
  for (auto *add : {addDates, addJson, addPropertyOrder, addRegexes, addRunObjects, addScriptLoading,
                    addStandardFunctions})
    add(*this);
}

Engine::~Engine() {
  natives.clear();
  java->releaseScriptValues();
}

void Engine::enter(Context &batch) {
  JS_UpdateStackTop(JS_GetRuntime(js));
  context.morsel = lasting.morsel = batch.morsel;
  context.step = batch.step;
  context.arena.reset();
  java->collectIfDue();
}

Handle Engine::load(std::string_view bytecode) {
  return own(JS_ReadObject(js, reinterpret_cast<const uint8_t *>(bytecode.data()), bytecode.size(),
                           JS_READ_OBJ_BYTECODE));
}

Str Engine::text(JSValue value, Arena &arena) {
  size_t size;
  const char *bytes = JS_ToCStringLen(js, &size, value);
  if (!bytes)
    throw Thrown();
  Str copied = arena.copy({bytes, size});
  JS_FreeCString(js, bytes);
  return copied;
}

double Engine::number(JSValue value) {
  // Rhino reads `0b1` and `0x1Fz` unlike QuickJS.
  if (JS_IsString(value) || JS_GetClassID(value) == StringWrapperClass)
    return javascript::textNumber(text(value));
  double result;
  checked(JS_ToFloat64(js, &result, value));
  return result;
}

uint32_t Engine::lengthOf(JSValue array) {
  uint32_t length;
  checked(JS_ToUint32(js, &length, get(array, lengthAtom)));
  return length;
}

void Engine::put(JSValue object, const char *name, Handle value) {
  checked(JS_DefinePropertyValueStr(js, object, name, value.release(), JS_PROP_C_W_E));
}

void Engine::putItem(JSValue array, size_t index, Handle value) {
  checked(JS_DefinePropertyValueUint32(js, array, index, value.release(), JS_PROP_C_W_E));
}

void Engine::define(JSValue object, std::string_view name, Handle value) {
  checked(JS_DefinePropertyValue(js, object, atom(name), value.release(),
                                 JS_PROP_CONFIGURABLE | JS_PROP_WRITABLE));
}

void Engine::defineMethod(JSValue object, std::string_view name, Native native) {
  define(object, name, function(name, std::move(native)));
}

void Engine::defineAccessor(JSValue object, std::string_view name, Native getter, Native setter) {
  Handle write = setter ? function(name, std::move(setter)) : Handle();
  checked(JS_DefinePropertyGetSet(js, object, atom(name), function(name, std::move(getter)).release(),
                                  write.release(), JS_PROP_CONFIGURABLE));
}

JSValue Engine::defineClass(ClassId id, const char *name, JSClassFinalizer *finalizer, Native construct) {
  JSClassDef definition = {.class_name = name, .finalizer = finalizer};
  checked(JS_NewClass(JS_GetRuntime(js), id, &definition));
  Handle prototype = own(JS_NewObject(js)), constructor = function(name, std::move(construct), true);
  JS_SetConstructor(js, constructor, prototype);
  JS_SetClassProto(js, id, copy(prototype).release());
  define(global, name, std::move(constructor));
  return prototype;
}

Handle Engine::function(std::string_view name, Native native, bool constructs) {
  if (natives.size() > INT16_MAX)
    throw Error("the script uses too many Java classes", Severity::Fatal);
  natives.push_back(std::move(native));
  return own(JS_NewCFunctionMagic(js, dispatch, std::string(name).c_str(), 0,
                                  constructs ? JS_CFUNC_constructor_or_func_magic : JS_CFUNC_generic_magic,
                                  static_cast<int>(natives.size() - 1)));
}

Handle Engine::call(JSValue function, std::initializer_list<JSValue> arguments, JSValue self) {
  return own(JS_Call(js, function, self, static_cast<int>(arguments.size()),
                     const_cast<JSValue *>(arguments.begin())));
}

Handle Engine::callPrelude(const char *name, std::initializer_list<JSValue> arguments) {
  return call(get(host, name), arguments);
}

JSValue Engine::dispatch(JSContext *js, JSValue self, int count, JSValue *arguments, int index) {
  constexpr size_t mostScratch = size_t{1} << 20;
  Engine &engine = of(js);
  if (engine.depth++ == 0 && engine.context.arena.footprint() > mostScratch)
    engine.context.arena.reset();
  JSValue result = JS_EXCEPTION;
  try {
    result = engine.natives[index]({self, {arguments, static_cast<size_t>(count)}}).release();
  } catch (...) {
    engine.throwCurrentException();
  }
  --engine.depth;
  return result;
}

bool Engine::shield(FunctionRef<void()> code) noexcept {
  try {
    code();
    return true;
  } catch (...) {
    throwCurrentException();
    return false;
  }
}

void Engine::raise(std::string_view kind, std::string message) {
  Error error(std::move(message));
  error.kind = kind;
  throw error;
}

void Engine::throwCurrentException() noexcept {
  auto convert = [&](const Error &error) {
    try {
      JS_Throw(js, callPrelude("makeError", {string(error.kind), string(error.message)}).release());
    } catch (const Thrown &) {
      // The stack is full, which is an exception in its turn.
    }
    if (error.severity != Severity::Catchable) {
      fatal = error;
      JS_SetUncatchableException(js, true);
    }
  };
  try {
    throw;
  } catch (const Thrown &) {
  } catch (const Error &error) {
    convert(error);
  } catch (const std::exception &other) {
    convert(Error(other.what(), Severity::Fatal));
  }
}

Error Engine::takeError() {
  Handle thrown = own(JS_GetException(js));
  if (step.scope->isStopped())
    return Error({}, Severity::Stop);
  Error error({}, fatal ? fatal->severity : Severity::Catchable);
  fatal.reset();
  try {
    error.message = text(callPrelude("describeError", {thrown}));
  } catch (const Thrown &) {
    own(JS_GetException(js));
    error.message = "the script threw a value that has no text";
  }
  return error;
}

} // namespace ktrc::quickjs
