// Where the objects of scripts live.
//
// A stage that runs in parallel keeps nothing between rows, so its objects go into `context.arena` and die
// with the batch. Any other stage has a Heap, and the engine points `context.heap` at it. Between batches,
// once the heap has doubled, whatever the stage's setup values and state variables still reach is copied to a
// fresh space. So memory follows what is alive, and nothing moves while code runs.
//
// A front end need only keep such objects in `state` variables. If it changes an object of the setup and sets
// no state variable, it calls `heap.persist` in the body, which makes the stage ordered.
#pragma once

#include "runtime/base/context.h"
#include "runtime/base/function_ref.h"

#include <memory>
#include <vector>

namespace ktrc {

class ScriptObject;

/// One collection. An object's `trace` shows it each pointer that the object holds, and it updates them.
class Collector {
public:
  Collector(const Arena &from, Arena &to) : from(from), to(to) {}

  template <class T>
  void visit(T *&object) {
    object = static_cast<T *>(moved(object));
  }
  void visit(Str &bytes) { bytes = to.copy(bytes); }
  /// A value of type Object must be a ScriptObject.
  void visit(Value &value, Type type);
  /// An Object of any kind. Those outside the heap, such as a compiled regex, stay as they are.
  void visitRoot(Value &value);

  /// Moves an array of trivial items, of which only the first `count` are set.
  template <class T>
  void moveItems(T *&items, size_t count, size_t capacity) {
    T *copy = to.allocateArray<T>(capacity);
    if (count > 0)
      std::memcpy(static_cast<void *>(copy), items, count * sizeof(T));
    items = copy;
  }

  /// Traces what has been visited, and all that it reaches.
  void finish();

private:
  ScriptObject *moved(ScriptObject *object);

  const Arena &from;
  Arena &to;
  std::vector<ScriptObject *> untraced;
};

class Heap {
public:
  Arena &arena() { return *space; }
  /// Rows may view the heap's bytes, so this keeps them in place until the batch's arena is reset.
  void lendTo(Arena &batch) const { batch.make<std::shared_ptr<Arena>>(space); }
  /// Call it only while no pointer into the heap is held, but for those that `visitRoots` shows.
  void collectIfDue(FunctionRef<void(Collector &)> visitRoots);

private:
  static constexpr size_t leastCollected = size_t{1} << 20;

  std::shared_ptr<Arena> space = std::make_shared<Arena>();
  size_t dueAt = leastCollected;
};

/// Sets `context.heap` for a while.
class HeapScope {
public:
  HeapScope(Context &context, Heap *heap) : context(context), outer(std::exchange(context.heap, heap)) {}
  HeapScope(const HeapScope &) = delete;
  HeapScope &operator=(const HeapScope &) = delete;
  ~HeapScope() { context.heap = outer; }

private:
  Context &context;
  Heap *outer;
};

/// For objects, and the arrays and bytes that they own.
inline Arena &objectArena(Context &context) { return context.heap ? context.heap->arena() : context.arena; }

/// Whatever is stored into an object goes through one of these, since its bytes may die with the batch.
inline Str kept(Context &context, Str bytes) {
  return context.heap ? context.heap->arena().copy(bytes) : bytes;
}
inline Value kept(Context &context, Value value, Type type) {
  return context.heap ? context.heap->arena().copy(value, type) : value;
}

} // namespace ktrc
