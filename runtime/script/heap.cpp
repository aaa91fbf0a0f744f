#include "runtime/script/heap.h"

#include "runtime/script/object.h"

#include <algorithm>

namespace ktrc {

ScriptObject *Collector::moved(ScriptObject *object) {
  if (!object)
    return nullptr;
  if (!object->successor) {
    object->successor = &object->moveTo(to);
    untraced.push_back(object->successor);
  }
  return object->successor;
}

void Collector::visit(Value &value, Type type) {
  if (type == Type::Builder) {
    char *bytes = static_cast<char *>(value.object);
    moveItems(bytes, value.size, value.tag);
    value.object = bytes;
  } else if (type == Type::Object && !value.isNull()) {
    value.object = moved(static_cast<ScriptObject *>(value.object));
  } else {
    value = to.copy(value, type);
  }
}

void Collector::visitRoot(Value &value) {
  if (!value.isNull() && from.owns(value.object))
    visit(value, Type::Object);
}

void Collector::finish() {
  while (!untraced.empty()) {
    ScriptObject *object = untraced.back();
    untraced.pop_back();
    object->trace(*this);
  }
}

void Heap::collectIfDue(FunctionRef<void(Collector &)> visitRoots) {
  if (space->footprint() < dueAt)
    return;
  auto fresh = std::make_shared<Arena>();
  Collector collector(*space, *fresh);
  visitRoots(collector);
  collector.finish();
  space = std::move(fresh);
  dueAt = std::max(leastCollected, 2 * space->footprint());
}

} // namespace ktrc
