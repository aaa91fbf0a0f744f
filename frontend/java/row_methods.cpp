// ClassStage: the native methods of rows, their layouts and their fields.
//
// A ValueMetaInterface or a FieldHelper is the number of a field, counted through all the layouts.
#include "frontend/java/class_stage.h"
#include "frontend/lowering/values.h"

#include <algorithm>

namespace ktrc::frontend::janino {

/// In the order of Kettle's type codes.
static constexpr Type typesByCode[] = {Type::Void,    Type::Number,   Type::String,    Type::Date,
                                       Type::Boolean, Type::Integer,  Type::BigNumber, Type::Any,
                                       Type::Binary,  Type::Timestamp};

Ref ClassStage::select(Ref key, size_t count, Type type, const std::function<Ref(size_t)> &code) {
  Ref none = b.null(type);
  if (std::optional<Value> known = b.constantValue(key))
    return !known->isNull() && static_cast<size_t>(known->integer) < count ? code(known->integer) : none;
  Ref result = b.variable(none);
  for (size_t i = 0; i < count; ++i)
    c.when(b.call("integer.equal", {key, b.integer(static_cast<int64_t>(i))}),
           [&] { b.set(result, code(i)); });
  return b.get(result);
}

Ref ClassStage::positionOf(Ref text, const std::vector<std::string> &names, bool ignoresCase) {
  Ref position = b.integer(-1);
  for (int64_t i = std::ssize(names); i-- > 0;) {
    Ref matches =
        c.call(ignoresCase ? "string.equal_ignoring_case" : "string.equal", {text, b.string(names[i])});
    if (!b.constantValue(matches))
      position = b.call("value.select", {matches, b.integer(i), position});
    else if (c.constantInteger(matches) == 1)
      position = b.integer(i);
  }
  return position;
}

Ref ClassStage::callLayoutMethod(std::string_view name, const Operands &arguments) {
  return select(arguments[0].value, layouts.size(), Type::Integer, [&](size_t layout) {
    if (name == "size")
      return b.integer(std::ssize(layouts[layout]));
    if (name == "indexOfValue") {
      std::vector<std::string> names;
      std::ranges::transform(layouts[layout], std::back_inserter(names), &FieldMeta::name);
      return positionOf(arguments[1].value, names, true);
    }
    int64_t first = 0;
    for (const Layout &earlier : std::span(layouts).first(layout))
      first += std::ssize(earlier);
    return b.integer(first);
  });
}

Ref ClassStage::selectField(const java::Member &method, const Operands &arguments) {
  std::vector<std::pair<size_t, size_t>> fields;
  for (size_t layout = 0; layout < layouts.size(); ++layout)
    for (size_t position = 0; position < layouts[layout].size(); ++position)
      fields.emplace_back(layout, position);
  return select(arguments[0].value, fields.size(), method.result->storage, [&](size_t i) {
    return describeField(method, fields[i].first, fields[i].second, arguments);
  });
}

Ref ClassStage::callFieldMethod(const java::Member &method, const Operands &arguments) {
  if (b.constantValue(arguments[0].value))
    return selectField(method, arguments);
  return c.invoke(&method, std::string(method.name), arguments, *method.result,
                  [&](const Operands &parameters) { b.returnFromFunction(selectField(method, parameters)); });
}

Ref ClassStage::describeField(const java::Member &method, size_t layout, size_t position,
                              const Operands &arguments) {
  FieldMeta meta = eager(layouts[layout][position]);
  std::string_view name = method.name;
  if (name == "$position")
    return b.integer(static_cast<int64_t>(position));
  if (name == "getName" || name == "getOrigin")
    return b.string(name == "getName" ? meta.name : meta.origin);
  if (name == "getType")
    return b.integer(std::ranges::find(typesByCode, meta.type) - std::begin(typesByCode));
  if (name == "getTypeDesc")
    return b.string(kettleTypeName(meta.type));
  if (name == "getLength")
    return meta.lengthAtRunTime ? b.once([&] { return meta.lengthAtRunTime(b); }) : b.integer(meta.length);
  if (name == "getPrecision")
    return b.integer(meta.type == Type::Integer || meta.type == Type::Boolean ? 0
                     : meta.type == Type::String                              ? -1
                                                                              : meta.precision);

  Field field{meta, c.fieldValue(arguments[1], meta)};
  if (name == "isNull")
    return isNullOrEmpty(b, field);
  Type wanted = method.result->storage;
  Ref value = Ref::None;
  if (wanted == meta.type || wanted == Type::String) {
    value = valueAs(b, field, wanted);
  } else {
    Ref converted = b.variable(b.null(wanted));
    b.attempt([&] { b.set(converted, valueAs(b, field, wanted)); },
              [&](Ref error) {
                c.throwNew("org.pentaho.di.core.exception.KettleValueException",
                           b.call("error.message", {error}));
              });
    value = b.get(converted);
  }
  if (wanted == Type::String && layout != OutputLayout)
    c.fieldTexts.insert(value);
  return wanted == Type::Binary && facts.has(Trait::StoresIntoBytes) ? b.call("java.bytes_copy", {value})
                                                                     : value;
}

std::optional<Operand> ClassStage::callRowMethod(std::string_view name, const Operands &arguments) {
  if (!isAmong(name, "allocateRowData createOutputRow createResizedCopy resizeArray"))
    return std::nullopt;
  Ref size = arguments.back().value, roomy = c.call("integer.add", {size, b.integer(spareItems)});
  const Operand &row = arguments[0];
  std::optional<Value> known = row.row ? std::nullopt : b.constantValue(row.value);
  if (name == "allocateRowData" || (name == "createOutputRow" && settings.clearsFields) ||
      (known && known->isNull()))
    return c.dissolvedRow(0, {}, roomy);

  // Kettle makes a new row from a null.
  Operand source = row;
  if (!row.row)
    source.value = b.choose(
        b.call("value.is_null", {row.value}), [&] { return emitArray(b, java::type("Object"), {}).value; },
        [&] { return row.value; });
  Ref length = c.lengthOf(source), isShort = c.call("integer.less", {length, size});
  std::optional<int64_t> grows = c.constantInteger(isShort);
  Ref newLength = !grows ? b.call("value.select", {isShort, roomy, length}) : *grows ? roomy : length;
  if (name != "resizeArray" || grows == 1)
    return c.copyOfRow(source, newLength);
  if (grows == 0)
    return source;
  source = {source.type, c.plain(source)};
  return Operand{
      source.type,
      b.choose(isShort, [&] { return c.copyOfRow(source, newLength).value; }, [&] { return source.value; })};
}

} // namespace ktrc::frontend::janino
