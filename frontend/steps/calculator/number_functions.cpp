// The Calculator's arithmetic. The type of A decides how it is done, and B and C are converted to that type.
#include "frontend/lowering/value_text.h"
#include "frontend/steps/calculator/calculator.h"
#include "runtime/number/rounding.h"

#include <fmt/core.h>

namespace ktrc::frontend {

using ir::Ref;

namespace {

/// The operations of one numeric type.
class Arithmetic {
public:
  Arithmetic(Calculation &c, Type type) : c(c), builder(c.builder), type(type) {}

  Ref a() const { return c.as(0, type); }
  Ref b() const { return c.as(1, type); }
  Ref third() const { return c.as(2, type); }
  Ref hundred() const {
    return builder.once(
        [&] { return valueAs(builder, {{.type = Type::Integer}, builder.integer(100)}, type); });
  }

  Ref apply(std::string_view operation, std::vector<Ref> operands) const {
    std::string_view family = type == Type::BigNumber ? "big" : typeName(type);
    return builder.call(fmt::format("{}.{}", family, operation), std::move(operands));
  }

  Ref add(Ref x, Ref y) const { return apply("add", {x, y}); }
  Ref subtract(Ref x, Ref y) const { return apply("subtract", {x, y}); }
  Ref multiply(Ref x, Ref y) const { return tidy(apply("multiply", {x, y})); }
  Ref remainder(Ref x, Ref y) const { return tidy(apply("remainder", {x, y})); }

  Ref divide(Ref x, Ref y) const {
    if (type != Type::BigNumber)
      return apply("divide", {x, y});
    Ref precision =
        builder.once([&] { return builder.call("big.division_precision", {builder.currentStep()}); });
    return tidy(apply("divide", {x, y, precision}));
  }

  Ref percentOfA() const { return divide(multiply(a(), b()), hundred()); }
  Ref round(Ref places, Ref mode) const { return apply("round_to", {a(), places, mode}); }
  Ref round(Ref places, Rounding mode) const {
    return round(places, builder.integer(static_cast<int>(mode)));
  }
  Ref whole(Rounding mode) const { return round(builder.integer(0), mode); }

  /// Roots are taken of doubles.
  Ref root(Ref square) const {
    return valueAs(builder, {{.type = Type::Number}, builder.call("number.sqrt", {square})}, type);
  }

