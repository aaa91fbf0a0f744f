// Checks the types of Java code and writes its scalar IR, in one walk over the syntax tree.
//
// What the walk needs to know ahead, it assumes. When an assumption turns out wrong it learns a fact, and
// `settle` repeats the walk on a scratch stage until nothing more is learned. The last walk is then the real
// one. Constants are folded on the way and dead branches are skipped, which is how Kettle's API and the
// `Object[]` of a row disappear.
#pragma once

#include "frontend/java/calls.h"
#include "frontend/java/program.h"
#include "frontend/lowering/step.h"

#include <map>
#include <set>

namespace ktrc::frontend::janino {

using ir::Ref;

/// What is true of a step's code as a whole.
enum class Trait : uint8_t {
  StoresIntoBytes,
  KeepsFirstBlock,
  MayReturnWithoutRow,
  GathersInput,
  Stops,
  ChoosesTargets,
  ChangesSharedObjects,
};

struct Facts {
  bool has(Trait trait) const { return traits.contains(trait); }
  void learn(Trait trait, Position where = {}) { isRevised |= traits.emplace(trait, where).second; }

  /// Each with the place that showed it.
  std::map<Trait, Position> traits;
  std::map<const Node *, const JavaType *> conditionalTypes;
  std::set<const Class *> instantiated;
  /// Static fields that are assigned anywhere but in the straight line of the setup.
  std::set<const ClassField *> changingFields;
  std::set<Counter> readCounters;
  bool isRevised = false;

  // These depend on which values are constants, so they are forgotten when any of the above is revised.
  /// The variables whose row must be a real array.
  std::set<const Node *> boxedRows;
  /// The lazily converted input fields that must be converted on arrival.
  std::set<size_t> eagerFields;

  bool isSettled = false;
};

/// An IR variable, and its value wherever that is known without reading it.
struct Variable {
  Ref cell = Ref::None;
  Ref known = Ref::None;
  /// How deep in IR blocks it was declared. An assignment at that depth reaches all the code that follows.
  int depth = 0;
};

/// Kettle makes the array of a row this much longer than its fields.
constexpr int64_t spareItems = 10;

/// An `Object[]` that is nothing but a variable for each field of a layout.
struct DissolvedRow {
  /// One of `Compiler::shapes`.
  size_t shape;
  std::vector<Variable> fields;
  Variable isPresent;
  Variable length;
  /// Of the variable that holds it. Null while none does.
  const Node *declaration = nullptr;
  /// Whether that variable may be given another row.
  bool isRebound = false;
};

struct Operand {
  /// The static type.
  const JavaType *type = nullptr;
  Ref value = Ref::None;
  /// Set while a String, a Long or the like is known as an Object but is not boxed yet. `value` has this
  /// type.
  const JavaType *actual = nullptr;
  /// Set instead of `value`.
  std::shared_ptr<DissolvedRow> row;
};
using Operands = std::vector<Operand>;

/// Implements the library's native methods.
class Host {
public:
  /// The receiver comes first, unless the method is static.
  virtual Operand callNative(const java::Member &method, const Operands &arguments) = 0;

protected:
  ~Host() = default;
};

class Compiler {
public:
  using Code = FunctionRef<void()>;
  using Returning = std::function<void(Operand)>;

  Compiler(StageBuilder &b, Program &program, Facts &facts, Host *host = nullptr);

  /// Evaluates the expression of the scope's source, with these variables.
  Operand evaluateSource(const Class &scope, const std::vector<std::pair<std::string, Operand>> &variables);
  /// Calls a method. The receiver comes first, unless it is static.
  Operand inlineMethod(const java::Member &method, Operands arguments);
  /// Writes a method's body here. `returning` must leave it. `intercept` may take over top-level statements.
  void writeBody(const java::Member &method, const Operands &arguments, const Returning &returning,
                 FunctionRef<bool(const Node &)> intercept = {});
  /// Writes one statement of a method, with none of the method's variables.
  void writeAlone(const java::Member &method, const Node &statement, const Returning &returning);

  /// Makes a variable of the stage for each static field. It comes before any other code.
  void declareFields();
  /// Runs code that assigns fields once and for all, when the step initialises.
  void inSetup(Code code, FunctionRef<void(Ref error)> onFailure);
  void initialiseFields();
  /// The constant that a static field holds from here on.
  std::optional<Value> knownValue(const ClassField &field);
  /// The error's message, with its class and the line that was being run.
  Ref describeFailure(Ref error);
  void failAtLine(Ref error);
  /// Whether the statement names a variable of the method being written.
  bool usesLocals(const Node &statement) const;
  /// Calls the IR function for the key, which the code writes when it is first needed.
  Ref invoke(const void *key, std::string name, const Operands &arguments, const JavaType &result,
             FunctionRef<void(const Operands &parameters)> code);

