// Compatibility mode, in which each field is a Value of Kettle 2: a mutable cell whose methods change it.
//
// `data` is null, a string, a number, a boolean, or Java's Long, BigDecimal or Date.

var textType = $host("String type"), numberType = $host("Number type"), integerType = $host("Integer type"),
    bigType = $host("BigNumber type"), dateType = $host("Date type"), booleanType = $host("Boolean type");

function makeValue(data, type, name, size, precision) {
  var value = $record("Value");
  value.data = data;
  value.type = type;
  value.name = name;
  value.size = size;
  value.precision = precision;
  return value;
}
function fieldAsValue(data, type, name, size, precision) {
  return makeValue($unwrap(data) === "" ? null : $unwrap(data), type, name, size, precision);
}
function become(value, type, data) {
  if (value.type !== type) value.size = value.precision = -1;
  value.type = type;
  value.data = data;
  return value;
}
function isLong(data) { return data instanceof java.lang.Long; }
function isBig(data) { return data instanceof java.math.BigDecimal; }
function isJavaDate(data) { return data instanceof java.util.Date; }
function textOf(value) { return $text(value.getString()); }

function asField(type) {
  if (this.data === null) return null;
  if (type == "String") return this.getString();
  if (type == "Integer") return isLong(this.data) ? this.data : this.getInteger();
  if (type == "Number") return this.getNumber();
  if (type == "BigNumber") return this.getBigNumber();
  if (type == "Boolean") return this.getBoolean();
  return type == "Date" ? this.getDate() : this.data;
}
function asResult(type) {
  if (type == "String") return this.toString();
  return this.data === null && (type == "Integer" || type == "Number") ? 0 : asField.call(this, type);
}

function Row_size() { return $inputSize(); }
function Row_getValue(index) { return $compatibleValue(index); }
function Row_searchValueIndex(name) { return rowMeta.indexOfValue(name); }
function Row_searchValue(name) { return $compatibleValue(rowMeta.indexOfValue(name)); }

function Value_Clone() { return makeValue(this.data, this.type, this.name, this.size, this.precision); }
var Value_clone = Value_Clone;
function Value_getName() { return javaString(this.name); }
function Value_getLength() { return this.size; }
function Value_getPrecision() { return this.precision; }
function Value_getTypeDesc() { return javaString($hostName(this.type).slice(0, -5)); }
function Value_getType() { return typeNumber(this.getTypeDesc()); }
function Value_isNull() { return this.data === null; }
function Value_isString() { return this.type === textType; }
function Value_isNumber() { return this.type === numberType; }
function Value_isInteger() { return this.type === integerType; }
function Value_isBigNumber() { return this.type === bigType; }
function Value_isDate() { return this.type === dateType; }
function Value_isBoolean() { return this.type === booleanType; }
function Value_isNumeric() { return this.isNumber() || this.isInteger() || this.isBigNumber(); }

var valueDateMask = "yyyy/MM/dd HH:mm:ss.SSS";
function Value_getString() {
  var data = this.data;
  if ($is(data, "number")) return $("number.java_text:java", data);
  if ($is(data, "boolean")) return javaString(data ? "Y" : "N");
  return javaString(isJavaDate(data) ? date2str(data, valueDateMask) : data);
}
function Value_getStringLength() { return this.data === null ? 0 : textOf(this).length; }
function Value_getNumber() {
  var data = this.data;
  if (isJavaDate(data)) return $("js.date_millis", data);
  return $is(data, "string") && isNaN(data) ? 0 : +data;
}
function Value_getInteger() {
  if (!$is(this.data, "string")) return Math.round(this.getNumber()) + 0;
  return $("js.long_or_zero", this.data);
}
function Value_getBoolean() {
  var data = this.data;
  if (!$is(data, "string")) return !isJavaDate(data) && this.getNumber() != 0;
  data = $text(data).toUpperCase();
  return data == "Y" || data == "YES" || data == "TRUE" || data == "1";
}
function Value_getBigNumber() {
  var data = this.data;
  if (data === null || isBig(data)) return data;
  return isLong(data) || $is(data, "string") ? new java.math.BigDecimal($text(data))
                                             : $("big.of_number:java", this.getNumber());
}
function Value_getDate() {
  var data = this.data;
  if (data === null || isJavaDate(data)) return data;
  if ($is(data, "boolean")) return null;
  if (!$is(data, "string")) return new java.util.Date(this.getNumber());
  try {
    return str2date(data, valueDateMask);
  } catch (error) {
    return null;
  }
}

