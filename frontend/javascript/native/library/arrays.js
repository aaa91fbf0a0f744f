// Arrays.

function call_Array(first) {
  var array = [];
  if ($count() == 1 && typeof first == "number")
    array.length = first;
  else
    $each(0, function(item) { array.push(item); });
  return array;
}
function Array_isArray(value) { return $is(value, "array"); }

function get_array_length() { return $("js.length", this); }
function set_array_length(length) { $("js.set_length", this, length); }
function array_push() {
  var array = this;
  $each(0, function(item) { array[array.length] = item; });
  return this.length;
}
function array_pop() {
  if (this.length == 0) return undefined;
  var last = this[this.length - 1];
  this.length--;
  return last;
}
function array_shift() {
  var first = this[0];
  $("js.splice", this, 0, 1, 0);
  return first;
}
function array_unshift() {
  var array = this, at = 0;
  $("js.splice", this, 0, 0, $count());
  $each(0, function(item) { array[at++] = item; });
  return this.length;
}
function array_splice(start, count) {
  var array = this, at = fromEitherEnd(start, this), removing = $count() < 2 ? farEnd : $integer(count);
  if (at > this.length) at = this.length;
  var removed = $("js.slice_array:same", this, at, at + removing);
  $("js.splice", this, at, removed.length, $count() > 2 ? $count() - 2 : 0);
  $each(2, function(item) { array[at++] = item; });
  return removed;
}
function array_slice(start, end) {
  return $("js.slice_array:same", this, fromEitherEnd(start, this),
           end === undefined ? farEnd : fromEitherEnd(end, this));
}
function array_concat() {
  var all = [];
  function add(part) {
    if (!$is(part, "array")) return all.push(part);
    for (var items = $as(part, "array"), i = 0; i < items.length; i++) all.push(items[i]);
  }
  add(this);
  $each(0, add);
  return all;
}
function array_reverse() {
  $("js.reverse", this);
  return this;
}

function array_toString() { return this.join(); }
function array_join(separator) {
  var between = separator === undefined ? "," : separator;
  if ($runtimeCanPrint(this)) return $("js.join", this, between);
  return $("js.join", this.map(function(item) { return item == null ? "" : $text(item); }), between);
}

function holds(array, index) { return $("js.has_item", array, index); }
function array_indexOf(wanted, from) {
  for (var i = fromEitherEnd(from, this); i < this.length; i++)
    if (this[i] === wanted && holds(this, i)) return i;
  return -1;
}
function array_lastIndexOf(wanted, from) {
  var i = $count() < 2 ? farEnd : $integer(from);
  for (i = i < 0 ? i + this.length : i < this.length ? i : this.length - 1; i >= 0; i--)
    if (this[i] === wanted && holds(this, i)) return i;
  return -1;
}
function array_some(test, self) {
  for (var i = 0, count = this.length; i < count; i++)
    if (holds(this, i) && callBack(test, self, this[i], i, this)) return true;
  return false;
}
function callBack(f, self, item, index, array) { return $forward(f, self, 2); }
function array_every(test, self) {
  return !this.some(function(item, i, array) { return !callBack(test, self, item, i, array); });
}
function array_forEach(action, self) {
  this.some(function(item, i, array) { callBack(action, self, item, i, array); });
}
function array_map(change, self) {
  var changed = [];
  changed.length = this.length;
  this.some(function(item, i, array) { changed[i] = callBack(change, self, item, i, array); });
  return changed;
}
function array_filter(test, self) {
  var kept = [];
  this.some(function(item, i, array) {
    if (callBack(test, self, item, i, array)) kept.push(item);
  });
  return kept;
}
function fold(array, isReversed, combine, hasTotal, total) {
  for (var step = 0, count = array.length; step < count; step++) {
    var i = isReversed ? count - 1 - step : step;
    if (!holds(array, i)) continue;
    total = hasTotal ? combine(total, array[i], i, array) : array[i];
    hasTotal = true;
  }
  return hasTotal ? total : $throw("TypeError", "Reduce of empty array with no initial value");
}
function array_reduce(combine, total) { return fold(this, false, combine, $count() > 1, total); }
function array_reduceRight(combine, total) { return fold(this, true, combine, $count() > 1, total); }

// A stable merge sort, from the bottom up. Undefined comes last.
function array_sort(compare) {
  function isAfter(a, b) {
    if (b === undefined) return false;
    if (a === undefined) return true;
    return compare === undefined ? $text(a) > $text(b) : compare(a, b) > 0;
  }
  for (var count = this.length, width = 1; width < count; width = $integer(width * 2)) {
    var from = this.slice(0), left = 0, middle = 0, right = 0, end = 0;
    for (var at = 0; at < count; at++) {
      if (at == end) {
        left = at;
        middle = right = $integer(Math.min(at + width, count));
        end = $integer(Math.min(middle + width, count));
      }
      this[at] =
          left == middle || (right < end && isAfter(from[left], from[right])) ? from[right++] : from[left++];
    }
  }
  return this;
}
