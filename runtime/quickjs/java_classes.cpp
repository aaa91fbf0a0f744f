// The members of Java's classes, as functions and properties. A class gets them when a script first meets it.
#include "runtime/base/ascii.h"
#include "runtime/java/foreign.h"
#include "runtime/quickjs/java_bridge.h"
#include "runtime/quickjs/property_order.h"

#include <algorithm>
#include <set>

namespace ktrc::quickjs {

using java::JavaType;
using java::Member;
using java::TypedValue;

/// All methods of one name, or all constructors, or a field.
class JavaBridge::Overloads {
public:
  Overloads(JavaBridge &bridge, const JavaType &owner, std::string_view name,
            std::vector<const Member *> members)
      : bridge(bridge), owner(owner), name(name), members(std::move(members)) {}

  Handle operator()(const Call &call) {
    Context &context = bridge.engine.context;
    java::Overload overload = choose(call);
    auto *arguments = context.arena.allocateArray<TypedValue>(call.size() + 1), *next = arguments;
    if (!overload.member->isStatic) {
      const TypedValue *receiver = javaValueOf(call.self);
      if (!receiver)
        fail("the Java method `{}` was called on something that is no {}", name, owner.name);
      *next++ = *receiver;
    }
    for (size_t i = 0; i < call.size(); ++i)
      *next++ = bridge.unwrap(call[i], java::parameterType(overload, i));
    return bridge.wrap(java::invoke(context, overload, {arguments, next}));
  }

private:
  java::Overload choose(const Call &call) {
    if (!members.empty() && members.front()->kind == Member::Kind::Field)
      return {members.front()};
    auto isAsBefore = [&](JSValue argument, const JavaType *type) {
      return &bridge.typeOfArgument(argument, false) == type;
    };
    if (last.member && std::ranges::equal(call.arguments, lastTypes, isAsBefore))
      return last;
    last = java::resolve(members, lastTypes = typesOf(call, false), java::Dialect::Rhino);
    java::Overload chosen =
        last.member ? last : java::resolve(members, typesOf(call, true), java::Dialect::Rhino);
    if (chosen.member)
      return chosen;
    std::string types;
    for (const JavaType *type : lastTypes)
      types += (types.empty() ? "" : ", ") + type->name;
    fail("ktrc knows no {}({}) in the Java class {}", name == "new" ? "constructor" : name, types,
         owner.name);
  }

  /// A script's array stands for whichever Java array some overload takes in its place.
  std::vector<const JavaType *> typesOf(const Call &call, bool objectsAreText) const {
    std::vector<const JavaType *> types;
    for (size_t i = 0; i < call.size(); ++i) {
      types.push_back(&bridge.typeOfArgument(call[i], objectsAreText));
      if (JS_GetClassID(call[i]) == ArrayClass)
        for (const Member *member : members)
          if (member->parameters.size() == call.size() && member->parameters[i]->item)
            types.back() = member->parameters[i];
    }
    return types;
  }

