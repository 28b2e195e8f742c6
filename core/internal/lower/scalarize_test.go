package lower_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/ir"
)

func vector(n, bits int) *ir.Type { return ir.VectorType(ir.IntType(bits), n) }

func TestBitcastsBetweenAllShapes(t *testing.T) {
	for _, shapes := range [][]*ir.Type{
		{ir.IntType(4), vector(4, 1), vector(2, 2), vector(1, 4)},
		{ir.I16, ir.Half, vector(16, 1), vector(2, 8)},
		{ir.I64, ir.Double, vector(2, 32), ir.VectorType(ir.Float, 2), ir.VectorType(ir.Half, 4), vector(8, 8)},
		{ir.IntType(96), vector(3, 32), vector(4, 24), vector(2, 48), vector(32, 3)},
		{ir.IntType(256), vector(2, 128), ir.VectorType(ir.Double, 4), vector(8, 32)},
	} {
		for _, from := range shapes {
			for _, to := range shapes {
				newTrial("%r = bitcast $T %a to $R", to, from).check(t)
			}
		}
	}
}

func TestVariableIndexes(t *testing.T) {
	for _, typ := range []*ir.Type{vector(1, 32), vector(3, 16), vector(5, 1), vector(16, 8), ir.VectorType(ir.Double, 7)} {
		for _, index := range []*ir.Type{ir.IntType(4), ir.I32, ir.I64} {
			newTrial(fmt.Sprintf("%%r = extractelement $T %%a, %s %%b", index), typ.Elem, typ, index).below(1, typ.Len).check(t)
			newTrial(fmt.Sprintf("%%r = insertelement $T %%a, %s %%c, %s %%b", typ.Elem, index), typ, typ, index, typ.Elem).
				below(1, typ.Len).check(t)
		}
	}
}

func TestReductions(t *testing.T) {
	for _, name := range strings.Fields("add mul and or xor smin smax umin umax") {
		for _, typ := range []*ir.Type{vector(1, 32), vector(5, 1), vector(7, 8)} {
			newTrial("%r = call $R @llvm.vector.reduce."+name+".$t($T %a)", typ.Elem, typ).check(t)
		}
	}
	convert := "%v = sitofp $T %a to <3 x float>\n%r = call float @llvm.vector.reduce."
	for _, call := range []string{"fadd.v3f32(float 0.5, ", "fmul.v3f32(float 3.0, ", "fmin.v3f32(", "fmax.v3f32("} {
		newTrial(convert+call+"<3 x float> %v)", ir.Float, vector(3, 32)).check(t)
	}
}

func TestAnInsertionLeavesItsSourceAlone(t *testing.T) {
	typ := vector(3, 32)
	newTrial(`br label %loop
loop:
  %v = phi $T [ %a, %entry ], [ %r, %loop ]
  %n = phi i32 [ 0, %entry ], [ %m, %loop ]
  %w = insertelement $T %v, i32 %n, i32 0
  %x = insertelement $T %w, i32 %b, i32 1
  %y = shufflevector $T %w, $T %x, <3 x i32> <i32 1, i32 4, i32 3>
  %r = add $T %y, %w
  %m = add i32 %n, 1
  %again = icmp ult i32 %m, 3
  br i1 %again, label %loop, label %done
done:`, typ, typ, ir.I32).check(t)
}

func TestAggregatesAsValues(t *testing.T) {
	pair := ir.StructType([]*ir.Type{ir.I8, vector(2, 16)}, false)
	typ := ir.StructType([]*ir.Type{ir.I32, ir.StructType(nil, false), ir.ArrayType(pair, 2), ir.I64}, false)
	newTrial(`%x = insertvalue $R zeroinitializer, <2 x i16> %a, 2, 1, 1
%y = insertvalue $R %x, i64 %b, 3
%p = extractvalue $R %y, 2, 1
%q = insertvalue { i8, <2 x i16> } %p, i8 7, 0
%z = insertvalue $R %y, { i8, <2 x i16> } %q, 2, 0
%r = select i1 %c, $R %z, $R %x`, typ, vector(2, 16), ir.I64, ir.I1).check(t)
}

func TestVectorsOfPointers(t *testing.T) {
	newTrial(`%p = getelementptr i16, ptr addrspace(1) %in, <2 x i32> <i32 1, i32 6>
%q = getelementptr i8, <2 x ptr addrspace(1)> %p, i32 3
%one = extractelement <2 x ptr addrspace(1)> %q, i1 %a
%r = load i8, ptr addrspace(1) %one`, ir.I8, ir.I1).check(t)
}
