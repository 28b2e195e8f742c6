// Package precise computes elementary functions to some 200 bits, by their textbook series. The
// library's polynomials are fitted to it, and its double-precision functions are tested against it.
// It is no part of the compiler.
package precise

import (
	"math"
	"math/big"
	"sync"
)

const (
	workingBits = 256
	// piBits is enough to reduce the largest double modulo pi.
	piBits = 1536
)

// Real is an immutable finite number. A result has the precision of its more precise operand.
type Real struct{ f *big.Float }

// Of is x exactly.
func Of(x float64) Real { return Real{big.NewFloat(x).SetPrec(workingBits)} }

// Add is x + y.
func (x Real) Add(y Real) Real { return Real{new(big.Float).Add(x.f, y.f)} }

// Sub is x - y.
func (x Real) Sub(y Real) Real { return Real{new(big.Float).Sub(x.f, y.f)} }

// Mul is x * y.
func (x Real) Mul(y Real) Real { return Real{new(big.Float).Mul(x.f, y.f)} }

// Div is x / y.
func (x Real) Div(y Real) Real { return Real{new(big.Float).Quo(x.f, y.f)} }

// Plus is x + y.
func (x Real) Plus(y float64) Real { return x.Add(Of(y)) }

// Times is x * y.
func (x Real) Times(y float64) Real { return x.Mul(Of(y)) }

// Inverse is 1/x.
func (x Real) Inverse() Real { return Of(1).Div(x) }

// Scale is x * 2^n.
func (x Real) Scale(n int) Real { return Real{new(big.Float).SetMantExp(x.f, n)} }

// Sqrt is the square root.
func (x Real) Sqrt() Real { return Real{new(big.Float).Sqrt(x.f)} }

// Float64 is the nearest double, which may be infinite.
func (x Real) Float64() float64 {
	f, _ := x.f.Float64()
	return f
}

// Trunc is x rounded toward zero.
func (x Real) Trunc() *big.Int {
	n, _ := x.f.Int(nil)
	return n
}

// sum adds up terms, each made from the one before, until they no longer count.
func sum(term Real, next func(term Real, n float64) Real) Real {
	total := term
	for n := 1.0; term.f.Sign() != 0 && term.f.MantExp(nil) > total.f.MantExp(nil)-int(total.f.Prec()); n++ {
		term = next(term, n)
		total = total.Add(term)
	}
	return total
}

// oddPowers is x + s x^3/3 + s^2 x^5/5 + ...: atanh if s is 1, and atan if it is -1.
func oddPowers(x Real, s float64) Real {
	step := x.Mul(x).Times(s)
	return sum(x, func(term Real, n float64) Real { return term.Mul(step).Times(2*n - 1).Div(Of(2*n + 1)) })
}

var (
	// longPi follows Machin's formula.
	longPi = sync.OnceValue(func() Real {
		one := Real{big.NewFloat(1).SetPrec(piBits)}
		return oddPowers(one.Div(Of(5)), -1).Times(16).Sub(oddPowers(one.Div(Of(239)), -1).Times(4))
	})
	ln2 = sync.OnceValue(func() Real { return oddPowers(Of(3).Inverse(), 1).Times(2) })
)

func (x Real) rounded() Real { return Real{new(big.Float).SetPrec(workingBits).Set(x.f)} }

// Pi is pi.
func Pi() Real { return longPi().rounded() }

// LongPi is pi to over 1,500 bits.
func LongPi() Real { return longPi() }

// Expm1 is e^x - 1.
func (x Real) Expm1() Real {
	if math.Abs(x.Float64()) > 1 {
		return x.Exp().Plus(-1)
	}
	return sum(x, func(term Real, n float64) Real { return term.Mul(x).Div(Of(n + 1)) })
}

// Exp is e^x.
func (x Real) Exp() Real {
	n := math.Round(x.Float64() / math.Ln2)
	return x.Sub(ln2().Times(n)).Expm1().Plus(1).Scale(int(n))
}

