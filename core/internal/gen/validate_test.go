package gen_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/gen/asm"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/testkit/oracle"
)

var (
	skl, tgllp, dg2, pvc = target.SKL, target.TGLLP, target.DG2, target.PVC
	mtl, bmg, ptl        = target.MTL, target.BMG, target.PTL
)

// Each case names a check. It has a legal instruction, and the one replacement in its text that fails the check.
var ruleCases = map[gen.Rule][]struct {
	check           string
	gpu             *target.Target
	legal, from, to string
}{
	gen.RuleOpcode: {
		{"opcodeExists", mtl, "nop", "nop", "madm (8|M0) r1.mme0:f r2.nomme:f r3.mme1:f r4.mme2:f"},
		{"opcodeExists", skl, "shr (8|M0) r1.0<1>:d r2.0<8;8,1>:d 1:w", "shr", "ror"},
		{"mathFunctionExists", tgllp,
			"math.inv (8|M0) r1.0<1>:f r2.0<8;8,1>:f", "inv (8|M0) r1.0<1>:f", "fdiv (8|M0) r1.0<1>:f r3.0<8;8,1>:f"},
	},
	gen.RuleChannels: {
		{"channelOffsetAligned", tgllp, "mov (16|M16) r2.0<1>:d 0:w", "M16", "M8"},
		{"channelOffsetAligned", pvc, "mov (4|M8) r2.0<1>:d 0:w", "M8", "M4"},
		{"jmpiIsUnmasked", tgllp, "A: (W) jmpi A", "(W)", ""},
		{"execSizeExists", tgllp, "mov (4|M0) r2.0<1>:d 0:w", "(4|", "(3|"},
	},
	gen.RuleOperands: {
		{"sourcesAreReadable", tgllp, "mov (8|M0) r1.0<1>:d r2.0<8;8,1>:d", "r2.0", "null"},
		{"payloadsAreRegisters", tgllp, "send.dc1 (8|M0) r1 r2 null 0x0 0x02106E03", "r2", "null"},
		{"controlOperandFits", tgllp, "sync.bar null", "null", "0x0"},
		{"controlOperandFits", skl, "wait n0.0<0;1,0>:ud", "n0", "r1"},
		{"destinationIsWritable", skl, "mov (8|M0) r1.0<1>:w 0x1:uw", ":w", ":v"},
	},
	gen.RuleTypes: {
		{"byteFloatsAreConverted", bmg, "mov (16|M0) r1.0<1>:bf8 r2.0<1;1,0>:hf", ":hf", ":f"},
		{"vectorFloatsExist", bmg, "mov (4|M0) r1.0<1>:f 0x30201000:ud", ":ud", ":vf"},
		{"int64Exists", bmg, "mul (16|M0) r2.0<1>:q r4.0<2;1,0>:d r6.0<2;1,0>:d", "mul", "and"},
		{"int64Exists", dg2, "mov (4|M0) r1.0<1>:d r2.0<1;1,0>:d", ":d", ":q"},
		{"doubleExists", tgllp, "mov (4|M0) r1.0<1>:f r2.0<1;1,0>:f", ":f", ":df"},
		{"int64Exists", pvc, "add (8|M0) r1.0<1>:q r2.0<1;1,0>:q r3.0<1;1,0>:q", "add", "and"},
		{"int64Exists", pvc, "rol (8|M0) r1.0<1>:uq r2.0<1;1,0>:uq r3.0<1;1,0>:q", "rol", "xor"},
		{"bfloatExists", tgllp, "mov (8|M0) r1.0<1>:f r2.0<1;1,0>:hf", ":hf", ":bf"},
		{"tf32Exists", dg2, "mov (8|M0) r1.0<1>:f r2.0<1;1,0>:f", "<1>:f", "<1>:tf32"},
		{"subBytesAreMatrices", dg2, "mov (8|M0) r1.0<1>:d r2.0<1;1,0>:ub", ":ub", ":u4"},
	},
	gen.RuleFlag: {
		{"flagExists", tgllp, "(f1.0) mov (8|M0) r1.0<1>:d 0:w", "f1", "f2"},
		{"flagCoversChannels", tgllp, "(f1.0) mov (16|M16) r2.0<1>:d 0:w", "f1.0", "f1.1"},
	},
	gen.RuleCondition: {
		{"comparisonHasCondition", tgllp, "cmp (8|M0) (eq)f0.0 null<1>:d r2.0<8;8,1>:d 0:w", "(eq)f0.0", ""},
		{"selHasOneChooser", tgllp, "sel (8|M0) (lt)f0.0 r1.0<1>:d r2.0<8;8,1>:d 0:w", "sel", "(f0.0) sel"},
		{"takesPredicate", dg2, "dpas.8x8 (8|M0) r8:f r16:f r24:hf r32.0:hf", "dpas", "(f0.0) dpas"},
		{"cselHasOneType", tgllp,
			"csel (8|M0) (lt)f0.0 r1.0<1>:d r2.0<8;1>:d r3.0<8;1>:d r4.0<1>:d", "r4.0<1>:d", "r4.0<1>:ud"},
	},
	gen.RuleImmediate: {
		{"immediateIsLast", skl, "add (8|M0) r1.0<1>:d r2.0<8;8,1>:d 1:d", "r2.0<8;8,1>", "2"},
		{"wideImmediateIsMoved", skl, "add (4|M0) r1.0<1>:q r2.0<4;4,1>:q 1:d", "1:d", "1:q"},
		{"immediateIsNoByte", skl, "mov (8|M0) r1.0<1>:d 1:w", ":w", ":b"},
	},
	gen.RuleSourceClass: {
		{"stochasticRoundingHalves", bmg, "srnd (16|M0) r1.0<2>:hf r2.0<1;1,0>:f r3.0<1;1,0>:f", "<2>:hf", "<1>:f"},
		{"sourcesAreOneClass", skl, "add (8|M0) r1.0<1>:f r2.0<8;8,1>:f r3.0<8;8,1>:f", "3.0<8;8,1>:f", "3.0<8;8,1>:d"},
		{"operationTakesClass", skl, "add (8|M0) r1.0<1>:f r2.0<8;8,1>:d r3.0<8;8,1>:d", "add", "or"},
		{"operationTakesClass", dg2, "add (8|M0) r1.0<1>:d r2.0<1;1,0>:d r3.0<1;1,0>:d", "<1>:d", "<1>:f"},
		{"operationTakesClass", skl, "mov (8|M0) r1.0<1>:d r2.0<8;8,1>:f", "mov", "rndd"},
		{"smovHasMask", skl, "smov (8|M0) r1.0<1>:d r2.0<1;1,0>:d 0x1:uw", ":uw", ":ud"},
	},
	gen.RuleByteOperand: {
		{"byteSourceIsFirst", tgllp, "add (8|M0) r1.0<1>:d r2.0<8;8,1>:b r3.0<0;1,0>:w", ":w", ":b"},
		{"byteDestinationExists", pvc, "mov (8|M0) r1.0<4>:b r2.0<1;1,0>:d", "mov", "not"},
	},
	gen.RuleConversion: {
		{"qwordConversionExists", skl, "mov (1|M0) r1.0<1>:q r2.0<0;1,0>:w", ":w", ":b"},
		{"scalarByteConverts", dg2, "mov (8|M0) r1.0<1>:f r2.0<0;1,0>:w", ":w", ":b"},
	},
	gen.RuleMultiply: {
		{"dwordMultiplyExists", bmg, "mul (16|M0) r2.0<1>:q r4.0<2;1,0>:d r6.0<2;1,0>:d", ":q", ":d"},
		{"dwordMultiplyExists", tgllp, "mul (8|M0) r1.0<1>:d r2.0<8;8,1>:d r3.0<8;8,1>:w", ":w", ":d"},
		{"dwordFactorIsFirst", skl, "mul (8|M0) r1.0<1>:d r2.0<8;8,1>:d r3.0<8;8,1>:d", "2.0<8;8,1>:d", "2.0<8;8,1>:w"},
		{"factorsAreNoAccumulators", skl, "mul (8|M0) r1.0<1>:d r2.0<8;8,1>:d 3:w", "r2", "acc0"},
		{"factorsAreNoQwords", skl, "mul (4|M0) r1.0<1>:q r2.0<4;4,1>:d 3:w", ":d", ":q"},
		{"dwordProductIsPlain", skl, "mul (8|M0) r1.0<1>:d r2.0<8;8,1>:d 3:w", "r1", "(sat)r1"},
		{"dwordFactorsAreUnmodified", tgllp, "mul (8|M0) r1.0<1>:d r2.0<8;8,1>:d 3:w", "r2", "-r2"},
	},
	gen.RuleModifiers: {
		{"modifiersExist", bmg, "lzd (16|M0) r1.0<1>:ud r2.0<1;1,0>:ud", "r2", "-r2"},
		{"modifiersExist", skl, "and (8|M0) r1.0<1>:d ~r2.0<8;8,1>:d 1:w", "~", "(abs)"},
		{"modifiersExist", tgllp, "shl (8|M0) r1.0<1>:d r2.0<8;8,1>:d -r3.0<8;8,1>:d", "shl", "rol"},
	},
	gen.RuleBitOps: {
		{"bitOpsTakeDwords", skl, "fbl (1|M0) r1.0<1>:ud r2.0<0;1,0>:uw", ":ud", ":uw"},
	},
	gen.RuleRegionValues: {
		{"regionValuesExist", skl, "mov (4|M0) r1.0<1>:w r2.0<2;1,0>:w", "<2;", "<3;"},
		{"dstStrideExists", skl, "mov (1|M0) r1.0<1>:w 0:w", "<1>", "<0>"},
	},
	gen.RuleWidth: {
		{"widthFits", skl, "mov (8|M0) r1.0<1>:d r2.0<8;8,1>:d", "(8|", "(4|"},
	},
	gen.RuleFullRow: {
		{"fullRowsAdjoin", skl, "mov (8|M0) r1.0<1>:d r2.0<8;8,1>:d", "<8;", "<4;"},
	},
	gen.RuleSingleColumn: {
		{"singleColumnHasNoStride", skl, "mov (8|M0) r1.0<1>:d r2.0<1;1,0>:d", "1,0>", "1,1>"},
		{"singleChannelIsScalar", skl, "mov (1|M0) r1.0<1>:d r2.0<0;1,0>:d", "<0;", "<1;"},
	},
	gen.RuleScalarWidth: {
		{"scalarIsOneWide", skl, "mov (8|M0) r1.0<1>:d r2.0<0;1,0>:d", ";1,", ";2,"},
	},
	gen.RuleOperandSize: {
		{"widestTypeFits", skl, "mov (32|M0) r2.0<1>:w r4.0<0;1,0>:w", "0>:w", "0>:d"},
	},
	gen.RuleTwoRegisters: {
		{"spansTwoRegisters", skl, "mov (16|M0) r2.0<1>:d r4.0<1;1,0>:d", "r4.0", "r4.1"},
	},
	gen.RuleRowInRegister: {
		{"rowsStayInRegister", skl, "mov (8|M0) r1.0<1>:d r2.4<4;4,1>:d", "4;4", "8;8"},
	},
	gen.RuleInsideFile: {
		{"endsInsideFile", ptl, "send.slm (32|M0) null r[s0.22] 0x0 0x14000712", "22", "24"},
		{"endsInsideFile", tgllp, "mov (16|M0) r126.0<1>:d 0:w", "126", "127"},
		{"endsInsideFile", tgllp, "mov (8|M0) acc1.0<1>:f 0.0:f", "acc1", "acc2"},
		{"startsInsideRegister", tgllp, "mov (1|M0) r1.7<1>:d 0:w", ".7", ".8"},
	},
	gen.RulePackedBytes: {
		{"packedBytesAreCopied", skl, "mov (8|M0) r1.0<1>:b r2.0<8;8,1>:b", "r2", "-r2"},
	},
	gen.RuleDstStride: {
		{"dstHasExecutionStride", bmg, "mov (16|M0) r1.1<2>:bf r2.0<1;1,0>:f", "<2>", "<4>"},
		{"dstHasExecutionStride", skl, "mov (8|M0) r1.0<2>:w r2.0<8;8,1>:d", "<2>", "<1>"},
		{"dstHasExecutionAlignment", skl, "mov (4|M0) r1.1<4>:b r2.0<4;4,1>:d", "r1.1", "r1.2"},
	},
	gen.RuleHalfInteger: {
		{"halfIntegerAligned", skl, "mov (8|M0) r1.0<2>:hf r2.0<8;8,1>:w", "<2>", "<1>"},
	},
	gen.RuleMixedFloat: {
		{"mixedModeIsNarrow", skl, "mov (8|M0) r2.0<1>:f r4.0<8;8,1>:hf", "(8|", "(16|"},
		{"packedHalvesAligned", tgllp, "mov (8|M0) r2.8<1>:hf r4.0<8;8,1>:f", "r2.8", "r2.4"},
		{"mixedModeIsNarrow", tgllp, "mad (16|M0) r2.0<1>:f 0.5:hf r4.0<8;1>:f r6.0<1>:f", "0.5", "r8.0<0;0>"},
		{"mixedModeExists", dg2, "add (8|M0) r1.0<1>:f r2.0<1;1,0>:f r3.0<0;1,0>:f", "0;1,0>:f", "0;1,0>:hf"},
		{"mixedModeIsDirect", skl, "mov (8|M0) r1.0<1>:f r2.0<8;8,1>:hf", "r2.0", "r[a0.0]"},
	},
	gen.RuleNarrowFormat: {
		{"bfloatResultIsNarrow", dg2, "mov (8|M0) r2.0<1>:bf r4.0<1;1,0>:f", "(8|", "(16|"},
		{"tf32MoveIsPlain", pvc, "mov (16|M0) r2.0<1>:tf32 r4.0<1;1,0>:f", "r4.0", "-r4.0"},
	},
	gen.RuleVectorImmediate: {
		{"vectorMakesIntegers", bmg, "mov (8|M0) r1.0<1>:d 0x76543210:v", ":d", ":f"},
		{"vectorDstAligned", skl, "mov (8|M0) r1.8<1>:w 0x76543210:v", "r1.8", "r1.4"},
		{"vectorDstSpaced", skl, "mov (8|M0) r2.0<2>:w 0x76543210:v", "<2>", "<4>"},
	},
	gen.RuleIndirect: {
		{"qwordsAreDirect", mtl, "mov (4|M0) r1.0<1>:df r2.0<1;1,0>:df", "r1.0", "r[a0.0]"},
		{"rowAddressesReadIntegers", dg2, "mov (8|M0) r1.0<1>:d r[a0.0]<1,0>:d", ":d", ":f"},
		{"rowAddressesFit", skl, "mov (8|M0) r1.0<1>:d r[a0.8]<1,0>:d", "a0.8", "a0.9"},
		{"moviIsIndirect", skl, "movi (8|M0) r1.0<1>:d r[a0.0]<1,0>:d", "r[a0.0]<1,0>", "r2.0<1;1,0>"},
		{"rowAddressesAreFirst", skl, "add (8|M0) r1.0<1>:d r2.0<8;8,1>:d r[a0.0]<1;1,0>:d", "<1;1,0>", "<1,0>"},
		{"rowAddressesHaveNoCondition", skl, "mov (8|M0) r1.0<1>:d r[a0.0]<1,0>:d", "r1", "(eq)f0.0 r1"},
	},
	gen.RuleArchitectureSource: {
		{"architectureSourceFirst", skl, "add (8|M0) r1.0<1>:f acc0.0<8;8,1>:f r2.0<8;8,1>:f", "r2", "acc1"},
	},
	gen.RuleScalarRegister: {
		{"scalarRegisterExists", bmg, "mov (1|M0) r1.0<1>:uw 0x1:uw", "r1", "s0"},
		{"scalarRegisterIsCopiedTo", ptl, "mov (1|M0) s0.1<1>:uq 0x4746:uq", "0x4746:uq", "0x4746:ud"},
		{"scalarImmediateIsSingle", ptl, "mov (1|M0) s0.0<1>:ud 0x1:ud", "(1|", "(2|"},
		{"scalarRegisterIsBroadcast", ptl, "mov (2|M0) r1.0<1>:ud s0.0<0;1,0>:ud", "<0;", "<1;"},
	},
	gen.RuleChannelAlignment: {
		{"channelsStayInPlace", dg2, "mov (4|M0) r1.0<1>:f r2.0<1;1,0>:f", "r2.0", "r2.4"},
		{"channelsStayInPlace", pvc, "mov (8|M0) r1.0<1>:q r2.0<2;1,0>:d", "<2;", "<1;"},
	},
	gen.RuleAlignedARF: {
		{"qwordsAvoidAccumulators", mtl, "mov (4|M0) r1.0<1>:df r2.0<1;1,0>:df", "r2", "acc0"},
		{"alignedNamesNoARF", dg2, "mov (1|M0) r1.0<1>:ud f0.0<0;1,0>:ud", "<1>:ud", "<1>:f"},
	},
	gen.RuleSubDword: {
		{"subDwordsStayInPlace", bmg, "add3 (8|M0) r1.0<1>:w r2.0<1;0>:w r3.0<4;2>:w 1:w", "r1.0", "r1.1"},
		{"subDwordStridesExist", bmg, "mov (8|M0) r1.0<1>:w r2.0<2;1,0>:w", "<2;", "<4;"},
		{"subDwordStridesExist", bmg, "mov (8|M0) r1.0<1>:b r2.0<4;1,0>:b", "<4;", "<8;"},
		{"subDwordRowsExist", bmg, "mov (8|M0) r1.2<1>:w r2.0<8;4,1>:w", "r1.2", "r1.1"},
		{"subDwordRowsExist", bmg, "mov (8|M0) r1.0<1>:w r2.0<16;4,1>:w", "4,1", "4,2"},
		{"subDwordRowsExist", bmg, "mov (8|M0) r1.4<1>:b r2.8<4;2,1>:b", "r2.8", "r2.4"},
		{"subDwordsStayInPlace", pvc, "mov (8|M0) r1.0<1>:w r2.0<2;1,0>:w", "r1.0", "r1.1"},
	},
	gen.RuleGen9Ternary: {
		{"align16SourcesAligned", skl, "mad (4|M0) r1.0<1>:f r2.4<2;1>:f r3.1<0;0>:f r4.0<1>:f", "r2.4", "r2.2"},
		{"align16TakesFloats", skl, "mad (8|M0) r1.0<1>:f r2.0<2;1>:f r3.0<2;1>:f r4.0<1>:f", ":f", ":d"},
		{"align16DstAligned", skl, "(W) mad (1|M0) r1.1<1>:f r2.0<0;0>:f r3.0<0;0>:f r4.0<0>:f", "(W)", ""},
		{"align16DstIsPacked", skl, "mad (4|M0) r1.0<1>:f r2.0<2;1>:f r3.0<2;1>:f r4.0<1>:f", "r1.0<1>", "r1.0<2>"},
	},
	gen.RuleXeTernary: {
		{"integerMadEndsInWord", tgllp, "mad (8|M0) r1.0<1>:d r2.0<8;1>:d r3.0<8;1>:d 3:w", "3:w", "r4.0<1>:d"},
		{"thirdSourceFollowsDst", tgllp, "mad (4|M0) r1.0<1>:f r2.4<4;1>:f r3.0<4;1>:f r4.0<1>:f", "r4.0", "r4.4"},
		{"ternaryTypesExist", tgllp, "mad (8|M0) r1.0<1>:w r2.0<8;1>:w r3.0<8;1>:w 3:w", "<1>:w", "<2>:b"},
		{"ternaryIsDirect", tgllp, "mad (8|M0) r1.0<1>:d r2.0<8;1>:d r3.0<8;1>:d 3:w", "r2.0", "r[a0.0]"},
		{"ternaryHasOneOuterImmediate", tgllp, "mad (8|M0) r1.0<1>:d r2.0<8;1>:d r3.0<8;1>:d 3:w", "r2.0<8;1>:d", "2:w"},
		{"ternaryImmediateIsWord", dg2, "add3 (8|M0) r1.0<1>:d r2.0<1;0>:d r3.0<1;0>:d 3:w", ":w", ":d"},
		{"ternaryIntegersAreNoBytes", dg2, "add3 (8|M0) r1.0<1>:d r2.0<1;0>:uw r3.0<1;0>:d 3:w", ":uw", ":ub"},
	},
	gen.RulePlane: {
		{"planeOperandsAligned", skl, "pln (16|M0) r11.0<1>:f r7.4<0;1,0>:f r2.0<8;8,1>:f", "r7.4", "r7.2"},
		{"planeHasFloatChannels", skl, "pln (8|M0) r11.0<1>:f r7.4<0;1,0>:f r2.0<1;1,0>:f", "(8|", "(4|"},
	},
	gen.RuleSystolic: {
		{"fullMatrixStartsRegister", bmg, "dpas.8x4 (16|M0) r8:f r16:f r24:hf r32.16:hf", "8x4", "8x8"},
		{"systolicShapeExists", dg2, "dpas.8x8 (8|M0) r8:f r16:f r24:hf r32.0:hf", "(8|", "(16|"},
		{"systolicFactorsMatch", dg2, "dpas.8x8 (8|M0) r8:f r16:f r24:hf r32.0:hf", "r32.0:hf", "r32.0:bf"},
		{"systolicSumsMatch", dg2, "dpas.8x8 (8|M0) r8:f r16:f r24:hf r32.0:hf", "r8:f", "r8:hf"},
		{"matricesStartRegisters", dg2, "dpas.8x8 (8|M0) r8:f r16:f r24:hf r32.0:hf", "r24", "r24.8"},
	},
	gen.RuleMath: {
		{"mathSourcesFollowDst", tgllp, "math.inv (4|M0) r1.0<1>:f r2.0<4;4,1>:f", "r2.0", "r2.4"},
		{"divisionIsUnmodified", skl, "math.iqot (8|M0) r2.0<1>:d r4.0<8;8,1>:d r6.0<8;8,1>:d", "r4", "-r4"},
		{"divisionIsNarrow", skl, "math.iqot (8|M0) r2.0<1>:d r4.0<8;8,1>:d r6.0<8;8,1>:d", "(8|", "(16|"},
		{"mathTypesExist", skl, "math.iqot (8|M0) r2.0<1>:d r4.0<8;8,1>:d r6.0<1;1,0>:d", "0>:d", "0>:ud"},
	},
	gen.RuleMacro: {
		{"macroHasOneFloatType", skl, "madm (8|M0) r1.mme0:f r2.nomme:f r3.mme1:f r4.mme2:f", ":f", ":d"},
		{"macroIsInRegisters", skl, "madm (8|M0) r1.mme0:f r2.nomme:f r3.mme1:f r4.mme2:f", "r2", "a0"},
		{"align16MadmIsVector", skl, "madm (8|M0) r1.mme0:f r2.nomme:f r3.mme1:f r4.mme2:f", "(8|", "(1|"},
	},
	gen.RuleAccumulator: {
		{"fillsOneAccumulator", tgllp, "addc (8|M0) r2.0<1>:ud r4.0<8;8,1>:ud 0x1:ud {AccWrEn}", "(8|", "(16|"},
		{"carryIsWritten", tgllp, "addc (8|M0) r2.0<1>:ud r4.0<8;8,1>:ud 0x1:ud {AccWrEn}", "{AccWrEn}", ""},
		{"machTakesDwords", tgllp, "mach (8|M0) r2.0<1>:d r4.0<8;8,1>:d r6.0<1;1,0>:d", "0>:d", "0>:w"},
	},
	gen.RuleHalves: {
		{"halvesIndependent", tgllp, "add (16|M0) r2.0<1>:d r2.0<8;8,1>:d r3.0<0;1,0>:d", "r3.0", "r2.5"},
	},
	gen.RuleMixedSelect: {
		{"selectIsUnmixed", tgllp, "(f0.0) sel (8|M0) r1.0<1>:f r2.0<8;8,1>:f r3.0<8;8,1>:f", "<1>:f", "<1>:hf"},
	},
	gen.RuleWordSelect: {
		{"wordSelectAligned", pvc, "(f0.0) sel (8|M0) r1.4<2>:w r2.0<0;1,0>:d r3.0<0;1,0>:d", "r1.4", "r1.2"},
	},
	gen.RulePredicatedIndirect: {
		{"indirectIsUnpredicated", tgllp, "(f0.0.any8h) mov (8|M0) r1.0<1>:d r[a0.0]<8;8,1>:d", ".any8h", ""},
	},
	gen.RuleSendUnit: {
		{"dataPortExists", bmg, "send.slm (16|M0) r2 r4 null:0 0x0 0x02100500", "slm", "dc1"},
		{"addressOffsetAligned", bmg, "send.slm (16|M0) r2 r4 null:0 0x4000 0x02100500", "0x4000", "0x2000"},
		{"transposedIsScalar", pvc, "send.ugm (1|M0) r1 r127 null:0 0xFF000000 0x6228E500", "(1|", "(16|"},
		{"lscExists", tgllp, "send.dc1 (8|M0) r1 r2 null 0x0 0x02106E03", "dc1", "ugm"},
		{"block2DExists", pvc, "send.ugm (1|M0) r2 r4 null:0 0x0 0x02800283", "0x0 ", "0x4000 "},
		{"lscWidthExists", dg2, "send.slm (16|M0) r2 r4 null:0 0x0 0x04200500", "(16|", "(32|"},
	},
	gen.RuleSendLengths: {
		{"lengthsMatch", bmg, "send.tgm (16|M0) r7 r6 r18:1 0x1000000 0x6240F502", "0x624", "0x623"},
		{"lengthsMatch", ptl, "send.slm (32|M0) null r[s0.8] 0x0 0x14000712", "0x14", "0x12"},
		{"lengthsMatch", tgllp, "send.urb (8|M0) null r1 r2 0x200 0x02080017", "0x200", "0x240"},
		{"lengthsMatch", tgllp, "send.dc1 (16|M0) null r11 r13 0x80 0x04025EFE", "0x80", "0x40"},
		{"lengthsMatch", tgllp, "send.dc1 (8|M0) r1 r2 null 0x0 0x02106E03", "(8|", "(16|"},
		// A sample with gradients, in place of a level of detail, has no SIMD16 form.
		{"samplerMessageFits", tgllp, "send.smpl (16|M0) r20 r2 null 0x0 0x0C842001", "0x0C842", "0x0C844"},
		{"secondLengthHasPayload", tgllp, "send.dc1 (16|M0) null r11 r13 0x80 0x04025EFE", "r13", "null"},
	},
	gen.RuleSendOverlap: {
		{"payloadsApart", tgllp, "send.dc1 (16|M0) null r11 r13 0x80 0x04025EFE", "r13", "r12"},
		{"topReplyApart", skl, "send (8|M0) r126 r126 0xC 0x02106E03", "r126", "r127"},
	},
	gen.RuleEndOfThread: {
		{"lastSendHasNoReply", ptl, "(W) send.gtwy (1|M0) null r3 null:0 0x0 0x02000010 {EOT}",
			"gtwy (1|M0) null r3 null:0 0x0 0x02000010", "slm (1|M0) r1 r3 null:0 0x0 0x02100500"},
		{"endsFromTop", tgllp, "sendc.rc (16|M0) null r112 r120 0x80 0x10031000 {EOT}", "r120", "r100"},
		{"endsFromTop", tgllp, "(W) send.ts (8|M0) null r112 null 0x0 0x02000010 {EOT}", "r112", "r111"},
		{"lastSendHasNoReply", tgllp, "send.dc1 (8|M0) r1 r112 null 0x0 0x02106E03 {$0}", "$0", "EOT"},
	},
	gen.RuleToken: {
		{"waitingSendHasToken", bmg, "(W) send.gtwy (1|M0) null r127 null:0 0x0 0x02000010 {EOT,A@1,$2}", ",$2", ""},
		{"doubleTokenIsAlone", mtl, "mov (8|M0) r2.0<1>:df r4.0<2;1,0>:d {$1}", "$1", "@2,$1"},
		{"tokenIsSetOutOfOrder", tgllp, "mov (8|M0) r1.0<1>:d 0:w {$1.dst}", ".dst", ""},
		{"tokenExists", pvc, "sync.nop null {$15.src}", "15", "16"},
	},
	gen.RuleEncoding: {
		{"encodes", ptl, "send.slm (16|M0) r2 r4 null:0 0x0 0x02100500 {$1}", "$1", "Atomic"},
		{"encodes", bmg, "send.tgm (16|M0) r2 r4 null:0 0x4000:a0.2 0x22101502 {ExBSO}", "0x4000", "0x8000"},
		{"encodes", tgllp, "mad (1|M0) r1.2<1>:f r2.0<0;0>:f r3.0<0;0>:f r4.0<0>:f", "r1.2", "r1.1"},
	},
}

