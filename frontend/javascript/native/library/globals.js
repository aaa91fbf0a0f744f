// The global functions and constructors, Math, numbers, errors, functions and plain objects.

var global_undefined = void 0, global_NaN = 0 / 0, global_Infinity = 1 / 0;
var global_Math = $host("Math"), global_JSON = $host("JSON"), global_Number = $host("Number"),
    global_String = $host("String"), global_Boolean = $host("Boolean"), global_Object = $host("Object"),
    global_Array = $host("Array"), global_Date = $host("Date"), global_RegExp = $host("RegExp");

// These have no definitions here, so a script that uses one goes to the engine.
var global_eval = $host("eval"), global_uneval = $host("uneval"), global_Function = $host("Function"),
    global_XML = $host("XML"), global_XMLList = $host("XMLList"), global_Namespace = $host("Namespace"),
    global_QName = $host("QName"), global_JavaImporter = $host("JavaImporter"),
    global_JavaAdapter = $host("JavaAdapter"), global_Script = $host("Script"),
    global_Iterator = $host("Iterator"), global_getClass = $host("getClass"),
    global_JavaException = $host("JavaException"), global_InternalError = $host("InternalError");

function global_isNaN(v) {
  var n = +v;
  return n != n;
}
function global_isFinite(v) {
  var n = +v;
  return n - n == 0;
}
function global_parseFloat(text) { return $("js.parse_float", text); }
function global_parseInt(text, radix) { return $("js.parse_int", text, radix | 0); }
function global_escape(text) { return $("js.escape", text); }
function global_unescape(text) { return $("js.unescape", text); }
function global_encodeURI(text) { return $("js.encode_uri", text, true); }
function global_decodeURI(text) { return $("js.decode_uri", text, true); }
function global_encodeURIComponent(text) { return $("js.encode_uri", text, false); }
function global_decodeURIComponent(text) { return $("js.decode_uri", text, false); }

var Math_PI = 3.141592653589793, Math_E = 2.718281828459045, Math_LN2 = 0.6931471805599453,
    Math_LN10 = 2.302585092994046, Math_LOG2E = 1.4426950408889634, Math_LOG10E = 0.4342944819032518,
    Math_SQRT2 = 1.4142135623730951, Math_SQRT1_2 = 0.7071067811865476;
function Math_abs(x) { return $("number.abs", x); }
function Math_floor(x) { return $("number.floor", x); }
function Math_ceil(x) { return $("number.ceil", x); }
function Math_sqrt(x) { return $("number.sqrt", x); }
function Math_round(x) { return $("js.round", x); }
function Math_pow(x, y) { return $("js.pow", x, y); }
function Math_exp(x) { return $("js.exp", x); }
function Math_log(x) { return $("js.log", x); }
function Math_sin(x) { return $("js.sin", x); }
function Math_cos(x) { return $("js.cos", x); }
function Math_tan(x) { return $("js.tan", x); }
function Math_asin(x) { return $("js.asin", x); }
function Math_acos(x) { return $("js.acos", x); }
function Math_atan(x) { return $("js.atan", x); }
function Math_atan2(y, x) { return $("js.atan2", y, x); }
function Math_random() { return $("js.random"); }
function Math_max() {
  var most = -Infinity;
  $each(0, function(x) { most = $("js.max", most, x); });
  return most;
}
function Math_min() {
  var least = Infinity;
  $each(0, function(x) { least = -$("js.max", -least, -x); });
  return least;
}

var Number_MAX_VALUE = 1.7976931348623157e308, Number_MIN_VALUE = 5e-324, Number_NaN = 0 / 0,
    Number_POSITIVE_INFINITY = 1 / 0, Number_NEGATIVE_INFINITY = -1 / 0;
function call_Number(v) { return $count() ? +v : 0; }
function call_Boolean(v) { return !!v; }
function call_String(v) { return $count() ? $text(v) : ""; }
function new_Number(v) { return $wrap($count() ? +v : 0); }
function new_Boolean(v) { return $wrap(!!v); }
function new_String(v) { return $wrap($count() ? $text(v) : ""); }
function number_toString(radix) {
  return radix === undefined ? $text(this) : $("js.radix_text", this, radix);
}
function number_toFixed(digits) { return $("js.to_fixed", this, digits); }
function number_toPrecision(digits) {
  return digits === undefined ? $text(this) : $("js.to_precision", this, digits);
}
function number_toExponential(digits) {
  return $("js.to_exponential", this, digits === undefined ? -1 : digits);
}
function boolean_toString() { return $text(this); }

function function_call(self) { return $forward(this, self, 1); }
function function_apply(self, list) { return $apply(this, self, list || []); }

function call_JavaMethod() { $refuse("a Java method as a value"); }

function call_Object() { return $count() ? $refuse("`Object` as a conversion") : {}; }
function object_valueOf() { return this; }
function object_toString() { return "[object Object]"; }
function object_hasOwnProperty(key) { return hasProperty.call(this, key); }
function Object_keys(object) { return keysOf.call(object); }
function keysOf() {
  if ($isTable(this)) return $("js.keys:strings", this);
  var keys = [];
  if (this == null || $is(this, "number") || $is(this, "boolean")) return keys;
  for (var i = 0; i < this.length; i++) keys[i] = $text(i);
  return keys;
}
function hasProperty(key) {
  return $isTable(this) ? $("js.has_property", this, key)
                        : $throw("TypeError", "Can't use 'in' on a non-object.");
}
// A loop over keys skips those that it has deleted meanwhile.
function isStillThere(object, key) { return !$isTable(object) || $("js.has_property", $asTable(object), key); }
function deleteProperty(key) {
  if ($isTable(this)) $("js.delete_property", this, key);
  return true;
}

function JSON_parse(text, reviver) {
  return reviver == null ? $parseJson(text) : $refuse("a reviver for JSON.parse");
}
function JSON_stringify(value, replacer, gap) {
  if (replacer != null) $refuse("a replacer for JSON.stringify");
  if (!$runtimeCanStringify(value)) $refuse("JSON.stringify on a Java object, or with `toJSON`");
  var indent = $is(gap, "number") ? "          ".substr(0, gap) : gap == null ? "" : $text(gap).substr(0, 10);
  if (value === undefined || typeof value == "function") return undefined;
  return $("js.stringify_first", [ value ], indent);
}

var global_Error = $host("Error"), global_TypeError = $host("TypeError"),
    global_RangeError = $host("RangeError"), global_SyntaxError = $host("SyntaxError"),
    global_ReferenceError = $host("ReferenceError"), global_URIError = $host("URIError"),
    global_EvalError = $host("EvalError");
var call_Error = errorOfHost, call_TypeError = errorOfHost, call_RangeError = errorOfHost,
    call_SyntaxError = errorOfHost, call_ReferenceError = errorOfHost, call_URIError = errorOfHost,
    call_EvalError = errorOfHost;
function errorOfHost(message) {
  return makeError($hostName(this), message === undefined ? "" : $text(message));
}
function makeError(name, message) {
  var error = $error();
  error.name = name;
  error.message = message;
  return error;
}
function error_toString() { return this.name + ": " + this.message; }
// What `catch` sees of an Error of the runtime.
function caught(kind, message) {
  var isJava = kind.indexOf(".") >= 0;
  return makeError(isJava ? "JavaException" : kind || "InternalError",
                   isJava ? kind + ": " + message : message);
}
