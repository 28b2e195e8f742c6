package translate

import (
	"math"
	"slices"
)

// inSinglePrecision computes in floats what takes several steps, each of which would round a half again.
func inSinglePrecision(f formula) formula {
	return func(t *translator, x []*value) *value {
		scalar := x[0].typ.scalar()
		t.need(scalar.size <= floatType.size, "floats of 16 or 32 bits for this function")
		for i := range x {
			x[i] = t.convertFloat(x[i], floatType)
		}
		return t.convertFloat(f(t, x), scalar)
	}
}

func transcendentalFormulas() map[string]formula {
	hyperbolic := func(op string) formula {
		return func(t *translator, x []*value) *value {
			// Halving first keeps the last finite results from overflowing.
			power := t.scaled(x[0], math.Log2E)
			return t.binary(op, t.llvm("exp2", t.shifted(power, -1)), t.llvm("exp2", t.shifted(t.negate(power), -1)))
		}
	}
	// area is log(x + sqrt(x*x + c)).
	area := func(t *translator, x *value, c float64) *value {
		return t.llvm("log", t.add(x, t.llvm("sqrt", t.shifted(t.mul(x, x), c))))
	}
	return map[string]formula{
		"Tan": sameAs("tan"), "Pow": sameAs("pow"), "Exp": sameAs("exp"), "Log": sameAs("log"),
		"Sinh": hyperbolic("fsub"), "Cosh": hyperbolic("fadd"),
		// 1 - 2/(exp(2x) + 1) is right where the exponential overflows, too.
		"Tanh": func(t *translator, x []*value) *value {
			power := t.llvm("exp2", t.scaled(x[0], 2*math.Log2E))
			return t.shifted(t.scaled(t.reciprocal(t.shifted(power, 1)), -2), 1)
		},
		"Asinh": func(t *translator, x []*value) *value {
			return t.llvm("copysign", area(t, t.llvm("fabs", x[0]), 1), x[0])
		},
		"Acosh": func(t *translator, x []*value) *value { return area(t, x[0], -1) },
		"Atanh": func(t *translator, x []*value) *value {
			return t.scaled(t.llvm("log2", t.div(t.shifted(x[0], 1), t.shifted(t.negate(x[0]), 1))), math.Ln2/2)
		},
		"Asin": (*translator).arcSine, "Acos": (*translator).arcCosine,
		"Atan": func(t *translator, x []*value) *value {
			size := t.llvm("fabs", x[0])
			isSteep := t.compare("ogt", size, t.floatLike(size, 1))
			return t.llvm("copysign", t.angleInQuadrant(t.llvm("minnum", size, t.reciprocal(size)), isSteep), x[0])
		},
		"Atan2": (*translator).arcTangent2,
	}
}

// These are the coefficients of x^3, x^5 and so on, in series that start with x. They are minimax fits of the relative
// error, by Lawson's iteration: 5e-6 for the arc tangent up to 1, and 2e-6 for the arc sine up to 1/2. Vulkan allows 2e-4.
var (
	arcTangentSeries = [...]float64{-0.333088973, 0.196182777, -0.12251386, 0.0587685875, -0.0139542662}
	arcSineSeries    = [...]float64{0.166801362, 0.071898097, 0.0641132683}
)

func (t *translator) oddSeries(x *value, coefficients []float64) *value {
	square, last := t.mul(x, x), len(coefficients)-1
	sum := t.floatLike(x, coefficients[last])
	for _, c := range slices.Backward(coefficients[:last]) {
		sum = t.shifted(t.mul(sum, square), c)
	}
	return t.mul(x, t.shifted(t.mul(sum, square), 1))
}

// angleInQuadrant takes the tangent of the angle, or if that is steep its cotangent.
func (t *translator) angleInQuadrant(ratio, isSteep *value) *value {
	angle := t.oddSeries(ratio, arcTangentSeries[:])
	return t.pick(isSteep, t.shifted(t.negate(angle), math.Pi/2), angle)
}

func (t *translator) arcTangent2(operands []*value) *value {
	y, x := operands[0], operands[1]
	height, width := t.llvm("fabs", y), t.llvm("fabs", x)
	// The least normal number keeps the origin from being 0/0.
	longer := t.llvm("maxnum", t.llvm("maxnum", height, width), t.floatLike(x, 0x1p-126))
	angle := t.angleInQuadrant(t.div(t.llvm("minnum", height, width), longer), t.compare("ogt", height, width))
	angle = t.pick(t.compare("olt", x, t.floatLike(x, 0)), t.shifted(t.negate(angle), math.Pi), angle)
	return t.llvm("copysign", angle, y)
}

// reducedArcSine is asin(x) up to |x| = 1/2. Beyond, it is asin(sqrt((1 - |x|)/2)), which is half of acos(|x|).
func (t *translator) reducedArcSine(x *value) (angle, isBeyond *value) {
	size := t.llvm("fabs", x)
	isBeyond = t.compare("ogt", size, t.floatLike(x, 0.5))
	reduced := t.pick(isBeyond, t.llvm("sqrt", t.shifted(t.scaled(size, -0.5), 0.5)), x)
	return t.oddSeries(reduced, arcSineSeries[:]), isBeyond
}

func (t *translator) arcSine(x []*value) *value {
	angle, isBeyond := t.reducedArcSine(x[0])
	return t.pick(isBeyond, t.llvm("copysign", t.shifted(t.scaled(angle, -2), math.Pi/2), x[0]), angle)
}

func (t *translator) arcCosine(x []*value) *value {
	angle, isBeyond := t.reducedArcSine(x[0])
	twice := t.add(angle, angle)
	beyond := t.pick(t.compare("olt", x[0], t.floatLike(angle, 0)), t.shifted(t.negate(twice), math.Pi), twice)
	return t.pick(isBeyond, beyond, t.shifted(t.negate(angle), math.Pi/2))
}