  // variables.cpp
  Variable makeVariable(Ref initial);
  Ref read(const Variable &variable);
  void write(Variable &variable, Ref value);
  /// Every IR block that holds Java code is written through this.
  void nested(Code code);
  /// Writes only the live branch if the condition is a constant.
  void when(Ref condition, Code then, Code otherwise = {});
  /// Calls a built-in, at once if it is pure and the arguments are constants.
  Ref call(std::string_view builtin, std::vector<Ref> arguments);
  std::optional<int64_t> constantInteger(Ref value) const;

  // conversions.cpp
  /// The value as its static type travels.
  Ref plain(const Operand &operand);
  Operand defaultOf(const JavaType &type);
  /// The value for a field, which fails if it is of another class. Unless strict, anything has a String.
  Ref fieldValue(const Operand &operand, const FieldMeta &field, bool isStrict = false);
  void throwNew(std::string_view className, Ref message);

  // rows.cpp
  Operand dissolvedRow(size_t shape, std::vector<Ref> values, Ref length);
  /// The values of the layout's fields.
  std::vector<Ref> valuesOf(const Operand &row, const Layout &layout, size_t shape);
  Ref lengthOf(const Operand &array);
  Operand copyOfRow(const Operand &row, Ref length);

  [[noreturn]] void fail(std::string message, std::string_view id = "java-error") const;
  void warn(std::string_view id, std::string_view message) const;

  StageBuilder &b;
  /// The layouts that rows may be dissolved into. The first is the output's.
  std::vector<Layout> shapes;
  /// In the user's code.
  Position position;
  bool isInSetup = false;
  bool isInFunction = false;
  bool isReachable = true;
  int loopDepth = 0;
  /// Whether code has been written that may use a static field.
  bool hasUsedFields = false;
  /// The same for files, rows and whatever else makes it matter when the code runs.
  bool hasActedOutside = false;
  /// The variables of the static fields that may hold a mutable object.
  std::vector<Ref> sharedObjects;
  /// The first assignment of a static field after the setup, and the field.
  std::optional<std::pair<Position, std::string>> firstChange;
  /// Strings that come straight from a row, and so are not the same object as any literal.
  std::set<Ref> fieldTexts;

private:
  struct Local {
    const Node *declaration;
    std::string name;
    /// Its value, if it is never assigned again or is a dissolved row. Otherwise only its type.
    Operand fixed;
    std::optional<Variable> variable;
  };

  /// A statement that a jump may leave.
  struct Exit {
    std::vector<std::string> names;
    bool isSwitch = false;
    ir::Label end{};
    /// Of a loop.
    std::optional<ir::Label> next;
    bool isLeft = false;
    bool isContinued = false;
    /// Of a `finally`: which of the delayed jumps is under way.
    Ref delayedJump = Ref::None;
    std::vector<std::function<void()>> delayed;
  };

  /// A method, or other code of a class, being written.
  struct Frame {
    const Class *owner;
    /// Has no type in static code.
    Operand self;
    const MethodSyntax *method = nullptr;
    const JavaType *result = nullptr;
    Returning returning;
    Ref delayedResult = Ref::None;
    std::deque<Local> locals;
    std::deque<Exit> exits;
    std::vector<std::string> pendingLabels;
    Frame *caller = nullptr;
  };

  struct Place {
    const JavaType *type;
    std::function<Operand()> read;
    std::function<void(const Operand &)> write;
  };

  void within(Frame &entered, Code code);
  void pointAt(const Node &node);
  void markLine();
  const JavaType &typeOf(const TypeName &name) const { return program.typeOf(name, *frame->owner); }

  // variables.cpp
  void declare(const Node &declaration, Operand value, bool isAssigned = false);
  Local *findLocal(std::string_view name);
  void forgetValuesAssignedIn(const Node &loop);
  Place placeOf(const Node &node);
  Place placeOf(Local &local);
  Place placeOf(const ClassField &field, const Operand &object);
  std::optional<Place> findVariable(const std::string &name);
  std::optional<Place> findField(const Operand &object, const std::string &name);
  Place staticPlace(const ClassField &field);
  Variable &variableOf(const ClassField &field);
  /// Visits the class being compiled and those around it, each with its instance, until told to stop.
  void searchOutward(FunctionRef<bool(const Class &, const Operand &self)> visit);
  std::vector<const JavaType *> staticImportsOf(std::string_view name) const;
  /// What stands before a dot. A class has a type and no value.
  Operand qualifier(const Node &node);

  // expressions.cpp
  Operand evaluate(const Node &node);
  Operand evaluateAs(const Node &node, const JavaType &type);
  Operand literal(const Node &node);
  Operand assignment(const Node &node);
  Operand conditional(const Node &node);
  Operand newArray(const JavaType &type, std::span<const Ref> lengths);
  Operand self(const TypeName &name);