func TestEachCheckAcceptsAndRejects(t *testing.T) {
	untested := gen.CheckNames()
	judge := func(gpu *target.Target, in gen.Inst, rule gen.Rule, check string) {
		if got, name := in.Check(gpu), gen.FailedCheck(gpu, &in); got != rule || name != check {
			t.Errorf("%s: %s\n got: %s (%v)\nwant: %s (%v)", gpu.Name, in.Text(gpu), name, got, check, rule)
		}
		untested = slices.DeleteFunc(untested, func(name string) bool { return name == check })
	}
	for rule, cases := range ruleCases {
		for _, c := range cases {
			judge(c.gpu, asm.MustParse(c.gpu, c.legal)[0], gen.NoRule, "")
			judge(c.gpu, asm.MustParse(c.gpu, strings.ReplaceAll(c.legal, c.from, c.to))[0], rule, c.check)
		}
	}
	// Text cannot say this one.
	send := asm.MustParse(tgllp, "send.dc1 (8|M0) r1 r2 null 0x0 0x02106E03")[0]
	send.Src[0].Offset = 4
	judge(tgllp, send, gen.RuleSendLengths, "payloadsStartRegisters")
	if len(untested) > 0 {
		t.Errorf("no case for %v", untested)
	}
}

func TestFormsOfOtherCompilersAreValidThoughOursAvoidsThem(t *testing.T) {
	for _, c := range []struct {
		gpu   *target.Target
		text  string
		valid bool
	}{
		{pvc, "sel (16|M0) (ge)f0.0 r1.0<2>:b r2.0<1;1,0>:b r3.0<1;1,0>:w", true},
		{bmg, "mad (8|M0) r1.0<1>:ud 0xC0:uw r1.0<8;1>:uw 0x4:uw", true},
		{bmg, "mad (8|M0) r1.0<1>:ud 0xC0:uw 0x2:uw r1.0<1>:uw", false},
		{bmg, "mov (1|M0) a0.0<2>:ud r3.5<0;1,0>:uq", true},
		{pvc, "(W) send.gtwy (8|M0) null r127 null:0 0x0 0x02000010 {EOT,F@1}", true},
		{mtl, "mov (8|M0) r2.0<1>:df r4.0<2;1,0>:d {@2,$1}", true},
		{pvc, "not (16|M0) r1.0<2>:b r2.0<1;1,0>:w", false},
		{pvc, "mov (16|M0) r1.3<4>:b r2.0<1;1,0>:d", true},
		{tgllp, "mov (8|M0) r1.3<4>:b r2.0<1;1,0>:d", false},
	} {
		code := asm.MustParse(c.gpu, c.text)
		err := gen.Validate(c.gpu, code)
		if (err == nil) != c.valid || code[0].Check(c.gpu) == gen.NoRule {
			t.Errorf("%s: %s: got %v, and %q for the compiler", c.gpu.Name, c.text, err, code[0].Check(c.gpu))
		}
	}
}

