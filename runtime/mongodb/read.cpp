// The operator that reads the result of a MongoDB query: as JSON, or as the values at some paths.
#include "runtime/base/ascii.h"
#include "runtime/base/error.h"
#include "runtime/engine/operator.h"
#include "runtime/mongodb/collection.h"
#include "runtime/number/big_number.h"
#include "runtime/number/java_number.h"

#include <algorithm>

namespace ktrc::mongo {
namespace {

Str jsonOf(Arena &arena, const bson_t *document) {
  Owned<void> json(KTRC_BSON(as_relaxed_extended_json)(document, nullptr), KTRC_BSON(free));
  if (!json)
    fail("a document is not valid BSON");
  return arena.copy(static_cast<const char *>(json.get()));
}

/// Any value as the JSON that a document would hold for it.
Str jsonOf(Arena &arena, const bson_value_t &value) {
  Document holder = newDocument();
  KTRC_BSON(append_value)(holder.get(), "", 0, &value);
  Str json = jsonOf(arena, holder.get());
  json.remove_suffix(1);
  return trimAscii(json.substr(json.find(':') + 1));
}

Str textOf(Arena &arena, const bson_value_t &given) {
  const auto &value = given.value;
  char text[BSON_DECIMAL128_STRING];
  switch (given.value_type) {
  case BSON_TYPE_UTF8:
    return arena.copy({value.v_utf8.str, value.v_utf8.len});
  case BSON_TYPE_DOUBLE:
    return javaNumberText(arena, value.v_double);
  case BSON_TYPE_INT32:
    return javaIntegerText(arena, value.v_int32);
  case BSON_TYPE_INT64:
    return javaIntegerText(arena, value.v_int64);
  case BSON_TYPE_OID:
    KTRC_BSON(oid_to_string)(&value.v_oid, text);
    return arena.copy(text);
  case BSON_TYPE_DECIMAL128:
    KTRC_BSON(decimal128_to_string)(&value.v_decimal128, text);
    return arena.copy(text);
  default:
    return jsonOf(arena, given);
  }
}

/// Nothing if the value has no such reading.
std::optional<Value> convert(Arena &arena, const bson_iter_t &place, const bson_value_t &given, Type type) {
  bson_type_t kind = given.value_type;
  bool isNumber = kind == BSON_TYPE_INT32 || kind == BSON_TYPE_INT64 || kind == BSON_TYPE_DOUBLE;
  if (kind == BSON_TYPE_NULL || kind == BSON_TYPE_UNDEFINED)
    return Value();
  if (kind == BSON_TYPE_DATE_TIME && type == Type::Date)
    return Value::ofInteger(given.value.v_datetime);
  if (kind == BSON_TYPE_DATE_TIME && type == Type::BigNumber)
    return Value::ofText(big::ofInteger(arena, given.value.v_datetime).encoded);
  if (kind == BSON_TYPE_BINARY && type == Type::Binary)
    return Value::ofText(arena.copy(
        {reinterpret_cast<const char *>(given.value.v_binary.data), given.value.v_binary.data_len}));
  if (isNumber && type == Type::Number)
    return Value::ofNumber(KTRC_BSON(iter_as_double)(&place));
  if (isNumber && (type == Type::Integer || type == Type::Date))
    return Value::ofInteger(KTRC_BSON(iter_as_int64)(&place));
  if (isNumber && type == Type::Boolean)
    return Value::ofInteger(KTRC_BSON(iter_as_bool)(&place));

  Str text = textOf(arena, given);
  if (type == Type::String || type == Type::Binary)
    return Value::ofText(text);
  if (type == Type::Boolean)
    return Value::ofInteger(text == "true" || text == "1" || equalsIgnoringAsciiCase(text, "Y") ||
                            equalsIgnoringAsciiCase(text, "T"));
  std::optional<BigNumber> number = big::parse(arena, text);
  if (!number || type == Type::Date)
    return std::nullopt;
  return type == Type::Integer  ? Value::ofInteger(big::toInteger(arena, *number))
         : type == Type::Number ? Value::ofNumber(big::toDouble(arena, *number))
                                : Value::ofText(number->encoded);
}

class Reader final : public Operator {
public:
  using Operator::Operator;

  void open() override {
    collection.emplace(NetworkSettings{settings, step.variables});
    for (const Attr &field : settings["fields"].items())
      fields.push_back({step.variables.expand(field["path"].text()), *typeNamed(field["type"].text())});
    std::string query(trimAscii(expanded("query"))), projection(trimAscii(expanded("projection")));
    cursor = {settings["isPipeline"].flag() ? aggregate(query) : find(query, projection),
              KTRC_MONGO(cursor_destroy)};
  }

  bool produce(Work &work) override {
    constexpr size_t batchRows = 1024;
    Batch &rows = work.output();
    for (const bson_t *document; !isExhausted && rows.size < batchRows;) {
      if (!KTRC_MONGO(cursor_next)(cursor.get(), &document)) {
        if (bson_error_t error; KTRC_MONGO(cursor_error)(cursor.get(), &error))
          collection->failTo("read", error);
        isExhausted = true;
        break;
      }
      values.clear();
      for (const Field &field : fields)
        values.push_back(read(work.context.arena, document, field));
      std::ranges::copy(values, rows.append());
    }
    return rows.size > 0;
  }

private:
  struct Field {
    /// Empty for the whole document.
    std::string path;
    Type type;
  };

  mongoc_cursor_t *find(const std::string &query, const std::string &projection) {
    Document options = parseDocument(projection.empty() ? "{}" : "{projection: " + projection + "}");
    return KTRC_MONGO(collection_find_with_opts)(
        collection->handle(), parseDocument(query.empty() ? "{}" : query).get(), options.get(), nullptr);
  }

  /// As in Kettle, what surrounds the stages is dropped, such as `db.orders.aggregate([...])`.
  mongoc_cursor_t *aggregate(const std::string &query) {
    size_t first = query.find('{');
    if (first == query.npos)
      fail("the pipeline has no stage");
    Document pipeline =
        parseDocument("{pipeline: [" + query.substr(first, query.rfind('}') + 1 - first) + "]}");
    Document options = parseDocument(settings["usesDisk"].flag() ? "{allowDiskUse: true}" : "{}");
    return KTRC_MONGO(collection_aggregate)(collection->handle(), MONGOC_QUERY_NONE, pipeline.get(),
                                            options.get(), nullptr);
  }

  static Value read(Arena &arena, const bson_t *document, const Field &field) {
    if (field.path.empty())
      return Value::ofText(jsonOf(arena, document));
    bson_iter_t top, found;
    if (!KTRC_BSON(iter_init)(&top, document) ||
        !KTRC_BSON(iter_find_descendant)(&top, field.path.c_str(), &found))
      return {};
    const bson_value_t &given = *KTRC_BSON(iter_value)(&found);
    std::optional<Value> value = convert(arena, found, given, field.type);
    if (!value)
      fail("'{}' holds {}, which is no {}", field.path, jsonOf(arena, given), typeName(field.type));
    return *value;
  }

  std::optional<Collection> collection;
  Owned<mongoc_cursor_t> cursor = {nullptr, nullptr};
  bool isExhausted = false;
  std::vector<Field> fields;
  std::vector<Value> values;
};

} // namespace

KTRC_OPERATOR(mongo_read, Reader);

} // namespace ktrc::mongo
