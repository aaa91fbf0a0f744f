// One pass of the native tier over a step's scripts; facts.h says why there are several.
//
// A value has a set of possible shapes. Each rule of the language is written once, for a single shape, and
// `dispatch` turns it into a chain of tests where there are several. So a variable of mixed type costs a
// branch, and no more. Functions are inlined, and the standard library (library/*.js) is compiled like them.
#pragma once

#include "frontend/java/calls.h"
#include "frontend/javascript/native/facts.h"

namespace ktrc::javascript {
struct KettleFunction;
}

namespace ktrc::frontend::js {

using ir::Ref;

struct JsValue {
  /// Those of `Storage::slots`: a payload is under its Type.
  enum : int { TagSlot = -1, WholeSlot = -2 };
  /// The size of the whole numbers that variables hold. No counter runs long enough to outgrow it.
  static constexpr int storedBits = 46;

  bool isSingle() const { return shapes.all.size() == 1; }
  Shape shape() const { return *shapes.all.begin(); }
  Kind kind() const { return kindOf(shape()); }
  bool is(Shape only) const { return isSingle() && shape() == only; }
  Ref part(int slot) const { return parts.contains(slot) ? parts.at(slot) : Ref::None; }
  Ref payload() const { return part(static_cast<int>(storageOf(shape()))); }
  Ref whole() const { return part(WholeSlot); }

  Shapes shapes;
  /// The tag may be absent if there is a single shape. Whole numbers are Integers, in place of a Number.
  std::map<int, Ref> parts;
  /// A whole number's magnitude is below two to this power.
  int bits = storedBits;
};
using Arguments = std::vector<JsValue>;

constexpr bool isNullish(Shape shape) { return shape == nullShape || shape == undefinedShape; }
constexpr bool isWrapper(Shape shape) { return (shape & wrapperBit) != 0; }
constexpr bool isPrimitive(Shape shape) { return kindOf(shape) <= Kind::String && !isWrapper(shape); }
constexpr bool isTable(Shape shape) { return kindOf(shape) >= Kind::Array && kindOf(shape) <= Kind::Error; }
constexpr bool isString(Shape shape) { return shape == stringShape; }
/// Whether only the tag tells such objects apart.
constexpr bool hasIdentityTag(Shape shape) {
  return isWrapper(shape) || (kindOf(shape) == Kind::Java && storageOf(shape) != Type::Object);
}

/// Thrown where control never goes on, as after `break`. The nearest fork in the flow catches it.
struct Unreachable {};

/// The library's definition of a name, or null.
const Node *findInLibrary(const std::string &name);

/// Those of nested functions are left out.
std::set<std::string> variablesDeclaredIn(const Node &body);

bool mentionsArguments(const Node &body);
bool isIndex(const std::string &key);

class Compiler {
public:
  /// Only the final pass may change the step, or report anything.
  Compiler(StageBuilder &b, const ScriptStep &step, Facts &facts, bool isFinal);

  /// Throws an Obstacle if the scripts cannot be native.
  void run();

private:
  using Code = FunctionRef<void()>;
  using Expression = FunctionRef<JsValue()>;
  using ShapeTest = FunctionRef<bool(Shape)>;
  enum class Hint : uint8_t { None, Number, String };

