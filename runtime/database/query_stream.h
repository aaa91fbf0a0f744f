// A query whose rows are read as they arrive, so that memory stays flat.
//
// Meanwhile it occupies its connection and holds locks on the server. When either would stand in the way of
// another statement, the rest of the rows are set aside first: in memory, and past a limit in a temporary
// file.
#pragma once

#include "runtime/database/connection.h"
#include "runtime/engine/batch.h"
#include "runtime/relational/spill_file.h"

namespace ktrc::db {

class QueryStream {
public:
  /// Rows are read as `types`. A `limit` above zero ends them early.
  static std::shared_ptr<QueryStream> start(std::shared_ptr<Connection> connection, Statement &statement,
                                            const Value *parameters, std::vector<Type> types, int64_t limit);

  /// Adds rows to the batch until it is full. Returns false at the end.
  bool read(Arena &arena, Batch &rows);
  void setAside();
  /// Does so for every stream from this database.
  static void setAsideAll(const ConnectionSettings &database);

  /// As the server gave them.
  std::vector<Column> columns;

private:
  bool fetch(Arena &arena, Value *row);
  bool restore(Arena &arena, Value *row);
  void store(const void *bytes, size_t size);
  void load(void *bytes, size_t size);

  std::mutex mutex;
  std::shared_ptr<Connection> connection;
  std::unique_ptr<Cursor> cursor;
  std::vector<Type> types;
  int64_t rowsAllowed = 0;

  int64_t rowsAside = 0;
  /// Whole rows, being gathered or being read. If they do not fit one block, all blocks are spilled.
  std::string block;
  size_t blockRead = 0;
  SpillFile file;
  std::vector<Extent> spilled;
  size_t spilledRead = 0;
  std::optional<Error> failure;
};

} // namespace ktrc::db