  Calculation &c;
  StageBuilder &builder;
  Type type;

private:
  Ref tidy(Ref value) const {
    return type == Type::BigNumber ? builder.call("big.drop_zero_fraction", {value}) : value;
  }
};

} // namespace

/// Lowers a function that needs a numeric A.
template <Ref (*formula)(const Arithmetic &)>
static Ref numeric(Calculation &c) {
  return isNumeric(c.typeOf(0)) ? formula(Arithmetic(c, c.typeOf(0))) : c.refuse(0);
}

static Ref constant(Calculation &c) {
  Setting text = c.settings["field_a"];
  if (text.text().empty())
    text.error("missing-setting", fmt::format("needs a constant as field A of `{}`", c.target.name));
  return c.builder.string(text.text());
}
static Ref copy(Calculation &c) { return c.value(0); }
static Ref firstPresent(Calculation &c) {
  Type type = c.typeOf(0);
  return c.builder.choose(
      c.builder.call("value.is_null", {c.value(0)}), [&] { return c.as(1, type); },
      [&] { return c.as(0, type); });
}
KTRC_CALCULATOR_FUNCTION(CONSTANT, String, 0, constant);
KTRC_CALCULATOR_FUNCTION(COPY_FIELD, Void, 1, copy);
KTRC_CALCULATOR_FUNCTION(NVL, Void, 2, firstPresent);

/// Null if any operand is.
template <size_t count>
static Ref sum(Calculation &c) {
  StageBuilder &b = c.builder;
  Type type = c.typeOf(0);
  if (type != Type::String && type != Type::Boolean && !isNumeric(type))
    return c.refuse(0);
  std::vector<Ref> terms;
  for (size_t i = 0; i < count; ++i)
    terms.push_back(c.as(i, type));
  if (type == Type::String)
    return b.call("string.concat", terms);
  Ref total = terms.front();
  for (Ref term : std::span(terms).subspan(1))
    total =
        type == Type::Boolean ? b.call("boolean.or", {total, term}) : Arithmetic(c, type).add(total, term);
  if (count > 2 || c.typeOf(1) != Type::String)
    return total;
  // Empty text adds nothing.
  return b.call("value.select", {b.call("value.is_null", {c.value(1)}), total,
                                 b.call("value.or_else", {total, terms.front()})});
}

/// Dates, among others, are subtracted as Integers.
static Ref difference(Calculation &c) {
  Arithmetic math(c, isNumeric(c.typeOf(0)) ? c.typeOf(0) : Type::Integer);
  return math.subtract(math.a(), math.b());
}

static Ref numericProduct(const Arithmetic &m) { return m.multiply(m.a(), m.b()); }
static Ref product(Calculation &c) {
  for (size_t text : {0, 1})
    if (c.typeOf(text) == Type::String && isNumeric(c.typeOf(1 - text)))
      return c.builder.call("string.times", {c.as(text, Type::String), c.as(1 - text, Type::Integer)});
  return numeric<numericProduct>(c);
}

static Ref quotient(const Arithmetic &m) { return m.divide(m.a(), m.b()); }
static Ref square(const Arithmetic &m) { return m.multiply(m.a(), m.a()); }
static Ref squareRoot(const Arithmetic &m) { return m.root(m.c.as(0, Type::Number)); }
static Ref percentage(const Arithmetic &m) { return m.divide(m.multiply(m.hundred(), m.a()), m.b()); }
static Ref lessPercent(const Arithmetic &m) { return m.subtract(m.a(), m.percentOfA()); }
static Ref plusPercent(const Arithmetic &m) { return m.add(m.a(), m.percentOfA()); }
static Ref plusProduct(const Arithmetic &m) { return m.add(m.a(), m.multiply(m.b(), m.third())); }
static Ref absolute(const Arithmetic &m) { return m.apply("abs", {m.a()}); }

static Ref hypotenuse(const Arithmetic &m) {
  Arithmetic doubles(m.c, Type::Number);
  Ref a = doubles.a(), b = doubles.b();
  if (m.type == Type::Integer)
    b = m.builder.call("integer.to_number", {m.b()});
  return m.root(doubles.add(doubles.multiply(a, a), doubles.multiply(b, b)));
}

/// Here the declared type decides.
static Ref remainder(Calculation &c) {
  if (!isNumeric(c.target.type)) {
    c.settings["value_type"].error("type-mismatch", "needs a numeric value type for REMAINDER");
    return c.builder.null(c.target.storedType());
  }
  Arithmetic math(c, c.target.type);
  return math.remainder(math.a(), math.b());
}

KTRC_CALCULATOR_FUNCTION(ADD, Number, 2, sum<2>);
KTRC_CALCULATOR_FUNCTION(ADD3, Number, 3, sum<3>);
KTRC_CALCULATOR_FUNCTION(SUBTRACT, Number, 2, difference);
KTRC_CALCULATOR_FUNCTION(MULTIPLY, Number, 2, product);
KTRC_CALCULATOR_FUNCTION(DIVIDE, Number, 2, numeric<quotient>);
KTRC_CALCULATOR_FUNCTION(SQUARE, Number, 1, numeric<square>);
KTRC_CALCULATOR_FUNCTION(SQUARE_ROOT, Number, 1, numeric<squareRoot>);
KTRC_CALCULATOR_FUNCTION(PERCENT_1, Number, 2, numeric<percentage>);
KTRC_CALCULATOR_FUNCTION(PERCENT_2, Number, 2, numeric<lessPercent>);
KTRC_CALCULATOR_FUNCTION(PERCENT_3, Number, 2, numeric<plusPercent>);
KTRC_CALCULATOR_FUNCTION(COMBINATION_1, Number, 3, numeric<plusProduct>);
KTRC_CALCULATOR_FUNCTION(COMBINATION_2, Number, 2, numeric<hypotenuse>);
KTRC_CALCULATOR_FUNCTION(ABS, Integer, 1, numeric<absolute>);
KTRC_CALCULATOR_FUNCTION(REMAINDER, Number, 2, remainder);

static Ref places(const Arithmetic &m) { return m.c.as(1, Type::Integer); }
static Ref modeIn(const Arithmetic &m, size_t operand) {
  return m.builder.call("number.truncate", {m.c.as(operand, Type::Number)});
}

static Ref nearest(const Arithmetic &m) {
  if (m.type != Type::Number)
    return m.whole(Rounding::HalfCeiling);
  return m.builder.call("integer.to_number", {m.apply("round", {m.a()})});
}

/// The property ROUND_2_MODE can bring back the rounding of Kettle 4.
static Ref nearestAtPlaces(const Arithmetic &m) {
  StageBuilder &b = m.builder;
  return m.round(places(m), b.once([&] {
    Ref property = b.call("convert.system_property", {b.string("ROUND_2_MODE")});
    return b.call("value.select", {b.call("string.equal", {property, b.string("ROUND_HALF_EVEN")}),
                                   b.integer(static_cast<int>(Rounding::HalfEven)),
                                   b.integer(static_cast<int>(Rounding::HalfCeiling))});
  }));
}

static Ref halfUp(const Arithmetic &m) { return m.whole(Rounding::HalfUp); }
static Ref halfUpAtPlaces(const Arithmetic &m) { return m.round(places(m), Rounding::HalfUp); }
static Ref byMode(const Arithmetic &m) { return m.round(m.builder.integer(0), modeIn(m, 1)); }
static Ref byModeAtPlaces(const Arithmetic &m) { return m.round(places(m), modeIn(m, 2)); }
static Ref ceiling(const Arithmetic &m) {
  return m.type == Type::Number ? m.apply("ceil", {m.a()}) : m.whole(Rounding::Ceiling);
}
static Ref floor(const Arithmetic &m) {
  return m.type == Type::Number ? m.apply("floor", {m.a()}) : m.whole(Rounding::Floor);
}

KTRC_CALCULATOR_FUNCTION(ROUND_1, Integer, 1, numeric<nearest>);
KTRC_CALCULATOR_FUNCTION(ROUND_2, Number, 2, numeric<nearestAtPlaces>);
KTRC_CALCULATOR_FUNCTION(ROUND_STD_1, Integer, 1, numeric<halfUp>);
KTRC_CALCULATOR_FUNCTION(ROUND_STD_2, Number, 2, numeric<halfUpAtPlaces>);
KTRC_CALCULATOR_FUNCTION(ROUND_CUSTOM_1, Number, 2, numeric<byMode>);
KTRC_CALCULATOR_FUNCTION(ROUND_CUSTOM_2, Number, 3, numeric<byModeAtPlaces>);
KTRC_CALCULATOR_FUNCTION(CEIL, Integer, 1, numeric<ceiling>);
KTRC_CALCULATOR_FUNCTION(FLOOR, Integer, 1, numeric<floor>);

} // namespace ktrc::frontend