  /// The IR variables behind a value, made when first needed.
  struct Storage {
    /// Null for those that functions share, and those that persist.
    ir::Block *home = nullptr;
    bool persists = false;
    JsValue initial;
    std::map<int, Ref> slots;
  };
  /// Gathers the values that several paths give.
  struct Merge {
    Storage storage;
    Shapes shapes;
  };
  /// What is known of a variable at one point.
  struct Binding {
    Shapes shapes;
    /// It may also hold what the previous row left.
    bool isCarried = false;
    /// Its value, if that is still in scope.
    std::optional<JsValue> value;
  };
  /// A global that is absent is carried.
  using Environment = std::map<VariableId, std::shared_ptr<const Binding>>;
  struct Finally;
  /// The end of a block that code may jump to.
  struct Exit {
    ir::Label label;
    /// The innermost one around the block.
    Finally *finally;
    std::optional<Environment> environment;
  };
  /// A jump out of a `try` goes to its `finally` first, and leaves word of where to go on.
  struct Finally {
    Exit *start;
    /// A variable: the position in `destinations`, from 1.
    Ref chosen;
    std::vector<Exit *> destinations;
  };
  struct Target {
    std::vector<std::string> labels;
    Exit *onBreak;
    Exit *onContinue;
  };
  /// The variables of a call or a `catch`, or the object of a `with`.
  struct Scope {
    Scope *parent = nullptr;
    ContextId context = globalContext;
    /// How many scopes were open before it.
    size_t depth = 0;
    std::map<std::string, VariableId> variables;
    std::optional<JsValue> object;
  };
  struct Variable {
    Storage storage;
    /// Of its scope; zero for a global.
    size_t depth = 0;
    const Node *owningRecursion = nullptr;
  };
  struct Frame {
    const Node *function = nullptr;
    /// Null in the library.
    const Script *script = nullptr;
    Frame *caller = nullptr;
    JsValue self;
    Arguments arguments;
    std::vector<Target> targets;
    ir::Block *block = nullptr;
    Exit *exit = nullptr;
    Merge results;
    /// Set instead by a `return` that needs no jump.
    std::optional<JsValue> onlyResult;
  };
  struct Recursion {
    uint32_t function;
    std::vector<Storage> arguments;
    Storage result;
  };
  /// Gives a member another value for as long as it lives.
  template <class T>
  struct Override {
    Override(T &member, std::type_identity_t<T> value)
        : member(member), saved(std::exchange(member, value)) {}
    Override(const Override &) = delete;
    ~Override() { member = saved; }
    T &member;
    T saved;
  };

  // values.cpp
  /// Computes a pure call on constants at once, so that dead branches are never compiled.
  Ref call(std::string_view builtin, std::vector<Ref> arguments = {});
  Ref negate(Ref condition) { return call("boolean.not", {condition}); }
  JsValue of(Shape shape, Ref payload = Ref::None);
  JsValue undefined() { return of(undefinedShape); }
  JsValue string(std::string_view text) { return of(stringShape, b.string(text)); }
  JsValue boolean(bool value) { return of(booleanShape, b.boolean(value)); }
  JsValue number(double value);
  JsValue whole(Ref integer, int bits = 32);
  JsValue host(const std::string &name, Ref payload = Ref::None);
  /// Null where the payload is.
  JsValue orNull(JsValue value);
  Ref tagOf(const JsValue &value);
  Ref test(const JsValue &value, ShapeTest matches);
  JsValue narrow(JsValue value, ShapeTest keeps);
  JsValue unwrap(JsValue value);
  JsValue withFraction(JsValue value);
  std::optional<std::string> constantText(const JsValue &value);
  Ref slotOf(Storage &storage, int slot);
  Shapes store(Storage &storage, JsValue value, const std::set<int> *wanted = nullptr);
  JsValue load(Storage &storage, const Shapes &shapes);

  // flow.cpp
  static bool reaches(Code code);
  void joinInto(std::optional<Environment> &joined);
  /// Writes nested blocks, which join the environments at their ends into the one given.
  void fork(FunctionRef<void(std::optional<Environment> &)> code);
  /// Goes on after nested blocks, whose values, numbered from `firstInner`, are now out of scope.
  void resume(std::optional<Environment> joined, Ref firstInner);
  void branch(Ref condition, Code then, Code otherwise = {});
  JsValue choose(Ref condition, Expression then, Expression otherwise);
  JsValue dispatch(const JsValue &value, FunctionRef<JsValue(const JsValue &)> rule);
  Ref dispatchTo(Type type, const JsValue &value, FunctionRef<Ref(const JsValue &)> rule);
  void withExit(FunctionRef<void(Exit &)> code);
  [[noreturn]] void jump(Exit &exit);
  /// Repeats the code until it jumps out.
  [[noreturn]] void loop(Code code);
  void attempt(Code code, FunctionRef<void(Ref error)> handler);
  void allowFor(const Writes &writes);
  /// Adds the script's line to what the code's built-ins throw.
  Ref located(FunctionRef<Ref()> code);
  [[noreturn]] void raise(std::string_view kind, Ref message);
  [[noreturn]] void raise(std::string_view kind, std::string_view message) { raise(kind, b.string(message)); }
  [[noreturn]] void refuse(std::string what);
  void warn(std::string_view id, std::string_view message);
  Location location() const;
  std::string linePhrase() const;
  Facts::Place place() const { return {scope->context, node}; }

