// The script's own dates. Parts are numbered from the year, 0, to the milliseconds, 6; the weekday is 7.

function dateAt(time) { return $newDate($("js.clip_time", time)); }
function timeOf(date) { return $("struct.get", date, 0); }
function timeFromParts(count, year, month, day, hours, minutes, seconds, millis) {
  var whole = +year;
  return $("js.make_time", whole >= 0 && whole <= 99 ? whole + 1900 : whole, count > 1 ? month : 0,
           count > 2 ? day : 1, count > 3 ? hours : 0, count > 4 ? minutes : 0, count > 5 ? seconds : 0,
           count > 6 ? millis : 0);
}

function Date_now() { return $("js.now"); }
function Date_parse(text) { return $("js.parse_time", text); }
function Date_UTC(a, b, c, d, e, f, g) {
  return $("js.clip_time", timeFromParts($count(), a, b, c, d, e, f, g));
}
function call_Date() { return dateAt(Date_now()).toString(); }
function new_Date(a, b, c, d, e, f, g) {
  if ($count() == 0) return dateAt(Date_now());
  if ($count() > 1) return dateAt($("js.local_to_utc", timeFromParts($count(), a, b, c, d, e, f, g)));
  var given = $primitive(a);
  return dateAt($is(given, "string") ? Date_parse(given) : given);
}

function date_getTime() { return timeOf(this); }
var date_valueOf = date_getTime;
function date_setTime(time) {
  $("struct.set", this, 0, $("js.clip_time", time));
  return timeOf(this);
}
function date_getTimezoneOffset() { return (timeOf(this) - localTimeOf(this)) / 60000; }
function date_toString() { return $("js.time_text", timeOf(this), true, true); }
function date_toDateString() { return $("js.time_text", timeOf(this), true, false); }
function date_toTimeString() { return $("js.time_text", timeOf(this), false, true); }
function date_toLocaleDateString() {
  return $text(java.text.DateFormat.getDateInstance(java.text.DateFormat.LONG)
                   .format(new java.util.Date(timeOf(this))));
}
function date_toUTCString() { return $("js.utc_text", timeOf(this)); }
var date_toGMTString = date_toUTCString;
function date_toISOString() { return $("js.iso_text", timeOf(this)); }
function date_toJSON() { return isNaN(timeOf(this)) ? null : this.toISOString(); }

function localTimeOf(date) { return $("js.utc_to_local", timeOf(date)); }
function date_getYear() { return this.getFullYear() - 1900; }
function date_getFullYear() { return $("js.time_part", localTimeOf(this), 0); }
function date_getMonth() { return $("js.time_part", localTimeOf(this), 1); }
function date_getDate() { return $("js.time_part", localTimeOf(this), 2); }
function date_getHours() { return $("js.time_part", localTimeOf(this), 3); }
function date_getMinutes() { return $("js.time_part", localTimeOf(this), 4); }
function date_getSeconds() { return $("js.time_part", localTimeOf(this), 5); }
function date_getMilliseconds() { return $("js.time_part", localTimeOf(this), 6); }
function date_getDay() { return $("js.time_part", localTimeOf(this), 7); }
function date_getUTCFullYear() { return $("js.time_part", timeOf(this), 0); }
function date_getUTCMonth() { return $("js.time_part", timeOf(this), 1); }
function date_getUTCDate() { return $("js.time_part", timeOf(this), 2); }
function date_getUTCHours() { return $("js.time_part", timeOf(this), 3); }
function date_getUTCMinutes() { return $("js.time_part", timeOf(this), 4); }
function date_getUTCSeconds() { return $("js.time_part", timeOf(this), 5); }
function date_getUTCMilliseconds() { return $("js.time_part", timeOf(this), 6); }
function date_getUTCDay() { return $("js.time_part", timeOf(this), 7); }

// Replaces `count` parts, from `first` on, but none past the day or the milliseconds.
function setParts(date, isLocal, first, count, a, b, c, d) {
  var time = isLocal ? localTimeOf(date) : timeOf(date);
  time = $("js.replace_parts", first == 0 && isNaN(time) ? 0 : time, first, count || 1, a, b, c, d);
  return date.setTime(isLocal ? $("js.local_to_utc", time) : time);
}
function date_setYear(year) { return this.setFullYear(year >= 0 && year <= 99 ? +year + 1900 : year); }
function date_setFullYear(a, b, c) { return setParts(this, true, 0, $count(), a, b, c); }
function date_setMonth(a, b) { return setParts(this, true, 1, $count(), a, b); }
function date_setDate(a) { return setParts(this, true, 2, $count(), a); }
function date_setHours(a, b, c, d) { return setParts(this, true, 3, $count(), a, b, c, d); }
function date_setMinutes(a, b, c) { return setParts(this, true, 4, $count(), a, b, c); }
function date_setSeconds(a, b) { return setParts(this, true, 5, $count(), a, b); }
function date_setMilliseconds(a) { return setParts(this, true, 6, $count(), a); }
function date_setUTCFullYear(a, b, c) { return setParts(this, false, 0, $count(), a, b, c); }
function date_setUTCMonth(a, b) { return setParts(this, false, 1, $count(), a, b); }
function date_setUTCDate(a) { return setParts(this, false, 2, $count(), a); }
function date_setUTCHours(a, b, c, d) { return setParts(this, false, 3, $count(), a, b, c, d); }
function date_setUTCMinutes(a, b, c) { return setParts(this, false, 4, $count(), a, b, c); }
function date_setUTCSeconds(a, b) { return setParts(this, false, 5, $count(), a, b); }
function date_setUTCMilliseconds(a) { return setParts(this, false, 6, $count(), a); }
