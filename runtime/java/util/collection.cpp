// Collection, List, Queue and Iterator.
#include "runtime/java/util/collection.h"

#include <algorithm>

namespace ktrc::java {

constexpr Str outOfList = "IndexOutOfBoundsException";

Str Collection::toString(Context &context) { return listText(context, items(context)); }

int32_t Collection::hashCode(Context &context) {
  if (isList())
    return listHash(context, items(context));
  int32_t sum = 0;
  for (const Value &item : items(context).items())
    sum += hashOf(context, objectIn(item));
  return sum;
}

static bool containsAll(Context &context, Collection &whole, Collection &part) {
  return std::ranges::all_of(part.items(context).items(),
                             [&](const Value &item) { return whole.contains(context, objectIn(item)); });
}

bool Collection::equals(Context &context, ScriptObject &object) {
  auto *other = dynamic_cast<Collection *>(&object);
  if (!other || other->isList() != isList() || other->size() != size())
    return false;
  return isList() ? haveEqualItems(context, items(context), other->items(context))
                  : containsAll(context, *this, *other);
}

int64_t List::indexOf(Context &context, ScriptObject *item, bool last) const {
  for (size_t i = 0; i < size(); ++i)
    if (size_t at = last ? size() - 1 - i : i; areEqual(context, item, objectIn(array->items()[at])))
      return static_cast<int64_t>(at);
  return -1;
}

bool List::remove(Context &context, ScriptObject *item) {
  int64_t at = indexOf(context, item, false);
  if (at >= 0)
    array->remove(at, at + 1);
  return at >= 0;
}

static int64_t sizeOf(const Collection &collection) noexcept {
  return static_cast<int64_t>(collection.size());
}
static ScriptArray &itemsOf(Context &context, Collection &collection) { return collection.items(context); }
static bool contains(Context &context, Collection &collection, ScriptObject *item) {
  return collection.contains(context, item);
}
static bool add(Context &context, Collection &collection, ScriptObject *item) {
  return collection.add(context, item);
}
static bool removeItem(Context &context, Collection &collection, ScriptObject *item) {
  return collection.remove(context, item);
}
static void clear(Collection &collection) noexcept { collection.clear(); }
static bool addAll(Context &context, Collection &collection, const ScriptArray &items) {
  bool changed = false;
  for (size_t i = 0, count = items.size(); i < count; ++i)
    changed |= collection.add(context, objectIn(items.items()[i]));
  return changed;
}
static ScriptArray &copyOfItems(Context &context, Collection &collection) {
  ScriptArray &copy = makeObjectArray(context);
  copy.append(context, collection.items(context));
  return copy;
}
/// Removes the items that the other collection holds, or those that it lacks.
static bool removeAll(Context &context, Collection &collection, Collection &other, bool held) {
  size_t before = collection.size();
  for (const Value &item : copyOfItems(context, collection).items())
    if (other.contains(context, objectIn(item)) == held)
      collection.remove(context, objectIn(item));
  return collection.size() != before;
}
static ScriptArray &copyInto(Context &context, Collection &collection, ScriptArray &model) {
  ScriptArray &target = model.size() >= collection.size() ? model : model.slice(context, 0, 0);
  target.resize(context, std::max(target.size(), collection.size()));
  std::ranges::copy(collection.items(context).items(), target.items().begin());
  return target;
}
KTRC_BUILTIN(java_size, sizeOf, Reads);
KTRC_BUILTIN(java_items, itemsOf, Reads);
KTRC_BUILTIN(java_contains, contains, Reads);
KTRC_BUILTIN(java_contains_all, containsAll, Reads);
KTRC_BUILTIN(java_add, add, Mutates);
KTRC_BUILTIN(java_remove, removeItem, Mutates);
KTRC_BUILTIN(java_clear, clear, Mutates);
KTRC_BUILTIN(java_add_all, addAll, Mutates);
KTRC_BUILTIN(java_remove_all, removeAll, Mutates);
KTRC_BUILTIN(java_copy_of_items, copyOfItems, Reads);
KTRC_BUILTIN(java_copy_into, copyInto, Mutates);

static List &newList(Context &context, Str className, ScriptArray *items) noexcept {
  return makeObject<List>(context, className, items ? *items : makeObjectArray(context));
}
static Value &slotAt(List &list, int64_t index) {
  checkIndex(outOfList, index, sizeOf(list));
  return list.array->items()[index];
}
static ScriptObject *getAt(List &list, int64_t index) { return objectIn(slotAt(list, index)); }
static ScriptObject *setAt(List &list, int64_t index, ScriptObject *item) {
  return objectIn(std::exchange(slotAt(list, index), valueOf(item)));
}
static void addAt(Context &context, List &list, int64_t index, ScriptObject *item) {
  checkRange(outOfList, index, index, sizeOf(list));
  list.array->insert(context, index, valueOf(item));
}
static ScriptObject *removeAt(List &list, int64_t index) {
  ScriptObject *item = getAt(list, index);
  list.array->remove(index, index + 1);
  return item;
}
static int64_t indexOf(Context &context, const List &list, ScriptObject *item, bool last) {
  return list.indexOf(context, item, last);
}
static ScriptArray &partOf(Context &context, List &list, int64_t from, int64_t to) {
  checkRange(outOfList, from, to, sizeOf(list));
  return list.array->slice(context, from, to);
}
/// The first or last item. With none, it is null unless one is required.
template <bool removes>
static ScriptObject *endOf(List &list, bool last, bool required) {
  if (list.size() == 0 && required)
    throwNoSuchElement();
  return list.size() == 0 ? nullptr : (removes ? removeAt : getAt)(list, last ? sizeOf(list) - 1 : 0);
}
KTRC_BUILTIN(java_list, newList, Reads);
KTRC_BUILTIN(java_list_get, getAt, Reads);
KTRC_BUILTIN(java_list_set, setAt, Mutates);
KTRC_BUILTIN(java_list_add, addAt, Mutates);
KTRC_BUILTIN(java_list_remove, removeAt, Mutates);
KTRC_BUILTIN(java_list_index_of, indexOf, Reads);
KTRC_BUILTIN(java_list_part, partOf, Reads);
KTRC_BUILTIN(java_list_peek, endOf<false>, Reads);
KTRC_BUILTIN(java_list_poll, endOf<true>, Mutates);

namespace {

struct Iterator final : Managed<Iterator> {
  Iterator(Collection &source, ScriptArray &items) : source(&source), items(&items) {}