  // operators.cpp
  Operand unary(const Node &node);
  Operand binary(const Node &node);
  Operand operate(std::string_view op, const Operand &left, const Operand &right);
  Ref arithmetic(std::string_view op, const JavaType &type, Ref left, Ref right);
  Ref equality(const Operand &left, const Operand &right);

  // conversions.cpp
  JavaValue concrete(const Operand &operand);
  Operand assignable(const Operand &operand, const JavaType &to);
  Operand cast(Operand operand, const JavaType &to);
  Ref isInstance(const Operand &operand, const JavaType &type);
  Ref isOwnInstance(Ref object, const JavaType &type);
  Ref isNull(const Operand &operand);
  Ref condition(const Operand &operand);
  void checkPresent(const Operand &operand, std::string_view what);
  Ref textOf(const Operand &operand);

  // rows.cpp
  void keepBoxed(const Node *declaration);
  std::shared_ptr<DissolvedRow> holdRow(const Node &declaration, const Operand &value, bool isAssigned);
  void assignRow(const std::shared_ptr<DissolvedRow> &row, const Operand &value);
  Ref boxRow(const DissolvedRow &row);
  Operand rowItem(const DissolvedRow &row, size_t index);
  Place itemPlace(const Operand &array, Ref index);

  // methods.cpp
  Operands evaluateAll(std::span<const Node> nodes);
  Operand callMethod(const Node &node);
  Operand callNamed(const Operand &receiver, const std::string &name, Operands arguments,
                    bool isExact = false);
  std::optional<Operand> callSpecial(const Operand &receiver, const std::string &name, Operands &arguments);
  java::Overload choose(const JavaType &owner, const std::string &name, const Operands &arguments);
  Operands convertArguments(java::Overload overload, const Operands &arguments);
  Operand callVirtual(java::Overload overload, const Operand &receiver, const Operands &arguments);
  Operand callExactly(java::Overload overload, const Operand &receiver, const Operands &arguments);
  Operand callTable(java::Overload overload, const Operand &receiver, const Operands &arguments);
  bool overrides(const JavaType &type, std::string_view name) const;
  /// Whether a value of the type may be a collection whose items have the program's own `toString`.
  bool mayHoldOwnText(const JavaType &type) const;

  // objects.cpp
  const Class &localClass(const ClassSyntax &syntax);
  Operand newObject(const Node &node);
  Ref allocate(const Class &made);
  Ref construct(const Class &made, Ref object, const Operands &arguments);
  Ref constructBase(const Class &made, Ref object, const Operands &arguments);
  void runInitialisers(const Class &owner, bool areStatic);
  Operand enumValues(const Class &owner);

  // statements.cpp
  void run(const Node &statement);
  void runAll(std::span<const Node> statements);
  void scoped(Code code);
  void runDeclare(const Node &node);
  void runLoop(const Node &node, FunctionRef<Ref()> test, Code body, Code update);
  void runForEach(const Node &node);
  void runSwitch(const Node &node);
  void breakable(Exit exit, Code code);
  void runJump(const Node &node);
  void runReturn(const Node &node);
  /// Leaves all but the first exits, through any `finally` among them.
  void leaveExits(size_t kept, const std::function<void()> &jump);
  void runCatching(const Node &node);
  void runFinally(const Node &node);

  Program &program;
  Facts &facts;
  Host *host;
  Frame *frame = nullptr;
  int depth = 0;
  /// The depth of the setup's straight line, while that is being written.
  int setupDepth = -1;
  /// A shared variable: the text that names the line being run.
  Ref line = Ref::None;
  /// Rows that were boxed, and so are not null. Without this, a class could seem to end at any row.
  std::set<Ref> madeArrays;
  std::map<const ClassField *, Variable> staticFields;
  /// Those that the setup calls are kept apart, since there the fields have not yet their final values.
  std::map<std::pair<const void *, bool>, uint32_t> functions;
};

/// The description that `materialize` gives the field.
FieldMeta eager(FieldMeta meta);

/// Writes the code on scratch stages until the facts are settled, and shows the last of them to `inspect`.
/// Returns false, having reported it, if the code has an error.
bool settle(Step &step, const Layout &input, Facts &facts, Step::StageCode code,
            FunctionRef<void(const ir::Stage &, const ir::ValueTable &)> inspect = {});
/// Returns false, having reported it, if the code throws a CompileError.
bool reportingErrors(FunctionRef<void()> code);
Location locationOf(Position position);

/// Whether the stage's rows may change an object that they reach through one of these variables.
bool changesObjectsOf(const ir::Stage &stage, const ir::ValueTable &values,
                      const std::vector<Ref> &variables);

} // namespace ktrc::frontend::janino
