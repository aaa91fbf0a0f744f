// An instance of QuickJS, set up to behave as Kettle's Rhino does. One thread uses it at a time.
//
// What must be quick, or reaches the runtime, is a native function in this folder. The rest is JavaScript, in
// frontend/javascript/engine/prelude, which ktrc compiles along with the script. The two meet in the hidden
// global `$ktrc`.
#pragma once

#include "runtime/base/builtin_table.h"
#include "runtime/base/error.h"
#include "runtime/engine/step_run.h"
#include "runtime/quickjs/allocator.h"
#include "runtime/quickjs/handle.h"
#include "runtime/script/heap.h"

#include <deque>
#include <functional>
#include <span>

namespace ktrc::quickjs {

class JavaBridge;

/// The classes that ktrc adds to QuickJS's own, of which there are fewer than this.
enum ClassId : JSClassID { JavaObjectClass = 80, JavaArrayClass, DateClass, RegexClass, PreparedClass };

struct Call {
  JSValue operator[](size_t index) const {
    return index < arguments.size() ? arguments[index] : JS_UNDEFINED;
  }
  size_t size() const { return arguments.size(); }

  /// `this`. For a constructor it is undefined unless the call has `new`.
  JSValue self;
  std::span<JSValue> arguments;
};

/// It may throw Error or Thrown.
using Native = std::function<Handle(const Call &call)>;

class Engine {
public:
  explicit Engine(StepRun &step);
  ~Engine();

  static Engine &of(JSContext *js) { return *static_cast<Engine *>(JS_GetContextOpaque(js)); }

  /// Prepares for a row of the batch, and frees what earlier rows have left.
  void enter(Context &batch);
  /// Reads what `compile` gave. Each `run` of the result runs the script once.
  Handle load(std::string_view bytecode);
  Handle run(JSValue script) { return own(JS_EvalFunction(js, JS_DupValue(js, script))); }
  /// Clears the pending exception, and describes it with its place.
  Error takeError();

  Handle own(JSValue value) { return {js, value}; }
  Handle copy(JSValue value) { return {js, JS_DupValue(js, value)}; }
  Handle string(Str text) { return own(JS_NewStringLen(js, text.data(), text.size())); }
  Handle stringOrNull(std::optional<Str> text) { return text ? string(*text) : Handle::null(); }
  Handle array() { return own(JS_NewArray(js)); }

  /// ToString. The bytes lie in the arena, or else last until the native function returns.
  Str text(JSValue value, Arena &arena);
  Str text(JSValue value) { return text(value, context.arena); }
  double number(JSValue value);
  bool truth(JSValue value) { return JS_ToBool(js, value); }

  Handle get(JSValue object, const char *name) { return own(JS_GetPropertyStr(js, object, name)); }
  Handle get(JSValue object, JSAtom name) { return own(JS_GetProperty(js, object, name)); }
  Handle item(JSValue array, uint32_t index) { return own(JS_GetPropertyUint32(js, array, index)); }
  uint32_t lengthOf(JSValue array);
  /// Adds an enumerable property.
  void put(JSValue object, const char *name, Handle value);
  void putItem(JSValue array, size_t index, Handle value);
  /// Adds one that is not.
  void define(JSValue object, std::string_view name, Handle value);
  void defineMethod(JSValue object, std::string_view name, Native native);
  void defineAccessor(JSValue object, std::string_view name, Native getter, Native setter = {});
  /// Adds a class and its constructor, and gives its prototype.
  JSValue defineClass(ClassId id, const char *name, JSClassFinalizer *finalizer, Native construct);
  /// Lasts as long as the engine.
  JSAtom atom(std::string_view name) { return JS_NewAtomLen(js, name.data(), name.size()); }
  Handle prototypeOf(const char *constructor) { return get(get(global, constructor), "prototype"); }

  Handle function(std::string_view name, Native native, bool constructs = false);
  Handle call(JSValue function, std::initializer_list<JSValue> arguments, JSValue self = JS_UNDEFINED);
  /// Calls a built-in by its symbol, which links it.
  Value invoke(Builtin::Function *builtin, std::initializer_list<Value> arguments) {
    Value result;
    builtin(context, arguments.begin(), static_cast<uint32_t>(arguments.size()), result);
    return result;
  }
  Value textValue(JSValue value) { return Value::ofText(text(value)); }
  /// Calls a function that the prelude has put in `$ktrc`.
  Handle callPrelude(const char *name, std::initializer_list<JSValue> arguments);
  /// Runs C++ on behalf of QuickJS. False if it has left an exception pending.
  bool shield(FunctionRef<void()> code) noexcept;
  /// Throws one of the script's own errors, such as a "TypeError".
  [[noreturn]] static void raise(std::string_view kind, std::string message);

  // Nothing is freed piece by piece at the end, so this must outlive all the members below.
  Allocator allocator;
  StepRun &step;
  JSContext *js;
  JSValue global;
  /// `$ktrc`
  JSValue host;
  /// For built-ins. Its arena is emptied often, so results must be copied.
  Context context;
  /// For what is prepared once, such as a mask.
  Context lasting;
  std::unique_ptr<JavaBridge> java;

private:
  static JSValue dispatch(JSContext *js, JSValue self, int count, JSValue *arguments, int index);
  void throwCurrentException() noexcept;

  std::deque<Native> natives;
  /// How many native functions are under way.
  unsigned depth = 0;
  JSAtom lengthAtom;
  /// What the pending exception stands for, if no script may catch it.
  std::optional<Error> fatal;
};

// Each adds its part to a new engine.
void addDates(Engine &engine);
void addJson(Engine &engine);
void addKettleFunctions(Engine &engine);
void addPropertyOrder(Engine &engine);
void addRegexes(Engine &engine);
void addRunObjects(Engine &engine);
void addScriptLoading(Engine &engine);
void addStandardFunctions(Engine &engine);

/// Nothing if the value is no script's Date.
std::optional<double> timeOfDate(JSValue value);

} // namespace ktrc::quickjs
