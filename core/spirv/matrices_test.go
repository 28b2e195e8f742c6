package spirv_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/run"
)

// product is c = (a * b + c) + 100 * row + column, where only the part of c from (1, 2) to (rows, columns) is in bounds.
const product = `OpMemoryModel Physical64 OpenCL OpEntryPoint Kernel %k "k"
%void = OpTypeVoid %bool = OpTypeBool %uint = OpTypeInt 32 0 %v2uint = OpTypeVector %uint 2
%factor = FACTOR %sum = SUM %0 = OpConstant %uint 0 %1 = OpConstant %uint 1 %2 = OpConstant %uint 2 %3 = OpConstant %uint 3
%100 = OpConstant %uint 100 %rows = OpConstant %uint ROWS %inner = OpConstant %uint INNER %columns = OpConstant %uint COLUMNS
%layout = OpConstant %uint LAYOUT %stride = OpConstant %uint STRIDE
%A = OpTypeCooperativeMatrixKHR %factor %3 %rows %inner %0
%B = OpTypeCooperativeMatrixKHR %factor %3 %inner %columns %1
%C = OpTypeCooperativeMatrixKHR %sum %3 %rows %columns %2
%factors = OpTypePointer CrossWorkgroup %factor %sums = OpTypePointer CrossWorkgroup %sum
%ownC = OpTypePointer Function %C %ownSum = OpTypePointer Function %sum %signature = OpTypeFunction %void %sums %factors %factors
%k = OpFunction %void None %signature %pc = OpFunctionParameter %sums %pa = OpFunctionParameter %factors
%pb = OpFunctionParameter %factors %entry = OpLabel
%variable = OpVariable %ownC Function
%a = OpCooperativeMatrixLoadKHR %A %pa %0 %inner
%b = OpCooperativeMatrixLoadKHR %B %pb %layout %stride
%c = OpCooperativeMatrixLoadCheckedINTEL %C %pc %1 %2 %0 %rows %columns %columns
%d = OpCooperativeMatrixMulAddKHR %C %a %b %c OPERANDS
OpStore %variable %d
%length = OpCooperativeMatrixLengthKHR %uint %C
OpBranch %loop %loop = OpLabel
%i = OpPhi %uint %0 %entry %next %loop
%place = OpJointMatrixGetElementCoordINTEL %v2uint %d %i
%row = OpCompositeExtract %uint %place 0 %column = OpCompositeExtract %uint %place 1
%scaled = OpIMul %uint %row %100 %mark = OpIAdd %uint %scaled %column %addend = CONVERT %sum %mark
%element = OpAccessChain %ownSum %variable %i %old = OpLoad %sum %element %new = ADD %sum %old %addend OpStore %element %new
%next = OpIAdd %uint %i %1 %more = OpULessThan %bool %next %length OpBranchConditional %more %loop %end %end = OpLabel
%marked = OpLoad %C %variable
OpCooperativeMatrixStoreKHR %pc %marked %0 %columns
OpReturn OpFunctionEnd`