  // variables.cpp
  VariableId global(const std::string &name);
  JsValue initialValue(const std::string &name);
  VariableId declare(const std::string &name);
  void inScope(Scope *parent, const Node &owner, Code code);
  JsValue read(VariableId id);
  void assign(VariableId id, const JsValue &value);
  JsValue readName(const std::string &name, bool mayBeMissing = false);
  VariableId resolve(const std::string &name);
  /// Refuses a value that would outlive the variables that it refers to.
  void checkLifetime(const JsValue &value, size_t depth);
  void hoist(const Node &body);

  // conversions.cpp
  JsValue toPrimitive(const JsValue &value, Hint hint);
  Ref toBoolean(const JsValue &value);
  Ref toText(const JsValue &value);
  /// A number, which stays whole if it is.
  JsValue toNumeric(const JsValue &value);
  Ref toNumber(const JsValue &value) { return withFraction(toNumeric(value)).payload(); }
  Ref toInteger(const JsValue &value);
  Ref toInt32(const JsValue &value);
  /// For a built-in's parameter.
  Ref toType(const JsValue &value, Type type);
  Ref toField(const JsValue &value, const FieldMeta &field);

  // operators.cpp
  JsValue binary(const std::string &operation, const JsValue &left, const JsValue &right);
  JsValue add(const JsValue &left, const JsValue &right);
  JsValue arithmetic(char operation, const JsValue &left, const JsValue &right);
  JsValue bitwise(const std::string &operation, const JsValue &left, const JsValue &right);
  Ref less(const JsValue &left, const JsValue &right, bool orEqual);
  Ref equal(const JsValue &left, const JsValue &right, bool isStrict);
  Ref equalSingles(const JsValue &left, const JsValue &right, bool isStrict);
  Ref instanceOf(const JsValue &value, const JsValue &type);
  JsValue typeOf(const JsValue &value);

  // expressions.cpp
  JsValue evaluate(const Node &expression);
  Ref condition(const Node &expression);
  JsValue evaluateSum(const Node &sum);
  JsValue evaluateUnary(const Node &unary);
  JsValue evaluateCall(const Node &call);
  JsValue evaluateRegex(const Node &literal);
  /// Compiled once if both are constants, and then shared: its `lastIndex` must not be changed.
  JsValue regexOf(const JsValue &pattern, const JsValue &flags);
  Arguments evaluateArguments(const Node &call);
  /// Evaluates the target's operands once. `compute` is given the means to read the old value.
  JsValue update(const Node &target, FunctionRef<JsValue(Expression)> compute);
  void assignTo(const Node &target, const JsValue &value);
  void makeRegexObjects(const Node &tree);

  // members.cpp
  JsValue newTable(Kind kind, const ShapeInfo &info = {});
  JsValue newArray(const Arguments &items);
  JsValue receiver(const JsValue &object, const JsValue &key);
  std::string familyOf(Shape shape);
  std::optional<JsValue> libraryMember(const JsValue &object, const std::string &name);
  Shapes storedUnder(Shape table, const JsValue &key);
  /// Calls the form of the built-in that suits the key.
  Ref itemOf(const std::string &builtin, const JsValue &table, const JsValue &key);
  JsValue loadItem(Ref item, const Shapes &shapes);
  JsValue getItem(const JsValue &table, const JsValue &key);
  void setItem(const JsValue &table, const JsValue &key, JsValue value);
  JsValue getMember(const JsValue &object, const JsValue &key);
  void setMember(const JsValue &object, const JsValue &key, const JsValue &value);
  JsValue callMethod(const JsValue &object, const JsValue &key, const Arguments &arguments);
  /// Whether the value and all that it may hold pass the test.
  bool holdsOnly(const Shapes &shapes, ShapeTest test);

