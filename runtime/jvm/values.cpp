#include "runtime/jvm/values.h"

#include "runtime/base/error.h"
#include "runtime/java/box.h"
#include "runtime/jvm/classes.h"
#include "runtime/number/big_number.h"

#include <typeinfo>

namespace ktrc::jvm {
namespace {

using java::JavaType;
using java::TypedValue;

class RemoteObject final : public Managed<RemoteObject> {
public:
  RemoteObject(jobject local, const JavaType &type) : reference(jni().NewGlobalRef(local)), type(type) {}
  RemoteObject(RemoteObject &&other) noexcept
      : reference(std::exchange(other.reference, nullptr)), type(other.type) {}
  ~RemoteObject() { jni().DeleteGlobalRef(reference); }

  Str className() const override { return type.name; }
  Str toString(Context &context) override { return context.arena.copy(describe(reference)); }

  int32_t hashCode(Context &) override {
    static const Method method("java/lang/Object", "hashCode", "()I");
    jint hash = jni().CallIntMethod(reference, method.id);
    checkException();
    return hash;
  }

  bool equals(Context &, ScriptObject &other) override {
    static const Method method("java/lang/Object", "equals", "(Ljava/lang/Object;)Z");
    bool equal = jni().CallBooleanMethod(reference, method.id, remoteOf(other));
    checkException();
    return equal;
  }

