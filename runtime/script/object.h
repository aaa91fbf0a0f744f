// The base of every object that a script can hold, in JavaScript or in Java. A class is written like this:
//
//   struct Pair final : Managed<Pair> {
//     Str className() const override { return "example.Pair"; }
//     void trace(Collector &collector) override { collector.visit(name); collector.visit(next); }
//     Str name;    // set with kept(context, ...)
//     Pair *next;
//   };
//
// It is made with `makeObject<Pair>(context)`, and built-ins take it as `Pair &` or `Pair *`. Use single
// inheritance only: a Value holds the address of the ScriptObject and of the whole object at once.
#pragma once

#include "runtime/script/heap.h"

namespace ktrc {

class ScriptObject {
public:
  /// For a Java object, the full name by which runtime/java/table.h finds its class.
  virtual Str className() const = 0;
  virtual void trace(Collector &) {}

  // Java's methods of every object, and Comparable's. By default an object equals only itself.
  virtual Str toString(Context &context);
  virtual int32_t hashCode(Context &context);
  virtual bool equals(Context &, ScriptObject &other) { return this == &other; }
  virtual int compareTo(Context &context, ScriptObject &other);

protected:
  ~ScriptObject() = default;

private:
  friend class Collector;

  virtual ScriptObject &moveTo(Arena &space) = 0;

  /// Where the collection under way has moved it.
  ScriptObject *successor = nullptr;
};

/// Lets the collector move a `Self`, with its move constructor. A destructor is run, if there is one.
template <class Self, class Base = ScriptObject>
class Managed : public Base {
  ScriptObject &moveTo(Arena &space) final { return space.make<Self>(std::move(static_cast<Self &>(*this))); }
};

template <class T, class... Arguments>
T &makeObject(Context &context, Arguments &&...arguments) {
  return objectArena(context).make<T>(std::forward<Arguments>(arguments)...);
}

/// Throws a catchable Error whose `kind` is the full name of a Java exception class.
[[noreturn, gnu::cold]] void throwJava(std::string_view kind, std::string_view message);
[[noreturn, gnu::cold]] void throwClassCast(Str from, Str to);

} // namespace ktrc