function padded(text, size) {
  return text.length >= size ? text.substr(0, size) : $text(rpad(text, " ", size));
}
function Value_toString() {
  var data = this.data, size = this.size, type = this.type;
  if (type === textType)
    return javaString(size > 0        ? padded(data === null ? "" : $text(data), Math.min(size, 16384))
                      : data === null ? ""
                                      : data);
  if (data === null)
    return javaString(size > 0 && (type === integerType || type === numberType) ? padded("", size) : "");
  if (type === booleanType) return javaString(data);
  if (type !== integerType && type !== numberType) return this.getString();
  var number = this.getNumber(), blank = number >= 0 ? " " : "";
  if (type === integerType)
    return javaString(blank + (size > 0 ? num2str(number, fillString("0", size)) : data));
  if (size < 1) return javaString(blank + num2str(number, "0.0########"));
  var mask = blank + fillString("0", size), point = size - this.precision + blank.length;
  if (this.precision < 0)
    mask += ".00";
  else
    mask = point >= 0 ? (mask + "0").substr(0, point) + "." + (mask + "0").substr(point + 1) : mask + "0";
  return javaString(num2str(number, mask));
}

function Value_setNull(isNull) {
  if ($count() == 0 || isNull) this.data = null;
}
function Value_setLength(size, precision) {
  this.size = $integer(size);
  if ($count() > 1) this.precision = $integer(precision);
}
function Value_setValue(given) {
  if (given === null)
    this.data = null;
  else if ($is(given, "Value"))
    become(this, $as(given, "Value").type, $as(given, "Value").data);
  else if ($is(given, "number"))
    become(this, numberType, $as(given, "number"));
  else if ($is(given, "boolean"))
    become(this, booleanType, $as(given, "boolean"));
  else if ($is(given, "date") || isJavaDate(given))
    become(this, dateType, $("js.same_date:java", given));
  else if (isLong(given))
    become(this, integerType, $as(given, "java.lang.Long"));
  else if (isBig(given))
    become(this, bigType, $as(given, "java.math.BigDecimal"));
  else
    become(this, textType, $text(given));
}
function Value_nvl(other) {
  if (this.data === null) this.setValue(other);
  return this;
}

function changeText(value, change) {
  return become(value, textType, value.data === null ? null : $text(change(textOf(value))));
}
function Value_upper() { return changeText(this, upper); }
function Value_lower() { return changeText(this, lower); }
function Value_trim() { return changeText(this, trim); }
function Value_ltrim() { return changeText(this, ltrim); }
function Value_rtrim() { return changeText(this, rtrim); }
function Value_initcap() { return changeText(this, initCap); }
function Value_replace(old, replacement) {
  return changeText(this,
                    function(text) { return javaString(text).replace($text(old), $text(replacement)); });
}
function Value_substr(from, to) {
  return changeText(this, function(text) {
    if (from < 0) return text;
    return to >= 0 ? javaString(text).substring(+from, +to) : javaString(text).substring(+from);
  });
}
function Value_leftstr(size) {
  return changeText(this, function(text) { return text.substr(0, size); });
}
function Value_rightstr(size) {
  return changeText(this, function(text) { return text.substring(text.length - size); });
}
function Value_lpad(size, filler) {
  changeText(this,
             function(text) { return lpad(text, filler === undefined ? " " : filler, size).slice(-size); });
  this.size = $integer(size);
  return this;
}
function Value_rpad(size, filler) {
  changeText(
      this, function(text) { return rpad(text, filler === undefined ? " " : filler, size).substr(0, size); });
  this.size = $integer(size);
  return this;
}
function Value_num2str(mask) {
  if ($count() > 1) $refuse("`num2str` of a compatible value with symbols");
  return become(this, textType,
                this.data === null ? null : $text(num2str(this.getNumber(), mask || "#,##0.###")));
}
function Value_dat2str(mask) {
  if ($count() == 0) $refuse("`dat2str` with no mask");
  return become(this, textType, this.data === null ? null : $text(date2str(this.getDate(), mask)));
}
function Value_str2dat(mask) {
  return become(this, dateType,
                this.data === null ? null : $("js.same_date:java", str2date(textOf(this), mask)));
}

function Value_abs() {
  if (isBig(this.data))
    this.data = $as(this.data, "java.math.BigDecimal").abs();
  else if (isLong(this.data))
    this.data = new java.lang.Long($text(this.data).replace("-", ""));
  else if (this.data !== null)
    this.data = Math.abs(this.getNumber());
  return this;
}
function Value_round(places) {
  if (this.data === null) return this;
  if (places === undefined) return become(this, numberType, Math.round(this.getNumber()) + 0);
  if (isBig(this.data))
    return become(this, bigType, this.getBigNumber().setScale(+places, java.math.RoundingMode.HALF_EVEN));
  return become(this, numberType, $("js.round_half_even", this.getNumber(), places));
}

function changeDate(value, change) {
  if (value.type !== dateType) $throw("InternalError", "this function of a value works only on a date");
  if (value.data !== null) value.data = $("js.same_date:java", change(value.getDate()));
  return value;
}
function Value_add_days(days) {
  return changeDate(this, function(date) { return dateAdd(date, "d", days); });
}
function Value_add_months(months) {
  return changeDate(this, function(date) { return dateAdd(date, "m", months); });
}
function firstDayOf(date) { return dateAdd(date, "d", 1 - getDayNumber(date, "m")); }
function Value_first_day() { return changeDate(this, firstDayOf); }
function Value_last_day() {
  return changeDate(this, function(date) { return dateAdd(dateAdd(firstDayOf(date), "m", 1), "d", -1); });
}
