// The one table of the Java classes that scripts can use without a JVM. The front ends emit IR from it
// (frontend/java/calls.h), and the JavaScript engine calls through it (invoke.h). class_row.h adds to it.
//
// How a Java value travels, which `JavaType::storage` tells:
//
//   boolean; byte, short, char, int, long; float, double     Boolean; Integer; Number. Never null
//   Boolean, Integer, Long, Double and so on                 the same, but perhaps null
//   String; BigDecimal, BigInteger; Date; Timestamp          String; BigNumber; Date; Timestamp
//   enumerations, Charset, Locale                            Integer or String
//   byte[]                                                   Binary; see `java.bytes_set` before storing
//   other arrays                                             a ScriptArray. Items that are no primitives are
//                                                            Objects, so those of a String[] are boxed
//   any other class or interface, Object included            a ScriptObject; the types above go into a Box
//
// An exception is an Error whose `kind` is the full name of its class.
#pragma once

#include "runtime/base/value.h"

#include <span>
#include <string>
#include <vector>

namespace ktrc::java {

struct JavaType;
using TypeList = std::span<const JavaType *const>;

struct Member {
  enum class Kind : uint8_t { Method, Constructor, Field };

  const JavaType *owner = nullptr;
  /// "new" for a constructor.
  std::string_view name;
  Kind kind = Kind::Method;
  /// True for a constructor. Otherwise the receiver comes before the parameters, as the recipe's `$0`.
  bool isStatic = false;
  /// The last parameter is an array, which may be given as separate arguments.
  bool isVariadic = false;
  const JavaType *result = nullptr;
  std::vector<const JavaType *> parameters;
  /// A bit for each parameter that may be null. Any other null is a NullPointerException.
  uint32_t nullable = 0;
  /// The built-ins that implement it: see recipe.h.
  std::string_view recipe;
};

/// Types are compared by address. A front end may make its own, for the classes that a script declares.
struct JavaType {
  /// `Script` types are what JavaScript passes: see `scriptType`.
  enum class Kind : uint8_t { Primitive, Class, Array, Null, Script };

  /// "int", "java.util.Map.Entry", "java.lang.String[]"
  std::string name;
  Kind kind = Kind::Class;
  Type storage = Type::Object;
  /// The direct ones. Object is left out.
  std::vector<const JavaType *> supertypes;
  /// Of an array.
  const JavaType *item = nullptr;
  /// Links `int` and `Integer`, both ways.
  const JavaType *counterpart = nullptr;
  std::vector<Member> members;

  bool isPrimitive() const { return kind == Kind::Primitive; }
  /// Among references only: `int` is no subtype of `long`.
  bool isSubtypeOf(const JavaType &other) const;
};

/// Takes a full name, a primitive, "void" or "null", each perhaps followed by `[]`. Null if there is none.
const JavaType *findType(std::string_view name);
/// For the types that the caller knows to exist, by full or simple name: `type("String")`.
const JavaType &type(std::string_view name);
const JavaType &arrayOf(const JavaType &item);
TypeList allClasses();
/// Whether any class lies in the package or below it, as for "org.apache".
bool isPackage(std::string_view name);

/// A JavaScript primitive as an argument, by how it travels: String, Boolean, Number, Integer for a number
/// that is known to be whole, or Date. Rhino's looser conversions apply to these. For null, pass
/// `type("null")`.
const JavaType &scriptType(Type storage);
/// The class of a Kettle field's values: Long for Integer, Double for Number, byte[] for Binary.
const JavaType &fieldType(Type type);

/// The members of this name, inherited ones included and overridden ones left out. Constructors are "new".
std::vector<const Member *> findMembers(const JavaType &owner, std::string_view name);

enum class Dialect : uint8_t { Java, Rhino };

struct Overload {
  const Member *member = nullptr;
  /// The arguments from the last parameter on are to be packed into an array.
  bool packsArguments = false;
};

/// Chooses among methods or constructors. `member` is null if none fits.
Overload resolve(std::span<const Member *const> candidates, TypeList arguments, Dialect dialect);
/// Whether Java allows the assignment without a cast, perhaps by boxing or unboxing.
bool isAssignable(const JavaType &from, const JavaType &to);
/// The type of an argument that `overload` takes at this position. A receiver does not count.
const JavaType &parameterType(Overload overload, size_t position);
/// The type that the items of an array are stored as: their own if primitive, else Object.
const JavaType &storedItemType(const JavaType &item);

/// The symbols that an executable must link to use the table when it runs.
std::vector<std::string> symbolsOfTable();

} // namespace ktrc::java
