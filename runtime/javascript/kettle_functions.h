// The functions that Kettle adds to JavaScript, such as `date2str` and `getVariable`.
//
// Each is a built-in, and a row here tells a tier how to convert a script's values for it. Both tiers read
// the same rows, so they cannot disagree. What needs a tier's own values is left to the tier: `putRow`,
// `createRowCopy`, `getInputRowMeta`, `getOutputRowMeta`, `getProcessCount`, `decode`, `isDate`,
// `LoadScriptFile` and `LoadScriptFromTab`.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace ktrc::javascript {

/// What a script gets back.
enum class Gives : uint8_t {
  Undefined,
  Null,
  NotANumber,
  False,
  /// From here on, the built-in's result. If that is null, so is the script's value.
  String,
  /// From a Number or an Integer.
  Number,
  Boolean,
  /// A java.util.Date, from a Date.
  JavaDate,
  /// An array, from a `TextList *`. An item whose `data()` is null is null.
  Strings,
};

struct KettleFunction {
  std::string_view name;
  /// A letter for each parameter of the built-in. Each but `t` takes one argument of the script:
  ///
  ///   s  String, by ToString     n  Number, by ToNumber     b  Boolean, by ToBoolean
  ///   d  Date, from a script's or Java's date; anything else fails
  ///   t  the running step, as `StepRun &`
  ///
  /// Small letters guard the call: if such an argument is null it is skipped for `ifNull`, and failing that,
  /// if one is undefined, for `ifUndefined`. Capitals always convert, so `S` makes null "null", but `D` makes
  /// it a null Date. `o` is a String that is null for null and undefined, with no guard.
  /// A final `*` lets the last letter stand for any number of arguments, even none.
  std::string_view parameters;
  Gives result;
  /// As the IR spells it.
  std::string_view builtin;
  Gives ifNull = Gives::Null;
  Gives ifUndefined = Gives::Undefined;

  /// A quicker way for when the parameters from `firstFixed` on are constants, such as a mask. The built-in
  /// `prepare` takes those, once, and gives an Object that all threads share, or null if they are faulty, in
  /// which case `builtin` is called after all. `prepared` takes that Object and then the other parameters.
  uint8_t firstFixed = 0;
  std::string_view prepare = {};
  std::string_view prepared = {};
};

/// A function has a row for each number of arguments that it takes.
std::span<const KettleFunction> kettleFunctions();

} // namespace ktrc::javascript
