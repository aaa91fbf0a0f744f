// Strings and regular expressions.

function String_fromCharCode() {
  var text = "";
  $each(0, function(code) { text += $("js.unit_text", code | 0); });
  return text;
}

// An index that counts from the end if it is negative.
function fromEitherEnd(index, sequence) {
  var whole = $integer(index);
  return whole >= 0 ? whole : whole + sequence.length > 0 ? whole + sequence.length : 0;
}
var farEnd = 0x7FFFFFFF;

function characterOf(key) {
  var index = +key;
  return index >= 0 && index < this.length && index == $integer(index) ? this.charAt(index) : undefined;
}
function get_string_length() { return $("string.length", this); }
function string_toString() { return this; }
function string_charAt(index) {
  var at = $integer(index);
  return $("string.substring", this, at, at + 1);
}
function string_charCodeAt(index) { return $("js.unit_at", this, index); }
function string_indexOf(part, from) { return $("js.index_of", this, part, from === undefined ? 0 : from); }
function string_lastIndexOf(part, from) {
  return $("js.last_index_of", this, part, isNaN(from) ? farEnd : from);
}
function string_substring(start, end) {
  var from = $integer(start);
  if (end === undefined) return $("string.substring", this, from, farEnd);
  var to = $integer(end);
  return $("string.substring", this, from < to ? from : to, from < to ? to : from);
}
function string_substr(start, count) {
  var from = fromEitherEnd(start, this);
  return $("string.substring", this, from, $count() < 2 ? farEnd : from + $integer(count));
}
function string_slice(start, end) {
  return $("string.substring", this, fromEitherEnd(start, this),
           $count() < 2 ? farEnd : fromEitherEnd(end, this));
}
function string_concat() {
  var text = this;
  $each(0, function(part) { text += $text(part); });
  return text;
}
function string_toUpperCase() { return $("string.upper", this); }
function string_toLowerCase() { return $("string.lower", this); }
var string_toLocaleUpperCase = string_toUpperCase, string_toLocaleLowerCase = string_toLowerCase;
function string_trim() { return $("js.trim", this); }
function string_equals(other) { return this === $text(other); }
function string_equalsIgnoreCase(other) { return $("string.equal_ignoring_case", this, other); }

function string_split(separator, limit) {
  var most = limit === undefined ? farEnd : limit >>> 0;
  if ($count() == 0) return [ this ];
  if ($is(separator, "regExp")) return $("js.regex_split:strings", $as(separator, "regExp"), this, most);
  return $("js.split:strings", this, separator, most);
}
function regexFor(text, pattern) {
  var regex = $is(pattern, "regExp") ? $as(pattern, "regExp") : $regex($text(pattern), "");
  if ($usesLastMatch()) remember($("js.regex_last_match:strings?", regex, text));
  return regex;
}
function string_search(pattern) { return $("js.regex_search", regexFor(this, pattern), this); }
function string_match(pattern) { return $("js.regex_match:match?", regexFor(this, pattern), this); }
function string_replace(pattern, replacement) {
  if (!$is(replacement, "function")) {
    if ($is(pattern, "regExp")) return $("js.regex_replace", regexFor(this, pattern), this, replacement);
    return $("js.replace_first", this, pattern, replacement);
  }
  var regex = $is(pattern, "regExp") ? $as(pattern, "regExp") : $regex($("js.regex_quote", pattern), "");
  var matches = $("js.regex_scan:strings", regex, this), pieces = [];
  for (var i = 0, count = $("js.scan_count", matches); i < count; i++)
    pieces[i] = $text($apply(replacement, undefined, remember($("js.scan_arguments:callback", matches, i))));
  return $("js.scan_replace", matches, pieces);
}

function call_RegExp(pattern, flags) {
  if ($is(pattern, "regExp")) return $("js.regex_copy:regExp", $as(pattern, "regExp"));
  return $("js.regex_copy:regExp",
           $regex(pattern === undefined ? "" : $text(pattern), flags === undefined ? "" : $text(flags)));
}
function regExp_exec(text) { return remember($("js.regex_exec:match?", this, text)); }
function regExp_test(text) {
  return $usesLastMatch() ? this.exec(text) !== null : $("js.regex_test", this, text);
}
function regExp_toString() { return "/" + this.source + "/" + $("js.regex_flags", this); }
function get_regExp_source() { return $("js.regex_source", this); }
function get_regExp_global() { return $("js.regex_flags", this).indexOf("g") >= 0; }
function get_regExp_ignoreCase() { return $("js.regex_flags", this).indexOf("i") >= 0; }
function get_regExp_multiline() { return $("js.regex_flags", this).indexOf("m") >= 0; }
function get_regExp_lastIndex() { return $("js.regex_last_index", this); }
function set_regExp_lastIndex(index) { $("js.regex_set_last_index", this, index); }

function remember(groups) {
  if ($usesLastMatch() && groups !== null) $lastMatch($as(groups, "array"));
  return groups;
}
function lastGroup(index) {
  return $is($lastMatch(), "array") ? $as($lastMatch(), "array")[index] || "" : "";
}
function get_RegExp_lastMatch() { return lastGroup(0); }
function get_RegExp_$1() { return lastGroup(1); }
function get_RegExp_$2() { return lastGroup(2); }
function get_RegExp_$3() { return lastGroup(3); }
function get_RegExp_$4() { return lastGroup(4); }
function get_RegExp_$5() { return lastGroup(5); }
function get_RegExp_$6() { return lastGroup(6); }
function get_RegExp_$7() { return lastGroup(7); }
function get_RegExp_$8() { return lastGroup(8); }
function get_RegExp_$9() { return lastGroup(9); }
