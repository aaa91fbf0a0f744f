// Operators that have the server compute something for each row.
#include "runtime/database/catalog.h"
#include "runtime/database/database_operator.h"
#include "runtime/database/sql_text.h"

namespace ktrc::db {
namespace {

/// Calls the `routine`. Its `arguments` are IN, OUT or INOUT; those that go in are the operands. The results
/// are the routine's own, if it `returns` one, and then the arguments that come out.
class CallRoutine final : public RowWriter {
public:
  using RowWriter::RowWriter;

  void open() override {
    RowWriter::open();
    commitsEachStatement = settings["autoCommit"].flag();
    routine = {expanded("routine"), settings["returns"].flag()};
    const std::vector<Type> &outputs = node.outputs[0].types;
    if (routine.returns)
      routine.outputs.push_back(outputs[1]);
    for (const Attr &direction : settings["arguments"].items()) {
      Routine::Argument argument{direction.text() != "OUT", direction.text() != "IN"};
      if (argument.goesIn)
        routine.inputs.push_back(node.inputs[0].types[routine.inputs.size()]);
      if (argument.comesOut)
        routine.outputs.push_back(outputs[1 + routine.outputs.size()]);
      routine.arguments.push_back(argument);
    }
  }

private:
  void write(const Run &run) override {
    forEachRow(run, [&](size_t row) {
      auto read = [&](Cursor &result) {
        if (routine.outputs.empty())
          return;
        if (size_t given = result.columns().size(); given < routine.outputs.size())
          fail("{} gives {} values, but the step wants {}", routine.name, given, routine.outputs.size());
        result.next(run.work.context.arena, routine.outputs, run.results(row));
      };
      Family family = connection->settings.isOdbc ? Family::Other : connection->dialect().family;
      if (family == Family::PostgreSql || (family == Family::MySql && routine.returns))
        select(family == Family::PostgreSql ? "SELECT * FROM" : "SELECT", run.rows[row], read);
      else if (family == Family::MySql)
        callWithVariables(run.rows[row], read);
      else
        connection->withSession([&](Session &session) {
          session.call(routine, run.rows[row], run.work.context.arena, run.results(row));
        });
    });
  }

  void select(std::string_view start, const Value *operands, Connection::OnRows read) {
    std::string sql = fmt::format("{} {}{}", start, routine.name, placeholderRows(routine.inputs.size()));
    connection->run(connection->prepare(sql, routine.inputs), operands, read);
  }

  void callWithVariables(const Value *operands, Connection::OnRows read) {
    std::vector<std::string> arguments, outputs;
    std::vector<Type> types;
    std::vector<Value> values;
    const Type *type = routine.inputs.data();
    for (const Routine::Argument &argument : routine.arguments) {
      arguments.push_back(argument.comesOut ? outputs.emplace_back(fmt::format("@ktrc_{}", outputs.size()))
                                            : "?");
      if (argument.goesIn && argument.comesOut) {
        connection->run(connection->prepare("SET " + arguments.back() + " = ?", {type++, 1}), operands++);
      } else if (argument.goesIn) {
        types.push_back(*type++);
        values.push_back(*operands++);
      }
    }
    connection->run(connection->prepare(fmt::format("CALL {}({})", routine.name, joined(arguments)), types),
                    values.data(), [](Cursor &rows) {
                      // An error may follow the procedure's own rows.
                      for (Arena unused; rows.next(unused, {}, nullptr);) {
                      }
                    });
    if (!outputs.empty())
      connection->execute("SELECT " + joined(outputs), read);
  }

  Routine routine;
};

/// Gives the next value of the `sequence`.
class NextValue final : public RowWriter {
public:
  using RowWriter::RowWriter;

  void open() override {
    RowWriter::open();
    commitsEachStatement = true;
    if (connection->dialect().nextValue.empty())
      fail("the database of the connection [{}] has no sequences", connection->settings.name);
    statement = &connection->prepare(
        fillPattern(connection->dialect().nextValue,
                    connection->settings.quoteTable(expanded("schema"), expanded("sequence"))));
  }

private:
  void write(const Run &run) override {
    connection->runEach(std::vector(run.rows.size(), Call{statement, nullptr}),
                        [&](size_t row, Cursor &result) {
                          result.next(run.work.context.arena, {{Type::Integer}}, run.results(row));
                        });
  }

  Statement *statement = nullptr;
};

/// Tells whether the table that the first operand names exists, or with `ofColumn` its column that the second
/// does.
class Exists final : public RowWriter {
public:
  using RowWriter::RowWriter;

  void open() override {
    RowWriter::open();
    commitsEachStatement = true;
  }

private:
  void write(const Run &run) override {
    const ConnectionSettings &database = connection->settings;
    bool ofColumn = settings["ofColumn"].flag();
    forEachRow(run, [&](size_t row) {
      Str table = run.rows[row][0].text(), column = ofColumn ? run.rows[row][1].text() : "";
      bool isNamed = !table.empty() && (!ofColumn || !column.empty());
      *run.results(row) =
          Value::ofInteger(isNamed && canSelect(*connection, database.quoteTable(expanded("schema"), table),
                                                ofColumn ? database.quote(column) : ""));
    });
  }
};

} // namespace

KTRC_OPERATOR(db_call, CallRoutine);
KTRC_OPERATOR(db_next_value, NextValue);
KTRC_OPERATOR(db_exists, Exists);

} // namespace ktrc::db
