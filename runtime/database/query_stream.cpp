#include "runtime/database/query_stream.h"

#include "runtime/base/environment.h"

#include <algorithm>

namespace ktrc::db {

static constexpr size_t largestBlock = size_t{8} << 20;
static std::mutex streamsMutex;
static std::vector<std::weak_ptr<QueryStream>> streams;

std::shared_ptr<QueryStream> QueryStream::start(std::shared_ptr<Connection> connection, Statement &statement,
                                                const Value *parameters, std::vector<Type> types,
                                                int64_t limit) {
  auto stream = std::make_shared<QueryStream>();
  stream->connection = connection;
  stream->types = std::move(types);
  stream->rowsAllowed = limit > 0 ? limit : INT64_MAX;
  connection->withSession([&](Session &) {
    connection->adapted.reset();
    stream->cursor = statement.run(connection->adapt(statement, parameters), Fetch::Streamed);
    stream->columns = stream->cursor->columns();
    connection->stream = stream;
  });
  std::lock_guard lock(streamsMutex);
  std::erase_if(streams, [](const auto &other) { return other.expired(); });
  streams.push_back(stream);
  return stream;
}

void QueryStream::setAsideAll(const ConnectionSettings &database) {
  std::unique_lock lock(streamsMutex);
  std::vector<std::weak_ptr<QueryStream>> open = streams;
  lock.unlock();
  // One server goes by many names, so only the database's own is compared.
  for (const auto &candidate : open)
    if (auto stream = candidate.lock(); stream && stream->connection->settings.database == database.database)
      stream->setAside();
}

bool QueryStream::fetch(Arena &arena, Value *row) {
  if (cursor && (rowsAllowed-- == 0 || !cursor->next(arena, types, row)))
    cursor.reset();
  return cursor != nullptr;
}

bool QueryStream::read(Arena &arena, Batch &rows) {
  constexpr size_t mostBytes = size_t{4} << 20;
  std::lock_guard lock(mutex);
  while (rows.size < environment.batchRows && (rows.size == 0 || arena.footprint() < mostBytes)) {
    // The row counts only once it is whole.
    rows.reserve(rows.size + 1);
    if (!fetch(arena, rows.row(rows.size)) && !restore(arena, rows.row(rows.size)))
      return false;
    rows.append();
  }
  return true;
}

void QueryStream::setAside() {
  std::lock_guard lock(mutex);
  if (!cursor)
    return;
  try {
    std::vector<Value> row(types.size());
    for (Arena arena; fetch(arena, row.data()); arena.reset(), ++rowsAside) {
      store(row.data(), row.size() * sizeof(Value));
      for (size_t i = 0; i < row.size(); ++i)
        if (holdsBytes(types[i]) && row[i].size > 0)
          store(row[i].data, row[i].size);
      if (block.size() > std::min(environment.memoryLimit / 16, largestBlock))
        spilled.push_back(file.append(std::exchange(block, {})));
    }
    if (!spilled.empty())
      spilled.push_back(file.append(std::exchange(block, {})));
  } catch (const Error &error) {
    failure = error;
    cursor.reset();
  }
}

bool QueryStream::restore(Arena &arena, Value *row) {
  if (failure)
    throw Error(*failure);
  if (rowsAside == 0)
    return false;
  --rowsAside;
  if (blockRead == block.size()) {
    block.resize(spilled[spilledRead].size);
    file.read(spilled[spilledRead++], block.data());
    blockRead = 0;
  }
  load(row, types.size() * sizeof(Value));
  for (size_t i = 0; i < types.size(); ++i)
    if (holdsBytes(types[i]) && !row[i].isNull()) {
      char *bytes = arena.allocate(row[i].size);
      load(bytes, row[i].size);
      row[i].data = bytes;
    }
  return true;
}

void QueryStream::store(const void *bytes, size_t size) {
  block.append(static_cast<const char *>(bytes), size);
}

void QueryStream::load(void *bytes, size_t size) {
  blockRead += block.copy(static_cast<char *>(bytes), size, blockRead);
}

} // namespace ktrc::db
