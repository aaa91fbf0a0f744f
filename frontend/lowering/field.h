// Kettle's description of a field. It exists only here: the IR sees bare types, and explicit conversions.
#pragma once

#include "frontend/source/setting.h"
#include "ir/scalar.h"

#include <functional>

namespace ktrc::ir {
class Builder;
}

namespace ktrc::frontend {

enum class Trim : uint8_t { None, Left, Right, Both };

/// Kettle's ValueMeta. An empty mask, symbol, locale, zone or encoding means the run's default.
struct FieldMeta {
  std::string name;
  /// Void is Kettle's "None": a field that is always null. Its value is a null String.
  Type type = Type::String;
  int length = -1;
  int precision = -1;
  std::string mask;
  /// A new numeric ValueMeta holds its type's default mask until a step sets or clears it, so that its length
  /// does not fill it with zeros. For such a field this is that type. It counts only while `mask` is empty.
  Type defaultMaskOf = Type::Void;
  /// Unset means the locale's symbol, as in a new ValueMeta; empty means that a step cleared it.
  std::optional<std::string> decimalSymbol;
  std::optional<std::string> groupingSymbol;
  std::optional<std::string> currencySymbol;
  Trim trim = Trim::None;
  bool outputPadding = false;
  bool lenientDate = false;
  bool lenientNumber = false;
  /// A step has chosen `lenientNumber`, so KETTLE_LENIENT_STRING_TO_NUMBER_CONVERSION no longer applies.
  bool numberLeniencyIsSet = false;
  bool caseInsensitive = false;
  /// Like `caseInsensitive`, these are left on the field by a sort, and steps that compare keys heed them.
  bool descending = false;
  std::optional<int> collatorStrength;
  std::string locale;
  std::string timeZone;
  std::string encoding;
  /// The step that made the field.
  std::string origin;
  /// Under lazy conversion the value is still the input's text, and this says how to read it.
  std::shared_ptr<const FieldMeta> lazySource;
  /// The mask of the lazy source that the field once had. Under any other, a Number prints all its digits.
  std::optional<std::string> formerLazyMask;
  /// The mask that the field kept through a change of type, which a compatibility switch drops.
  std::optional<std::string> inheritedMask;
  /// The field has this other type in a run where the step read no row. It is null then.
  std::optional<std::pair<ir::StepId, Type>> typeIfStepIsIdle;
  /// Writes setup code for a length that is known only at run time, which then replaces `length`.
  std::function<ir::Ref(ir::Builder &)> lengthAtRunTime;

  /// The IR type of the value.
  Type storedType() const { return lazySource || type == Type::Void ? Type::String : type; }
};

using Layout = std::vector<FieldMeta>;

/// A field of the current row, within a stage.
struct Field {
  FieldMeta meta;
  ir::Ref value = ir::Ref::None;
};

class Row {
public:
  /// Names match in any case, as in Kettle.
  std::optional<size_t> indexOf(std::string_view name) const;
  /// The field that the setting names. If there is none, that is reported.
  std::optional<size_t> find(const Setting &name) const;
  /// Appends a field. If its name is taken, it gets `_1`, `_2` and so on.
  void add(FieldMeta meta, ir::Ref value);
  Layout layout() const;

  std::vector<Field> fields;
};

/// Whether two field, step or entry names are the same to Kettle.
bool sameName(std::string_view a, std::string_view b);
std::optional<size_t> indexOfField(const Layout &layout, std::string_view name);
/// The field that the setting names. If there is none, that is reported.
std::optional<size_t> findField(const Layout &layout, const Setting &name);

/// Reads "String", "Integer" and so on. Empty, "-" and "None" give Void.
Type readType(const Setting &setting);
Trim readTrim(const Setting &setting);
/// Kettle's name of the type.
std::string_view kettleTypeName(Type type);

} // namespace ktrc::frontend
