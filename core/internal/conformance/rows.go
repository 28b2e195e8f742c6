package main

import (
	"fmt"

	"github.com/genplay-dev/genplay/core/internal/corpus"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/zebin/reader"
)

// suite is a way to judge each file of a corpus.
type suite struct {
	name string
	set  corpus.Set
	run  func(r row, path string) []verdict
}

var piglitSuite = &suite{"piglit", corpus.Piglit, runPiglit}

// row is a suite as one compiler builds it for one target.
type row struct {
	suite    *suite
	target   *target.Target
	compiler compiler
}

func (r row) String() string { return fmt.Sprint(r.suite.name, " ", r.target.Name, " ", r.compiler) }

func rows() (all []row) {
	for _, t := range target.Known {
		all = append(all, row{piglitSuite, t, ocloc})
	}
	return all
}

// compiler is genplay after a clang and at a SIMD width, or else Intel's.
type compiler struct {
	clang string
	simd  int
}

var ocloc compiler

func (c compiler) String() string {
	if c == ocloc {
		return "ocloc"
	}
	return fmt.Sprintf("genplay SIMD%d", c.simd)
}

// build compiles a program to a zebin, reads that back and validates its code.
func (c compiler) build(source corpus.Source, t *target.Target) (*program.Program, error) {
	binary, err := source.Ocloc(t)
	if err != nil {
		return nil, err
	}
	p, err := reader.Read(binary)
	if err != nil {
		return nil, err
	}
	for _, k := range p.Kernels {
		code, _, err := gen.Decode(t, k.Code)
		if err == nil {
			err = gen.Validate(t, code)
		}
		if err != nil {
			return nil, fmt.Errorf("kernel %s: %w", k.Name, err)
		}
	}
	return p, nil
}