// Log1p is log(1 + x).
func (x Real) Log1p() Real {
	if math.Abs(x.Float64()) > 0.5 {
		return x.Plus(1).Log()
	}
	return oddPowers(x.Div(x.Plus(2)), 1).Times(2)
}

// Log is the natural logarithm.
func (x Real) Log() Real {
	n := x.Times(math.Sqrt2).f.MantExp(nil) - 1
	return x.Scale(-n).Plus(-1).Log1p().Add(ln2().Times(float64(n)))
}

// Sin is the sine.
func (x Real) Sin() Real {
	halfTurns := x.Div(longPi()).Plus(math.Copysign(0.5, x.Float64())).Trunc()
	r := x.Sub(longPi().Mul(Real{new(big.Float).SetInt(halfTurns)})).rounded()
	step := r.Mul(r).Times(-1)
	sine := sum(r, func(term Real, n float64) Real { return term.Mul(step).Div(Of(2 * n * (2*n + 1))) })
	return sine.Times(1 - 2*float64(halfTurns.Bit(0)))
}

// Cos is the cosine.
func (x Real) Cos() Real { return x.Add(longPi().Scale(-1)).Sin() }

// Tan is the tangent.
func (x Real) Tan() Real { return x.Sin().Div(x.Cos()) }

// Atan is the arc tangent. It halves the angle until the series is quick.
func (x Real) Atan() Real {
	const halvings = 3
	for range halvings {
		x = x.Div(x.Mul(x).Plus(1).Sqrt().Plus(1))
	}
	return oddPowers(x, -1).Scale(halvings)
}

// Asin is the arc sine.
func (x Real) Asin() Real { return x.Div(Of(1).Sub(x.Mul(x)).Sqrt().Plus(1)).Atan().Times(2) }

// Sinh is the hyperbolic sine.
func (x Real) Sinh() Real { return x.Expm1().Sub(x.Times(-1).Expm1()).Scale(-1) }

// Cosh is the hyperbolic cosine.
func (x Real) Cosh() Real { return x.Exp().Add(x.Times(-1).Exp()).Scale(-1) }

// erfSeriesLimit is where the series of erf gives way to the continued fraction of erfc.
const erfSeriesLimit = 5

func (x Real) gaussian() Real { return x.Mul(x).Times(-1).Exp().Div(Pi().Sqrt()) }

// Erf is the error function.
func (x Real) Erf() Real {
	if near := x.Float64(); math.Abs(near) >= erfSeriesLimit {
		sign := math.Copysign(1, near)
		return Of(1).Sub(x.Times(sign).Erfc()).Times(sign)
	}
	step := x.Mul(x).Times(2)
	return sum(x.Times(2), func(term Real, n float64) Real { return term.Mul(step).Div(Of(2*n + 1)) }).Mul(x.gaussian())
}

// Erfc is 1 - erf(x).
func (x Real) Erfc() Real {
	if x.Float64() < erfSeriesLimit {
		return Of(1).Sub(x.Erf())
	}
	fraction := x
	for n := 200.0; n > 0; n-- {
		fraction = x.Add(Of(n / 2).Div(fraction))
	}
	return x.gaussian().Div(fraction)
}

// Gamma is the gamma function, in time that grows with |x|. Between 1 and 2 it is Euler's
// integral, cut off where the rest is below 2^-200.
func (x Real) Gamma() Real {
	const cutoff = 150
	factor := Of(1)
	for x.Float64() > 2 {
		x = x.Plus(-1)
		factor = factor.Mul(x)
	}
	for ; x.Float64() < 1; x = x.Plus(1) {
		factor = factor.Div(x)
	}
	series := sum(x.Inverse(), func(term Real, n float64) Real { return term.Times(cutoff).Div(x.Plus(n)) })
	return series.Mul(Of(cutoff).Log().Mul(x).Plus(-cutoff).Exp()).Mul(factor)
}