  Str className() const override { return "java.util.Iterator"; }
  void trace(Collector &collector) override {
    collector.visit(source);
    collector.visit(items);
  }

  Collection *source;
  ScriptArray *items;
  size_t position = 0;
  bool mayRemove = false;
};

} // namespace

static Iterator &iteratorOf(Context &context, Collection &collection) {
  return makeObject<Iterator>(context, collection, collection.items(context));
}
static bool hasNext(const Iterator &iterator) noexcept { return iterator.position < iterator.items->size(); }
static ScriptObject *nextOf(Iterator &iterator) {
  if (!hasNext(iterator))
    throwNoSuchElement();
  iterator.mayRemove = true;
  return objectIn(iterator.items->items()[iterator.position++]);
}
static void removeLast(Context &context, Iterator &iterator) {
  if (!std::exchange(iterator.mayRemove, false) || iterator.position > iterator.items->size())
    throwJava("java.lang.IllegalStateException", "`remove` must follow `next`");
  size_t at = --iterator.position;
  if (!iterator.source->isList())
    iterator.source->remove(context, objectIn(iterator.items->items()[iterator.position++]));
  else
    iterator.items->remove(at, at + 1);
}
KTRC_BUILTIN(java_iterator, iteratorOf, Reads);
KTRC_BUILTIN(java_has_next, hasNext, Reads);
KTRC_BUILTIN(java_next, nextOf, Mutates);
KTRC_BUILTIN(java_iterator_remove, removeLast, Mutates);

KTRC_JAVA_CLASS(Iterable, "java.lang.Iterable", Object, "Iterator iterator() = java.iterator($0)");
KTRC_JAVA_CLASS(Iterator, "java.util.Iterator", Object, R"(
  boolean hasNext() = java.has_next($0)
  Object next() = java.next($0)
  void remove() = java.iterator_remove($0)
)");
KTRC_JAVA_CLASS(Collection, "java.util.Collection : Iterable", Object, R"(
  int size() = java.size($0)
  boolean isEmpty() = integer.equal(java.size($0), 0)
  boolean contains(Object) = java.contains($0, $1)
  boolean containsAll(Collection) = java.contains_all($0, $1)
  boolean add(Object) = java.add($0, $1)
  boolean addAll(Collection) = java.add_all($0, java.items($1))
  boolean remove(Object) = java.remove($0, $1)
  boolean removeAll(Collection) = java.remove_all($0, $1, true)
  boolean retainAll(Collection) = java.remove_all($0, $1, false)
  void clear() = java.clear($0)
  Object[] toArray() = java.copy_of_items($0)
  Object[] toArray(Object[]) = java.copy_into($0, $1)
)");
KTRC_JAVA_CLASS(List, "java.util.List : Collection", Object, R"(
  Object get(int) = java.list_get($0, $1)
  Object set(int, Object) = java.list_set($0, $1, $2)
  void add(int, Object) = java.list_add($0, $1, $2)
  Object remove(int) = java.list_remove($0, $1)
  int indexOf(Object) = java.list_index_of($0, $1, false)
  int lastIndexOf(Object) = java.list_index_of($0, $1, true)
  List subList(int, int) = java.list('java.util.ArrayList', java.list_part($0, $1, $2))
)");
KTRC_JAVA_CLASS(Queue, "java.util.Queue : Collection", Object, R"(
  boolean offer(Object) = java.add($0, $1)
  Object peek() = java.list_peek($0, false, false)
  Object element() = java.list_peek($0, false, true)
  Object poll() = java.list_poll($0, false, false)
  Object remove() = java.list_poll($0, false, true)
)");
KTRC_JAVA_CLASS(Deque, "java.util.Deque : Queue", Object, R"(
  void addFirst(Object) = java.list_add($0, 0, $1)
  void push(Object) = java.list_add($0, 0, $1)
  void addLast(Object) = java.add($0, $1)
  Object getFirst() = java.list_peek($0, false, true)
  Object getLast() = java.list_peek($0, true, true)
  Object peekFirst() = java.list_peek($0, false, false)
  Object peekLast() = java.list_peek($0, true, false)
  Object pollFirst() = java.list_poll($0, false, false)
  Object pollLast() = java.list_poll($0, true, false)
  Object pop() = java.list_poll($0, false, true)
  Object removeFirst() = java.list_poll($0, false, true)
  Object removeLast() = java.list_poll($0, true, true)
)");

#define CONSTRUCTORS                                                                                         \
  "new() = java.list($class, null:Object)\n"                                                                 \
  "new(int) = java.list($class, null:Object)\n"                                                              \
  "new(Collection) = java.list($class, java.copy_of_items($0))\n"

KTRC_JAVA_CLASS(ArrayList, "java.util.ArrayList : List", Object, CONSTRUCTORS);
KTRC_JAVA_CLASS(LinkedList, "java.util.LinkedList : List Deque", Object, CONSTRUCTORS);
KTRC_JAVA_CLASS(ArrayDeque, "java.util.ArrayDeque : Deque", Object, CONSTRUCTORS);
KTRC_JAVA_CLASS(Vector, "java.util.Vector : List", Object, CONSTRUCTORS R"(
  void addElement(Object) = java.add($0, $1)
  Object elementAt(int) = java.list_get($0, $1)
  Object firstElement() = java.list_peek($0, false, true)
  Object lastElement() = java.list_peek($0, true, true)
)");
KTRC_JAVA_CLASS(Stack, "java.util.Stack : Vector", Object, R"(
  new() = java.list($class, null:Object)
  boolean empty() = integer.equal(java.size($0), 0)
  Object push(Object) = java.add($0, $1); $1
  Object peek() = java.list_peek($0, true, true)
  Object pop() = java.list_poll($0, true, true)
)");

} // namespace ktrc::java