func TestCooperativeMatricesMultiply(t *testing.T) {
	for _, test := range []struct {
		target, factor       string
		rows, inner, columns int
		layout               int
	}{
		{"bmg", "half", 8, 16, 16, 0}, {"bmg", "half", 11, 32, 32, 2}, {"bmg", "char", 16, 64, 16, 1},
		{"bmg", "float", 3, 8, 16, 0}, {"pvc", "float", 10, 16, 16, 1}, {"dg2", "half", 1, 16, 16, 2},
		{"dg2", "char", 8, 32, 8, 2}, {"bmg", "char", 16, 16, 32, 0}, {"dg2", "half", 8, 8, 16, 1},
	} {
		rows, inner, columns := test.rows, test.inner, test.columns
		perDword := map[string]int{"char": 4, "half": 2, "float": 1}[test.factor]
		stride := [...]int{columns, inner, columns * perDword}[test.layout]
		a, b, c, want := make([]int, rows*inner), make([]int, inner*columns), make([]int, rows*columns),
			make([]float64, rows*columns)
		for i := range c {
			c[i] = i % 13
		}
		for i := range want {
			row, column := i/columns, i%columns
			want[i] = float64(100*row + column)
			if row+1 < rows && column+2 < columns {
				want[i] += float64(c[i+columns+2])
			}
			for k := range inner {
				x, y := (3*row+5*k)%7-3, (2*k+7*column)%11-5
				at := [...]int{k*stride + column, column*stride + k, k/perDword*stride + column*perDword +
					k%perDword}[test.layout]
				a[row*inner+k], b[at] = x, y
				want[i] += float64(x * y)
			}
		}
		words := []string{"FACTOR", "OpTypeFloat " + fmt.Sprint(32/perDword), "SUM", "OpTypeFloat 32", "OPERANDS", "",
			"CONVERT", "OpConvertUToF", "ADD", "OpFAdd"}
		sum := "float"
		if test.factor == "char" {
			words, sum = []string{"FACTOR", "OpTypeInt 8 0", "SUM", "OpTypeInt 32 1", "CONVERT", "OpBitcast", "ADD", "OpIAdd",
				"OPERANDS", "MatrixASignedComponentsKHR|MatrixBSignedComponentsKHR"}, "int"
		}
		for name, n := range map[string]int{"ROWS": rows, "INNER": inner, "COLUMNS": columns, "LAYOUT": test.layout,
			"STRIDE": stride} {
			words = append(words, name, fmt.Sprint(n))
		}
		size := map[string]int{"dg2": 8, "pvc": 16, "bmg": 16}[test.target]
		launch, _ := json.Marshal(map[string]any{"global": []int{size}, "local": []int{size}, "args": []map[string]any{
			{"type": sum, "data": c}, {"type": test.factor, "data": a}, {"type": test.factor, "data": b},
		}})
		for _, engine := range []run.Engine{"sim", "interp"} {
			options := core.Options{Target: test.target, Original: strings.NewReplacer(words...).Replace(product)}
			got := firstBuffer[float64](t, run.Options{Options: options, Engine: engine}, string(launch))
			if !slices.Equal(got, want) {
				t.Errorf("%+v on %s:\n got %v\nwant %v", test, engine, got, want)
			}
		}
	}
}

const conversion = `OpCapability Kernel OpMemoryModel Physical64 OpenCL OpEntryPoint Kernel %k "k"
%void = OpTypeVoid %uint = OpTypeInt 32 0 %from = OpTypeFloat FROM %to = OpTypeFloat TO
%0 = OpConstant %uint 0 %scope = OpConstant %uint 3 %rows = OpConstant %uint ROWS %columns = OpConstant %uint COLUMNS
%given = OpTypeCooperativeMatrixKHR %from %scope %rows %columns %0
%made = OpTypeCooperativeMatrixKHR %to %scope %rows %columns %0
%source = OpTypePointer CrossWorkgroup %from %target = OpTypePointer CrossWorkgroup %to
%signature = OpTypeFunction %void %target %source
%k = OpFunction %void None %signature %out = OpFunctionParameter %target %in = OpFunctionParameter %source %entry = OpLabel
%a = OpCooperativeMatrixLoadKHR %given %in %0 %columns
%b = OpFConvert %made %a
OpCooperativeMatrixStoreKHR %out %b %0 %columns
OpReturn OpFunctionEnd`

