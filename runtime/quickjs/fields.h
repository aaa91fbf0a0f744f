// The values of fields on their way into a script and out of it.
#pragma once

#include "runtime/javascript/table.h"
#include "runtime/quickjs/engine.h"

namespace ktrc::quickjs {

/// Text, numbers and Booleans become primitives, and the rest Java objects.
Handle scriptValueOf(Engine &engine, Value value, Type type);
/// Copies what a built-in of the native tier has made.
Handle scriptValueOf(Engine &engine, const javascript::Item &item);
/// An array gets only its items.
Handle scriptValueOf(Engine &engine, const javascript::Table &table);

/// Converts a result as Kettle does. Any bytes go into the arena.
Value resultOf(Engine &engine, JSValue value, Type type, Arena &arena);
/// The same for an item of a row, where undefined is null, and Java's numbers stand for the script's.
Value rowItemOf(Engine &engine, JSValue value, Type type, Arena &arena);

/// The instant of a script's or Java's date. Throws for anything else.
Value dateOf(Engine &engine, JSValue value);

} // namespace ktrc::quickjs
