// Turns an ordinary C++ function into a built-in, for native code, the interpreter and constant folding:
//
//   static int64_t byteCount(Str text) noexcept { return text.size(); }
//   KTRC_BUILTIN(string_byte_count, byteCount, Pure);
//
// The signature is read from the function. It may take `Context &` first. Then:
//
//   bool, int64_t, double, BigNumber, Date, Timestamp, Str, Bytes    a null skips the call and gives null
//   std::optional of those                                           may be null
//   T &, T *                                                         an Object; only the pointer may be null
//   TextBuilder                                                      a Builder
//   Attr                                                             Settings, parsed at each call
//   Value                                                            any type, null or not
//   std::span<const Value>, last                                     all remaining arguments
//
// A function fails by throwing Error; mark it noexcept if it cannot. Built-ins in files named *_inline.cpp
// are inlined into stages. Keep those small, with slow paths in other files and no mutable globals.
#pragma once

#include "runtime/base/attr.h"
#include "runtime/base/builtin_table.h"
#include "runtime/base/context.h"
#include "runtime/base/lane_call.h"
#include "runtime/base/registry.h"
#include "runtime/base/text_builder.h"

#include <array>

namespace ktrc {

/// How a C++ type travels in a Value. `strict` types cannot represent null.
template <class T>
struct Cell;

#define KTRC_CELL(CppType, IrType, isStrict, read, write)                                                    \
  template <>                                                                                                \
  struct Cell<CppType> {                                                                                     \
    static constexpr Type type = Type::IrType;                                                               \
    static constexpr bool strict = isStrict;                                                                 \
    static CppType get(const Value &v) { return read; }                                                      \
    static Value make(CppType x) { return write; }                                                           \
  }
KTRC_CELL(bool, Boolean, true, v.integer != 0, Value::ofInteger(x));
KTRC_CELL(int64_t, Integer, true, v.integer, Value::ofInteger(x));
KTRC_CELL(double, Number, true, v.number, Value::ofNumber(x));
KTRC_CELL(BigNumber, BigNumber, true, {v.text()}, Value::ofText(x.encoded));
KTRC_CELL(Date, Date, true, {v.integer}, Value::ofInteger(x.millis));
KTRC_CELL(Timestamp, Timestamp, true, (Timestamp{v.integer, v.size}), (Value{{x.millis}, x.nanos, 0}));
KTRC_CELL(Str, String, true, v.text(), Value::ofText(x));
KTRC_CELL(Bytes, Binary, true, {v.text()}, Value::ofText(x.view));
KTRC_CELL(TextBuilder, Builder, false, (TextBuilder{static_cast<char *>(v.object), v.size, v.tag}),
          (Value{{.object = x.data}, static_cast<uint32_t>(x.size), static_cast<uint32_t>(x.capacity)}));
KTRC_CELL(Value, Any, false, v, x);
#undef KTRC_CELL

template <class T>
struct Cell<std::optional<T>> {
  static constexpr Type type = Cell<T>::type;
  static constexpr bool strict = false;
  static std::optional<T> get(const Value &v) {
    return v.isNull() ? std::nullopt : std::optional<T>(Cell<T>::get(v));
  }
  static Value make(std::optional<T> x) { return x ? Cell<T>::make(*x) : Value(); }
};

template <class T>
struct Cell<T &> {
  static constexpr Type type = Type::Object;
  static constexpr bool strict = false;
  static T &get(const Value &v) { return *static_cast<T *>(v.object); }
  static Value make(T &x) { return Value::ofObject(&x); }
};

template <class T>
struct Cell<T *> {
  static constexpr Type type = Type::Object;
  static constexpr bool strict = false;
  static T *get(const Value &v) { return static_cast<T *>(v.object); }
  static Value make(T *x) { return x ? Value::ofObject(x) : Value(); }
};

template <>
struct Cell<const Attr &> {
  static constexpr Type type = Type::Settings;
  static constexpr bool strict = false;
  static Attr get(const Value &v) { return Attr::parse(v.text()); }
};
template <>
struct Cell<Attr> : Cell<const Attr &> {};

template <>
struct Cell<std::span<const Value>> {
  static constexpr Type type = Type::Any;
  static constexpr bool strict = false;
};

template <>
struct Cell<void> {
  static constexpr Type type = Type::Void;
};

namespace detail {

template <auto function, bool takesContext, bool cannotFail, class Result, class... Parameters>
struct Adapter {
  static constexpr std::array<Type, sizeof...(Parameters)> parameters = {Cell<Parameters>::type...};

