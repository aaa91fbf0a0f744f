// Compiler: arrays, and rows that are dissolved into variables.
//
// A variable holds a dissolved row until some use needs a real array: an index that is no constant, a value
// of another class than the field's, or a second reference. The next walk then gives it one.
#include "frontend/java/compiler.h"
#include "frontend/lowering/values.h"

namespace ktrc::frontend::janino {

FieldMeta eager(FieldMeta meta) {
  if (meta.lazySource)
    meta.formerLazyMask = std::exchange(meta.lazySource, nullptr)->mask;
  return meta;
}

Operand Compiler::dissolvedRow(size_t shape, std::vector<Ref> values, Ref length) {
  auto row =
      std::make_shared<DissolvedRow>(DissolvedRow{shape, {}, {.known = b.boolean(true)}, {.known = length}});
  for (size_t i = 0; i < shapes[shape].size(); ++i)
    row->fields.push_back({.known = i < values.size() ? values[i] : b.null(shapes[shape][i].storedType())});
  return {&java::type("Object[]"), Ref::None, nullptr, row};
}

void Compiler::keepBoxed(const Node *declaration) {
  if (declaration)
    facts.boxedRows.insert(declaration);
}

static bool isNullConstant(const ir::Builder &b, const Operand &value) {
  std::optional<Value> known = value.row ? std::nullopt : b.constantValue(value.value);
  return known && known->isNull();
}

std::shared_ptr<DissolvedRow> Compiler::holdRow(const Node &declaration, const Operand &value,
                                                bool isAssigned) {
  if (value.row && value.row->declaration) {
    // A parameter does not outlive the call, during which the caller's variable cannot change.
    bool isParameter = frame->method && declaration.offset < frame->method->body.offset;
    bool isShortLived = isParameter || frame->owner->isLibrary();
    return !isAssigned && (isShortLived || !value.row->isRebound) ? value.row : nullptr;
  }
  bool awaitsRow =
      isAssigned && !shapes.empty() && value.type == &java::type("Object[]") && isNullConstant(b, value);
  if (facts.boxedRows.contains(&declaration) || !(value.row || awaitsRow))
    return nullptr;
  auto row = std::make_shared<DissolvedRow>(value.row ? *value.row : *dissolvedRow(0, {}, b.integer(0)).row);
  row->declaration = &declaration;
  row->isRebound = isAssigned;
  for (Variable &field : row->fields)
    field = makeVariable(field.known);
  row->isPresent = makeVariable(b.boolean(!awaitsRow));
  row->length = makeVariable(row->length.known);
  return row;
}

void Compiler::assignRow(const std::shared_ptr<DissolvedRow> &row, const Operand &value) {
  if (value.row == row)
    return;
  if (isNullConstant(b, value))
    return write(row->isPresent, b.boolean(false));
  if (!value.row || value.row->declaration || value.row->shape != row->shape) {
    row->isPresent.known = Ref::None;
    return keepBoxed(row->declaration);
  }
  for (size_t i = 0; i < row->fields.size(); ++i)
    if (Ref field = value.row->fields[i].known; field != row->fields[i].known)
      write(row->fields[i], field);
  write(row->isPresent, b.boolean(true));
  write(row->length, value.row->length.known);
}

Operand Compiler::rowItem(const DissolvedRow &row, size_t index) {
  const JavaType &object = java::type("Object");
  if (index >= row.fields.size())
    return defaultOf(object);
  const FieldMeta &meta = shapes[row.shape][index];
  Ref value = materialize(b, {meta, read(row.fields[index])}).value;
  if (meta.type == Type::Binary && facts.has(Trait::StoresIntoBytes))
    value = b.call("java.bytes_copy", {value});
  return {&object, value, &java::fieldType(meta.type)};
}

Ref Compiler::boxRow(const DissolvedRow &row) {
  keepBoxed(row.declaration);
  std::vector<JavaValue> items;
  for (size_t i = 0; i < row.fields.size(); ++i) {
    if (shapes[row.shape][i].lazySource)
      facts.eagerFields.insert(i);
    items.push_back(concrete(rowItem(row, i)));
  }
  Ref array = emitArray(b, java::type("Object"), items).value;
  b.call("array.resize", {array, read(row.length), b.null(Type::Object)});
  madeArrays.insert(array);
  return array;
}

Ref Compiler::lengthOf(const Operand &array) {
  if (!array.row)
    return emitArrayLength(b, concrete(array));
  when(isNull(array), [&] { b.call("java.throw_null", {b.string("the row")}); });
  return read(array.row->length);
}

Operand Compiler::copyOfRow(const Operand &row, Ref length) {
  if (!row.row) {
    Ref copy = b.call("array.slice", {row.value, b.integer(0), lengthOf(row)});
    b.call("array.resize", {copy, length, b.null(Type::Object)});
    return {row.type, copy};
  }
  std::vector<Ref> values;
  for (const Variable &field : row.row->fields)
    values.push_back(read(field));
  return dissolvedRow(row.row->shape, std::move(values), length);
}

std::vector<Ref> Compiler::valuesOf(const Operand &row, const Layout &layout, size_t shape) {
  std::vector<Ref> values;
  Ref length = lengthOf(row);
  bool fits = row.row && row.row->shape == shape;
  Ref array = fits ? Ref::None : plain(row);
  when(call("integer.less", {length, b.integer(std::ssize(layout))}), [&] {
    throwNew("java.lang.ArrayIndexOutOfBoundsException",
             b.string("the row is too short for its " + std::to_string(layout.size()) + " fields"));
  });
  for (size_t i = 0; i < layout.size(); ++i) {
    if (fits) {
      values.push_back(read(row.row->fields[i]));
      continue;
    }
    if (layout[i].lazySource) {
      facts.eagerFields.insert(i);
      values.push_back(b.null(Type::String));
      continue;
    }
    Ref item = b.callAs(Type::Object, "array.get", {array, b.integer(static_cast<int64_t>(i))});
    values.push_back(fieldValue({&java::type("Object"), item}, layout[i]));
  }
  return values;
}

Compiler::Place Compiler::itemPlace(const Operand &array, Ref index) {
  const JavaType *item = array.type->item;
  std::optional<int64_t> known = constantInteger(index);
  if (!array.row || !array.row->declaration || !known || *known < 0) {
    JavaValue real = concrete(array);
    return {item, [=, this] { return Operand{item, emitArrayItem(b, real, index).value}; },
            [=, this](const Operand &value) {
              if (real.type->storage == Type::Binary)
                facts.learn(Trait::StoresIntoBytes);
              emitSetArrayItem(b, real, index, concrete(value));
            }};
  }

  Ref length = lengthOf(array);
  when(call("integer.less", {index, length}), {}, [&] { b.call("java.check_index", {index, length}); });
  std::shared_ptr<DissolvedRow> row = array.row;
  auto at = static_cast<size_t>(*known);
  return {item, [=, this] { return rowItem(*row, at); },
          [=, this](const Operand &value) {
            const FieldMeta *meta = at < row->fields.size() ? &shapes[row->shape][at] : nullptr;
            if (!meta || (value.actual != &java::fieldType(meta->type) && !isNullConstant(b, value)))
              keepBoxed(row->declaration);
            else if (meta->lazySource)
              facts.eagerFields.insert(at);
            else
              write(row->fields[at], fieldValue(value, *meta));
          }};
}

} // namespace ktrc::frontend::janino
