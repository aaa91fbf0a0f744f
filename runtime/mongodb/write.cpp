// The operator that inserts or updates a MongoDB document for each row, in batches that the server confirms.
#include "runtime/base/error.h"
#include "runtime/base/split.h"
#include "runtime/mongodb/collection.h"
#include "runtime/network/row_sender.h"

#include <algorithm>

namespace ktrc::mongo {
namespace {

/// The form that a row's document takes. A node is a value of the row, or else a document of further nodes.
struct Shape {
  Shape &child(std::string_view key) {
    auto found = std::ranges::find(children, key, &Shape::name);
    return found != children.end() ? *found : children.emplace_back(Shape{.name = std::string(key)});
  }

  std::string name;
  std::optional<size_t> position;
  Type type = Type::Void;
  bool isJson = false;
  bool keepsNull = false;
  std::vector<Shape> children;
};

bool isEmpty(const Document &document) { return KTRC_BSON(count_keys)(document.get()) == 0; }

bool appendValue(bson_t *document, const Shape &shape, const Value &value) {
  const char *key = shape.name.c_str();
  if (value.isNull())
    return !shape.keepsNull || KTRC_BSON(append_null)(document, key, -1);
  if (shape.isJson) {
    Document parsed =
        parseDocument(shape.name.empty() ? value.text() : fmt::format("{{v: {}}}", value.text()));
    bson_iter_t item;
    return shape.name.empty() ? KTRC_BSON(concat)(document, parsed.get())
                              : KTRC_BSON(iter_init_find)(&item, parsed.get(), "v") &&
                                    KTRC_BSON(append_iter)(document, key, -1, &item);
  }
  const char *bytes = value.size > 0 ? value.data : "";
  switch (shape.type) {
  case Type::Boolean:
    return KTRC_BSON(append_bool)(document, key, -1, value.integer != 0);
  case Type::Integer:
    return KTRC_BSON(append_int64)(document, key, -1, value.integer);
  case Type::Number:
    return KTRC_BSON(append_double)(document, key, -1, value.number);
  case Type::Date:
    return KTRC_BSON(append_date_time)(document, key, -1, value.integer);
  case Type::Binary:
    return KTRC_BSON(append_binary)(document, key, -1, BSON_SUBTYPE_BINARY,
                                    reinterpret_cast<const uint8_t *>(bytes), value.size);
  default:
    return KTRC_BSON(append_utf8)(document, key, -1, bytes, static_cast<int>(value.size));
  }
}

Document build(const Shape &shape, const Value *row) {
  Document document = newDocument();
  for (const Shape &child : shape.children) {
    bool isAdded = true;
    if (child.position)
      isAdded = appendValue(document.get(), child, row[*child.position]);
    else if (Document nested = build(child, row); !isEmpty(nested))
      isAdded = KTRC_BSON(append_document)(document.get(), child.name.c_str(), -1, nested.get());
    if (!isAdded)
      fail("the value of '{}' does not fit in a document", child.name);
  }
  return document;
}

class Writer {
public:
  Writer(const Scope &, const NetworkSettings &settings)
      : collection(settings), batchSize(settings.positive("batchSize", 100)),
        mustEmpty(settings["truncates"].flag()), updates(settings["updates"].flag()),
        modifies(settings["modifies"].flag()), updatesAll(settings["updatesAll"].flag()),
        updateOptions(parseDocument(settings["upserts"].flag() ? "{upsert: true}" : "{}")) {
    for (size_t i = 0; i < settings["fields"].items().size(); ++i)
      addField({settings["fields"].items()[i], settings.variables}, i);
    chooseWriteConcern(settings);
  }

  void send(const Value *row) {
    bson_error_t error;
    if (std::exchange(mustEmpty, false) &&
        !KTRC_MONGO(collection_delete_many)(collection.handle(), newDocument().get(), nullptr, nullptr,
                                            &error))
      collection.failTo("empty", error);
    if (!batch)
      batch = {KTRC_MONGO(collection_create_bulk_operation_with_opts)(collection.handle(), nullptr),
               KTRC_MONGO(bulk_operation_destroy)};
    Document document = build(content, row);
    if (updates ? !update(row, document, error)
                : !KTRC_MONGO(bulk_operation_insert_with_opts)(batch.get(), document.get(), nullptr, &error))
      collection.failTo("write to", error);
    if (++pending == batchSize)
      flush();
  }

  void flush() {
    if (bson_error_t error;
        std::exchange(pending, 0) > 0 && !KTRC_MONGO(bulk_operation_execute)(batch.get(), nullptr, &error))
      collection.failTo("write to", error);
    batch.reset();
  }

private:
  void addField(const NetworkSettings &field, size_t position) {
    std::string path = field.text("path");
    auto place = [&](Shape &shape) {
      if (shape.position || !shape.children.empty())
        fail("two fields are written to '{}'", path);
      shape = {shape.name, position, *typeNamed(field["type"].text()), field["isJson"].flag(),
               field["keepsNull"].flag()};
    };
    bool matches = updates && field["matches"].flag();
    if (matches)
      place(filter.child(path));
    if (modifies && !matches)
      place(content.child(field["modifier"].text()).child(path));
    if (modifies)
      return;
    Shape *shape = path.empty() ? &content.child("") : &content;
    for (std::string_view key : splitAtAny(path, ".")) {
      if (shape->position)
        fail("two fields are written to '{}'", shape->name);
      shape = &shape->child(key);
    }
    place(*shape);
  }

  void chooseWriteConcern(const NetworkSettings &settings) {
    Owned<mongoc_write_concern_t> concern(
        KTRC_MONGO(write_concern_copy)(KTRC_MONGO(collection_get_write_concern)(collection.handle())),
        KTRC_MONGO(write_concern_destroy));
    std::string wanted = settings.text("writeConcern");
    if (wanted.find_first_not_of("-0123456789") != wanted.npos)
      KTRC_MONGO(write_concern_set_wtag)(concern.get(), wanted.c_str());
    else if (!wanted.empty())
      KTRC_MONGO(write_concern_set_w)(concern.get(),
                                      static_cast<int32_t>(settings.positive("writeConcern", 1)));
    if (int64_t millis = settings.positive("writeTimeout", 0))
      KTRC_MONGO(write_concern_set_wtimeout_int64)(concern.get(), millis);
    if (settings["journals"].flag())
      KTRC_MONGO(write_concern_set_journal)(concern.get(), true);
    KTRC_MONGO(collection_set_write_concern)(collection.handle(), concern.get());
  }

  bool update(const Value *row, const Document &document, bson_error_t &error) {
    // Leaving the field out would match other documents.
    for (const Shape &key : filter.children)
      if (row[*key.position].isNull() && !key.keepsNull)
        fail("the match field '{}' is null", key.name);
    if (modifies && isEmpty(document))
      fail("the row has only nulls to update its document with");
    auto *add = !modifies    ? KTRC_MONGO(bulk_operation_replace_one_with_opts)
                : updatesAll ? KTRC_MONGO(bulk_operation_update_many_with_opts)
                             : KTRC_MONGO(bulk_operation_update_one_with_opts);
    return add(batch.get(), build(filter, row).get(), document.get(), updateOptions.get(), &error);
  }

  Collection collection;
  int64_t batchSize;
  bool mustEmpty;
  bool updates;
  bool modifies;
  bool updatesAll;
  Document updateOptions;
  Shape filter;
  Shape content;
  Owned<mongoc_bulk_operation_t> batch = {nullptr, nullptr};
  int64_t pending = 0;
};

} // namespace

KTRC_OPERATOR(mongo_write, RowSender<Writer>);

} // namespace ktrc::mongo
