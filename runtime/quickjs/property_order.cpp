// QuickJS stores properties in the order that they were added, but its interface sorts numbers to the front.
// So this file reads the start of its structures, as laid out in the version that tools/install-quickjs pins.
#include "runtime/quickjs/property_order.h"

#include <algorithm>

namespace ktrc::quickjs {
namespace {

struct StoredProperty {
  uint32_t nextInHash : 26;
  uint32_t flags : 6;
  /// JS_ATOM_NULL once deleted.
  JSAtom name;
};

/// Its properties follow it.
struct StoredShape {
  char before[40];
  int propertyCount;
  char after[20];
};

struct StoredObject {
  char before[32];
  const StoredShape *shape;
};

std::span<const StoredProperty> storedProperties(JSValue object) {
  const StoredShape *shape = static_cast<const StoredObject *>(JS_VALUE_GET_PTR(object))->shape;
  return {reinterpret_cast<const StoredProperty *>(shape + 1), static_cast<size_t>(shape->propertyCount)};
}

struct Keys {
  Keys(JSContext *js, JSValue object) : js(js) {
    if (JS_GetClassID(object) != PlainObjectClass) {
      checked(JS_GetOwnPropertyNames(js, &names, &count, object, JS_GPN_STRING_MASK | JS_GPN_ENUM_ONLY));
      return;
    }
    std::span<const StoredProperty> stored = storedProperties(object);
    names = static_cast<JSPropertyEnum *>(js_malloc(js, (stored.size() + 1) * sizeof(JSPropertyEnum)));
    if (!names)
      throw Thrown();
    for (const StoredProperty &property : stored)
      if (property.name != JS_ATOM_NULL && property.flags & JS_PROP_ENUMERABLE)
        names[count++].atom = JS_DupAtom(js, property.name);
  }
  Keys(const Keys &) = delete;
  ~Keys() { JS_FreePropertyEnum(js, names, count); }

  JSContext *js;
  JSPropertyEnum *names = nullptr;
  uint32_t count = 0;
};

} // namespace

void forEachKey(Engine &engine, JSValue object, FunctionRef<void(JSAtom)> visit) {
  Keys keys(engine.js, object);
  for (uint32_t i = 0; i < keys.count; ++i)
    visit(keys.names[i].atom);
}

void addPropertyOrder(Engine &engine) {
  engine.defineMethod(engine.get(engine.global, "Object"), "keys", [&](const Call &call) {
    if (!JS_IsObject(call[0]))
      Engine::raise("TypeError", "Object.keys needs an object");
    Handle keys = engine.array();
    size_t count = 0;
    forEachKey(engine, call[0], [&](JSAtom name) {
      engine.putItem(keys, count++, engine.own(JS_AtomToString(engine.js, name)));
    });
    return keys;
  });
  // What a `for in` loop runs over in place of the object.
  engine.defineMethod(engine.host, "inOrder", [&](const Call &call) {
    auto isIndex = [](const StoredProperty &property) { return indexOfAtom(property.name).has_value(); };
    if (JS_GetClassID(call[0]) == PlainObjectClass && std::ranges::any_of(storedProperties(call[0]), isIndex))
      return engine.callPrelude("withKeysInOrder", {call[0]});
    return engine.copy(call[0]);
  });
}

} // namespace ktrc::quickjs
