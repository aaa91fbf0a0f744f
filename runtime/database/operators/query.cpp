// Streams the rows of a query. Its parameters, if any, are the operands of all input rows together, or with
// `eachRow` those of one row at a time.
#include "runtime/database/database_operator.h"
#include "runtime/database/query_stream.h"

namespace ktrc::db {
namespace {

class Query final : public DatabaseOperator {
public:
  using DatabaseOperator::DatabaseOperator;

  void open() override {
    DatabaseOperator::open();
    sql = settings["expand"].flag() ? expanded("sql") : settings["sql"].text();
    limit = integerSetting("limit", 0);
  }

  void consume(Work &, size_t, const Batch &rows) override {
    const std::vector<Type> &types = node.inputs[0].types;
    for (size_t row = 0; row < rows.size; ++row)
      for (size_t i = 0; i < types.size(); ++i)
        parameters.push_back(parameterBytes.copy(rows.row(row)[i], types[i]));
  }

  bool produce(Work &work) override {
    Batch &rows = work.output();
    while ((stream || startNext()) && !stream->read(work.context.arena, rows))
      stream.reset();
    work.count(Counter::Input, rows.size);
    return rows.size > 0;
  }

  void close(Outcome outcome) override {
    stream.reset();
    DatabaseOperator::close(outcome);
  }

private:
  bool startNext() {
    bool eachRow = settings["eachRow"].flag();
    if (eachRow ? used == parameters.size() : statement != nullptr)
      return false;
    if (!statement) {
      if (!node.inputs.empty() && parameters.empty())
        fail("Expected to read parameters from step [{}] but none were found.", settings["source"].text());
      std::vector<Type> types;
      while (types.size() < (eachRow ? 1 : parameters.size()))
        types.insert(types.end(), node.inputs[0].types.begin(), node.inputs[0].types.end());
      statement = &connection->prepare(sql, types);
    }
    stream =
        QueryStream::start(connection, *statement, parameters.data() + used, node.outputs[0].types, limit);
    used += statement->types.size();
    if (stream->columns.size() != node.outputs[0].types.size())
      fail("the query gave {} columns, but {} when the transformation started", stream->columns.size(),
           node.outputs[0].types.size());
    return true;
  }

  std::string sql;
  int64_t limit = 0;
  std::vector<Value> parameters;
  Arena parameterBytes;
  size_t used = 0;
  Statement *statement = nullptr;
  std::shared_ptr<QueryStream> stream;
};

} // namespace

KTRC_OPERATOR(db_query, Query);

} // namespace ktrc::db