  template <class T, size_t index>
  [[gnu::always_inline]] static decltype(auto) argument(const Value *arguments, uint32_t count) {
    if constexpr (std::is_same_v<T, std::span<const Value>>)
      return T(arguments + index, count - index);
    else
      return Cell<T>::get(arguments[index]);
  }

  template <size_t... index>
  [[gnu::always_inline]] static Value apply([[maybe_unused]] Context &context,
                                            [[maybe_unused]] const Value *arguments,
                                            [[maybe_unused]] uint32_t count, std::index_sequence<index...>) {
    if (((Cell<Parameters>::strict && arguments[index].isNull()) || ...))
      return {};
    auto invoke = [&]() __attribute__((always_inline)) -> Result {
      if constexpr (takesContext) {
        [[clang::always_inline]] return function(context, argument<Parameters, index>(arguments, count)...);
      } else {
        [[clang::always_inline]] return function(argument<Parameters, index>(arguments, count)...);
      }
    };
    if constexpr (std::is_void_v<Result>)
      return invoke(), Value();
    else
      return Cell<Result>::make(invoke());
  }

  [[gnu::always_inline]] static void call(Context &context, const Value *arguments, uint32_t count,
                                          Value &out) {
    // Stored field by field, so that the fields stay apart in registers once this is inlined.
    Value result = apply(context, arguments, count, std::index_sequence_for<Parameters...>());
    out.integer = result.integer;
    out.size = result.size;
    out.tag = result.tag;
  }

  static void callLanes(Context &context, LaneCall &lanes) {
    std::array<LaneValues, parameters.size()> sources;
    for (size_t i = 0; i < sources.size(); ++i)
      sources[i] = lanes.arguments[i];
    const LaneValues results = lanes.results;
    for (uint64_t pending = lanes.lanes; pending != 0; pending &= pending - 1) {
      int lane = std::countr_zero(pending);
      if constexpr (!cannotFail) {
        lanes.lanes = pending;
        context.origin = lanes.origins[lane];
      }
      std::array<Value, parameters.size()> arguments;
      for (size_t i = 0; i < sources.size(); ++i) {
        const Value &source = sources[i][lane];
        arguments[i] = {{source.integer}, source.size, source.tag};
      }
      call(context, arguments.data(), parameters.size(), results[lane]);
    }
  }

  static constexpr Builtin row(std::string_view name, Builtin::Function *entry, Effect effect) {
    constexpr bool variadic = (std::is_same_v<Parameters, std::span<const Value>> || ...);
    return {name, entry, parameters, Cell<Result>::type, effect, !cannotFail, variadic};
  }
};

template <auto function, class Signature = decltype(function)>
struct AdapterFor;
template <auto function, class Result, class... Parameters, bool cannotFail>
struct AdapterFor<function, Result (*)(Parameters...) noexcept(cannotFail)>
    : Adapter<function, false, cannotFail, Result, Parameters...> {};
template <auto function, class Result, class... Parameters, bool cannotFail>
struct AdapterFor<function, Result (*)(Context &, Parameters...) noexcept(cannotFail)>
    : Adapter<function, true, cannotFail, Result, Parameters...> {};

} // namespace detail
} // namespace ktrc

#define KTRC_BUILTIN_FUNCTION(name, function)                                                                \
  extern "C" void ktrc_##name(::ktrc::Context &context, const ::ktrc::Value *arguments, uint32_t count,      \
                              ::ktrc::Value &result) {                                                       \
    ::ktrc::detail::AdapterFor<function>::call(context, arguments, count, result);                           \
  }

#ifdef KTRC_HOT
#define KTRC_LANE_BUILTIN(name, function)                                                                    \
  KTRC_TABLE_ROW(ktrc_lane_builtins, ::ktrc::LaneBuiltin)                                                    \
  lanes_##name = {ktrc_##name, ::ktrc::detail::AdapterFor<function>::callLanes};
#else
#define KTRC_LANE_BUILTIN(name, function)
#endif

#ifdef KTRC_BITCODE
#define KTRC_BUILTIN(name, function, effect) KTRC_BUILTIN_FUNCTION(name, function) static_assert(true)
#else
#define KTRC_BUILTIN(name, function, effect)                                                                 \
  KTRC_BUILTIN_FUNCTION(name, function)                                                                      \
  KTRC_LANE_BUILTIN(name, function)                                                                          \
  KTRC_TABLE_ROW(ktrc_builtins, ::ktrc::Builtin)                                                             \
  builtin_##name = ::ktrc::detail::AdapterFor<function>::row(#name, ktrc_##name, ::ktrc::Effect::effect)
#endif
