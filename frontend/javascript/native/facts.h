// What the native tier learns about a script, and keeps from one pass over it to the next.
//
// The tier has no separate type checker. It lowers the script again and again, each time using what earlier
// passes found out about loops, arrays and later rows, until a pass learns nothing new. Facts only grow, so
// this ends, and the code of the last pass rests on nothing but facts that hold.
#pragma once

#include "frontend/javascript/script.h"
#include "runtime/java/table.h"
#include "runtime/javascript/tag.h"

#include <map>
#include <set>

namespace ktrc::frontend::js {

using namespace javascript;

/// A static type: all that a value may be.
struct Shapes {
  Shapes() = default;
  Shapes(std::initializer_list<Shape> shapes);

  /// Returns whether that was news.
  bool add(const Shapes &other);
  bool has(Shape shape) const { return all.contains(shape); }
  bool any(FunctionRef<bool(Shape)> test) const;
  bool every(FunctionRef<bool(Shape)> test) const;

  std::set<Shape> all;
  /// False while every number is known to be whole, which lets it live in a machine integer.
  bool hasFraction = false;
};

/// Numbers the chains of calls. Functions are inlined, so each chain gives them variables of their own.
using ContextId = uint32_t;
constexpr ContextId globalContext = 0;
using VariableId = uint32_t;
/// By variable, what a stretch of code may assign.
using Writes = std::map<VariableId, Shapes>;

/// What a shape's serial number stands for.
struct ShapeInfo {
  /// A Function, its script (null in the library), and the scope that it closes over.
  const Node *function = nullptr;
  const Script *script = nullptr;
  ContextId context = globalContext;
  /// Of a Host, a Record, a KettleFunction or a JavaPackage.
  std::string name;
  const java::JavaType *javaType = nullptr;

  /// Arrays and objects have a shape for each place that makes them. This is what may be stored in them,
  /// under computed keys and under constant ones.
  Shapes items;
  std::map<std::string, Shapes> named;
  /// An array whose constant indices count as names, because its items never move.
  bool isTuple = false;
  bool isChanged = false;
};

struct VariableFacts {
  std::string name;
  bool isGlobal = false;
  /// All that is ever assigned.
  Shapes ever;
  /// The slots of its Storage that are read somewhere. Others need not be written.
  std::set<int> slotsRead;
  /// Where it is first read while it may hold the previous row's value.
  std::optional<Location> carriedAt;
  bool isUsedByRecursion = false;
};

/// A function that calls itself, and so is not inlined.
struct RecursionFacts {
  /// `this` comes first.
  std::vector<Shapes> arguments;
  Shapes result;
  /// The globals that every call has assigned, and what any call leaves in those or others.
  std::optional<std::set<VariableId>> assigned;
  Writes atEntry;
  Writes writes;
};

class Facts {
public:
  /// A place in the code, as reached through a chain of calls.
  using Place = std::pair<ContextId, const void *>;

  void learn(Shapes &known, const Shapes &news) { changed |= known.add(news); }
  void learn(bool &known) { changed |= !std::exchange(known, true); }

  ContextId contextOf(Place call, const Node *callee);
  VariableId variableOf(ContextId context, const std::string &name);
  /// The same arguments always give the same shape. A new one starts as `info`.
  Shape shapeOf(Kind kind, Type storage, Place place, const ShapeInfo &info);
  ShapeInfo &operator[](Shape shape) { return infos[serialOf(shape)]; }

  bool changed = false;
  std::map<VariableId, VariableFacts> variables;
  /// Of each loop and `try`.
  std::map<Place, Writes> writes;
  std::map<const Node *, RecursionFacts> recursions;
  Shapes thrown;
  bool keepsState = false;
  bool countsRows = false;

private:
  std::map<std::pair<Place, const Node *>, ContextId> contexts;
  std::map<std::pair<ContextId, std::string>, VariableId> variableIds;
  std::map<std::tuple<Kind, Place, std::string>, Shape> shapes;
  std::map<uint32_t, ShapeInfo> infos;
};

} // namespace ktrc::frontend::js