  jobject reference;
  const JavaType &type;
};

/// Calls a member of the table. The receiver, if any, comes first.
TypedValue callOwn(Context &context, const JavaType &owner, std::string_view name,
                   std::vector<TypedValue> values = {}) {
  std::vector<const JavaType *> types;
  for (const TypedValue &argument : std::span(values).subspan(name == "new" ? 0 : 1))
    types.push_back(argument.type);
  return java::invoke(context, java::resolve(java::findMembers(owner, name), types, java::Dialect::Java),
                      values);
}

void forEachOwnItem(Context &context, TypedValue iterable, FunctionRef<void(TypedValue)> visit) {
  TypedValue cursor = callOwn(context, *iterable.type, "iterator", {iterable});
  while (callOwn(context, *cursor.type, "hasNext", {cursor}).value.integer) {
    LocalFrame frame;
    visit(callOwn(context, *cursor.type, "next", {cursor}));
  }
}

bool isA(jobject object, const JavaType &type) { return jni().IsInstanceOf(object, classOf(type)); }

/// Takes an Iterable or an Iterator.
void forEachJavaItem(jobject source, FunctionRef<void(jobject)> visit) {
  static const Method iterator("java/lang/Iterable", "iterator", "()Ljava/util/Iterator;");
  static const Method hasNext("java/util/Iterator", "hasNext", "()Z");
  static const Method next("java/util/Iterator", "next", "()Ljava/lang/Object;");
  jobject cursor = jni().IsInstanceOf(source, iterator.owner) ? iterator(source) : source;
  while (jni().CallBooleanMethod(cursor, hasNext.id)) {
    LocalFrame frame;
    visit(next(cursor));
  }
  checkException();
}

TypedValue anyFromJava(Context &context, jobject object) {
  static const JavaType &any = java::type("Object");
  return {&any, fromJava(context, {.l = object}, any)};
}

void fillOwn(Context &context, TypedValue target, jobject source) {
  static const Method keySet("java/util/Map", "keySet", "()Ljava/util/Set;");
  static const Method get("java/util/Map", "get", "(Ljava/lang/Object;)Ljava/lang/Object;");
  bool isMap = target.type->isSubtypeOf(java::type("Map"));
  forEachJavaItem(isMap ? keySet(source) : source, [&](jobject item) {
    if (isMap)
      callOwn(context, *target.type, "put",
              {target, anyFromJava(context, item), anyFromJava(context, get(source, item))});
    else
      callOwn(context, *target.type, "add", {target, anyFromJava(context, item)});
  });
}

Value collectionFromJava(Context &context, jobject source, const JavaType &declared) {
  const JavaType &type = java::type(isA(source, java::type("Map"))   ? "LinkedHashMap"
                                    : isA(source, java::type("Set")) ? "LinkedHashSet"
                                                                     : "ArrayList");
  TypedValue copy = callOwn(context, type, "new");
  fillOwn(context, copy, source);
  return (&declared == &java::type("Iterator") ? callOwn(context, type, "iterator", {copy}) : copy).value;
}

jobject collectionToJava(Context &context, TypedValue source) {
  static const Method newMap("java/util/LinkedHashMap", "<init>", "()V"),
      newSet("java/util/LinkedHashSet", "<init>", "()V");
  static const Method newList("java/util/ArrayList", "<init>", "()V");
  static const Method put("java/util/Map", "put", "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;");
  static const Method add("java/util/Collection", "add", "(Ljava/lang/Object;)Z");
  const JavaType &type = *source.type;
  if (type.isSubtypeOf(java::type("Map"))) {
    jobject copy = newMap();
    forEachOwnItem(context, callOwn(context, type, "keySet", {source}), [&](TypedValue key) {
      put(copy, toJava(context, key), toJava(context, callOwn(context, type, "get", {source, key})));
    });
    return copy;
  }
  if (!type.isSubtypeOf(java::type("Collection")))
    fail("a {} cannot be handed to a class of the JVM", type.name);
  jobject copy = (type.isSubtypeOf(java::type("Set")) ? newSet : newList)();
  forEachOwnItem(context, source, [&](TypedValue item) { add(copy, toJava(context, item)); });
  return copy;
}

const Method &arrayGet() {
  static const Method get("java/lang/reflect/Array", "get", "(Ljava/lang/Object;I)Ljava/lang/Object;", true);
  return get;
}

jobject arrayToJava(Context &context, TypedValue array) {
  static const Method make("java/lang/reflect/Array", "newInstance", "(Ljava/lang/Class;I)Ljava/lang/Object;",
                           true);
  static const Method set("java/lang/reflect/Array", "set", "(Ljava/lang/Object;ILjava/lang/Object;)V", true);
  const JavaType &item = *array.type->item;
  jvalue length{.i = static_cast<jint>(java::arrayLength(array))};
  jobject copy = make(classOf(item), length);
  if (array.type->storage == Type::Binary) {
    jni().SetByteArrayRegion(static_cast<jbyteArray>(copy), 0, length.i,
                             reinterpret_cast<const jbyte *>(array.value.data));
    return copy;
  }
  for (jint i = 0; i < length.i; ++i) {
    LocalFrame frame;
    TypedValue each = java::arrayItem(context, array, i);
    each.type = item.isPrimitive() ? item.counterpart : &item;
    jni().CallStaticVoidMethod(set.owner, set.id, copy, i, toJava(context, each).l);
    checkException();
  }
  return copy;
}

std::vector<TypedValue> itemsFromJava(Context &context, jobject array, const JavaType &item) {
  std::vector<TypedValue> items;
  for (jint i = 0; i < jni().GetArrayLength(static_cast<jarray>(array)); ++i) {
    LocalFrame frame;
    jvalue each{.l = arrayGet()(array, jvalue{.i = i})};
    items.push_back({&item, fromJava(context, each, item.isPrimitive() ? *item.counterpart : item)});
  }
  return items;
}

Str bytesFromJava(Arena &arena, jobject array) {
  jsize length = jni().GetArrayLength(static_cast<jarray>(array));
  char *bytes = arena.allocate(length);
  jni().GetByteArrayRegion(static_cast<jbyteArray>(array), 0, length, reinterpret_cast<jbyte *>(bytes));
  return {bytes, static_cast<size_t>(length)};
}

jobject boxToJava(Context &context, TypedValue value) {
  JNIEnv &env = jni();
  jclass type = classOf(*value.type);
  auto construct = [&](const std::string &signature, jvalue argument) {
    return env.NewObjectA(type, env.GetMethodID(type, "<init>", signature.c_str()), &argument);
  };
  if (const JavaType *primitive = value.type->counterpart)
    return construct(fmt::format("({})V", jniLetter(*primitive)), toJava(context, {primitive, value.value}));
  if (value.type->storage == Type::BigNumber)
    return construct("(Ljava/lang/String;)V",
                     {.l = toJavaString(big::toString(context.arena, {value.value.text()}))});
  if (value.type->storage != Type::Date && value.type->storage != Type::Timestamp)
    fail("a {} cannot be handed to a class of the JVM", value.type->name);
  jobject date = construct("(J)V", {.j = value.value.integer});
  if (value.type->storage == Type::Timestamp)
    env.CallVoidMethod(
        date, env.GetMethodID(type, "setNanos", "(I)V"),
        static_cast<jint>((value.value.integer % 1000 + 1000) % 1000 * 1000000 + value.value.size));
  return date;
}

Value boxFromJava(Context &context, jobject box, const JavaType &type) {
  JNIEnv &env = jni();
  auto method = [&](const std::string &name, char result) {
    return env.GetMethodID(classOf(type), name.c_str(), fmt::format("(){}", result).c_str());
  };
  if (const JavaType *primitive = type.counterpart) {
    jvalue content{};
#define UNBOX(Name, member)                                                                                  \
  content.member = env.Call##Name##Method(box, method(primitive->name + "Value", jniLetter(*primitive)))
    KTRC_FOR_JNI_TYPE(*primitive, UNBOX)
#undef UNBOX
    return fromJava(context, content, *primitive);
  }
  if (type.storage == Type::BigNumber)
    return Value::ofText(big::parse(context.arena, context.arena.copy(describe(box))).value().encoded);
  Value date = Value::ofInteger(env.CallLongMethod(box, method("getTime", 'J')));
  if (type.storage == Type::Timestamp)
    date.size = env.CallIntMethod(box, method("getNanos", 'I')) % 1000000;
  return date;
}

/// Where the declared type is as vague as Object, the object's own class decides how it travels.
Value objectFromJava(Context &context, jobject object, const JavaType &declared) {
  const JavaType &actual = typeOfObject(object);
  if (isRemote(declared))
    return Value::ofObject(
        &makeObject<RemoteObject>(context, object, actual.isSubtypeOf(declared) ? actual : declared));
  if (actual.storage != Type::Object || actual.item)
    return java::convert(context, {&actual, fromJava(context, {.l = object}, actual)}, declared);
  if (&declared == &java::type("CharSequence"))
    return java::valueOf(java::boxString(context, context.arena.copy(describe(object))));
  bool isCollection = isA(object, java::type("Collection")) || isA(object, java::type("Map"));
  if (&declared == &java::type("Object") && !(isCollection && actual.name.starts_with("java.")))
    return Value::ofObject(&makeObject<RemoteObject>(context, object, isRemote(actual) ? actual : declared));
  if (!isCollection && !isA(object, java::type("Iterable")) && !isA(object, java::type("Iterator")))
    fail("a {} cannot be taken from the JVM as a {}", actual.name, declared.name);
  return collectionFromJava(context, object, declared);
}

} // namespace

char jniLetter(const JavaType &type) {
  if (!type.isPrimitive())
    return 'L';
  return type.name == "boolean" ? 'Z'
         : type.name == "long"  ? 'J'
                                : static_cast<char>(type.name[0] - 'a' + 'A');
}

jobject remoteOf(const ScriptObject &object) {
  return typeid(object) == typeid(RemoteObject) ? static_cast<const RemoteObject &>(object).reference
                                                : nullptr;
}

jvalue toJava(Context &context, TypedValue value) {
  // x86-64 is little-endian, so the widest integer sets all the narrower ones.
  if (value.type->isPrimitive())
    return jniLetter(*value.type) == 'F' ? jvalue{.f = static_cast<float>(value.value.number)}
                                         : jvalue{.j = value.value.integer};
  if (value.value.isNull())
    return {.l = nullptr};
  if (value.type->storage == Type::Object)
    if (jobject remote = remoteOf(*java::objectIn(value.value)))
      return {.l = remote};
  value = java::withActualType(value);
  if (value.type->item)
    return {.l = arrayToJava(context, value)};
  if (value.type->isSubtypeOf(java::type("CharSequence")))
    return {.l = toJavaString(java::textOf(context, value))};
  return {.l = (value.type->storage == Type::Object ? collectionToJava : boxToJava)(context, value)};
}

Value fromJava(Context &context, jvalue value, const JavaType &type) {
  switch (jniLetter(type)) {
  case 'V':
    return {};
  case 'Z':
    return Value::ofInteger(value.z);
  case 'B':
    return Value::ofInteger(value.b);
  case 'C':
    return Value::ofInteger(value.c);
  case 'S':
    return Value::ofInteger(value.s);
  case 'I':
    return Value::ofInteger(value.i);
  case 'J':
    return Value::ofInteger(value.j);
  case 'F':
    return Value::ofNumber(value.f);
  case 'D':
    return Value::ofNumber(value.d);
  default:
    break;
  }
  if (!value.l)
    return {};
  if (type.storage == Type::String || type.storage == Type::Binary)
    return Value::ofText(
        (type.storage == Type::String ? fromJavaString : bytesFromJava)(context.arena, value.l));
  if (type.item)
    return java::makeArray(context, *type.item, itemsFromJava(context, value.l, *type.item)).value;
  return (type.storage == Type::Object ? objectFromJava : boxFromJava)(context, value.l, type);
}

void copyBack(Context &context, TypedValue original, jobject copy) {
  bool mayChange = original.type->storage == Type::Object || original.type->storage == Type::Binary;
  if (!mayChange || original.value.isNull() ||
      (original.type->storage == Type::Object && remoteOf(*java::objectIn(original.value))))
    return;
  original = java::withActualType(original);
  if (original.type->storage == Type::Binary) {
    // The bytes may be a constant, which must not be written to needlessly.
    if (Str now = bytesFromJava(context.arena, copy); now != original.value.text())
      std::memcpy(original.value.object, now.data(), now.size());
  } else if (original.type->item) {
    for (int64_t i = 0; const TypedValue &item : itemsFromJava(context, copy, *original.type->item))
      java::setArrayItem(context, original, i++, item);
  } else if (original.type->storage == Type::Object &&
             !original.type->isSubtypeOf(java::type("CharSequence"))) {
    static const Method equals("java/lang/Object", "equals", "(Ljava/lang/Object;)Z");
    if (jni().CallBooleanMethod(copy, equals.id, collectionToJava(context, original)))
      return;
    callOwn(context, *original.type, "clear", {original});
    fillOwn(context, original, copy);
  }
}

} // namespace ktrc::jvm
