#include "runtime/jvm/classes.h"

#include "runtime/base/error.h"
#include "runtime/base/split.h"
#include "runtime/jvm/values.h"

#include <algorithm>
#include <deque>
#include <map>
#include <mutex>

namespace ktrc::jvm {
namespace {

using java::JavaType;
using java::Member;

constexpr jint publicModifier = 1, staticModifier = 8, bridgeModifier = 64, variadicModifier = 128;
/// What a recipe has room for.
constexpr size_t mostParameters = 9;

/// The JVM's own version of a class that the table implements in another way bears this after its name.
constexpr std::string_view twinMark = "@jvm";

bool isCopied(std::string_view name) {
  static const std::vector<std::string_view> copied = splitAtAny(
      "Object String CharSequence Number Boolean Byte Short Character Integer Long Float Double BigDecimal "
      "BigInteger "
      "Date Timestamp Iterable Iterator Collection List ArrayList Set HashSet Map HashMap LinkedHashMap",
      " ");
  return std::ranges::count(copied, name.substr(name.rfind('.') + 1)) > 0;
}

std::vector<jobject> itemsOf(jobject array) {
  std::vector<jobject> items;
  for (jsize i = 0; i < jni().GetArrayLength(static_cast<jarray>(array)); ++i)
    items.push_back(jni().GetObjectArrayElement(static_cast<jobjectArray>(array), i));
  return items;
}

jint modifiersOf(jobject classOrMember) {
  JNIEnv &env = jni();
  return env.CallIntMethod(classOrMember,
                           env.GetMethodID(env.GetObjectClass(classOrMember), "getModifiers", "()I"));
}

bool isOfJdk(std::string_view name) {
  return name.starts_with("java.") || name.starts_with("javax.") || name.starts_with("jdk.") ||
         name.starts_with("sun.") || name.starts_with("com.sun.");
}

class Reflection final : public java::ForeignClasses {
public:
  const JavaType *find(std::string_view name) override {
    std::lock_guard lock(mutex);
    if (auto known = types.find(name);
        known != types.end() && (includesJdk || !isOfJdk(name) || name.ends_with(twinMark)))
      return &known->second;
    LocalFrame frame;
    jclass found = includesJdk || !isOfJdk(name) ? load(name) : nullptr;
    return found ? &typeOf(found) : nullptr;
  }

  void defineMembers(const JavaType &type) override {
    static const Method getConstructors("java/lang/Class", "getConstructors",
                                        "()[Ljava/lang/reflect/Constructor;");
    static const Method getMethods("java/lang/Class", "getMethods", "()[Ljava/lang/reflect/Method;");
    static const Method getFields("java/lang/Class", "getFields", "()[Ljava/lang/reflect/Field;");
    std::lock_guard lock(mutex);
    if (!isRemote(type) || !type.members.empty())
      return;
    LocalFrame frame;
    jclass owner = classOf(type);
    // Reflection promises no order, and a build must not vary.
    std::map<std::string, std::pair<Member, Callee>> found;
    for (auto [list, kind] : {std::pair(&getConstructors, Member::Kind::Constructor),
                              {&getMethods, Member::Kind::Method},
                              {&getFields, Member::Kind::Field}})
      for (jobject reflected : itemsOf((*list)(owner)))
        readMember(type, reflected, kind, found);
    std::vector<Member> &members = types.find(type.name)->second.members;
    members.reserve(found.size());
    for (auto &[key, entry] : found) {
      entry.second.member = &members.emplace_back(std::move(entry.first));
      callees.emplace(key, entry.second);
    }
  }

  bool isInstance(const ScriptObject &object, std::string_view className) override {
    const JavaType *wanted = java::findType(className), *actual = java::findType(object.className());
    if (jobject remote = remoteOf(object))
      return wanted && isRemote(*wanted) && jni().IsInstanceOf(remote, classOf(*wanted));
    return wanted && actual && actual->isSubtypeOf(*wanted);
  }

