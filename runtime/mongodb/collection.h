// A collection on a MongoDB server, through the C driver.
#pragma once

#include "runtime/base/shared_library.h"
#include "runtime/network/network_settings.h"

#include <mongoc/mongoc.h>

#include <memory>

/// A function of the driver, or of its BSON library.
#define KTRC_MONGO(name) KTRC_SHARED(::ktrc::mongo::driver, mongoc_##name)
#define KTRC_BSON(name) KTRC_SHARED(::ktrc::mongo::driver, bson_##name)

namespace ktrc::mongo {

extern SharedLibrary driver;

template <class T>
using Owned = std::unique_ptr<T, void (*)(T *)>;

struct Document : Owned<bson_t> {
  using unique_ptr::unique_ptr;
  /// Restores the alignment of bson_t, which a template argument loses.
  bson_t *get() const { return unique_ptr::get(); }
};

Document newDocument();
/// Takes Extended JSON, also as MongoDB's shell spells it. Throws for anything else.
Document parseDocument(std::string_view text);

class Collection {
public:
  /// Connects only when it is first used.
  explicit Collection(const NetworkSettings &settings);

  mongoc_collection_t *handle() const { return collection.get(); }
  [[noreturn]] void failTo(std::string_view action, const bson_error_t &error) const;

private:
  Owned<mongoc_client_t> client = {nullptr, nullptr};
  Owned<mongoc_collection_t> collection = {nullptr, nullptr};
  std::string name;
};

} // namespace ktrc::mongo
