// Reading and writing the items of arrays and objects. An item is found first, and then its parts are moved.
#include "runtime/base/builtin.h"
#include "runtime/javascript/numbers.h"
#include "runtime/javascript/table.h"

namespace ktrc::javascript {

static Table &newTable(Context &context, bool isArray) noexcept {
  return isArray ? makeArray(context) : makeObject<Table>(context, false);
}
static int64_t lengthOf(const Table &array) noexcept { return static_cast<int64_t>(array.size()); }
static bool hasItem(const Table &array, int64_t index) noexcept {
  return array.at(index).kind() != Kind::Missing;
}
KTRC_BUILTIN(js_new_table, newTable, Reads);
KTRC_BUILTIN(js_length, lengthOf, Reads);
KTRC_BUILTIN(js_has_item, hasItem, Reads);

static const Item &item(const Table &table, int64_t index) noexcept { return table.at(index); }
static const Item &itemNamed(const Table &table, Str key) noexcept { return table.at(key); }
static const Item &itemAtNumber(Context &context, const Table &table, double key) noexcept {
  return isWhole(key) ? table.at(static_cast<int64_t>(key)) : table.at(numberText(context.arena, key));
}
static int64_t tagOf(const Item &item) noexcept {
  return item.tag == missingShape ? undefinedShape : item.tag;
}
/// Null unless the item has a payload of this type.
static Value payloadOf(const Item &item, int64_t type) noexcept {
  return storageOf(item.tag) == static_cast<Type>(type) ? item.value : Value();
}
KTRC_BUILTIN(js_item, item, Reads);
KTRC_BUILTIN(js_item_named, itemNamed, Reads);
KTRC_BUILTIN(js_item_at_number, itemAtNumber, Reads);
KTRC_BUILTIN(js_item_tag, tagOf, Reads);
KTRC_BUILTIN(js_item_payload, payloadOf, Reads);

static Item &place(Context &context, Table &table, int64_t index) noexcept {
  return table.place(context, index);
}
static Item &placeNamed(Context &context, Table &table, Str key) noexcept {
  return table.place(context, key);
}
static Item &placeAtNumber(Context &context, Table &table, double key) noexcept {
  return isWhole(key) ? table.place(context, static_cast<int64_t>(key))
                      : table.place(context, numberText(context.arena, key));
}
static void setTag(Item &item, int64_t tag) noexcept { item = {{}, tag}; }
/// Does nothing unless the tag calls for a payload of this type.
static void setPayload(Context &context, Item &item, int64_t type, Value payload) noexcept {
  if (storageOf(item.tag) == static_cast<Type>(type))
    item.value = kept(context, payload, static_cast<Type>(type));
}
KTRC_BUILTIN(js_place, place, Mutates);
KTRC_BUILTIN(js_place_named, placeNamed, Mutates);
KTRC_BUILTIN(js_place_at_number, placeAtNumber, Mutates);
KTRC_BUILTIN(js_item_set_tag, setTag, Mutates);
KTRC_BUILTIN(js_item_set_payload, setPayload, Mutates);

} // namespace ktrc::javascript