  JavaBridge &bridge;
  const JavaType &owner;
  std::string_view name;
  std::vector<const Member *> members;
  /// A place in a script nearly always passes the same types.
  std::vector<const JavaType *> lastTypes;
  java::Overload last;
};

static void gatherNames(const JavaType &type, std::set<std::string_view> &names) {
  if (java::foreignClasses)
    java::foreignClasses->defineMembers(type);
  for (const Member &member : type.members)
    if (member.kind != Member::Kind::Constructor)
      names.insert(member.name);
  for (const JavaType *supertype : type.supertypes)
    gatherNames(*supertype, names);
}

/// Rhino lets `date.time` stand for `date.getTime()`.
static std::string propertyOfGetter(std::string_view method) {
  size_t prefix = method.starts_with("get") ? 3 : method.starts_with("is") ? 2 : method.size();
  std::string property(method.substr(prefix));
  if (!property.empty())
    property[0] = asciiLower(property[0]);
  return property;
}

void JavaBridge::defineMembers(JSValue target, const JavaType &type, bool onlyStatic) {
  std::set<std::string_view> names;
  gatherNames(type, names);
  gatherNames(java::type("Object"), names);
  for (std::string_view name : names) {
    // A JVM's setter would change only a copy.
    if (names.contains("$" + std::string(name)))
      continue;
    std::vector<const Member *> members = java::findMembers(type, name);
    std::erase_if(members, [&](const Member *member) { return onlyStatic && !member->isStatic; });
    if (members.empty())
      continue;
    Overloads overloads(*this, type, name, members);
    if (members.front()->kind == Member::Kind::Field) {
      engine.defineAccessor(target, name, overloads);
      continue;
    }
    if (name.starts_with('$')) {
      if (members.front()->owner == &type)
        engine.defineMethod(target, name.substr(1), [overloads](const Call &call) mutable {
          Handle changed = overloads(call);
          const_cast<TypedValue *>(javaValueOf(call.self))->value = javaValueOf(changed)->value;
          return Handle();
        });
      continue;
    }
    engine.defineMethod(target, name, overloads);
    bool takesNothing =
        std::ranges::any_of(members, [](const Member *member) { return member->parameters.empty(); });
    if (std::string property = propertyOfGetter(name);
        takesNothing && !property.empty() && !names.contains(property))
      engine.defineAccessor(target, property, overloads);
  }
}

JSValue JavaBridge::prototypeFor(const JavaType &type) {
  if (auto known = prototypes.find(&type); known != prototypes.end())
    return known->second;
  // What a Java string or array lacks, it borrows from the script's.
  JSValue base = &type == &java::type("String") ? stringPrototype : type.item ? arrayPrototype : JS_NULL;
  Handle prototype = engine.own(JS_NewObjectProto(engine.js, base));
  defineMembers(prototype, type, false);
  engine.callPrelude("finishJavaPrototype", {prototype});
  return prototypes[&type] = prototype.release();
}

Handle JavaBridge::makeClass(const JavaType &type) {
  Handle made =
      engine.function(type.name, Overloads(*this, type, "new", java::findMembers(type, "new")), true);
  defineMembers(made, type, true);
  return made;
}

JavaBridge::JavaBridge(Engine &engine)
    : engine(engine), stringPrototype(engine.prototypeOf("String").release()) {
  engine.context.heap = &heap;
  JSClassDef objects = {.class_name = "JavaObject", .finalizer = finalize};
  checked(JS_NewClass(JS_GetRuntime(engine.js), JavaObjectClass, &objects));
  addArrays();

  engine.defineMethod(engine.host, "findJavaClass", [this](const Call &call) {
    const JavaType *type = java::findType(this->engine.text(call[0]));
    return type && type->kind == JavaType::Kind::Class ? makeClass(*type) : Handle();
  });
  engine.defineMethod(engine.host, "makeJavaArray", [&engine](const Call &call) {
    const JavaType *item = java::findType(engine.text(call[0]));
    if (!item)
      fail("an array cannot hold `{}`", engine.text(call[0]));
    return engine.java->wrap(engine.java->unwrap(call[1], java::arrayOf(*item)));
  });
  engine.defineMethod(engine.host, "javaClassOf", [&engine](const Call &call) {
    const TypedValue *held = javaValueOf(call[0]);
    return held ? engine.string(held->type->name) : Handle();
  });
  engine.defineMethod(engine.host, "isSubclass", [&engine](const Call &call) {
    const JavaType *type = java::findType(engine.text(call[0])),
                   *other = java::findType(engine.text(call[1]));
    return Handle::of(type && other && type->isSubtypeOf(*other));
  });
  engine.defineMethod(engine.host, "javaString", [&engine](const Call &call) {
    return isAbsent(call[0])
               ? Handle::null()
               : engine.java->wrap({&java::fieldType(Type::String), Value::ofText(engine.text(call[0]))});
  });
  engine.defineMethod(engine.host, "javaToPrimitive",
                      [&engine, number = JS_NewAtomString(engine.js, "number")](const Call &call) {
                        const TypedValue *held = javaValueOf(call.self);
                        return held ? engine.java->primitiveOf(*held, JS_StrictEq(engine.js, call[0], number))
                                    : Handle();
                      });
}

} // namespace ktrc::quickjs
