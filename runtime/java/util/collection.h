// What lists, sets and the views of maps have in common. Items are ScriptObjects, and may be null.
#pragma once

#include "runtime/java/support.h"

namespace ktrc::java {

class Collection : public ScriptObject {
public:
  Str className() const final { return name; }
  Str toString(Context &context) override;
  int32_t hashCode(Context &context) override;
  bool equals(Context &context, ScriptObject &other) override;

  virtual size_t size() const = 0;
  /// In iteration order. A list gives its own array, and any other a new one.
  virtual ScriptArray &items(Context &context) = 0;
  virtual bool contains(Context &context, ScriptObject *item) = 0;
  /// These two return whether anything changed.
  virtual bool add(Context &context, ScriptObject *item) = 0;
  virtual bool remove(Context &context, ScriptObject *item) = 0;
  virtual void clear() = 0;
  virtual bool isList() const { return false; }

  Str name;
};

class List final : public Managed<List, Collection> {
public:
  List(Str className, ScriptArray &array) : array(&array) { name = className; }

  void trace(Collector &collector) override { collector.visit(array); }
  size_t size() const override { return array->size(); }
  ScriptArray &items(Context &) override { return *array; }
  bool contains(Context &context, ScriptObject *item) override { return indexOf(context, item, false) >= 0; }
  bool add(Context &context, ScriptObject *item) override {
    return array->push(context, valueOf(item)), true;
  }
  bool remove(Context &context, ScriptObject *item) override;
  void clear() override { array->remove(0, size()); }
  bool isList() const override { return true; }

  int64_t indexOf(Context &context, ScriptObject *item, bool last) const;

  ScriptArray *array;
};

/// `[a, b]`, for items of any type.
Str listText(Context &context, const ScriptArray &items);
int32_t listHash(Context &context, const ScriptArray &items);
bool haveEqualItems(Context &context, const ScriptArray &a, const ScriptArray &b);

[[noreturn]] inline void throwNoSuchElement() {
  throwJava("java.util.NoSuchElementException", "there is no such element");
}

} // namespace ktrc::java
