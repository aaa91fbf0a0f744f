// Every member and conversion in the table of Java classes gives well-typed IR.
// RUN: unit-java-table
#include "frontend/java/calls.h"
#include "ir/verifier.h"
#include "runtime/base/error.h"

using namespace ktrc;
using frontend::JavaValue;
using java::JavaType;

static int faults = 0;

/// The code returns a value and the type that it must have.
static void check(const std::string &subject, FunctionRef<JavaValue(ir::Builder &)> code) {
  ir::Module module;
  ir::Transformation &transformation = module.documents.emplace_back().transformation;
  transformation.steps.push_back({"step"});
  ir::StreamId rows = transformation.addStream();
  transformation.nodes.push_back({.outputs = {rows}, .kind = "rows.none", .settings = Attr::dict({})});
  transformation.nodes.push_back({.inputs = {{{rows}}}});
  ir::Builder b(transformation, transformation.nodes.back().stage, {});
  try {
    JavaValue result = code(b);
    ir::verify(module);
    if (result.value != ir::Ref::None && b.typeOf(result.value) != result.type->storage)
      fail("it gives a {}", typeName(b.typeOf(result.value)));
  } catch (const std::exception &problem) {
    fmt::print("{}: {}\n", subject, problem.what());
    ++faults;
  }
}

static JavaValue sample(ir::Builder &b, const JavaType &type) { return {&type, b.null(type.storage)}; }

static void checkMember(const java::Member &member) {
  check(fmt::format("{}.{} = {}", member.owner->name, member.name, member.recipe), [&](ir::Builder &b) {
    std::vector<JavaValue> arguments;
    if (!member.isStatic)
      arguments.push_back(sample(b, *member.owner));
    for (const JavaType *parameter : member.parameters)
      arguments.push_back(sample(b, *parameter));
    return emitMember(b, {&member}, arguments);
  });
}

int main() {
  for (const JavaType *owner : java::allClasses())
    for (const java::Member &member : owner->members)
      checkMember(member);

  std::vector<const JavaType *> types;
  for (const char *name :
       {"boolean", "byte", "char", "int", "long", "float", "double", "Integer", "Double", "String", "Object",
        "Number", "BigDecimal", "Date", "Timestamp", "byte[]", "String[]", "List", "null"})
    types.push_back(&java::type(name));
  size_t targets = types.size() - 1;
  for (Type storage : {Type::String, Type::Boolean, Type::Number, Type::Integer, Type::Date})
    types.push_back(&java::scriptType(storage));
  for (const JavaType *from : types) {
    check(from->name + " as text",
          [&](ir::Builder &b) { return JavaValue{&java::type("String"), emitText(b, sample(b, *from))}; });
    for (const JavaType *to : std::span(types).first(targets))
      check(from->name + " to " + to->name, [&](ir::Builder &b) {
        std::optional<ir::Ref> converted = emitConversion(b, sample(b, *from), *to);
        if (!converted && java::isAssignable(*from, *to))
          fail("there is no conversion");
        return JavaValue{to, converted.value_or(ir::Ref::None)};
      });
  }
  return faults > 0 || java::symbolsOfTable().empty();
}
