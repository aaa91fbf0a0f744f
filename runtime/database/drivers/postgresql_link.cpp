// PostgreSQL: connecting, waiting, errors and column types.
#include "runtime/base/ascii.h"
#include "runtime/base/environment.h"
#include "runtime/database/drivers/postgresql.h"
#include "runtime/database/sql_text.h"
#include "runtime/digest/hex.h"
#include "runtime/time/time_zone.h"

#include <poll.h>

namespace ktrc::db::postgresql {

SharedLibrary libpq("libpq.so.5");

static std::vector<Assignment> keywordsFor(const ConnectionSettings &settings) {
  std::vector<Assignment> keywords = {{"host", settings.host.empty() ? "localhost" : settings.host},
                                      {"port", settings.port.empty() ? "5432" : settings.port},
                                      {"dbname", settings.database},
                                      {"user", settings.user},
                                      {"password", settings.password},
                                      {"client_encoding", "UTF8"},
                                      {"gssencmode", "disable"},
                                      {"connect_timeout", "10"},
                                      {"application_name", "ktrc"}};
  if (settings.optionIsOn("ssl")) {
    const std::string *factory = settings.option("sslfactory");
    keywords.push_back(
        {"sslmode", factory && factory->ends_with("NonValidatingFactory") ? "require" : "verify-full"});
  }
  constexpr std::pair<std::string_view, const char *> passedOn[] = {{"sslmode", "sslmode"},
                                                                    {"sslcert", "sslcert"},
                                                                    {"sslkey", "sslkey"},
                                                                    {"sslrootcert", "sslrootcert"},
                                                                    {"sslpassword", "sslpassword"},
                                                                    {"options", "options"},
                                                                    {"ApplicationName", "application_name"},
                                                                    {"loginTimeout", "connect_timeout"},
                                                                    {"connectTimeout", "connect_timeout"},
                                                                    {"gssEncMode", "gssencmode"},
                                                                    {"kerberosServerName", "krbsrvname"}};
  for (const auto &[option, keyword] : passedOn)
    if (const std::string *value = settings.option(option))
      keywords.push_back({keyword, *value});
  if (const std::string *kind = settings.option("targetServerType"))
    keywords.push_back({"target_session_attrs", listsWord("master primary", *kind)    ? "primary"
                                                : listsWord("slave secondary", *kind) ? "standby"
                                                                                      : "any"});
  return keywords;
}

static std::string sessionSetup(const ConnectionSettings &settings) {
  const TimeZone &zone = TimeZone::byDefault();
  // The server takes `GMT+02:00` to lie west, and knows few of Java's abbreviations.
  std::string zoneName = zone.id().find('/') != std::string::npos || zone.id() == "UTC" ||
                                 listsWord("CET EET MET WET", zone.id())
                             ? enclose(zone.id(), '\'')
                             : fmt::format("{}", static_cast<double>(zone.rawOffset()) / millisPerHour);
  std::string sql =
      "SET DateStyle = ISO; SET extra_float_digits = 3; SET bytea_output = hex; SET TIME ZONE " + zoneName;
  if (const std::string *schema = settings.option("currentSchema"))
    sql +=
        fmt::format("; SELECT set_config('search_path', {}, false)", sqlString(*schema, *settings.dialect));
  if (settings.optionIsOn("readOnly"))
    sql += "; SET default_transaction_read_only = on";
  return sql;
}

Link::Link(const ConnectionSettings &settings) : Session(settings), connection(nullptr, PQ(finish)) {
  warnOfOtherOptions(
      "ssl sslfactory sslmode sslcert sslkey sslrootcert sslpassword options ApplicationName loginTimeout "
      "connectTimeout gssEncMode kerberosServerName targetServerType currentSchema readOnly stringtype "
      "reWriteBatchedInserts defaultRowFetchSize prepareThreshold binaryTransfer tcpKeepAlive charSet");
  std::vector<Assignment> keywords = keywordsFor(settings);
  std::vector<const char *> names, values;
  for (const auto &[name, value] : keywords) {
    names.push_back(name.c_str());
    values.push_back(value.c_str());
  }
  names.push_back(nullptr);
  connection.reset(PQ(connectdbParams)(names.data(), values.data(), 0));
  if (PQ(status)(handle()) != CONNECTION_OK)
    throw errorOf(nullptr);
  PQ(setNoticeProcessor)(handle(), [](void *, const char *) {}, nullptr);
  execute(sessionSetup(settings));
}

Error Link::errorOf(const PGresult *reply) const {
  std::string message(trimAscii(reply ? PQ(resultErrorMessage)(reply) : PQ(errorMessage)(handle())));
  const char *state = reply ? PQ(resultErrorField)(reply, PG_DIAG_SQLSTATE) : nullptr;
  // The classes of lost connections, a server out of resources, and an operator's intervention.
  bool isFatal =
      !state || listsWord("08 53 57 58", std::string_view(state, 2)) || PQ(status)(handle()) != CONNECTION_OK;
  return Error(std::move(message), isFatal ? Severity::Fatal : Severity::Catchable);
}

void Link::sent(int status) const {
  if (status != 1)
    throw errorOf(nullptr);
}

void Link::cancel() const {
  char ignored[256];
  PGcancel *request = PQ(getCancel)(handle());
  PQ(cancel)(request, ignored, sizeof ignored);
  PQ(freeCancel)(request);
}

void Link::awaitInput() {
  constexpr int millisBetweenChecks = 200;
  pollfd socket{PQ(socket)(handle()), POLLIN, 0};
  while (socket.fd >= 0 && poll(&socket, 1, millisBetweenChecks) <= 0)
    if (stopRequested && !std::exchange(wasCancelled, true))
      cancel();
  sent(PQ(consumeInput)(handle()));
}

Reply Link::nextReply() {
  while (PQ(isBusy)(handle()))
    awaitInput();
  return Reply(PQ(getResult)(handle()));
}

Reply Link::finish() {
  Reply last;
  while (Reply reply = nextReply()) {
    ExecStatusType status = PQ(resultStatus)(reply.get());
    if (status == PGRES_COPY_IN)
      sent(PQ(putCopyEnd)(handle(), "a script has no rows to copy"));
    for (char *line; status == PGRES_COPY_OUT && PQ(getCopyData)(handle(), &line, 0) > 0;)
      PQ(freemem)(line);
    if (status == PGRES_FATAL_ERROR && PQ(status)(handle()) != CONNECTION_OK)
      throw errorOf(reply.get());
    if (!last || PQ(resultStatus)(last.get()) != PGRES_FATAL_ERROR)
      last = std::move(reply);
  }
  if (last && PQ(resultStatus)(last.get()) == PGRES_FATAL_ERROR)
    throw errorOf(last.get());
  return last;
}

void Link::end(bool commit) {
  // The server answers COMMIT without an error even when it can only roll back.
  bool hasFailed = PQ(transactionStatus)(handle()) == PQTRANS_INERROR;
  Session::end(commit);
  if (commit && hasFailed)
    throw Error("the transaction was rolled back, because one of its statements failed", Severity::Fatal);
}

static Column columnOf(std::string name, Oid type, int modifier, const ConnectionSettings &settings) {
  constexpr int header = 4;
  switch (type) {
  case oid::int2:
    return integerColumn(name, 2);
  case oid::int4:
    return integerColumn(name, 4);
  case oid::int8:
  case oid::objectId:
    return integerColumn(name, 8);
  case oid::float4:
    return {name, Type::Number, 8, 8};
  case oid::float8:
  case oid::money:
    return {name, Type::Number};
  case oid::numeric:
    return modifier < 0 ? decimalColumn(name, 0, 0)
                        : decimalColumn(name, (modifier - header) >> 16, (modifier - header) & 0xFFFF);
  case oid::boolean:
  case oid::bit:
    return {name, type == oid::bit && modifier != 1 ? Type::String : Type::Boolean};
  case oid::bytea:
    return {name, Type::Binary};
  case oid::date:
  case oid::time:
  case oid::zonedTime:
    return {name, Type::Date};
  case oid::timestamp:
  case oid::zonedTimestamp:
    return timestampColumn(name, modifier < 0 ? 6 : modifier, settings);
  case oid::character:
    return {name, Type::String, 1};
  case oid::text:
  case oid::name:
  case oid::varchar:
  case oid::paddedText:
    return {name, Type::String, modifier < 0 ? INT32_MAX : modifier - header};
  default:
    return {name, Type::String};
  }
}

std::vector<Column> Link::columnsOf(const PGresult *reply, bool mayAsk) {
  std::vector<Column> columns;
  for (int i = 0; i < PQ(nfields)(reply); ++i) {
    Oid type = PQ(ftype)(reply, i);
    Arena unused;
    if (mayAsk && type >= oid::firstOfUsers &&
        execute(fmt::format("SELECT 1 FROM pg_type WHERE oid = {} AND typtype = 'e'", type))
            ->next(unused, {}, nullptr))
      type = oid::text;
    columns.push_back(columnOf(PQ(fname)(reply, i), type, PQ(fmod)(reply, i), settings));
  }
  return columns;
}

Value readCell(Arena &arena, std::string_view text, Type type) {
  if (type == Type::String)
    return Value::ofText(arena.copy(text));
  if (type == Type::Binary && text.starts_with("\\x")) {
    size_t size = text.size() / 2 - 1;
    char *bytes = arena.allocate(size);
    for (size_t i = 0; i < size; ++i)
      bytes[i] = static_cast<char>(hexDigitValue(text[2 * i + 2]) * 16 + hexDigitValue(text[2 * i + 3]));
    return Value::ofText({bytes, size});
  }
  if (type == Type::Number && (text.starts_with('$') || text.starts_with("-$"))) {
    std::string amount(text);
    std::erase_if(amount, [](char c) { return c == '$' || c == ','; });
    return parseCell(arena, amount, type);
  }
  return parseCell(arena, text, type);
}

} // namespace ktrc::db::postgresql
