// PostgreSQL: statements, their results, and pipelining.
#include "runtime/database/drivers/postgresql.h"

#include "runtime/base/ascii.h"
#include "runtime/database/sql_text.h"

#include <algorithm>

namespace ktrc::db::postgresql {
namespace {

/// Reads one reply, or in single-row mode one after another.
class ReplyCursor final : public Cursor {
public:
  ReplyCursor(Link &link, Reply reply, bool mayCancel = false)
      : link(link), reply(std::move(reply)), mayCancel(mayCancel) {}
  ~ReplyCursor() override {
    try {
      if (isPartial() && mayCancel)
        link.cancel();
      if (isPartial())
        link.finish();
    } catch (const Error &) { // NOLINT(bugprone-empty-catch): nobody wants the rest of the rows.
    }
  }

  std::vector<Column> columns() override { return link.columnsOf(reply.get(), false); }

  bool next(Arena &arena, std::span<const Type> types, Value *row) override {
    if (position == 1 && isPartial()) {
      reply = nullptr;
      reply = nextPart(link);
      position = 0;
    }
    const PGresult *rows = reply.get();
    if (position == PQ(ntuples)(rows))
      return false;
    for (int i = 0; i < static_cast<int>(types.size()); ++i)
      row[i] = PQ(getisnull)(rows, position, i)
                   ? Value()
                   : readCell(arena,
                              {PQ(getvalue)(rows, position, i),
                               static_cast<size_t>(PQ(getlength)(rows, position, i))},
                              types[i]);
    ++position;
    return true;
  }

  int64_t changedRows() override { return reply ? std::atoll(PQ(cmdTuples)(reply.get())) : 0; }

  static Reply nextPart(Link &link) {
    Reply part = link.nextReply();
    ExecStatusType status = PQ(resultStatus)(part.get());
    if (status != PGRES_SINGLE_TUPLE)
      link.finish();
    if (status == PGRES_FATAL_ERROR)
      throw link.errorOf(part.get());
    return part;
  }

private:
  bool isPartial() const { return reply && PQ(resultStatus)(reply.get()) == PGRES_SINGLE_TUPLE; }

  Link &link;
  Reply reply;
  bool mayCancel;
  int position = 0;
};

/// `??` stands for the operator `?`.
std::string numberPlaceholders(std::string_view sql, const Dialect &dialect) {
  std::string numbered;
  size_t copied = 0, count = 0;
  for (size_t at : findPlaceholders(sql, dialect))
    if (at >= copied) {
      bool isOperator = sql.substr(at).starts_with("??");
      (numbered += sql.substr(copied, at - copied)) += isOperator ? "?" : fmt::format("${}", ++count);
      copied = at + 1 + isOperator;
    }
  return numbered.append(sql.substr(copied));
}

/// It gets a name on the server only once it is run a second time.
class Query final : public Statement {
public:
  Query(Link &link, std::string_view text, std::span<const Type> bound)
      : link(link), sql(bound.empty() ? std::string(text) : numberPlaceholders(text, *link.settings.dialect)),
        bound(bound.begin(), bound.end()), values(bound.size()), lengths(bound.size()) {
    const std::string *stringType = link.settings.option("stringtype");
    Oid string = stringType && asciiLower(*stringType) == "unspecified" ? oid::unspecified : oid::varchar;
    for (Type type : bound) {
      oids.push_back(type == Type::Integer     ? oid::int8
                     : type == Type::Number    ? oid::float8
                     : type == Type::BigNumber ? oid::numeric
                     : type == Type::Boolean   ? oid::boolean
                     : type == Type::Binary    ? oid::bytea
                     : type == Type::String    ? string
                                               : oid::unspecified);
      // Unlike a C string, text with a length cannot be cut short by a zero byte.
      formats.push_back(oids.back() == oid::bytea || oids.back() == oid::varchar);
    }
  }

  std::unique_ptr<Cursor> run(const Value *parameters, Fetch fetch) override {
    if (fetch == Fetch::Streamed && bound.empty()) {
      std::vector<std::string> pieces = splitScript(sql, *link.settings.dialect);
      if (pieces.size() == 1 &&
          listsWord("select with values table", firstKeyword(sql, *link.settings.dialect)))
        if (std::vector<Column> columns = describe(); !columns.empty())
          return copyOut(link, pieces.front(), std::move(columns));
    }
    bool mayCancel = !link.inTransaction();
    prepareIfReused();
    send(parameters);
    if (fetch == Fetch::Streamed)
      PQ(setSingleRowMode)(link.handle());
    Reply reply = fetch == Fetch::Streamed ? ReplyCursor::nextPart(link) : link.finish();
    hasRun = true;
    return std::make_unique<ReplyCursor>(link, std::move(reply), mayCancel);
  }

  std::vector<Column> describe() override {
    prepareAs("");
    link.sent(PQ(sendDescribePrepared)(link.handle(), ""));
    return link.columnsOf(link.finish().get(), true);
  }

  void prepareIfReused() {
    if (hasRun && name.empty())
      name = prepareAs(fmt::format("ktrc_{}", ++link.preparedCount));
  }