  // calls.cpp
  JsValue closure(const Node &function);
  JsValue libraryValue(const Node &definition);
  JsValue callLibrary(const std::string &name, const JsValue &self, const Arguments &arguments);
  JsValue callValue(const JsValue &callee, const JsValue &self, const Arguments &arguments);
  JsValue construct(const JsValue &callee, const Arguments &arguments);
  JsValue callFunction(Shape function, const JsValue &self, const Arguments &arguments);
  JsValue inlineFunction(Shape function, const JsValue &self, const Arguments &arguments);
  JsValue callRecursive(Shape function, Arguments arguments);
  void defineRecursive(Shape function, Recursion &recursion);
  [[noreturn]] void returnValue(const JsValue &value);

  // intrinsics.cpp
  JsValue callIntrinsic(const std::string &name, const Arguments &arguments);
  JsValue callBuiltin(const std::string &signature, const Arguments &arguments);
  JsValue callKettle(const std::string &name, const Arguments &arguments);
  JsValue emitKettle(const KettleFunction &function, const std::string &letters, const Arguments &arguments);

  // java.cpp
  JsValue javaName(const std::string &path);
  JsValue fromJava(JavaValue value, bool mayBeNull = true);
  JavaValue javaValue(const JsValue &single) { return {facts[single.shape()].javaType, single.payload()}; }
  JsValue getJavaMember(const JsValue &object, const JsValue &key);
  JsValue callJava(const JsValue &object, const std::string &name, const Arguments &arguments);
  JsValue callOnSubclass(const JsValue &object, const std::string &name, const Arguments &arguments);
  JsValue withJavaArguments(std::span<const JsValue> arguments, std::vector<JavaValue> converted,
                            FunctionRef<JsValue(const std::vector<JavaValue> &)> code);

  // statements.cpp
  void execute(const Node &statement, std::vector<std::string> labels = {});
  void executeAll(std::span<const Node> statements);
  void executeLoop(std::vector<std::string> labels, FunctionRef<Ref()> before, Code body,
                   FunctionRef<Ref()> after);
  void executeForIn(const Node &statement, std::vector<std::string> labels);
  void executeSwitch(const Node &statement);
  void executeTry(const Node &statement);
  void executeCatches(const Node &statement);
  void executeJump(const Node &statement);
  [[noreturn]] void throwValue(const JsValue &value);
  void runScript(const Script *tab);

  // rows.cpp
  void runStartScript();
  bool usesRow() const;
  void bindFields();
  JsValue fieldValue(size_t index, bool asJava);
  void obeyStatus(Code emit);
  void emitResults();
  Row rowFrom(const JsValue &array, const Layout &layout);
  void emit(const Row &row);
  void increment(const std::string &counter);
  JsValue amongFields(const JsValue &index, size_t count, FunctionRef<JsValue(size_t)> code);
  JsValue callRowIntrinsic(const std::string &name, const Arguments &arguments);

  StageBuilder &b;
  const ScriptStep &step;
  Facts &facts;
  const bool isFinal;
  /// The names that the scripts mention, members as `.name`, and those that they declare with `var`.
  std::set<std::string> mentioned, declared;
  Row input;
  Layout output;
  /// By position.
  std::map<size_t, JsValue> compatibleValues;

  Environment environment;
  std::map<VariableId, Variable> variables;
  std::map<const Node *, Recursion> recursions;
  std::set<const Node *> statefulRegexes;
  /// Those declared by a statement, which find their own name outside.
  std::set<const Node *> declaredFunctions;
  Storage thrown;
  Scope globalScope;
  Frame globalFrame;
  std::vector<Scope *> openScopes;
  std::vector<Writes *> recorders;

  Scope *scope = &globalScope;
  Frame *frame = &globalFrame;
  /// The node, or the field, that is being compiled.
  const void *node = nullptr;
  /// The innermost node that the user wrote, and its script.
  std::pair<const Node *, const Script *> blamed;
  /// Stands in for it while a result is read.
  std::optional<Location> resultPlace;
  const Node *currentRecursion = nullptr;
  int catchDepth = 0;
  Finally *finally = nullptr;
  int loopDepth = 0;
  Ref firstRef;
};

} // namespace ktrc::frontend::js