  const JavaType &typeOf(jclass type) {
    static const Method getComponentType("java/lang/Class", "getComponentType", "()Ljava/lang/Class;");
    static const Method getInterfaces("java/lang/Class", "getInterfaces", "()[Ljava/lang/Class;");
    static const jclass throwable = classNamed("java/lang/Throwable");
    std::lock_guard lock(mutex);
    LocalFrame frame;
    if (jobject item = getComponentType(type))
      return remember(java::arrayOf(typeOf(static_cast<jclass>(item))), type);
    std::string name = nameOf(type);
    const JavaType *own = java::findOwnType(name);
    bool isException = !(own && own->isPrimitive()) && jni().IsAssignableFrom(type, throwable);
    if (own && (own->isPrimitive() || isCopied(name) || isException))
      return remember(*own, type);
    name += own ? twinMark : "";
    auto [entry, isNew] = types.try_emplace(name, JavaType{name});
    if (!isNew)
      return entry->second;
    remember(entry->second, type);
    // An exception is caught as one of the table's, and has only their members.
    if (!isException)
      remoteTypes.insert(std::ranges::upper_bound(remoteTypes, &entry->second), &entry->second);
    std::vector<jobject> parents = isException ? std::vector<jobject>() : itemsOf(getInterfaces(type));
    if (jclass superclass = jni().GetSuperclass(type))
      parents.push_back(superclass);
    for (jobject parent : parents)
      if (const JavaType &above = typeOf(static_cast<jclass>(parent)); isException || isRemote(above))
        entry->second.supertypes.push_back(&above);
    return entry->second;
  }

  jclass classOf(const JavaType &type) {
    std::lock_guard lock(mutex);
    if (!classes.contains(&type)) {
      LocalFrame frame;
      remember(type, load(type.name));
    }
    return classes.at(&type);
  }

  bool isRemote(const JavaType &type) {
    std::lock_guard lock(mutex);
    return std::ranges::binary_search(remoteTypes, &type);
  }

  const Callee &findCallee(std::string_view key) {
    std::lock_guard lock(mutex);
    if (!callees.contains(key)) {
      LocalFrame frame;
      std::string_view owner = key.substr(0, key.find(' '));
      if (jclass found = load(owner.substr(0, owner.find(twinMark))))
        defineMembers(typeOf(found));
    }
    auto found = callees.find(key);
    if (found == callees.end())
      throw Error(fmt::format("this Java runtime lacks `{}`", key), Severity::Fatal);
    return found->second;
  }

  bool includesJdk = false;

private:
  const JavaType &remember(const JavaType &type, jclass reflected) {
    if (!classes.contains(&type))
      classes[&type] = static_cast<jclass>(jni().NewGlobalRef(reflected));
    return type;
  }

  /// Any of the name's last dots may stand for a nested class. The class is not initialised.
  static jclass load(std::string_view name) {
    static const Method getLoader("java/lang/ClassLoader", "getSystemClassLoader",
                                  "()Ljava/lang/ClassLoader;", true);
    static const Method loadClass("java/lang/ClassLoader", "loadClass",
                                  "(Ljava/lang/String;)Ljava/lang/Class;");
    static const jclass notFound = classNamed("java/lang/ClassNotFoundException");
    JNIEnv &env = jni();
    for (std::string binary(name); true; binary[binary.rfind('.')] = '$') {
      jobject found = env.CallObjectMethod(getLoader(), loadClass.id, toJavaString(binary));
      jthrowable problem = env.ExceptionOccurred();
      env.ExceptionClear();
      if (problem && !env.IsInstanceOf(problem, notFound))
        fail("cannot load the class {}: {}", name, describe(problem));
      if (!problem || binary.find('.') == std::string::npos)
        return problem ? nullptr : static_cast<jclass>(found);
    }
  }