  void send(const Value *parameters) {
    texts.reset();
    for (size_t i = 0; i < bound.size(); ++i) {
      values[i] = nullptr;
      if (parameters[i].isNull())
        continue;
      Str text = formatCell(texts, parameters[i], bound[i], timeStyle);
      if (!formats[i] && text.find('\0') != text.npos)
        throw Error("PostgreSQL cannot store text that holds a zero byte", Severity::Fatal);
      char *copy = texts.allocate(text.size() + 1);
      copy[text.copy(copy, text.size())] = '\0';
      values[i] = copy;
      lengths[i] = static_cast<int>(text.size());
    }
    link.sent(name.empty() ? PQ(sendQueryParams)(link.handle(), sql.c_str(), count(), oids.data(),
                                                 values.data(), lengths.data(), formats.data(), 0)
                           : PQ(sendQueryPrepared)(link.handle(), name.c_str(), count(), values.data(),
                                                   lengths.data(), formats.data(), 0));
  }

  bool hasRun = false;

private:
  int count() const { return static_cast<int>(bound.size()); }

  std::string prepareAs(std::string newName) {
    link.sent(PQ(sendPrepare)(link.handle(), newName.c_str(), sql.c_str(), count(), oids.data()));
    link.finish();
    return newName;
  }

  Link &link;
  std::string sql, name;
  std::vector<Type> bound;
  std::vector<Oid> oids;
  std::vector<const char *> values;
  std::vector<int> lengths, formats;
  Arena texts;
};

Query &queryOf(const Call &call) { return static_cast<Query &>(*call.statement); }

} // namespace

std::unique_ptr<Statement> Link::prepare(std::string_view sql, std::span<const Type> types) {
  return std::make_unique<Query>(*this, sql, types);
}

std::unique_ptr<Cursor> Link::execute(const std::string &sql) {
  if (sql.find('\0') != sql.npos)
    fail("the SQL holds a zero byte");
  sent(PQ(sendQuery)(handle(), sql.c_str()));
  return std::make_unique<ReplyCursor>(*this, finish());
}

size_t Link::runWindow(std::span<const Call> calls, size_t offset, OnResult onResult, OnFailure onFailure) {
  // Any failure spoils the whole transaction, unless a savepoint lies before it.
  const bool guarded = static_cast<bool>(onFailure);
  auto guard = [&](const char *sql) {
    if (guarded)
      sent(PQ(sendQueryParams)(handle(), sql, 0, nullptr, nullptr, nullptr, nullptr, 0));
  };
  for (const Call &call : calls)
    queryOf(call).prepareIfReused();
  sent(PQ(enterPipelineMode)(handle()));
  for (const Call &call : calls) {
    guard("SAVEPOINT ktrc_row");
    queryOf(call).send(call.parameters);
    guard("RELEASE ktrc_row");
  }
  sent(PQ(pipelineSync)(handle()));

  std::vector<Reply> replies;
  std::optional<Error> failure;
  for (size_t i = 0; i < calls.size() * (guarded ? 3 : 1); ++i) {
    bool isCall = !guarded || i % 3 == 1;
    try {
      if (Reply reply = finish(); isCall && !failure)
        replies.push_back(std::move(reply));
    } catch (const Error &error) {
      if (PQ(status)(handle()) != CONNECTION_OK)
        throw;
      failure = Error(error.message, isCall ? error.severity : Severity::Fatal);
    }
  }
  // What is checked only at a commit fails here.
  for (Reply reply; PQ(resultStatus)((reply = nextReply()).get()) != PGRES_PIPELINE_SYNC;)
    if (PQ(status)(handle()) != CONNECTION_OK)
      throw errorOf(reply.get());
    else if (reply)
      failure = Error(errorOf(reply.get()).message, Severity::Fatal);
  sent(PQ(exitPipelineMode)(handle()));

  bool recovers = failure && guarded && failure->severity == Severity::Catchable;
  if (recovers)
    execute("ROLLBACK TO ktrc_row; RELEASE ktrc_row");
  for (size_t i = 0; i < replies.size(); ++i) {
    queryOf(calls[i]).hasRun = true;
    if (ReplyCursor result(*this, std::move(replies[i])); onResult)
      onResult(offset + i, result);
  }
  if (failure && !recovers)
    throw Error(*failure);
  if (failure)
    onFailure(offset + replies.size(), *failure);
  // What follows a failure is sent again, so less is sent at once while failures are frequent.
  constexpr size_t widestWindow = 1024;
  window = std::min(failure ? replies.size() * 2 + 2 : window * 4, widestWindow);
  return replies.size() + failure.has_value();
}

void Link::runEach(std::span<const Call> calls, OnResult onResult, OnFailure onFailure) {
  if (onFailure && !inTransaction())
    return Session::runEach(calls, onResult, onFailure);
  for (size_t done = 0; done < calls.size();)
    done += runWindow(calls.subspan(done, std::min(window, calls.size() - done)), done, onResult, onFailure);
}

KTRC_DRIVER(postgresql, Link);

} // namespace ktrc::db::postgresql
