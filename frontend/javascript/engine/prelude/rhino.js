// Makes QuickJS's standard objects those of Rhino 1.7R3, and serves the constructs that
// runtime/quickjs/rewrite.cpp emits.
//
// Each file of the prelude is one function, so that scripts see none of its names. A script may replace any
// global, so what is needed later is taken from them now.
(function(host, global) {
const {defineProperty, keys} = Object;
const {Error, Function, InternalError, Proxy, String} = global;

host.Proxy = Proxy;
host.Symbol = Symbol;
host.BigInt = BigInt;
host.global = global;
host.literals = Object.create(null);
host.define = (target, members) => {
  for (const name of keys(members))
    defineProperty(target, name, {value: members[name], writable: true, configurable: true});
};

// Errors.

const errorTypes = {
  Error,
  RangeError,
  ReferenceError,
  SyntaxError,
  TypeError,
  URIError
};
host.makeError = (kind, message) => kind.indexOf(".") >= 0 ? host.makeJavaException(kind, message)
                                                           : new (errorTypes[kind] ?? InternalError)(message);

// "NAME:LINE" of the innermost frame that has a line, which the prelude's lack.
function placeOf(error) {
  for (const frame of error.stack.split("\n")) {
    const place = frame.slice(frame.indexOf("(") + 1, frame.lastIndexOf(":"));
    if (frame.slice(-1) == ")" && place.indexOf(":") > 0 && place.indexOf("<input>") != 0) return place;
  }
}
host.describeError = (thrown) => {
  const place = thrown instanceof Error && typeof thrown.stack == "string" ? placeOf(thrown) : host.thrownAt;
  const text = thrown instanceof InternalError ? thrown.message : String(thrown);
  const colon = place?.lastIndexOf(":");
  return place ? `${text} (line ${place.slice(colon + 1)} of \`${place.slice(0, colon)}\`)` : text;
};

host.revive = (value, reviver) => {
  const visit = (holder, key) => {
    const member = holder[key];
    for (const name of typeof member == "object" && member ? keys(member) : []) {
      const revived = visit(member, name);
      if (revived === undefined)
        delete member[name];
      else
        member[name] = revived;
    }
    return reviver.call(holder, key, member);
  };
  return visit({"": value}, "");
};

// Loops.

host.withKeysInOrder = (object) => new Proxy(object, {ownKeys: keys});
host.valuesOf = (object) => {
  const values = [];
  for (const key in host.inOrder(object)) values.push(object[key]);
  return values;
};

host.define(global, {
  Function: function(...parts) {
    const body = parts.length > 0 ? host.rewritten(String(parts.pop())) : "";
    return Function(...parts, body);
  },
});
global.Function.prototype = Function.prototype;

for (const type of [Date, RegExp]) defineProperty(type.prototype, Symbol.toStringTag, {value: type.name});
defineProperty(Date.prototype, Symbol.toPrimitive, {
  value(hint) { return hint == "number" ? this.valueOf() : this.toString(); },
});

const equalIgnoringCase = host.builtin("string.equal_ignoring_case");
const makeCollator = host.builtin("key.collator"), collate = host.builtin("key.collate"), identical = 3;
let collator;
host.define(String.prototype, {
  localeCompare(other) {
    const [left, right] = [this, other].map((text) => collate(collator ??= makeCollator(identical), String(text)));
    return (left > right) - (left < right);
  },
  equals(other) { return String(this) === String(other); },
  equalsIgnoreCase(other) { return equalIgnoringCase(String(this), String(other)); },
});

// Firefox's generic forms, such as `Array.slice(arguments, 1)`.
for (
    const [type, names] of [
        [
          Array,
          "concat every filter forEach indexOf join lastIndexOf map pop push reduce reverse shift slice some sort splice unshift"
        ],
        [
          String,
          "charAt charCodeAt concat indexOf lastIndexOf match replace search slice split substr substring toLowerCase toUpperCase"
        ],
])
  for (const name of names.split(" "))
    host.define(type, {[name]: (self, ...rest) => type.prototype[name].call(self, ...rest)});

// What came after ES5 goes, since scripts test for it, and bring their own.
for (
    const [owner, names] of [
        [global, "AggregateError BigInt Iterator Proxy Reflect Symbol globalThis"],
        [
          Object,
          "assign entries fromEntries getOwnPropertyDescriptors getOwnPropertySymbols groupBy hasOwn is setPrototypeOf values"
        ],
        [Array, "from fromAsync of"],
        [
          Array.prototype,
          "at copyWithin entries fill find findIndex findLast findLastIndex flat flatMap includes keys toReversed toSorted toSpliced values with"
        ],
        [String, "fromCodePoint raw"],
        [
          String.prototype,
          "at codePointAt endsWith includes isWellFormed matchAll padEnd padStart repeat replaceAll startsWith toWellFormed trimEnd trimLeft trimRight trimStart"
        ],
        [Number, "isFinite isInteger isNaN isSafeInteger parseFloat parseInt"],
        [
          Math,
          "acosh asinh atanh cbrt clz32 cosh expm1 f16round fround hypot imul log10 log1p log2 sign sinh sumPrecise tanh trunc"
        ],
])
  for (const name of names.split(" ")) delete owner[name];
})($ktrc, this);