func TestEachCheckGivesItsSource(t *testing.T) {
	var sourced []string
	for _, path := range oracle.Glob(t, "validate_*.go") {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		for _, decl := range file.Decls {
			if f, ok := decl.(*ast.FuncDecl); ok && strings.Contains(f.Doc.Text(), "Source: ") {
				sourced = append(sourced, f.Name.Name)
			}
		}
	}
	checks := gen.CheckNames()
	for _, name := range checks {
		if !slices.Contains(sourced, name) {
			t.Errorf("the comment of %s gives no source", name)
		}
	}
	for _, name := range sourced {
		if !slices.Contains(checks, name) {
			t.Errorf("%s is in no rule", name)
		}
	}
}

func TestValidateQuotesEachBadInstruction(t *testing.T) {
	err := gen.Validate(tgllp, asm.MustParse(tgllp, `
	A:	goto (8|M0) A A
		mov (4|M0) r1.0<1>:d r2.0<8;8,1>:d
		goto.b (8|M0) B A
	B:	nop {@1,$1.src}
	C:	join (8|M0) C`))
	const want = `instruction 0 (goto (8|M0) L0 L0): ` +
		`while and the UIP of goto.b point backward, and the labels of other masked branches forward
instruction 1 (mov (4|M0) r1.0<1>:d r2.0<8;8,1>:d): W is at most the execution size
instruction 3 (nop {@1,$1.src}): tgllp cannot encode the scoreboard annotation`
	if err == nil || err.Error() != want {
		t.Errorf("got\n%v", err)
	}
}