func TestAConvertedLeftFactorKeepsItsElementsInPlace(t *testing.T) {
	types := map[int]string{16: "half", 32: "float"}
	for _, test := range []struct {
		target                        string
		size, from, to, rows, columns int
	}{{"bmg", 16, 16, 32, 8, 32}, {"bmg", 16, 32, 16, 3, 16}, {"dg2", 8, 16, 32, 4, 16}, {"dg2", 8, 32, 16, 2, 32}} {
		want := make([]float64, test.rows*test.columns)
		for i := range want {
			want[i] = float64(i)
		}
		launch, _ := json.Marshal(map[string]any{"global": []int{test.size}, "local": []int{test.size}, "args": []map[string]any{
			{"type": types[test.to], "count": len(want)}, {"type": types[test.from], "data": want},
		}})
		text := strings.NewReplacer("FROM", fmt.Sprint(test.from), "TO", fmt.Sprint(test.to),
			"ROWS", fmt.Sprint(test.rows), "COLUMNS", fmt.Sprint(test.columns)).Replace(conversion)
		for _, engine := range []run.Engine{"sim", "interp"} {
			options := run.Options{Options: core.Options{Target: test.target, Original: text}, Engine: engine}
			if got := firstBuffer[float64](t, options, string(launch)); !slices.Equal(got, want) {
				t.Errorf("%+v on %s gives %v", test, engine, got)
			}
		}
	}
}

// SYCL's bitcode has templates for names, and LLVM's optimizer takes a matrix for eight bytes.
const arrayOfMatrices = `define spir_kernel void @k(ptr addrspace(1) %out) !intel_reqd_sub_group_size !{i32 16} {
  %both = alloca [2 x MATRIX]
  %copy = alloca [2 x MATRIX]
  %ones = call MATRIX @_Z26__spirv_CompositeConstructIiiLm3ELm7EEPvT_(i32 1)
  %twos = call MATRIX @_Z12__spirv_IAddILm3EEPvS0_S0_(MATRIX %ones, MATRIX %ones)
  %second = getelementptr i8, ptr %both, i64 8
  store MATRIX %twos, ptr %second
  store MATRIX %ones, ptr %both
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %both, i64 16, i1 false)
  %last = getelementptr [2 x MATRIX], ptr %copy, i64 0, i64 1
  %first = call ptr @_Z19__spirv_AccessChainIiiLm3ELm7EEPT_PPvm(ptr %last, i64 0)
  store i32 5, ptr %first
  %m = load MATRIX, ptr %last
  call void @_Z33__spirv_CooperativeMatrixStoreKHRILm3EEvPiPvjmi(ptr addrspace(1) %out, MATRIX %m, i32 0, i64 7, i32 0)
  ret void
}
declare MATRIX @_Z26__spirv_CompositeConstructIiiLm3ELm7EEPvT_(i32)
declare MATRIX @_Z12__spirv_IAddILm3EEPvS0_S0_(MATRIX, MATRIX)
declare ptr @_Z19__spirv_AccessChainIiiLm3ELm7EEPT_PPvm(ptr, i64)
declare void @_Z33__spirv_CooperativeMatrixStoreKHRILm3EEvPiPvjmi(ptr addrspace(1), MATRIX, i32, i64, i32)`

func TestOffsetsIntoArraysOfMatricesAreCorrected(t *testing.T) {
	source := strings.ReplaceAll(arrayOfMatrices, "MATRIX", `target("spirv.CooperativeMatrixKHR", i32, 3, 3, 7, 2)`)
	result, err := run.Source(source, []byte(`{"global": [16], "args": [{"type": "int", "count": 23}]}`), run.Options{})
	if err != nil {
		t.Fatal(err)
	}
	text, _ := json.Marshal(result.Output)
	if want := "[" + strings.Repeat("5,", 16) + "2,2,2,2,2,0,0]"; !strings.Contains(string(text), want) {
		t.Errorf("got %s %+v, want %s", text, result.Diagnostics, want)
	}

	mixed := strings.Replace(source, "alloca [2 x", "alloca {i64, [2 x", 1)
	compiled, _ := core.Compile(strings.Replace(mixed, "2)]\n", "2)]}\n", 1), core.Options{})
	if d := compiled.Diagnostics; len(d) != 1 || d[0].Line != 6 || !strings.Contains(d[0].Message, "as plain bytes") {
		t.Errorf("got %+v", d)
	}
}