  void readMember(const JavaType &owner, jobject reflected, Member::Kind kind,
                  std::map<std::string, std::pair<Member, Callee>> &found) {
    static const Method getName("java/lang/reflect/Member", "getName", "()Ljava/lang/String;");
    static const Method getParameterTypes("java/lang/reflect/Executable", "getParameterTypes",
                                          "()[Ljava/lang/Class;");
    static const Method getReturnType("java/lang/reflect/Method", "getReturnType", "()Ljava/lang/Class;");
    static const Method getType("java/lang/reflect/Field", "getType", "()Ljava/lang/Class;");
    LocalFrame frame;
    jint modifiers = modifiersOf(reflected);
    bool isField = kind == Member::Kind::Field, isConstructor = kind == Member::Kind::Constructor;
    Member member{.owner = &owner,
                  .name = texts.emplace_back(isConstructor ? "new" : describe(getName(reflected))),
                  .kind = kind,
                  .isStatic = isConstructor || (modifiers & staticModifier) != 0,
                  .isVariadic = !isField && (modifiers & variadicModifier) != 0,
                  .result =
                      isConstructor
                          ? &owner
                          : &typeOf(static_cast<jclass>((isField ? getType : getReturnType)(reflected))),
                  .nullable = ~0U};
    std::string key = fmt::format("{} {}{}", owner.name, member.name, isField ? "" : "()"), operands;
    for (jobject parameter : isField ? std::vector<jobject>() : itemsOf(getParameterTypes(reflected)))
      key += " " + member.parameters.emplace_back(&typeOf(static_cast<jclass>(parameter)))->name;
    // A bridge method repeats another with a vaguer result, unless it makes an inherited one public.
    if (member.parameters.size() > mostParameters ||
        (found.contains(key) && (modifiers & bridgeModifier) != 0))
      return;
    for (size_t i = 0; i < member.parameters.size() + !member.isStatic; ++i)
      operands += fmt::format(", ${}", i);
    Type result = member.result->storage;
    member.recipe = texts.emplace_back(
        fmt::format("jvm.{}('{}'{})", result == Type::Void ? "run" : fmt::format("call:{}", typeName(result)),
                    key, operands));
    Callee callee{nullptr, classOf(owner), isField ? nullptr : jni().FromReflectedMethod(reflected),
                  isField ? jni().FromReflectedField(reflected) : nullptr};
    checkException();
    found.insert_or_assign(key, std::pair(std::move(member), callee));
  }

  std::recursive_mutex mutex;
  std::map<std::string, JavaType, std::less<>> types;
  /// Sorted.
  std::vector<const JavaType *> remoteTypes;
  std::map<const JavaType *, jclass> classes;
  std::map<std::string, Callee, std::less<>> callees;
  /// What members view.
  std::deque<std::string> texts;
};

Reflection &reflection() {
  static Reflection &instance = *new Reflection;
  return instance;
}

} // namespace

java::ForeignClasses &reflectedClasses(bool includeJdk) {
  reflection().includesJdk = includeJdk;
  return reflection();
}

const JavaType &typeOf(jclass type) { return reflection().typeOf(type); }
jclass classOf(const JavaType &type) { return reflection().classOf(type); }
bool isRemote(const JavaType &type) { return reflection().isRemote(type); }
const Callee &findCallee(std::string_view key) { return reflection().findCallee(key); }

const JavaType &typeOfObject(jobject object) {
  // A script meets few classes, and comparing classes is far quicker than asking for names.
  thread_local std::vector<std::pair<jclass, const JavaType *>> recent;
  LocalFrame frame;
  jclass actual = jni().GetObjectClass(object), visible = actual;
  for (auto [known, type] : recent)
    if (jni().IsSameObject(known, actual))
      return *type;
  while ((modifiersOf(visible) & publicModifier) == 0)
    visible = jni().GetSuperclass(visible);
  return *recent.emplace_back(static_cast<jclass>(jni().NewGlobalRef(actual)), &typeOf(visible)).second;
}

} // namespace ktrc::jvm
