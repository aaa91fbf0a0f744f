// Compatibility mode, in which each field is a Value of Kettle 2. Most methods change the Value, and return
// it.
//
// An Integer is held as a BigInt, so that it stays exact; a Date, BigNumber or Binary as a Java object.
(function(host, global) {
const {BigInt, Symbol, javaString, script} = host;
const {Date, InternalError, Math, Number, String, isFinite} = global;
const {date2str, dateAdd, getDayNumber, initCap, lower, num2str, str2date, str2num, trim, truncDate, upper} =
    global;
const {lang, math, util} = global.java;
const numberText = host.builtin("number.java_text"), roundTo = host.builtin("number.round_to");
const trimLeft = host.builtin("string.trim_left"), trimRight = host.builtin("string.trim_right");
const compareIgnoringCase = host.builtin("string.compare_ignoring_case");
const dateMask = "yyyy/MM/dd HH:mm:ss.SSS", halfEven = 6;
const wholeNumber = host.regex("^[-+]?[0-9]+$", ""), truth = host.regex("^(y|yes|true|1)$", "i"),
      symbols = host.regex("[.,]", "g");
const repeated = (text, count) => new Array(Math.max(count, 0) + 1).join(text);
const wholeOf = (number) => isFinite(number) ? BigInt(Math.round(number)) : 0n;

function attempt(code, fallback) {
  try {
    return code();
  } catch {
    return fallback;
  }
}

class Value {
  #name;
  #type;
  #held;
  #length = -1;
  #precision = -1;
  #isChanged = false;

  constructor({name, type, length = -1, precision = -1}, held) {
    this.#name = name;
    this.#type = type == "Timestamp" ? "Date" : type;
    this.#held = held;
    this.#length = length;
    this.#precision = precision;
  }

  static #of(argument) {
    return argument instanceof Value ? argument : new Value({name: "", type: "None"}, null).#take(argument);
  }

  #set(type, held) {
    if (type != this.#type) this.#length = this.#precision = -1;
    this.#type = type;
    this.#held = held;
    this.#isChanged = true;
    return this;
  }

  #take(argument) {
    if (argument instanceof Value) return this.#set(argument.#type, argument.#held);
    if (argument === null) return this.#set(this.#type, null);
    if (argument instanceof Date || argument instanceof util.Date)
      return this.#set("Date", new util.Date(argument.getTime()));
    if (argument instanceof math.BigDecimal) return this.#set("BigNumber", argument);
    if (argument instanceof lang.Long || argument instanceof lang.Integer)
      return this.#set("Integer", BigInt(String(argument)));
    const type = {number: "Number", boolean: "Boolean"}[typeof argument];
    return type ? this.#set(type, argument) : this.#set("String", String(argument));
  }

  // A null stays null, though of the new type.
  #map(type, compute) { return this.#set(type, this.#held === null ? null : compute()); }
  #mapText(compute) { return this.#map("String", () => compute(this.#text())); }
  #mapNumber(compute) {
    return this.#need("a number", this.isNumeric()).#map("Number", () => compute(this.getNumber()));
  }
  #mapDate(compute) { return this.#need("a date", this.isDate()).#map("Date", () => compute(this.#held)); }

  #need(kind, isMet) {
    if (!isMet && this.#held !== null)
      throw new InternalError(`\`${this.#name}\` is a ${this.#type}, but the method needs ${kind}`);
    return this;
  }

  #text() {
    const held = this.#held;
    switch (held === null ? null : this.#type) {
      case null: return null;
      case "Number": return numberText(held);
      case "Date": return date2str(held, dateMask);
      case "Boolean": return held ? "Y" : "N";
      default: return String(held);
    }
  }

  #whole() {
    switch (this.#held === null ? null : this.#type) {
      case "Integer": return this.#held;
      case "String": return wholeNumber.test(trimLeft(this.#held)) ? BigInt(this.#held) : 0n;
      case "BigNumber": return BigInt(String(this.#held.toBigInteger()));
      default: return wholeOf(this.getNumber());
    }
  }

  #as(type) {
    switch (type) {
      case "String": return this.#text();
      case "Integer": return String(this.#whole());
      case "Number": return this.getNumber();
      case "BigNumber": return this.getBigNumber();
      case "Boolean": return this.getBoolean();
      case "Binary": return this.getBytes();
      default: return this.getDate();
    }
  }

  static changed(value, type) {
    return !value.#isChanged ? undefined : value.#held === null ? null : value.#as(type);
  }
  static result(value, type) { return type == "String" ? value.#shown(true) : value.#as(type); }

  Clone() {
    return new Value(
        {name: this.#name, type: this.#type, length: this.#length, precision: this.#precision}, this.#held);
  }
  clone() { return this.Clone(); }
  getName() { return javaString(this.#name); }
  setName(name) { this.#name = String(name); }
  getType() { return host.typeNames.indexOf(this.#type); }
  getTypeDesc() { return javaString(this.#type); }
  getLength() { return this.#length; }
  getPrecision() { return this.#precision; }
  setLength(length, precision = this.#precision) { [this.#length, this.#precision] = [length, precision]; }
  setPrecision(precision) { this.#precision = precision; }
  isNull() { return this.#held === null; }
  isEmpty() { return this.#type == "None"; }
  isNumeric() { return this.isInteger() || this.isNumber() || this.isBigNumber(); }
  setNull(isNull = true) {
    if (isNull) this.#take(null);
  }
  setValue(argument) { this.#take(argument); }

  getString() { return javaString(this.#text()); }
  getStringLength() { return this.#text()?.length ?? 0; }
  getInteger() { return Number(this.#whole()); }
  getBytes() { return this.isBinary() ? this.#held : this.getString()?.getBytes() ?? null; }
  getNumber() {
    if (this.isDate()) return this.#held?.getTime() ?? 0;
    return this.isString() ? Number(this.#held) || 0 : Number(this.#held);
  }
  getBoolean() { return this.isString() ? truth.test(this.#held) : !this.isDate() && this.getNumber() != 0; }
  getBigNumber() {
    if (this.#held === null || this.isBigNumber()) return this.#held;
    return new math.BigDecimal(this.isNumber() || this.isString() ? this.#text() : String(this.#whole()));
  }
  getDate() {
    if (this.#held === null || this.isDate()) return this.#held;
    return this.isString() ? attempt(() => str2date(this.#held, dateMask), null)
        : this.isBoolean() ? null
                           : new util.Date(this.getInteger());
  }

  // Pads to the field's length, and puts a blank where a minus would be.
  #shown(pads) {
    const length = pads ? this.#length : -1, precision = this.#precision;
    if (this.#held === null || this.isString())
      return length > 0 ? ((this.#held ?? "") + repeated(" ", length)).slice(0, length) : this.#held ?? "";
    const sign = this.getNumber() < 0 ? "-" : " ";
    if (this.isInteger()) {
      const digits = String(this.#held < 0n ? -this.#held : this.#held);
      return sign + repeated("0", length - digits.length) + digits;
    }
    if (this.isNumber() && pads) {
      const zeros = precision < 0
          ? repeated("0", length) + ".00"
          : repeated("0", length - precision - (sign == "-")) + "." + repeated("0", precision);
      return sign + num2str(Math.abs(this.#held), length < 1 ? "0.0########" : zeros);
    }
    return this.isBoolean() ? String(this.#held) : this.#text();
  }
  toString(pads = true) { return javaString(this.#shown(pads)); }
  [Symbol.toPrimitive]() { return this.#shown(true); }

  compare(argument) {
    const other = Value.#of(argument), [lacks, otherLacks] = [this, other].map((value) => !value.#text());
    if (lacks || otherLacks) return otherLacks - lacks;
    if (this.isString()) return compareIgnoringCase(trimRight(this.#held), trimRight(other.#text()));
    return this.isBigNumber()
        ? this.#held.compareTo(other.getBigNumber())
        : (this.getNumber() > other.getNumber()) - (this.getNumber() < other.getNumber());
  }
  equals(argument) { return this.compare(argument) == 0; }
  isEqualTo(argument) {
    return typeof argument == "number" ? this.getNumber() == argument
                                       : this.#text().equalsIgnoreCase(argument);
  }
  nvl(other) { return this.#held === null ? this.#take(other) : this; }

  // The result has the type of this Value.
  #combine(argument, operate, bigMethod, ...rounding) {
    const other = Value.#of(argument);
    this.#need("a number", this.isNumeric());
    if (this.isBigNumber())
      return this.#set("BigNumber", this.#held[bigMethod](other.getBigNumber(), ...rounding));
    return this.#set(
        this.#type,
        this.isInteger() ? BigInt.asIntN(64, operate(this.#whole(), other.#whole()))
                         : operate(this.getNumber(), other.getNumber()));
  }
  plus(other) {
    return this.isString() ? this.#set("String", `${this.#held}${Value.#of(other).#text()}`)
                           : this.#combine(other, (a, b) => a + b, "add");
  }
  minus(other) { return this.isNull() ? this : this.#combine(other, (a, b) => a - b, "subtract"); }
  divide(other) {
    return this.isNull() || Value.#of(other).isNull()
        ? this.#take(null)
        : this.#combine(other, (a, b) => a / b, "divide", math.BigDecimal.ROUND_HALF_UP);
  }
  multiply(argument) {
    const other = Value.#of(argument);
    if (this.isNull() || other.isNull()) return this.#take(null);
    if (other.isBigNumber())
      this.#set("BigNumber", this.getBigNumber());
    else if (other.isNumber() && this.isInteger())
      this.#set("Number", this.getNumber());
    return this.#combine(other, (a, b) => a * b, "multiply");
  }
  abs() {
    return this.isBigNumber()  ? this.#map("BigNumber", () => this.#held.abs())
        : this.getNumber() < 0 ? this.#combine(0, (a) => -a)
                               : this;
  }
  mod(other) { return this.#mapNumber((a, b = Value.#of(other).getNumber()) => a - b * Math.floor(a / b)); }
  power(other) { return this.#mapNumber((a) => Math.pow(a, Value.#of(other).getNumber())); }
  round(places) {
    if (places === undefined) return this.#mapNumber(Math.round);
    return this.isBigNumber() ? this.#map("BigNumber", () => this.#held.setScale(places, halfEven))
                              : this.#mapNumber((a) => roundTo(a, places, halfEven));
  }
  trunc(level) {
    if (this.isDate()) return this.#mapDate((date) => truncDate(date, level ?? 3));
    const scale = Math.pow(10, level ?? 0);
    return this.isNumber() ? this.#mapNumber((a) => Math.floor(a * scale) / scale) : this;
  }

  length() { return this.#set("Number", this.getStringLength()); }
  replace(old, replacement) {
    return this.#mapText((text) => text.split(Value.#of(old).#text()).join(Value.#of(replacement).#text()));
  }
  substr(from, to = -1) {
    return this.#mapText(
        (text) =>
            String(to < 0 ? javaString(text).substring(+from) : javaString(text).substring(+from, +to)));
  }
  leftstr(count) { return this.#mapText((text) => text.slice(0, count)); }
  rightstr(count) { return this.#mapText((text) => text.slice(Math.max(text.length - count, 0))); }
  startsWith(prefix) {
    return this.#map("Boolean", () => this.#text().indexOf(Value.#of(prefix).#text()) == 0);
  }
  #pad(length, join) {
    this.#mapText(join).#length = +length;
    return this;
  }
  lpad(length, filler = " ") {
    return this.#pad(length, (text) => (repeated(filler, length) + text).slice(-length));
  }
  rpad(length, filler = " ") {
    return this.#pad(length, (text) => (text + repeated(filler, length)).slice(0, length));
  }

  // Symbols that are given replace those of English.
  num2str(mask, decimal, grouping) {
    const withSymbols = (text) =>
        text.replace(symbols, (symbol) => (symbol == "." ? decimal : grouping) || symbol);
    return this.#need("a number", this.isNumeric())
        .#map(
            "String",
            () => decimal ? withSymbols(num2str(this.getNumber(), mask || "#,##0.###", "en"))
                : mask    ? num2str(this.getNumber(), mask)
                          : num2str(this.getNumber()));
  }
  str2num(mask, decimal, grouping) {
    const inEnglish = (text) => (grouping ? text.split(grouping).join("") : text).replace(decimal, ".");
    return this.#map(
        "Number",
        () => decimal ? str2num(inEnglish(this.#text()), mask || "#,##0.###", "en")
            : mask    ? str2num(this.#text(), mask)
                      : str2num(this.#text()));
  }
  dat2str(...mask) {
    return this.#need("a date", this.isDate())
        .#map("String", () => date2str(this.#held, ...mask.slice(0, 1)));
  }
  str2dat(mask) { return this.#map("Date", () => str2date(this.#text(), mask)); }
  num2dat() { return this.#map("Date", () => this.getDate()); }
  sysdate() { return this.#take(new Date()); }
  add_days(count) { return this.#mapDate((date) => dateAdd(date, "d", count)); }
  add_months(count) { return this.#mapDate((date) => dateAdd(date, "m", count)); }
  first_day() { return this.#mapDate((date) => dateAdd(date, "d", 1 - getDayNumber(date, "m"))); }
  last_day() { return this.first_day().add_months(1).add_days(-1); }

  static {
    const methods = this.prototype;
    for (const type of ["String", "Date", "Boolean", "Integer", "Number", "BigNumber", "Binary"])
      methods["is" + type] = function() { return this.#type == type; };
    for (const name of ["acos", "asin", "atan", "ceil", "cos", "exp", "floor", "log", "sin", "sqrt", "tan"])
      methods[name] = function() { return this.#mapNumber(Math[name]); };
    for (const [name, change] of [
             ["initcap", initCap], ["lower", lower], ["ltrim", trimLeft], ["rtrim", trimRight],
             ["trim", trim], ["upper", upper]])
      methods[name] = function() { return this.#mapText(change); };
  }
}

const values = [], names = script.input.map((field) => field.name);
const row = {
  size: () => names.length,
  getValue: (index) => values[index],
  searchValue: (name) => values[host.indexOfName(names, name)] ?? null,
  searchValueIndex: (name) => host.indexOfName(names, name),
  getFieldNames: () => names.map(javaString),
};
host.define(global, {row});

const fieldType = Symbol("fieldType");
host.makeValue = (index, held) => {
  const position = script.passed[index],
        value = values[position] = new Value(script.input[position], held === "" ? null : held);
  value[fieldType] = script.input[position].type;
  return value;
};
host.changedValue = (value) => Value.changed(value, value[fieldType]);

const kettleTypes = {
  bignumber: "BigNumber",
  binary: "Binary",
  boolean: "Boolean",
  integer: "Integer",
  number: "Number",
  string: "String"
};
host.resultOfValue = (value, type) => value instanceof Value ? Value.result(value, kettleTypes[type]) : value;
})($ktrc, this);
